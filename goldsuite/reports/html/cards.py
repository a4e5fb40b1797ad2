"""Tables and charts, each on a card. A row that has a facet filters the list of cases."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from statistics import quantiles
from typing import Any

from goldsuite.model.histories import SuiteHistory
from goldsuite.model.views import Cell, Table
from goldsuite.reports import _wording as wording
from goldsuite.reports._chronicle import metric_names
from goldsuite.reports._document import Grid, grid
from goldsuite.reports.html.cases import Facet

_ROWS, _MATRIX_LABELS, _BARS_A_SIDE, _SHADES = 200, 30, 10, 4
_FACET_OF = {"by_kind": "kind", "by_label": "label", "by_tag": "tag", "by_rule": "rule"}

Facets = Mapping[Facet, int]


@dataclass(frozen=True)
class Card:
    grid: Grid
    facets: Sequence[int | None] = ()
    more: int = 0
    """How many rows were cut."""


@dataclass(frozen=True)
class Square:
    count: int
    shade: int
    facet: int | None


@dataclass(frozen=True)
class Matrix:
    title: str
    axes: Sequence[str]
    labels: Sequence[str]
    rows: Sequence[Sequence[Square]]
    more: int


def is_breakdown(table: Table) -> bool:
    return table.key in _FACET_OF


def card(table: Table, facets: Facets, everything: bool) -> Card:
    rows = table.rows if everything else table.rows[:_ROWS]
    found = [_facet(table, row, facets) for row in rows]
    return Card(grid(table, rows), found, len(table.rows) - len(rows))


def _facet(table: Table, row: Sequence[Cell], facets: Facets) -> int | None:
    first = str(row[0])
    if name := _FACET_OF.get(table.key) or (table.columns[0] == "case" and "case"):
        return facets.get((name, first))
    tried = [("pair", *map(str, row[:2])), ("label", first), ("kind", first)]
    return next((facets[facet] for facet in tried if facet in facets), None)


def matrix(table: Table, title: str, facets: Facets) -> Matrix:
    """Of many labels, those that are confused most."""
    counts = {(str(gold), str(test)): int(number or 0) for gold, test, number in table.rows}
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
        shade = ceil(_SHADES * number / max(most[gold == test], 1))
        return Square(number, shade, facets.get(("pair", gold, test)))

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

    def bars(self, facets: Facets, signed: bool) -> list[dict[str, Any]]:
        """From left to right, the empty ones too."""
        places = range(min(0, *self.values), max(0, *self.values) + 1) if self.values else ()
        return [
            {
                "side": (place > 0) - (place < 0),
                "tick": self._tick(place, signed),
                "range": self._range(self.values.get(place, []), signed),
                "count": len(self.values.get(place, ())),
                "facet": facets.get(("bar", str(place))),
            }
            for place in places
        ]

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
    series: list[tuple[str, list[float | None]]] = [("Penalty", [p.penalty for p in points])]
    for name in metric_names(points):
        found = (point.metrics.get(name) for point in points)
        values = [round(100 * m.value, 2) if m and m.applies else None for m in found]
        series.append((f"{name}, %", values))
    versions = [
        {"name": p.version, "shown": p.version in shown, "cases": p.cases, "of": history.cases}
        for p in points
    ]
    return {"versions": versions, "series": series}
