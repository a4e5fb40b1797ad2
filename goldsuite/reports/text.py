"""The report for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from tabulate import tabulate

from goldsuite.model.diffs import Result
from goldsuite.model.text import printable
from goldsuite.reports import marks
from goldsuite.reports.document.blocks import (
    Block,
    Drawings,
    Grid,
    Heading,
    Item,
    Paragraph,
    Phrase,
    Tone,
)
from goldsuite.reports.document.drawing import GUTTER, columns, padded
from goldsuite.reports.document.outline import outline
from goldsuite.reports.style import Style

_CODES = {"good": "32", "bad": "31", "strong": "1", "faint": "2"}


def render(result: Result, style: Style) -> Iterator[str]:
    return document(outline(result, style), style)


def document(blocks: Iterable[Block], style: Style) -> Iterator[str]:
    tight = True
    for block in blocks:
        yield "\n" * (not tight) + "".join(f"{line}\n" for line in lines(block, style))
        tight = isinstance(block, Heading)


def _paint(text: str, tone: Tone, style: Style) -> str:
    return f"\x1b[{_CODES[tone]}m{text}\x1b[0m" if style.colour and tone and text else text


def _line(phrases: Sequence[Phrase], style: Style) -> str:
    return "".join(_paint(printable(text), tone, style) for text, tone in phrases)


def lines(block: Block, style: Style) -> list[str]:
    if isinstance(block, Heading):
        text = printable(block.text)
        rule = (marks.RULE if block.level == 1 else "─") * min(columns(text), style.width)
        return [_paint(text, block.tone or "strong", style), _paint(rule, "faint", style)]
    if isinstance(block, Paragraph):
        return [_line(line, style) for line in block.lines]
    if isinstance(block, Grid):
        return _grid(block, style)
    if isinstance(block, Item):
        body = (f"  {line}" for part in block.body for line in lines(part, style))
        return [_line(block.title, style), *body]
    return _drawings(block, style)


def _grid(grid: Grid, style: Style) -> list[str]:
    table = tabulate(
        [[_line([cell], style) for cell in row] for row in grid.rows],
        [_line([(column, "faint")], style) for column in grid.columns],
        tablefmt="plain",
        colalign=["right" if numeric else "left" for numeric in grid.numeric],
        disable_numparse=True,  # Or the label 1.10 would become 1.1.
    ).split("\n")
    if grid.note:
        table.append(_line([(grid.note, "faint")], style))
    if not grid.title:
        return table
    return [_line([(grid.title, "strong")], style), *(f"  {line}" for line in table)]


def _drawings(drawings: Drawings, style: Style) -> list[str]:
    panels = [(printable(title), drawn) for title, drawn in drawings.panels]
    if all(len(drawn) == 1 for _, drawn in panels):
        width = max((columns(title) for title, _ in panels), default=0)
        return [f"{_paint(padded(t, width), 'faint', style)}  {drawn[0][0]}" for t, drawn in panels]
    stacks: list[list[Phrase]] = [
        [(title, "strong"), *((text, "bad" if marked else "") for text, marked in drawn)]
        for title, drawn in panels
    ]
    widths = [max(columns(text) for text, _ in stack) + GUTTER for stack in stacks]
    if sum(widths) - GUTTER > style.width:
        return [_paint(*line, style) for stack in stacks for line in stack]
    blank: Phrase = ("", "")
    return [
        "".join(
            _paint(text, tone, style) + " " * (width - columns(text))
            for (text, tone), width in zip(row, widths, strict=True)
        ).rstrip()
        for row in zip_longest(*stacks, fillvalue=blank)
    ]


PLUGIN = render
