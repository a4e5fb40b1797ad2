"""The blocks that the text and Markdown reports are both made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from goldsuite.analysis.summary import SQUARE
from goldsuite.model.metrics import Metric
from goldsuite.model.scores import total
from goldsuite.model.views import Cell, Table
from goldsuite.reports.document.drawing import Drawn
from goldsuite.reports.document.wording import cell, figure, points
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


@dataclass(frozen=True)
class Folded:
    """What a reader opens if they want it, in a format that can hide it."""

    title: str
    body: Sequence["Block"]


Block = Heading | Paragraph | Grid | Drawings | Item


def say(*lines: str) -> Paragraph:
    return Paragraph([[(line, "")] for line in lines])


def movement(old: float, new: float, is_mean: bool = False) -> list[Phrase]:
    """`26 → 8 (-18)`"""
    change = total((new, -old))
    return [
        (f"{points(old, is_mean)} → {points(new, is_mean)} ", ""),
        (f"({points(change, is_mean, signed=True)})", tone_of(change)),
    ]


def tidy(table: Grid) -> Grid | Paragraph:
    """A table of one row is a line: `By kind: head, old 3, new 5, change +2`."""
    if len(table.rows) != 1 or table.note:
        return table
    first, *rest = table.rows[0]
    line: list[Phrase] = []
    for column, (text, tone) in zip(table.columns[1:], rest, strict=True):
        if text:
            name = column.removesuffix("%").strip()
            unit = "%" if column.endswith("%") and text[-1].isdigit() else ""
            line += [(f", {name} " if name else ", ", ""), (text + unit, tone)]
    return Paragraph([[(f"{table.title}: ", "strong"), first, *line]])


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


def grid(table: Table, rows: Sequence[Sequence[Cell]], is_mean: bool = False) -> Grid:
    """Some of a table's rows, less the columns in which they have nothing."""
    used = [i for i in range(len(table.columns)) if any(row[i] not in ("", None) for row in rows)]
    is_mean = is_mean and (
        table.is_breakdown or table.dimension == SQUARE
    )  # Other tables may hold shares.
    return Grid(
        [table.columns[i] for i in used],
        [[_phrase(table.columns[i], row[i], is_mean) for i in used] for row in rows],
        [any(isinstance(row[i], int | float) for row in rows) for i in used],
        table.title,
    )


def _phrase(column: str, value: Cell, is_mean: bool) -> Phrase:
    if not isinstance(value, int | float):
        return cell(value), ""
    is_change = column == "change"
    text = points(value, True, is_change) if is_mean else cell(value, is_change)
    return text, tone_of(value) if is_change else ""
