"""The table that opens a report of several suites."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from goldsuite.analysis import averages
from goldsuite.model.diffs import Diff, SuiteDiff, Verdict
from goldsuite.model.metrics import Metric
from goldsuite.model.scores import Score, SuiteScore
from goldsuite.reports.document import wording
from goldsuite.reports.document.blocks import Grid, Phrase, metric_change, tone_of
from goldsuite.reports.document.wording import number

_FIRST = ("suite", "gate", "cases", "penalty", "change", "p", "better", "worse")

Subject = SuiteScore | SuiteDiff
Cells = dict[str, Phrase]


def overview(result: Score | Diff | Verdict) -> Grid:
    """A row a suite, in the result's order, and then their macro average."""
    subjects: Sequence[Subject]
    if isinstance(result, Verdict):
        subjects = [suite.diff or suite.score for suite in result.suites]
    else:
        subjects = result.suites
    rows = [_row(subject) for subject in subjects]
    if isinstance(result, Verdict):
        for row, suite in zip(rows, result.suites, strict=True):
            row["gate"] = ("passed", "good") if suite.passed else ("FAILED", "bad")
    rows.append(_average(subjects))
    scores = [_last(subject) for subject in subjects]
    mains = [averages.main_metric(score.task, score.metrics) for score in scores]
    if len(set(mains)) == 1:
        _add_shared_metrics(rows, subjects)
    else:
        _add_main_metrics(rows, subjects, mains)
    titles = dict.fromkeys([*_FIRST, *(title for row in rows for title in row)])
    used = [title for title in titles if any(title in row for row in rows)]
    cells = [[row.get(title, ("", "")) for title in used] for row in rows]
    return Grid(used, cells, [title not in ("suite", "gate", "metric") for title in used], "Suites")


def _last(subject: Subject) -> SuiteScore:
    return subject.new if isinstance(subject, SuiteDiff) else subject


def _add_shared_metrics(rows: list[Cells], subjects: Sequence[Subject]) -> None:
    """Suites of one sort have a column for each headline metric, and the main one's change."""
    first = _last(subjects[0])
    main = averages.main_metric(first.task, first.metrics)
    for row, own in zip(rows, [*([subject] for subject in subjects), subjects], strict=True):
        for name in averages.headline(first.task, first.metrics):
            metric = first.metrics[name]
            title = wording.column(name, metric)
            row |= _figures(own, name, metric, title, f"Δ {name}" if name == main else None)


def _add_main_metrics(
    rows: list[Cells], subjects: Sequence[Subject], mains: Sequence[str | None]
) -> None:
    """Other suites each name their main metric, and those that share one get an average of it."""
    sharing = defaultdict(list)
    for row, subject, name in zip(rows, subjects, mains, strict=False):
        if name:
            sharing[name].append(subject)
            row |= _named_figures([subject], name)
    shared = [_named_figures(own, name) for name, own in sharing.items() if len(own) > 1]
    average = rows.pop()
    rows.append(average | (shared[0] if shared else {}))
    rows += ({"suite": average["suite"], **cells} for cells in shared[1:])


def _named_figures(subjects: Sequence[Subject], name: str) -> Cells:
    metric = _last(subjects[0]).metrics[name]
    figures = _figures(subjects, name, metric, "value", "Δ")
    return {"metric": (wording.column(name, metric), ""), **figures}


def _row(subject: Subject) -> Cells:
    score = _last(subject)
    cells: Cells = {
        "suite": (subject.name, ""),
        "cases": (number(len(score.cases)), ""),
        "penalty": (number(score.penalty), ""),
    }
    if isinstance(subject, SuiteDiff):
        cells["change"] = number(subject.delta, signed=True), tone_of(subject.delta)
        cells["p"] = f"{subject.p_value:.2g}", ""
        cells["better"] = number(subject.better), ""
        cells["worse"] = number(subject.worse), ""
    return cells


def _average(subjects: Sequence[Subject]) -> Cells:
    penalty = fmean(_last(subject).penalty for subject in subjects)
    cells: Cells = {"suite": ("macro average", "strong"), "penalty": (f"{penalty:,.1f}", "")}
    if deltas := [subject.delta for subject in subjects if isinstance(subject, SuiteDiff)]:
        change = fmean(deltas)
        cells["change"] = f"{change:{'+' if change else ''},.1f}", tone_of(change)
    return cells


def _figures(
    subjects: Sequence[Subject], name: str, metric: Metric, title: str, change_title: str | None
) -> Cells:
    """A metric's mean over some suites, and its change over those of them that are compared."""
    cells: Cells = {}
    if name in (values := averages.macro([_last(subject) for subject in subjects])):
        cells[title] = wording.figure(metric, values[name]), ""
    diffs = [subject for subject in subjects if isinstance(subject, SuiteDiff)]
    old = averages.macro([diff.old for diff in diffs])
    new = averages.macro([diff.new for diff in diffs])
    if change_title and name in old and name in new:
        cells[change_title] = metric_change(metric, new[name] - old[name])
    return cells
