"""Tables and charts, each on a card. A row that has a facet filters the list of cases."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from math import ceil, floor, log10
from statistics import quantiles
from typing import Any

from goldsuite.analysis.summary import BETTER, PAIR, SHIFTED, SQUARE, WAYS, WORSE, Facet
from goldsuite.model.histories import SuiteHistory
from goldsuite.model.views import Cell, Table
from goldsuite.reports.document import wording
from goldsuite.reports.document.blocks import Grid, Phrase, grid
from goldsuite.reports.document.history_outline import metric_names
from goldsuite.reports.html.facets import Filter, Filters

_ROWS, _MATRIX_LABELS, _BARS_A_SIDE, _SHADES = 200, 30, 10, 4


@dataclass(frozen=True)
class RowLinks:
    """Where a table's row leads."""

    filters: Sequence[Filter | None] = ()
    """One for each column. That of the first is the row's own."""
    case: str | None = None
    suite: str | None = None


@dataclass(frozen=True)
class Card:
    grid: Grid
    rows: Sequence[RowLinks] = ()
    more: int = 0
    """How many rows were cut."""
    counts: Sequence[str] = ()
    """The columns of cases that were added to the table's own."""


@dataclass(frozen=True)
class Square:
    count: float
    shade: int
    filter: Filter | None


@dataclass(frozen=True)
class Matrix:
    title: str
    axes: Sequence[str]
    labels: Sequence[str]
    rows: Sequence[Sequence[Square]]
    more: int


def card(
    table: Table, facets: Filters, listed: Collection[str], everything: bool, is_mean: bool
) -> Card:
    """A table whose rows lead to their cases, with the number of those. `listed` has their ids."""
    rows = table.rows if everything else table.rows[:_ROWS]
    drawn = grid(table, rows, is_mean)
    more = len(table.rows) - len(rows)
    if table.columns[0] == "case":
        ids = (str(row[0]) for row in rows)
        return Card(drawn, [RowLinks(case=id if id in listed else None) for id in ids], more)
    found = [_filters(table, row, facets) for row in rows]
    own = [_own(table, row, filters) for row, filters in zip(rows, found, strict=True)]
    return _with_counts(drawn, found, own, more)


def cut(whole: Grid, everything: bool) -> Card:
    """A table that leads nowhere."""
    rows = whole.rows if everything else whole.rows[:_ROWS]
    return Card(replace(whole, rows=rows), more=len(whole.rows) - len(rows))


def slice_card(whole: Grid, sort: str, facets: Filters, everything: bool) -> Card:
    """A slice whose rows lead to their cases. `sort` is that of its facets."""
    drawn = whole if everything else replace(whole, rows=whole.rows[:_ROWS])
    found = [
        {name: one for name in WAYS if (one := facets.filter(sort, row[0][0], name))}
        for row in drawn.rows
    ]
    own = [next(iter(filters.values()), None) for filters in found]
    if "change" in drawn.columns[1:]:
        change = drawn.columns.index("change", 1)
        for place, row in enumerate(drawn.rows):
            if row[change][1] == "good":
                own[place] = found[place].get(BETTER)
    return _with_counts(drawn, found, own, len(whole.rows) - len(drawn.rows))


def _with_counts(
    drawn: Grid, found: Sequence[dict[str, Filter]], own: Sequence[Filter | None], more: int
) -> Card:
    """The grid, with a column for each count of cases that a row has. `own` is each row's own."""
    used = [name for name in WAYS if any(name in filters for filters in found)]
    counts = [name for name in used if name not in drawn.columns]
    # The counts stand after the other numbers, and so before a closing remark.
    at = max((place + 1 for place, numeric in enumerate(drawn.numeric) if numeric), default=1)
    columns = [*drawn.columns[:at], *counts, *drawn.columns[at:]]
    numeric = [*drawn.numeric[:at], *(True for _ in counts), *drawn.numeric[at:]]
    cells = [
        [*phrases[:at], *(_count(name, filters.get(name)) for name in counts), *phrases[at:]]
        for phrases, filters in zip(drawn.rows, found, strict=True)
    ]
    leads = [
        RowLinks([first, *map(filters.get, columns[1:])])
        for first, filters in zip(own, found, strict=True)
    ]
    return Card(Grid(columns, cells, numeric, drawn.title), leads, more, counts)


def _filters(table: Table, row: Sequence[Cell], facets: Filters) -> dict[str, Filter]:
    """A row's cases, by the name of their count."""
    subject: Facet = (table.dimension, str(row[0]))
    if table.dimension == SQUARE:
        subject = (PAIR, str(row[0]), str(row[1]))
    filters = {name: found for name in WAYS if (found := facets.filter(*subject, name))}
    if len(filters) > 1:  # A shift is worth a column only where it is all that happened.
        filters.pop(SHIFTED, None)
    return filters


def _own(table: Table, row: Sequence[Cell], filters: dict[str, Filter]) -> Filter | None:
    """The cases that moved the row the way that it went."""
    change = dict(zip(table.columns, row, strict=True)).get("change")
    if isinstance(change, int | float) and change:
        return filters.get(WORSE if change > 0 else BETTER)
    return next(iter(filters.values()), None)


def _count(name: str, found: Filter | None) -> Phrase:
    if found is None:
        return "", ""
    return f"{found.cases:,}", "bad" if name == WORSE else "good" if name == BETTER else ""


