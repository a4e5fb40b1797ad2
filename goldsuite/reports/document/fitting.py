"""Fitting what a report says about one suite into two screens."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from goldsuite.model.views import Spot
from goldsuite.reports.document.blocks import (
    Block,
    Drawings,
    Grid,
    Heading,
    Item,
    Paragraph,
    Phrase,
)
from goldsuite.reports.document.drawing import GUTTER, Drawn, columns, cropped
from goldsuite.reports.style import Style

LINES = 96


@dataclass(frozen=True)
class Sketch:
    """All that a list can show of one case, before it is cut to fit."""

    text: str | None
    """None where a figure has it."""
    panels: Sequence[tuple[str, Sequence[Drawn]]]
    changes: Sequence[Spot]


Sketches = dict[tuple[int, tuple[str, ...]], Sketch]
"""By the case's index and the names of its versions."""


@dataclass(frozen=True)
class Amounts:
    """How many of each thing are shown."""

    rows: int
    cases: int
    lesser_cases: int
    """Of those that got better, or changed at the same penalty."""
    spots: int
    lines: int = LINES
    """Of each figure."""
    sketches: Sketches | None = field(default=None, compare=False)
    """What earlier tries at fitting the same suite have drawn."""


AMPLE = Amounts(12, 10, 3, 12)
_WITH_WHOLE_FIGURES = (
    *(AMPLE, Amounts(8, 8, 2, 6), Amounts(5, 6, 1, 4), Amounts(4, 4, 1, 4)),
    *(Amounts(3, 3, 1, 3), Amounts(3, 3, 0, 3), Amounts(2, 2, 0, 2), Amounts(2, 1, 0, 2)),
)
_WITH_EXCERPTS = (
    *(
        Amounts(8, 8, 2, 6, 12),
        Amounts(5, 6, 1, 4, 12),
        Amounts(4, 4, 1, 4, 8),
        Amounts(3, 3, 1, 3, 6),
    ),
    *(Amounts(2, 2, 0, 2, 6), Amounts(2, 1, 0, 2, 6), Amounts(2, 1, 0, 2, 3)),
)


def fitted(
    style: Style, first: list[Block], rest: Callable[[Amounts], Iterable[Block]]
) -> list[Block]:
    """The `rest` in the largest amounts that leave the whole, with `first`, within two screens."""
    if style.everything:
        return list(rest(AMPLE))
    tries = [AMPLE] if style.ignored else [*_WITH_WHOLE_FIGURES, *_WITH_EXCERPTS]
    sketches: Sketches = {}
    for amounts in tries:
        blocks = [_narrowed(block) for block in rest(replace(amounts, sketches=sketches))]
        if sum(_height(block, style) + 1 for block in (*first, *blocks)) <= LINES:
            break
    return blocks


def _narrowed(block: Block) -> Block:
    """With each long id, label or value cropped."""
    if isinstance(block, Grid):
        return replace(block, rows=[_narrow(row) for row in block.rows], note=cropped(block.note))
    if isinstance(block, Paragraph):
        return Paragraph([_narrow(line) for line in block.lines])
    if isinstance(block, Item):
        return Item(_narrow(block.title), [_narrowed(part) for part in block.body])
    return block


def _narrow(phrases: Sequence[Phrase]) -> list[Phrase]:
    return [(cropped(text), tone) for text, tone in phrases]


def _height(block: Block, style: Style) -> int:
    """In the text report, less the blank line that follows it."""
    if isinstance(block, Heading):
        return 1
    if isinstance(block, Paragraph):
        return len(block.lines)
    if isinstance(block, Grid):
        return bool(block.title) + 1 + len(block.rows) + bool(block.note)
    if isinstance(block, Item):
        return 1 + sum(_height(part, style) for part in block.body)
    return _drawn_height(block, style)


def _drawn_height(drawings: Drawings, style: Style) -> int:
    stacks = [[title, *(text for text, _ in drawn)] for title, drawn in drawings.panels]
    if all(len(stack) == 2 for stack in stacks):
        return len(stacks)
    width = sum(max(map(columns, stack)) + GUTTER for stack in stacks) - GUTTER
    return sum(map(len, stacks)) if width > style.width else max(map(len, stacks))
