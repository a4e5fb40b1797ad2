"""Cutting a file with a token a line into utterances, each with its comments and rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from goldsuite.formats import columns
from goldsuite.model import limits
from goldsuite.tasks.nlu.formats.tokens.schemes import PREFIXED

KEYS = {"sent_id": "id", "label": "intent"} | {k: k for k in ("id", "text", "intent", "tags")}
"""The comments that are read, and what each gives."""

_COMMENT = re.compile(r"#\s*([\w-]+)\s*[:=](.*)")
_NUMBER = re.compile(r"(\d{1,9})(?:[.-]\d+)?")
_DOCUMENT_START = "-DOCSTART-"


class Row(Struct, frozen=True, gc=False):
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
        if len(self.rows) > 3 and not any(row.cells[0][:1].isdecimal() for row in self.rows[:4]):
            return []
        found = (_NUMBER.fullmatch(row.cells[0]) for row in self.rows)
        numbers = [int(number[1]) for number in found if number]
        return numbers if len(numbers) > 0.7 * len(self.rows) and numbers == sorted(numbers) else []

    @property
    def counts_from_start(self) -> bool:
        return self.numbers()[:1] in ([0], [1])


def row_of(number: int, line: str) -> Row:
    """A line that is not blank, as cells."""
    if "\t" not in line:
        return Row(number, line.split(), int(line[0].isspace()), False)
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
        row = row_of(number, line) if line.strip() else None
        if row and row.cells[0][0] == "#" and not _is_hash_token(line, row, is_token):
            if not (found := _COMMENT.match(line.strip())):
                continue
            key = KEYS.get(found[1].lower(), found[1])
            # Comments that a blank line cuts off from their rows still belong to them.
            if block.rows or (key in block.comments and key in KEYS):
                yield block
                block = Block()
            block.comments[key] = found[2].strip()
            block.line = block.line or number
            continue
        begins = row is None
        if sentence:
            # A row that leaves the sentence's cell empty goes on with it, even past a blank row.
            own = sentence(row) if row else ()
            begins = any(own) and own != current
            current = own if begins or not row else current
        if begins and block.rows:
            yield block
            block = Block()
        if row and _DOCUMENT_START not in line and len(block.rows) <= limits.SENTENCE_WORDS:
            block.rows.append(row)
            block.line = block.line or number
    if block.rows or not block.comments.keys().isdisjoint(KEYS):
        yield block


def _is_hash_token(line: str, row: Row, is_token: Callable[[Row], bool]) -> bool:
    if len(row.cells) == 1 or row.cells[0].startswith("# "):
        return False
    is_field = not row.is_tabbed and len(row.cells) > 2 and _COMMENT.match(line.strip())
    return not is_field and is_token(row)
