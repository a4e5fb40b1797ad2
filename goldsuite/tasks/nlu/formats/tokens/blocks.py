"""Cutting a file with a token a line into utterances, each with its comments and rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from goldsuite.formats import columns
from goldsuite.model import limits
from goldsuite.tasks.nlu.formats.tokens.schemes import PREFIXED

KEYS = {"sent_id": "id", "label": "intent"} | {k: k for k in ("id", "text", "intent", "tags")}
"""The comments that are read, and what each gives."""

_COMMENT = re.compile(r"#\s*([\w-]+)\s*[:=](.*)")
_NUMBER = re.compile(r"(\d{1,9})(?:[.-]\d+)?")
_DOCUMENT_START = "-DOCSTART-"


class Row(NamedTuple):
    line: int
    cells: list[str]
    """From the first that is not empty to the last."""
    indent: int
    """How many empty cells come first. White space before a row without tabs counts as one."""
    is_tabbed: bool

    @property
    def is_unlike_comment(self) -> bool:
        """Whether it is more than a # and then some words."""
        return self.is_tabbed or len(self.cells) == 2 or bool(self.cells[0].strip("#"))


@dataclass
class Block:
    line: int = 0
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)

    def numbers(self) -> list[int]:
        """The numbers with which its rows begin, if nearly all do and they never fall."""
        found = (_NUMBER.fullmatch(row.cells[0]) for row in self.rows)
        numbers = [int(number[1]) for number in found if number]
        return numbers if len(numbers) > 0.7 * len(self.rows) and numbers == sorted(numbers) else []

    @property
    def counts_from_start(self) -> bool:
        return self.numbers()[:1] in ([0], [1])


def row_of(number: int, line: str) -> Row:
    """A line that is not blank, as cells."""
    text = line.lstrip()
    margin = line[: len(line) - len(text)]
    is_tabbed = "\t" in text.rstrip()
    return Row(number, columns.cells(text), margin.count("\t") or bool(margin), is_tabbed)


def ends_in_tag(row: Row) -> bool:
    """Whether a line that starts with # is a token and its tag, before any layout is known."""
    return row.is_unlike_comment and bool(PREFIXED.read(row.cells[-1]))


def blocks(
    lines: Iterable[tuple[int, str]],
    is_token: Callable[[Row], bool] = ends_in_tag,
    sentence: Callable[[Row], Sequence[str]] | None = None,
) -> Iterator[Block]:
    """Blank lines and comments part them, and so does a change in what `sentence` finds.

    `is_token` decides for the lines that start with #, as the token `#1` does.
    """
    block = Block()
    current: Sequence[str] = ()
    for number, line in lines:
        text = line.strip()
        row = row_of(number, line) if text else None
        found = None
        if row and text[0] == "#":
            found = _COMMENT.match(text)
            may_be_token = not found or row.is_tabbed or len(row.cells) == 2
            if may_be_token and len(row.cells) > 1 and row.cells[0][:2] != "# " and is_token(row):
                found = None
            elif not found:
                continue
        key = KEYS.get(found[1].lower(), found[1]) if found else None
        if sentence and not found:
            # A row that leaves the sentence's cell empty goes on with it, even past a blank row.
            own = sentence(row) if row else ()
            begins = any(own) and own != current
            current = own if begins or not row else current
        else:
            begins = bool(found) or not row
        # Comments that a blank line cuts off from their rows still belong to them.
        if (key in block.comments and key in KEYS) or (block.rows and begins):
            yield block
            block = Block()
        if found and key:
            block.comments[key] = found[2].strip()
        elif not row or _DOCUMENT_START in (row.cells[0][:10], *row.cells[1:2]):
            continue
        elif len(block.rows) <= limits.SENTENCE_WORDS:
            block.rows.append(row)
        block.line = block.line or number
    if block.rows or not block.comments.keys().isdisjoint(KEYS):
        yield block
