"""--where, --case, slices and limits for one tag."""

import pytest

import goldsuite
from tests.support.trees import TEXTS, chain, toy_project, treebank

MICE = "pattern { X [form=mice] }"
NOTHING = "pattern { X [form=unicorns] }"
SLICES = f'[suites.main.slices]\nprey = "{MICE}"\n'
LENIENT = '[suites.main.gate]\nbaseline = "v1"\nmax_delta = 9\n'


def ids(result):
    return [case.id for case in result.suites[0].cases]


@pytest.fixture
def project(folder):
    """v1 is right, and v2 is wrong in the first two cases."""
    toy_project(folder).run("run", "--as", "v1")
    folder.write("faults.txt", "wrong mice\nwrong night\n")
    folder.run("run", "--as", "v2")
    return folder


def gate(project, settings, **options):
    return goldsuite.gate("v2", project=toy_project(project, settings).root, **options)


def test_requests_add_up_and_tags_narrow_them(folder):
    gold = folder.write("g.conllu", chain(TEXTS[0], 1, "a") + chain(TEXTS[1], 2, "b"))
    night = "pattern { X [form=night] }"
    assert ids(goldsuite.score(gold, gold, where=MICE)) == ["1"]
    assert ids(goldsuite.score(gold, gold, where=[MICE, night])) == ["1", "2"]
    assert ids(goldsuite.score(gold, gold, where=[MICE, night], tags="b")) == ["2"]
    with pytest.raises(goldsuite.InputError, match="no case meets all of --tag b --where"):
        goldsuite.score(gold, gold, where=MICE, tags="b")
    with pytest.raises(goldsuite.InputError, match="no case matches"):
        goldsuite.score(gold, gold, where=[MICE, NOTHING])


def test_a_request_on_utterances_is_refused(folder):
    gold = folder.write("g.jsonl", '{"text": "hi", "intent": "greet"}\n')
    with pytest.raises(goldsuite.InputError, match="dependency trees only"):
        goldsuite.score(gold, gold, where=MICE)


def test_where_on_the_command_line(project):
    assert project.run("diff", "v1", "v2", "--where", MICE, "--format", "json").json["delta"] == 1
    gating = ("gate", "v2", "--baseline", "v1", "--where")
    project.run(*gating, MICE, code=1)
    assert "1 of 4 cases" in project.run(*gating, "pattern { X [form=salt] }").out
    assert "no case matches" in project.run(*gating, NOTHING, code=2).err
    assert "^" in project.run(*gating, "pattern { X [ }", code=2).err


def test_a_slice_is_a_tag_that_leaves_old_versions_comparable(project):
    verdict = gate(project, SLICES + LENIENT)
    assert verdict.passed
    assert verdict.suites[0].compared == 4
    assert list(verdict.suites[0].warnings) == []
    assert goldsuite.diff("v1", "v2", project=project.root, tags="prey").delta == 1


@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        ("", "tag prey: the penalty changed by +1, over max_delta = 0"),
        ("max_delta = 1", ""),
        ("max_broken = 1", ""),
        ("max_broken = 0", "tag prey: 1 case broken, over max_broken = 0: 1"),
        ("min = { LAS = 0.7 }", "tag prey: LAS is 0.6667, under the floor of 0.7"),
        ("max_drop = { LAS = 0.3 }", "tag prey: LAS fell from 1.0000 to 0.6667"),
        ("significance = 0.05", ""),
    ],
)
def test_the_limits_of_a_tag(project, limits, reason):
    verdict = gate(project, f"{SLICES}{LENIENT}[suites.main.gate.tags.prey]\n{limits}\n")
    assert verdict.passed == (not reason)
    assert "".join(verdict.suites[0].reasons).startswith(reason)


def test_a_floor_on_a_tag_needs_no_baseline_but_other_limits_do(project):
    table = f"{SLICES}[suites.main.gate.tags.prey]\nmin = {{ LAS = 0.5 }}\n"
    assert gate(project, table).passed
    with pytest.raises(goldsuite.InputError, match="no baseline"):
        gate(project, table + "max_broken = 0\n")


def test_a_tag_that_the_baseline_never_ran_gets_no_verdict(project):
    project.run("run", "--as", "part", "--case", "2", "--case", "3", "--case", "4")
    with pytest.raises(goldsuite.InputError, match="only 0 of the 1 case of main with the tag"):
        gate(project, f"{SLICES}{LENIENT}[suites.main.gate.tags.prey]\n", baseline="part")


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        (f"{SLICES}[suites.main.gate.tags.pray]\n", "toml:10: the gate has limits.*\n.*'prey'"),
        (f'[suites.main.slices]\nrare = "{NOTHING}"\n', "toml:9: no case matches"),
        ('[suites.main.slices]\nbad = "pattern {"\n', "toml:9: malformed request"),
        (f"{SLICES}[suites.main.gate.tags.prey]\nmin = {{ LAZ = 1 }}\n", "no metric 'LAZ'"),
        (f'{SLICES}[suites.main.gate.tags.prey]\nbaseline = "v1"\n', "unknown setting"),
    ],
)
def test_a_slice_or_tag_that_cannot_be_judged(folder, settings, says):
    with pytest.raises(goldsuite.InputError, match=says):
        gate(folder, settings)


def test_a_run_of_one_case_never_passes_for_the_whole(folder):
    toy_project(folder, 'mode = "regression"\n').write("faults.txt", "wrong mice")
    assert "only part of the suite: 1 of 4 cases" in folder.run("gate", "--case", "2").out
    assert "lacks 3 cases" in folder.run("gate", "latest", code=3).err
    assert not goldsuite.gate(project=folder.root, cases=TEXTS[0])
    assert "there is no case '9'" in folder.run("gate", "--case", "2", "--case", "9", code=2).err


def test_a_run_of_some_cases_does_not_replace_a_whole_version(project):
    before = project.snapshot("reports")
    for picked in (("--case", "1"), ("--where", MICE)):
        assert "drop 3 cases" in project.run("run", "--as", "v1", "--force", *picked, code=2).err
    assert project.snapshot("reports") == before
    assert goldsuite.diff("v1", "v2", project=project.root).suites[0].warnings == ()


def test_show_takes_a_text(project):
    assert "case 2" in project.run("show", " Rain fell  all night").out
    project.write("golden/main.conllu", treebank(*TEXTS, TEXTS[1]))
    assert "2 in main, 5 in main" in project.run("show", TEXTS[1], code=2).err