def matrix(table: Table, title: str, facets: Filters) -> Matrix:
    """Of many labels, those that are confused most."""
    counts = {
        (str(gold), str(test)): n for gold, test, n in table.rows if isinstance(n, int | float)
    }
    confused: Counter[str] = Counter()
    for (gold, test), number in counts.items():
        confused.update(dict.fromkeys((gold, test), number * (gold != test)))
    labels = sorted(label for label, _ in confused.most_common(_MATRIX_LABELS))
    most = {
        right: max((n for (gold, test), n in counts.items() if (gold == test) == right), default=1)
        for right in (True, False)
    }

    def square(gold: str, test: str) -> Square:
        number = counts.get((gold, test), 0)
        shade = ceil(_SHADES * number / (most[gold == test] or 1))
        return Square(wording.rounded(number), shade, facets.filter(SQUARE, gold, test))

    rows = [[square(gold, test) for test in labels] for gold in labels]
    return Matrix(title, table.columns[:2], labels, rows, len(confused) - len(labels))


def boxes(tables: Sequence[tuple[str, Table]]) -> dict[str, Any]:
    """Box plots of one table in each version, with whiskers to the last value within 1.5 IQR."""
    groups: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for version, table in tables:
        for group, value in table.rows:
            groups[str(group)][version].append(float(value or 0))
    rows = [
        {"group": group, "version": version, **_box(values)}
        for group, versions in groups.items()
        for version, values in versions.items()
    ]
    return {"title": tables[-1][1].title, "axis": tables[-1][1].columns[1], "rows": rows}


def curves(tables: Sequence[tuple[str, Table]]) -> dict[str, Any]:
    """The lines of one table in each version: its first column against each of the others."""
    _, last = tables[-1]
    versions = [{"name": version, "rows": table.rows} for version, table in tables]
    return {"title": last.title, "columns": last.columns, "versions": versions}


def _box(values: Sequence[float]) -> dict[str, Any]:
    low, median, high = quantiles(values, method="inclusive") if len(values) > 1 else [*values] * 3
    reach = 1.5 * (high - low) + 1e-12
    inside = [value for value in values if low - reach <= value <= high + reach]
    return {
        "count": len(values),
        "box": [min(*inside, low), low, median, high, max(*inside, high)],
        "outliers": sorted(set(values).difference(inside)),
    }


class Histogram:
    """Zero has a bar to itself, and the outermost bars take in the outliers."""

    def __init__(self, values: Sequence[float]) -> None:
        sizes = sorted(abs(value) for value in values if value) or [1]
        usual = sizes[len(sizes) * 49 // 50] / _BARS_A_SIDE
        power = 10.0 ** floor(log10(usual))
        self.width = next(step * power for step in (1, 2, 5, 10) if step * power >= usual)
        self.whole = all(isinstance(value, int) for value in values)
        self.width = max(self.width, 1) if self.whole else self.width
        self.values: defaultdict[int, list[float]] = defaultdict(list)
        for value in values:
            self.values[self.bar(value)].append(value)

    def bar(self, value: float) -> int:
        distance = min(max(ceil(round(abs(value) / self.width, 6)), 1), _BARS_A_SIDE + 1)
        return 0 if not value else distance if value > 0 else -distance

    def bars(self, facets: Filters, signed: bool) -> list[dict[str, Any]]:
        """From left to right, the empty ones too."""
        places = range(min(0, *self.values), max(0, *self.values) + 1) if self.values else ()
        return [
            {
                "side": (place > 0) - (place < 0),
                "tick": self._tick(place, signed),
                "range": self._range(self.values.get(place, []), signed),
                "count": len(self.values.get(place, ())),
                "filter": self._key(place, facets),
            }
            for place in places
        ]

    def _key(self, place: int, facets: Filters) -> str | None:
        """None unless all of the bar's cases are listed: a diff leaves out those that are right."""
        found = facets.filter("bar", str(place))
        return found.key if found and found.cases == len(self.values[place]) else None

    def _tick(self, place: int, signed: bool) -> str:
        if abs(place) > _BARS_A_SIDE:
            return "…"
        edge = round(place * self.width, 9)
        return wording.number(int(edge) if edge == int(edge) else edge, signed)

    def _range(self, values: Sequence[float], signed: bool) -> str:
        ends = sorted({min(values), max(values)}) if values else []
        return " to ".join(wording.number(end, signed) for end in ends)


def trend(history: SuiteHistory, shown: Sequence[str]) -> dict[str, Any] | None:
    points = [point for point in history.points if point.cases]
    if len(points) < 2:
        return None
    series: list[tuple[str, list[float | None], int]] = [
        ("Penalty", [point.penalty for point in points], 1)
    ]
    for name in metric_names(points):
        found = [point.metrics.get(name) for point in points]
        scale, unit = (100, ", %") if all(m.is_share for m in found if m) else (1, "")
        values = [round(scale * m.value, 2) if m and m.applies else None for m in found]
        worse = 1 if any(m.lower_is_better for m in found if m) else -1
        series.append((name + unit, values, worse))
    versions = [
        {"name": p.version, "shown": p.version in shown, "cases": p.cases, "of": history.cases}
        for p in points
    ]
    return {"versions": versions, "series": series}
