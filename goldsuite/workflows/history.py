"""Penalty and metrics over a project's recorded versions."""

from collections.abc import Sequence
from dataclasses import replace

from goldsuite.analysis import summary
from goldsuite.analysis.summary import Figures, Summary
from goldsuite.goldens.edits import case_history
from goldsuite.model.diffs import Diff, Result, Verdict
from goldsuite.model.errors import InputError, some
from goldsuite.model.histories import History, Point, SuiteHistory
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import Score, SuiteScore
from goldsuite.runner import versions
from goldsuite.scoring.suites import OpenSuite, find_case, open_suite, open_suites
from goldsuite.store.manifest import Provenance
from goldsuite.store.versions import Store, Version
from goldsuite.suites.config import Project
from goldsuite.suites.selection import ALL, Selection

_TREND = 20


def history(
    project: Project,
    suites: Sequence[str] = (),
    case: str | None = None,
    progress: Progress = SILENT,
    by: Sequence[str] = (),
) -> History:
    if by and case is not None:
        raise InputError("--by breaks a suite down, and --case is one case", "Leave one out.")
    opened = open_suites(project, suites)
    if case is None:
        return History(_sliced_histories(opened, by, progress))
    suite, index = find_case(opened, case)
    if index in suite.cases.without_golden:
        raise suite.mismatches()[0]
    found = _history(suite, index, progress)
    own, warnings = case_history(suite, index)
    return History([replace(found, case=own, warnings=(*found.warnings, *warnings))])


def _sliced_histories(
    suites: Sequence[OpenSuite], by: Sequence[str], progress: Progress
) -> list[SuiteHistory]:
    if by:
        newest = ((suite, recorded[-1][0]) for suite in suites if (recorded := _in_order(suite)))
        scores = (suite.score(versions.required(suite, v.name).answers) for suite, v in newest)
        if summaries := [Summary(score) for score in scores]:
            summary.check(summaries, by, ())
    return [_history(suite, None, progress, by=by) for suite in suites]


def trend(project: Project, result: Result, selection: Selection = ALL) -> History:
    """For each suite of a result: the last few versions, then the result's unrecorded ones."""
    sides: list[list[SuiteScore]] = []
    if isinstance(result, Score):
        sides = [[suite] for suite in result.suites]
    elif isinstance(result, Diff):
        sides = [[suite.old, suite.new] for suite in result.suites]
    elif isinstance(result, Verdict):
        sides = [[s.diff.old, s.score] if s.diff else [s.score] for s in result.suites]
    return History([_trend(project, scores, selection) for scores in sides])


def _trend(project: Project, scores: Sequence[SuiteScore], selection: Selection) -> SuiteHistory:
    name = scores[0].name
    try:
        suite = open_suite(project, project.suites[name], selection)
        recent = _history(suite, None, SILENT, _TREND)
    except InputError as error:  # Damage to some old version must not cost this report.
        return SuiteHistory(name, 0, (), warnings=(f"there is no trend: {error.summary}",))
    recorded = Store(project.root).names()
    own = {score.version: Point.of(score) for score in scores if score.version not in recorded}
    return SuiteHistory(name, recent.cases, [*recent.points, *own.values()])


def _in_order(suite: OpenSuite) -> list[tuple[Version, Provenance]]:
    store = Store(suite.project.root)
    entries = ((v, v.suites().get(suite.name)) for v in map(store.version, store.names()))
    return sorted(((v, e.run) for v, e in entries if e), key=lambda pair: pair[1].recorded)


def _history(
    suite: OpenSuite, index: int | None, progress: Progress, last: int = 0, by: Sequence[str] = ()
) -> SuiteHistory:
    """Of the case at `index`, or of all. `last` keeps only that many versions."""
    cases = len(set(suite.planned) - suite.cases.without_golden) if index is None else 1
    recorded, points = _in_order(suite)[-last:], []
    right: dict[str, bool] = {}
    main_metric = None
    with progress.counting(suite.name, len(recorded)) as step:
        for version, run in recorded:
            given = versions.required(suite, version.name).answers
            score = suite.score(given) if index is None else suite.score_case(given, index)
            ran = [case for case in score.cases if case.status.ran]
            broken = [c.id for c in ran if right.get(c.id) and all(r.penalty for r in c.each_run)]
            right |= {case.id: not case.penalty for case in ran}
            point = replace(Point.of(score), broken=broken, slices=_slices(score, by))
            points.append(replace(point, recorded=run.recorded, commit=run.commit, dirty=run.dirty))
            main_metric = score.task.slicing.main_of(score.metrics) or main_metric
            step(1)
    warnings: tuple[str, ...] = ()
    if partial := [point.version for point in points if 0 < point.cases < cases]:
        warnings = (f"the penalty covers only some of today's cases in {some(partial)}",)
    return SuiteHistory(suite.name, cases, points, warnings=warnings, main_metric=main_metric)


def _slices(score: SuiteScore, by: Sequence[str]) -> dict[str, dict[str, Point]]:
    def point(figures: Figures) -> Point:
        return Point(
            score.version, figures.cases, figures.penalty, figures.metrics, is_mean=score.is_mean
        )

    return {
        name: {row: point(own.new) for row, own in rows.items()}
        for name, rows in Summary(score).slices(by).items()
    }
