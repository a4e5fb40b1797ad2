"""A slice as a table, for every report that people read."""

from collections.abc import Mapping, Sequence

from goldsuite.analysis.summary import Figures, SliceRow, Summary
from goldsuite.model.metrics import Metric
from goldsuite.model.slices import LabelF1, Recall
from goldsuite.model.task import Task
from goldsuite.reports.document import wording
from goldsuite.reports.document.blocks import Grid, Phrase, metric_change, tone_of
from goldsuite.reports.document.wording import has_means, number, points

Cells = dict[str, Phrase]


def grids(suite: Summary, names: Sequence[str]) -> dict[str, Grid]:
    """One for each of the named slices that the suite has."""
    grid = _of_diff if suite.diff else _of_score
    return {name: grid(suite, name, rows) for name, rows in suite.slices(names).items()}


def _of_score(suite: Summary, name: str, rows: Mapping[str, SliceRow]) -> Grid:
    """Each row's size, penalty and metrics."""
    found = {}
    for row, own in rows.items():
        figures = own.new
        cells = _size(figures)
        cells["penalty"] = points(figures.penalty, has_means(suite)), ""
        for title, (metric, value) in _values(suite.task, figures.metrics).items():
            cells[wording.column(title, metric)] = wording.figure(metric, value), ""
        found[row] = cells
    return _grid(name, found)


def _of_diff(suite: Summary, name: str, rows: Mapping[str, SliceRow]) -> Grid:
    """Each row's penalty in both versions, and its metrics in the new one with their changes."""
    found = {}
    for row, compared in rows.items():
        cells = _size(compared.new)
        cells["old"] = points(compared.old.penalty, has_means(suite)), ""
        cells["new"] = points(compared.new.penalty, has_means(suite)), ""
        change = points(compared.delta, has_means(suite), signed=True)
        cells["change"] = change, tone_of(compared.delta)
        cells["p"] = f"{compared.p_value:.2g}", ""
        old = _values(suite.task, compared.old.metrics)
        for title, (metric, value) in _values(suite.task, compared.new.metrics).items():
            cells[wording.column(title, metric)] = wording.figure(metric, value), ""
            if title in old:
                cells[f"Δ {title}"] = metric_change(metric, value - old[title][1])
        found[row] = cells
    return _grid(name, found)


def _size(figures: Figures) -> Cells:
    """A row of words or slots counts those that the golden has, and any other its cases."""
    first = next(iter(figures.metrics.values()), None)
    if isinstance(first, Recall | LabelF1):
        return {"gold": (number(first.gold), "")}
    return {"cases": (number(figures.cases), "")}


def _values(task: Task, metrics: Mapping[str, Metric]) -> dict[str, tuple[Metric, float]]:
    found: dict[str, tuple[Metric, float]] = {}
    for name in task.slicing.headline_of(metrics):
        metric = metrics[name]
        if isinstance(metric, LabelF1):
            found["precision"] = metric, metric.precision
            found["recall"] = metric, metric.recall
            name = "F1"
        found[name] = metric, metric.value
    return found


def _grid(name: str, rows: Mapping[str, Cells]) -> Grid:
    fullest_first = sorted(rows.values(), key=len, reverse=True)
    columns = list(dict.fromkeys(title for cells in fullest_first for title in cells))
    blank: Phrase = ("", "")
    return Grid(
        [name, *columns],
        [
            [(row, ""), *(cells.get(title, blank) for title in columns)]
            for row, cells in rows.items()
        ],
        [False, *(True for _ in columns)],
        f"By {name}",
    )
