"""What every task promises. A new one needs a project in `data/tasks`, and is then picked up."""

import codecs
import shutil
from xml.etree import ElementTree

import pytest

import goldsuite
from goldsuite import plugins
from goldsuite.model.divergences import NO_OUTPUT
from goldsuite.model.errors import InputError
from goldsuite.model.task import compared
from goldsuite.reports.style import Style, renderer_named
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from goldsuite.workflows.accept import accept
from goldsuite.workflows.show import show
from tests.support.command import DATA, Folder


@pytest.fixture(scope="module", params=plugins.names("tasks"))
def recorded(request, tmp_path_factory):
    """The task's project, with the versions `right`, `wrong` and a right `baseline`."""
    folder = Folder(tmp_path_factory.mktemp(request.param))
    shutil.copytree(DATA / "tasks" / request.param, folder.root, dirs_exist_ok=True)
    folder.run("run", "--as", "right")
    folder.run("run", "--as", "baseline")
    folder.run("run", "--as", "wrong", env={"WRONG": "1"})
    return folder


def verdict(folder, version="wrong"):
    return goldsuite.gate(version, baseline="baseline", project=folder.root)


def test_the_gate_passes_the_right_version_and_fails_the_wrong_one(recorded):
    assert verdict(recorded, "right").suites[0].score.penalty == 0
    assert verdict(recorded, "right")
    assert not verdict(recorded)
    assert verdict(recorded).suites[0].diff.broken == 1


def test_it_declares_its_kinds_and_counts(recorded):
    score = verdict(recorded).suites[0].score
    task = score.task
    for scored in score.cases:
        case = score.evidence.case(scored)
        (answered,) = compared(task, [case], score.evidence.bodies(scored)[1], frozenset())
        unanswered = compared(task, [case], None)[0]
        assert [d.kind for d in unanswered.divergences] == [NO_OUTPUT]
        for comparison in (answered, unanswered):
            assert {d.kind for d in comparison.divergences} <= set(task.kinds)
            assert set(comparison.counts) <= set(task.counts)
    assert all(0 <= m.value <= 1 for m in score.metrics.values() if m.is_share)


def test_keeping_an_output_twice_changes_nothing(recorded):
    score = verdict(recorded).suites[0].score
    for scored in score.cases:
        output = score.evidence.bodies(scored)[1]
        assert score.task.outputs.keep(score.evidence.case(scored), output) == output


@pytest.mark.parametrize("format", plugins.names("reports"))
def test_every_report_shows_the_case_that_broke(recorded, format):
    judged = verdict(recorded)
    (suite,) = judged.suites
    (broken,) = (case for case in suite.diff.cases if case.broken)
    shown = show(config.find(recorded.root), broken.id, ["right", "wrong"])
    for result in (judged, goldsuite.Diff([suite.diff]), goldsuite.Score([suite.score]), shown):
        report = "".join(renderer_named(format)(result, Style()))
        assert broken.id in report or format == "html"
        if format == "junit":
            assert ElementTree.fromstring(report).get("failures") != "0"


def test_an_accepted_output_has_no_penalty(recorded, folder):
    shutil.copytree(recorded.root, folder.root, dirs_exist_ok=True)
    project = config.find(folder.root)
    broken = [case.id for case in verdict(folder).suites[0].diff.cases if case.broken]
    if open_suites(project, ())[0].cases.has_golden:
        accept(project, "main", broken, "wrong")
        assert verdict(folder).suites[0].score.penalty == 0
    else:
        with pytest.raises(InputError, match="no golden"):
            accept(project, "main", broken, "wrong")


def test_a_golden_from_windows_stays_one_through_accept_and_back(recorded, folder):
    shutil.copytree(recorded.root, folder.root, dirs_exist_ok=True)
    has_golden = open_suites(config.find(folder.root), ())[0].cases.has_golden
    for golden in folder.root.glob("golden.*") if has_golden else ():
        before = golden.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-8-sig")
        golden.write_bytes(before)
        broken = [case.id for case in verdict(folder).suites[0].diff.cases if case.broken]
        accept(config.find(folder.root), "main", broken, "wrong")
        assert golden.read_bytes() != before
        assert golden.read_bytes().count(b"\n") == golden.read_bytes().count(b"\r\n")
        accept(config.find(folder.root), "main", broken, "right")
        assert golden.read_bytes().startswith(codecs.BOM_UTF8)
        assert verdict(folder, "right").suites[0].score.penalty == 0
