"""Finding the runs of utterances whose rows are all alike, and can be cut into cells at once."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, groupby, islice
from operator import attrgetter

from msgspec import Struct

from goldsuite.tasks.nlu.formats.tokens.blocks import (
    DOCUMENT_START,
    TokenLines,
    TokenRow,
    blocks,
    ends_in_tag,
)

_Line = tuple[int, str]
_IsToken = Callable[[TokenRow], bool]

_MOST_LINES = 1000
_MOST_IN_A_RUN = 500


class Paragraph(Struct, gc=False):
    """Lines up to an empty one. Unless it has a `width`, it needs a closer look, line by line."""

    lines: list[_Line]
    width: int = 0
    rows: str = ""
    line: int = 0
    """Where its utterance begins."""
    comments: dict[str, str] = {}


class EvenRun:
    """Consecutive utterances whose rows all have as many cells."""

    def __init__(self, paragraphs: Sequence[Paragraph], is_token: _IsToken) -> None:
        self.paragraphs = paragraphs
        self._is_token = is_token
        width = paragraphs[0].width
        rows = [paragraph.rows for paragraph in paragraphs]
        cells = "".join(rows).split()
        self.columns = [cells[column::width] for column in range(width)]
        self.bounds = [0, *accumulate(own.count("\n") for own in rows)]
        """Each utterance's first row, and then the number of rows."""

    def blocks(self) -> Iterator[TokenLines]:
        """The same utterances, one by one."""
        return blocks(_lines(self.paragraphs), self._is_token)


def runs(
    lines: Iterable[_Line], is_token: _IsToken = ends_in_tag
) -> Iterator[EvenRun | TokenLines]:
    """What `blocks` gives, with the even ones in runs."""
    for width, alike in groupby(_paragraphs(lines, is_token), attrgetter("width")):
        if not width:
            yield from blocks(_lines(alike), is_token)
        while some := list(islice(alike, _MOST_IN_A_RUN)):
            yield EvenRun(some, is_token)


def _lines(paragraphs: Iterable[Paragraph]) -> Iterator[_Line]:
    return chain.from_iterable(paragraph.lines for paragraph in paragraphs)


def _paragraphs(lines: Iterable[_Line], is_token: _IsToken) -> Iterator[Paragraph]:
    """One that follows an uneven one counts as uneven too: comments there may be its own."""
    held: list[_Line] = []
    follows_even = True
    for numbered in lines:
        held.append(numbered)
        if numbered[1] and len(held) < _MOST_LINES:
            continue
        if len(held) > 1 or not follows_even:
            even = _even(held, is_token)
            yield even if even and follows_even else Paragraph(held)
            follows_even = even is not None
        held = []
    yield Paragraph(held)


def _even(lines: list[_Line], is_token: _IsToken) -> Paragraph | None:
    texts = [text for _, text in lines]
    first = 0
    while first < len(texts) - 1 and texts[first].startswith("#"):
        first += 1
    rows = "\n".join(texts[first:])
    width = len(texts[first].split())
    if width < 2 or DOCUMENT_START in rows or not _rows_of(width).fullmatch(rows):
        return None
    if not first:
        return Paragraph(lines, width, rows, lines[0][0])
    block, *others = blocks(lines[: first + 1], is_token)
    if others or len(block.lines) > 1:
        return None
    return Paragraph(lines, width, rows, block.line, block.comments)


@cache
def _rows_of(width: int) -> re.Pattern[str]:
    """Lines of so many cells: between single tabs, or else between spaces."""
    tabbed = rf"[^#\s]\S*+(?:\t\S++){{{width - 1}}}\n"
    spaced = rf"[^#\s]\S*+(?: ++\S++){{{width - 1}}} *+\n"
    return re.compile(f"(?:{tabbed})++|(?:{spaced})++")
