"""The table that opens a report of several suites."""

from collections.abc import Sequence
from statistics import fmean

from goldsuite.analysis.summary import Summary, macro_average
from goldsuite.model.metrics import Metric
from goldsuite.reports.document import wording
from goldsuite.reports.document.blocks import Grid, Phrase, metric_change, tone_of
from goldsuite.reports.document.wording import has_means, number, points

_FIRST = ("suite", "gate", "cases", "penalty", "change", "p", "better", "worse")

Cells = dict[str, Phrase]


def overview(subjects: Sequence[Summary]) -> Grid:
    """A row a suite and, if they have one task and one main metric, their macro average."""
    rows = [_row(subject) for subject in subjects]
    if len({(subject.task.name, subject.main_metric) for subject in subjects}) == 1:
        rows.append(_average(subjects))
        _add_shared_metrics(rows, subjects)
    else:
        for row, subject in zip(rows, subjects, strict=True):
            row |= _main_metric(subject)
    titles = dict.fromkeys([*_FIRST, *(title for row in rows for title in row)])
    used = [title for title in titles if any(title in row for row in rows)]
    cells = [[row.get(title, ("", "")) for title in used] for row in rows]
    return Grid(used, cells, [title not in ("suite", "gate", "metric") for title in used], "Suites")


def _add_shared_metrics(rows: list[Cells], subjects: Sequence[Summary]) -> None:
    """Suites of one sort have a column for each headline metric, and the main one's change."""
    first = subjects[0].score
    main = subjects[0].main_metric
    for row, own in zip(rows, [*([subject] for subject in subjects), subjects], strict=True):
        for name in first.task.slicing.headline_of(first.metrics):
            metric = first.metrics[name]
            title = wording.column(name, metric)
            row |= _figures(own, name, metric, title, f"Δ {name}" if name == main else None)


def _main_metric(subject: Summary) -> Cells:
    if (name := subject.main_metric) is None:
        return {}
    metric = subject.score.metrics[name]
    figures = _figures([subject], name, metric, "value", "Δ")
    return {"metric": (wording.column(name, metric), ""), **figures}


def _row(subject: Summary) -> Cells:
    score = subject.score
    cells: Cells = {
        "suite": (subject.name, ""),
        "cases": (number(len(score.cases)), ""),
        "penalty": (points(score.penalty, has_means(subject)), ""),
    }
    if verdict := subject.verdict:
        cells["gate"] = ("passed", "good") if verdict.passed else ("FAILED", "bad")
    if diff := subject.diff:
        cells["change"] = points(diff.delta, diff.is_mean, signed=True), tone_of(diff.delta)
        cells["p"] = f"{diff.p_value:.2g}", ""
        cells["better"] = number(diff.better), ""
        cells["worse"] = number(diff.worse), ""
    return cells


def _average(subjects: Sequence[Summary]) -> Cells:
    penalty = fmean(subject.score.penalty for subject in subjects)
    cells: Cells = {"suite": ("macro average", "strong"), "penalty": (f"{penalty:,.1f}", "")}
    deltas = [subject.diff.delta for subject in subjects if subject.diff]
    if len(deltas) == len(subjects):
        change = fmean(deltas)
        cells["change"] = f"{change:{'+' if change else ''},.1f}", tone_of(change)
    return cells


def _figures(
    subjects: Sequence[Summary], name: str, metric: Metric, title: str, change_title: str | None
) -> Cells:
    """A metric's mean over some suites, and its change if all of them are compared."""
    cells: Cells = {}
    if name in (values := macro_average([subject.score for subject in subjects])):
        cells[title] = wording.figure(metric, values[name]), ""
    diffs = [subject.diff for subject in subjects if subject.diff]
    old = macro_average([diff.old for diff in diffs])
    new = macro_average([diff.new for diff in diffs])
    if change_title and len(diffs) == len(subjects) and name in old and name in new:
        cells[change_title] = metric_change(metric, new[name] - old[name])
    return cells
