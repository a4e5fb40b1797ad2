"""The gate fails when it should, and never passes by accident."""

import pytest

import goldsuite
from tests.support.trees import TEXTS, chain, toy_project, treebank

REGRESSION = 'mode = "regression"\n'
BASELINE = '[suites.main.gate]\nbaseline = "v1"\n'


def waiver(case, more=""):
    return f'[[suites.main.waive]]\ncase = "{case}"\nreason = "being rewritten"\n{more}\n'


def recorded(folder, settings=BASELINE, before="", after="", texts=TEXTS):
    """A project whose parser had the faults `before` in v1, and has `after` now."""
    toy_project(folder, settings, texts).write("faults.txt", before)
    folder.run("run", "--as", "v1")
    folder.write("faults.txt", after)
    return folder


def reasons(folder, **options):
    verdict = goldsuite.gate(project=folder.root, **options)
    found = " ".join(verdict.suites[0].reasons)
    assert bool(verdict) == verdict.passed == (not found)
    return found


@pytest.mark.parametrize(
    ("faults", "code", "says"),
    [
        ("", 0, "Gate passed"),
        ("wrong mice", 1, "1 case with a penalty: 1"),
        ("drop Ships", 1, "1 case with no output: 3"),
        ("drop *", 3, "answered no case"),
    ],
)
def test_a_regression_suite(folder, faults, code, says):
    toy_project(folder, REGRESSION).write("faults.txt", faults)
    ran = folder.run("gate", code=code)
    assert says in ran.out + ran.err


def test_json_has_the_verdict_and_the_diff(folder):
    ran = recorded(folder, after="wrong mice").run("gate", "--format", "json", code=1)
    assert (ran.json["passed"], ran.json["delta"]) == (False, 1)
    assert ran.suite["reasons"] == ["the penalty changed by +1, over max_delta = 0"]
    assert [(c["id"], c["old"], c["new"]) for c in ran.suite["cases"]] == [("1", 0, 1)]


def test_a_free_divergence_fails_a_snapshot_but_not_a_regression_suite(folder):
    folder.write("rules.toml", "[penalty]\nrelation = 0")
    folder.write("faults.txt", "wrong mice")
    assert not reasons(toy_project(folder, REGRESSION + 'rules = "rules.toml"'))
    assert "snapshot" in reasons(toy_project(folder, 'mode = "snapshot"\nrules = "rules.toml"'))
    folder.write("rules.toml", '[[rule]]\nkind = "relation"\nignore = true')
    assert not reasons(folder)


def test_no_rule_excuses_a_missing_answer(folder):
    folder.write("rules.toml", '[[rule]]\nkind = "no-output"\nignore = true')
    toy_project(folder, REGRESSION + 'rules = "rules.toml"').write("faults.txt", "drop Owls")
    assert "no output" in reasons(folder)


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        (BASELINE, "there is no version 'v1'"),
        (REGRESSION + BASELINE, "there is no version 'v1'"),
        ("", "has no baseline"),
        ("[suites.main.gate]\nmax_broken = 0\nmin = { LAS = 0.1 }", "has no baseline"),
        ("[suites.main.gate]\nmin = { las = 0.1 }", "no metric 'las'"),
        ("[suites.main.gate]\nmax = { LAS = 80 }", "less than or equal to 1"),
    ],
)
def test_a_missing_baseline_or_a_wrong_limit_is_exit_2(folder, settings, says):
    assert says in toy_project(folder, settings).run("gate", code=2).err


def test_an_empty_baseline_from_an_unset_variable_is_no_baseline(folder):
    assert "no version ''" in recorded(folder).run("gate", "--baseline", "", code=2).err


def test_no_cases_and_filters_that_match_nothing_are_exit_2(folder):
    toy_project(folder, REGRESSION)
    assert "no case has the tag" in folder.run("gate", "--tag", "any", code=2).err
    assert "no suite" in folder.run("gate", "--suite", "mian", code=2).err
    folder.write("golden/main.conllu", "\n")
    assert "empty" in folder.run("gate", code=2).err
    folder.write("goldsuite.toml", "")
    assert "no suites" in folder.run("gate", code=2).err


@pytest.mark.parametrize(
    ("corpus", "says"),
    [
        ((*TEXTS, "One more"), "corpus.txt:5: 1 corpus case with no golden"),
        (TEXTS[1:], "not in the corpus"),
    ],
)
def test_a_corpus_and_a_golden_that_differ_are_exit_2(folder, corpus, says):
    toy_project(folder, REGRESSION + 'corpus = "corpus.txt"').write("corpus.txt", "\n".join(corpus))
    assert says in folder.run("run").err
    assert says in folder.run("gate", code=2).err


def test_a_version_that_lacks_one_of_todays_cases_gets_no_verdict(folder):
    recorded(folder, REGRESSION).write("golden/main.conllu", treebank(*TEXTS, "One more"))
    assert "lacks 1 case of today's: 5" in folder.run("gate", "v1", code=3).err


