"""The tests are the same as the baseline's, or their change is shown and hides nothing."""

import pytest

from tests.support.branches import SETTINGS, answer, append, commit, gate, golden, project, wrong_on

SAME = {"added": [], "removed": [], "edited": [], "settings": []}
OTHER = '[suites.other]\ntask = "nlu"\nsystem = "bot"\ngolden = "other.jsonl"\n'


@pytest.fixture(params=["revision", "recorded", "recorded before its commit"])
def base(request, folder):
    """The flags that name a baseline of 40 right cases."""
    project(folder, cases=40 if request.param != "recorded before its commit" else 30)
    if request.param == "revision":
        return "--baseline", "base"
    golden(folder, range(40))
    folder.run("run", "--as", "v1")
    commit(folder)
    return "--baseline", "v1"


def test_tests_that_are_the_same_are_not_mentioned(folder, base):
    assert gate(folder, *base, code=0)["tests"] == SAME
    assert "The tests since" not in folder.run("gate", *base).out


def test_added_removed_and_edited_cases_are_named_by_gate_and_diff(folder, base):
    golden(folder, range(3, 42), {5: "other"})
    answer(folder, {5: "other"})
    tests = gate(folder, *base, code=0)["tests"]
    assert (tests["added"], tests["removed"]) == (["40", "41"], ["0", "1", "2"])
    ((edit, (found,)),) = [(edit["id"], edit["divergences"]) for edit in tests["edited"]]
    assert (edit, found["gold"], found["test"]) == ("5", "right", "other")
    assert folder.run("diff", base[1], "latest", "--format", "json").suite["tests"] == tests


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_garbage_that_is_accepted_is_shown_and_never_called_fixed(folder, base, format):
    golden(folder, range(40), {5: "garbage"})
    answer(folder, {5: "garbage"})
    suite = gate(folder, *base, code=0)
    assert (suite["fixed"], suite["accepted"], suite["cases"][0]["accepted"]) == (0, 1, True)
    report = folder.run("gate", *base, "--format", format).out
    assert all(words in report for words in ("0 fixed", "1 accepted", "case 5", "garbage"))


def test_an_accepted_change_pays_for_no_regression(folder, base):
    golden(folder, range(40), {5: "garbage"})
    answer(folder, {5: "garbage", 6: "wrong"})
    suite = gate(folder, *base, code=1)
    assert suite["delta"] == 0
    assert suite["reasons"] == ["the penalty changed by +1, over max_delta = 0"]


def test_a_real_fix_is_still_one_where_the_golden_changed_elsewhere(folder):
    project(folder)
    answer(folder, {5: "wrong"})
    commit(folder)
    answer(folder)
    slot = '"right", "slots": [{"start": 0, "end": 4, "label": "what"}]}'
    lines = folder.read("golden.jsonl").split("\n")
    lines[5] = lines[5].replace('"right"}', slot)
    folder.write("golden.jsonl", "\n".join(lines))
    suite = gate(folder, "--baseline", "HEAD", code=0)
    assert (len(suite["tests"]["edited"]), suite["better"], suite["accepted"]) == (1, 1, 0)


@pytest.mark.parametrize("wrong", ["wrong", "crash"])
def test_deleting_the_test_of_what_broke_fails_until_a_waiver_names_it(folder, base, wrong):
    golden(folder, range(1, 40))
    answer(folder, {0: wrong})
    assert gate(folder, *base, code=1)["reasons"] == ["1 removed case got worse: 0"]
    assert "case 0" in folder.run("gate", "latest", *base, code=1).out
    append(folder, '[[suites.main.waive]]\ncase = "0"\nreason = "no longer a feature"\n')
    suite = gate(folder, *base, code=0)
    assert suite["waivers"][0]["state"] == "applied"
    assert suite["tests"]["settings"] == ["a waiver was added, for 0"]


def test_any_number_of_cases_may_go_if_they_got_no_worse(folder, base):
    golden(folder, range(30, 40))
    assert len(gate(folder, *base, code=0)["tests"]["removed"]) == 30


def test_a_plain_run_leaves_no_earlier_answer_to_a_removed_case(folder):
    project(folder)
    golden(folder, range(10, 40))
    gate(folder, "--baseline", "base", code=0)
    answer(folder, wrong_on(range(10)))
    folder.run("run")
    (reason,) = gate(folder, "latest", "--baseline", "base", code=1)["reasons"]
    assert "over max_removed = 0.05" in reason


@pytest.mark.parametrize(
    ("kept", "settings", "code"), [(38, "", 0), (37, "", 1), (37, "gate.max_removed = 0.1", 0)]
)
def test_without_git_only_a_few_cases_may_go(folder, kept, settings, code):
    project(folder, settings=settings, git=False).run("run", "--as", "v1")
    golden(folder, range(kept))
    suite = gate(folder, "--baseline", "v1", code=code)
    assert suite["tests"]["removed"] == [str(n) for n in range(kept, 40)]
    assert "cannot be run or scored" in " ".join(suite["reasons"] + suite["notes"])
    assert "cannot be known which goldens were edited" in suite["tests"]["settings"][0]


def test_a_golden_that_git_ignores_is_said_to_be_unknown(folder):
    project(folder, git=False)
    folder.write(".gitignore", ".goldsuite/\ngolden.jsonl\n")
    folder.git("init", "--quiet")
    commit(folder)
    (sentence,) = gate(folder, "--baseline", "HEAD", code=0)["tests"]["settings"]
    assert sentence.startswith("golden.jsonl is not in git")


