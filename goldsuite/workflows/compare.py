"""Ranking several versions, or several suites, by the observations that their task makes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from goldsuite.model.contrasts import Contrasts, Sample
from goldsuite.model.errors import InputError, counted
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import SuiteScore
from goldsuite.model.task import Task
from goldsuite.model.views import Table
from goldsuite.runner import versions
from goldsuite.scoring.suites import OpenSuite, open_suites
from goldsuite.statistics.ranks import ranking
from goldsuite.suites.config import Project


def compare(
    project: Project, names: Sequence[str], suites: Sequence[str] = (), progress: Progress = SILENT
) -> Contrasts:
    """Each suite in each version is one sample. With no suite named, all that have observations."""
    names = list(dict.fromkeys(names))
    opened = open_suites(project, _observing(project, suites))
    if len(names) * len(opened) < 2:
        raise InputError(
            "there is only one thing to compare", "Name more versions, or more suites."
        )
    samples: defaultdict[str, list[Sample]] = defaultdict(list)
    warnings: list[str] = []
    for suite in opened:
        for score in _on_common_cases(suite, names, warnings, progress):
            parts = [suite.name] * (len(opened) > 1) + [score.version] * (len(names) > 1)
            for measure, observations in _observations(score).items():
                sample = Sample("@".join(parts), suite.name, score.version, observations)
                samples[measure].append(sample)
    if not (rankings := [ranking(name, own) for name, own in samples.items() if len(own) > 1]):
        raise InputError(
            "no two samples have observations of the same relation",
            "An observation takes `batch` cases, not all skipped: add cases, or lower `batch`.",
        )
    warnings += (
        f"{name} has observations in only {len(own)} of the {len(names) * len(opened)} samples"
        for name, own in samples.items()
        if len(own) < len(names) * len(opened)
    )
    return Contrasts(rankings, list(dict.fromkeys(warnings)))


def _sample_tables(task: Task, score: SuiteScore | None = None) -> list[Table]:
    return [t for t in task.tables(score.by_run if score else [()]) if t.shape == "samples"]


def _observing(project: Project, names: Sequence[str]) -> list[str]:
    chosen = project.select(names)
    fit = [suite.name for suite in chosen if _sample_tables(suite.task)]
    if not fit or (names and len(fit) < len(chosen)):
        unfit = next(suite for suite in chosen if suite.name not in fit)
        raise InputError(
            f"{unfit.name} is a {unfit.task.name} suite, which makes no observations to compare",
            "`compare` is for search suites. For two versions of any suite, use `goldsuite diff`.",
        )
    return fit


def _on_common_cases(
    suite: OpenSuite, names: Sequence[str], warnings: list[str], progress: Progress
) -> Iterator[SuiteScore]:
    scores = [suite.score(versions.required(suite, name, progress).answers) for name in names]
    for score in scores:
        score.check_complete()
        warnings += (f"{suite.name}: {warning}" for warning in score.warnings)
    rows = list(zip(*(score.cases for score in scores), strict=True))
    if not (common := [row for row in rows if all(case.status.ran for case in row)]):
        version, case = next(p for p in zip(names, rows[0], strict=True) if not p[1].status.ran)
        raise InputError(
            f"the versions have no case of {suite.name} in common: "
            f"{version} was {case.reason or f'recorded without {case.id}'}",
            "Record them on today's cases and settings.",
        )
    if left_out := len(rows) - len(common):
        warnings.append(
            f"{suite.name}: {counted(left_out, 'case')} left out, as a version lacks them"
        )
    return (score.only([row[i] for row in common]) for i, score in enumerate(scores))


def _observations(score: SuiteScore) -> dict[str, list[float]]:
    found = defaultdict(list)
    for table in _sample_tables(score.task, score):
        for measure, value in table.rows:
            found[str(measure)].append(float(value or 0))
    return found