def test_a_version_of_some_tags_cannot_stand_for_all(folder):
    toy_project(folder, REGRESSION).write(
        "golden/main.conllu", chain("a b", 1, "x") + chain("c d", 2)
    )
    folder.run("run", "--tag", "x")
    folder.run("gate", "latest", "--tag", "x")
    folder.run("gate", "latest", code=3)


def test_a_run_that_answered_nothing_leaves_no_stale_latest(folder):
    recorded(folder, REGRESSION, after="drop *").run("run", code=3)
    folder.run("gate", "latest", code=2)


def test_the_baseline_latest_is_the_run_before(folder):
    assert "+1" in reasons(recorded(folder, after="wrong mice"), baseline="latest")


def test_a_lost_answer_fails_whatever_the_total(folder):
    recorded(folder, BASELINE + "max_delta = 100", before="drop Rain", after="drop Owls")
    assert reasons(folder) == "1 case answered in v1 and not now: 1"


def test_an_added_sentence_is_listed_and_not_charged(folder):
    recorded(folder, after="wrong more").write("golden/main.conllu", treebank(*TEXTS, "One more"))
    suite = folder.run("gate", "--format", "json").suite
    assert (suite["delta"], suite["added"], suite["removed"]) == (0, ["5"], [])
    folder.write("goldsuite.toml", folder.read("goldsuite.toml") + "max_new_penalty = 0")
    assert "max_new_penalty" in reasons(folder)


def test_an_added_sentence_does_not_hide_a_regression(folder):
    recorded(folder, after="wrong mice").write("golden/main.conllu", treebank("One more", *TEXTS))
    assert "+1" in reasons(folder)


def test_a_sentence_whose_text_was_edited_is_removed_and_added(folder):
    recorded(folder).write("golden/main.conllu", treebank("Owls hunt voles", *TEXTS[1:]))
    suite = folder.run("gate", "--format", "json", code=1).suite
    assert (suite["same"], suite["added"], suite["removed"]) == (3, ["1"], ["1"])


def test_an_edited_tree_is_no_change_in_the_system(folder):
    recorded(folder).write("golden/main.conllu", treebank(*TEXTS).replace("dep", "obj", 1))
    ran = folder.run("gate", "--format", "json")
    assert (ran.suite["old"]["penalty"], ran.suite["delta"]) == (1, 0)
    assert "the golden has changed since v1" in ran.err


def test_a_removed_sentence_earns_no_credit(folder):
    recorded(folder, before="drop Bread", after="wrong mice")
    folder.write("golden/main.conllu", treebank(*TEXTS[:3]))
    suite = folder.run("gate", "--format", "json", code=1).suite
    assert (suite["delta"], suite["removed"]) == (1, ["4"])


def test_no_case_in_common_is_exit_2(folder):
    recorded(folder).write("golden/main.conllu", treebank("All new"))
    assert "in common" in folder.run("gate", code=2).err


@pytest.mark.parametrize(
    ("limits", "says"),
    [
        ("max_delta = 1", ""),
        ("max_delta = 1\nmax_broken = 1", "2 cases broken"),
        ("significance = 0.05", ""),
        ("max_delta = 1\nmin = { LAS = 0.9 }", "LAS is 0.8462, under the floor of 0.9"),
        ("max_delta = 1\nmax = { UAS = 0.9 }", "over the ceiling"),
        ("max_delta = 1\nmax = { ELAS = 0.9 }", "nothing to measure"),
    ],
)
def test_limits(folder, limits, says):
    found = reasons(recorded(folder, BASELINE + limits, "wrong salt", "wrong mice\nwrong west"))
    assert says in found if says else not found


def test_a_significant_rise_fails(folder):
    texts = [f"Line {n} ends" for n in range(10)]
    assert "(p = " in reasons(
        recorded(folder, BASELINE + "significance = 0.05", "", "wrong ends", texts)
    )


def test_floors_alone_need_no_baseline(folder):
    assert not reasons(toy_project(folder, "[suites.main.gate]\nmin = { LAS = 1 }"))


@pytest.mark.parametrize("mode", [REGRESSION, BASELINE])
@pytest.mark.parametrize(
    ("settings", "state", "passes"),
    [
        (waiver(1, "until = 2999-01-01\nmax_penalty = 2"), "applied", True),
        (waiver(1, "until = 2020-01-01"), "expired", False),
        (waiver(1, "max_penalty = 1"), "exceeded", False),
        (waiver(2), "unused", False),
        (waiver(18), "stale", False),
    ],
)
def test_waivers(folder, mode, settings, state, passes):
    verdict = goldsuite.gate(
        project=recorded(folder, mode + settings, after="wrong hunt\nwrong mice").root
    )
    assert verdict.passed == passes
    assert [w.state for w in verdict.suites[0].score.waivers] == [state]


def test_a_waiver_is_listed_in_every_report(folder):
    recorded(folder, BASELINE + waiver(1), after="wrong mice")
    for command in (["run"], ["gate"], ["diff", "v1", "latest"]):
        for format in ("text", "json", "markdown", "junit"):
            assert "being rewritten" in folder.run(*command, "--format", format).out