def test_loosened_limits_and_rules_are_said(folder, base):
    folder.write("rules.toml", '[[rule]]\nkind = "intent"\nignore = true\n')
    append(folder, 'rules = "rules.toml"\ngate.max_delta = 99\n')
    assert gate(folder, *base, code=0)["tests"]["settings"] == [
        f"the rules have changed since {base[1]}",
        'rules = "rules.toml" was added',
        "gate.max_delta = 99 was added",
    ]


def test_a_baseline_that_is_recorded_anew_is_said(folder):
    project(folder, settings='gate.baseline = "v1"\n').run("run", "--as", "v1")
    commit(folder)
    answer(folder, wrong_on(range(7)))
    ran = folder.run("run", "--as", "v1", "--force")
    assert "which --force replaces: penalty 0 → 7 (+7), 0 better, 7 worse" in ran.out
    commit(folder)
    assert "the baseline v1 was recorded anew" in gate(folder, code=0)["tests"]["settings"][0]
    said = gate(folder, "--baseline", "HEAD~", code=1)["tests"]["settings"]
    assert said == ["the recorded baseline v1 has changed since HEAD~"]


@pytest.mark.parametrize(("wrong", "code"), [({}, 0), ({50: "wrong"}, 1)])
def test_the_cases_of_a_suite_that_is_deleted_are_still_tried(folder, wrong, code):
    golden(folder, range(50, 55), name="other.jsonl")
    project(folder, settings=OTHER)
    folder.write("goldsuite.toml", SETTINGS)
    (folder / "other.jsonl").unlink()
    answer(folder, wrong)
    suite = gate(folder, "--baseline", "base", code=code)
    assert suite["tests"]["settings"] == ["the suite other was removed"]
    assert suite["reasons"] == ["1 removed case of other got worse: 50"] * code
    gate(folder, "--baseline", "base", "--suite", "main", code=0)


def test_a_suite_that_is_renamed_keeps_its_past(folder):
    project(folder).write("goldsuite.toml", SETTINGS.replace("suites.main", "suites.new"))
    golden(folder, range(1, 40))
    answer(folder, {0: "wrong"})
    suite = gate(folder, "--baseline", "base", code=1)
    assert suite["tests"] == {
        **SAME,
        "removed": ["0"],
        "settings": ["the suite new was called main"],
    }


def test_a_case_cannot_leave_a_selection_by_losing_its_tag(folder):
    project(folder)
    golden(folder, range(40), tags={0: ["smoke"], 1: ["smoke"]})
    commit(folder)
    golden(folder, range(40), tags={1: ["smoke"]})
    answer(folder, {0: "wrong"})
    suite = gate(folder, "--baseline", "HEAD", "--tag", "smoke", code=1)
    assert suite["reasons"] == ["1 removed case got worse: 0"]


def test_a_snapshots_case_that_the_corpus_lacks_is_refused(folder):
    project(folder, settings='mode = "snapshot"\ncorpus = "corpus.txt"\n', git=False)
    folder.write("corpus.txt", "case 0\n")
    said = folder.run("gate", code=2).err
    assert "39 golden cases not in the corpus" in said and "accept main --prune" in said


def test_tests_that_came_with_the_change_pay_for_no_regression(folder, base):
    golden(folder, range(45), dict.fromkeys(range(40, 45), "new"))
    answer(folder, dict.fromkeys(range(40, 45), "new"))
    gate(folder, *base, code=0)
    answer(folder, {0: "wrong"} | dict.fromkeys(range(40, 45), "new"))
    assert gate(folder, *base, code=1)["reasons"] == [
        "the penalty changed by +1, over max_delta = 0"
    ]


def test_a_new_case_that_crashes_the_revision_too_still_fails(folder):
    answer(project(folder), {40: "crash"})
    commit(folder)
    golden(folder, range(41))
    suite = gate(folder, "--baseline", "HEAD", code=1)
    assert suite["reasons"] == ["1 case with no output, and not in HEAD: 40"]


def test_a_pattern_that_is_narrowed_hides_no_file(folder):
    for name, numbers in (("a", range(3)), ("b", range(3, 6))):
        golden(folder, numbers, name=f"group/{name}.jsonl")
    project(folder).write(
        "goldsuite.toml", SETTINGS.replace('golden = "golden.jsonl', 'each = "group/*')
    )
    commit(folder)
    folder.write("goldsuite.toml", folder.read("goldsuite.toml").replace("group/*", "group/a*"))
    answer(folder, {3: "wrong"})
    suite = gate(folder, "--baseline", "HEAD", code=1)
    assert suite["reasons"] == ["1 removed case of b got worse: 3"]


def test_a_golden_that_is_a_link_cannot_be_pointed_elsewhere_unseen(folder):
    project(folder)
    golden(folder, range(1, 40), name="fewer.jsonl")
    link = (folder / "golden.jsonl").rename(folder / "all.jsonl").with_name("golden.jsonl")
    link.symlink_to("all.jsonl")
    commit(folder)
    link.unlink()
    link.symlink_to("fewer.jsonl")
    answer(folder, {0: "wrong"})
    assert gate(folder, "--baseline", "HEAD", code=1)["tests"]["removed"] == ["0"]


def test_the_second_report_agrees_where_a_removed_text_also_stays(folder):
    project(folder)
    twin = '{"id": "twin", "text": "case 39", "intent": "right"}\n'
    folder.write("golden.jsonl", twin + folder.read("golden.jsonl"))
    commit(folder)
    golden(folder, range(10, 40))
    for judged in ((), ("latest",)):
        gate(folder, *judged, "--baseline", "HEAD", code=0)
