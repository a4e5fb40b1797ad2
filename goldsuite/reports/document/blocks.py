"""The blocks that the text and Markdown reports are both made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from goldsuite.model.metrics import Metric
from goldsuite.model.scores import total
from goldsuite.model.views import Cell, Table
from goldsuite.reports.document.drawing import Drawn
from goldsuite.reports.document.wording import cell, figure, number
from goldsuite.reports.style import Style

T = TypeVar("T")
Tone = Literal["", "good", "bad", "strong", "faint"]
Phrase = tuple[str, Tone]


def tone_of(change: float) -> Tone:
    """A rise in penalty is bad news."""
    return "bad" if change > 0 else "good" if change < 0 else ""


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    tone: Tone = ""


@dataclass(frozen=True)
class Paragraph:
    lines: Sequence[Sequence[Phrase]]


@dataclass(frozen=True)
class Grid:
    columns: Sequence[str]
    rows: Sequence[Sequence[Phrase]]
    numeric: Sequence[bool]
    title: str = ""
    note: str = ""
    """A faint line below it."""


@dataclass(frozen=True)
class Drawings:
    """Titled figures, which may stand side by side."""

    panels: Sequence[tuple[str, Sequence[Drawn]]]


@dataclass(frozen=True)
class Item:
    """A case: what it is, and what there is to see in it."""

    title: Sequence[Phrase]
    body: Sequence["Block"]


Block = Heading | Paragraph | Grid | Drawings | Item


def say(*lines: str) -> Paragraph:
    return Paragraph([[(line, "")] for line in lines])


def movement(old: float, new: float) -> list[Phrase]:
    """`26 → 8 (-18)`"""
    change = total((new, -old))
    return [(f"{number(old)} → {number(new)} ", ""), (f"({number(change, True)})", tone_of(change))]


def metric_change(metric: Metric, change: float) -> Phrase:
    """With its sign, and in the tone that it deserves."""
    return figure(metric, change, signed=True), tone_of(
        change if metric.lower_is_better else -change
    )


def cut(style: Style, items: Sequence[T], most: int) -> tuple[Sequence[T], list[Block]]:
    """The items to show, and the line that tells of the rest."""
    if style.everything or len(items) <= most + 1:
        return items, []
    rest = f"… and {len(items) - most:,} more; --all shows them"
    return items[:most], [Paragraph([[(rest, "faint")]])]


def grid(table: Table, rows: Sequence[Sequence[Cell]]) -> Grid:
    """Some of a table's rows, less the columns in which they have nothing."""
    used = [i for i in range(len(table.columns)) if any(row[i] not in ("", None) for row in rows)]
    return Grid(
        [table.columns[i] for i in used],
        [[_phrase(table.columns[i], row[i]) for i in used] for row in rows],
        [any(isinstance(row[i], int | float) for row in rows) for i in used],
        table.title,
    )


def _phrase(column: str, value: Cell) -> Phrase:
    if column == "change" and isinstance(value, int | float):
        return cell(value, signed=True), tone_of(value)
    return cell(value), ""
