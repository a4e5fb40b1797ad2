"""Cutting a file with a token a line into utterances, each with its comments and rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import starmap

from msgspec import Struct

from goldsuite.formats import columns
from goldsuite.model import limits
from goldsuite.tasks.nlu.schemes import PREFIXED

KEYS = {"sent_id": "id", "label": "intent"} | {k: k for k in ("id", "text", "intent", "tags")}
"""The comments that are read, and what each gives."""

_COMMENT = re.compile(r"#\s*([\w-]+)\s*[:=](?!//)(.*)")
# A comment even if it ends in a tag, unlike the rows `#re:publica N B-x` and `# B-SL:DATE`.
_PLAIN_COMMENT = re.compile(
    rf"""[ ]*\#
    (?: [ ]+ [\w-]+ [ ]* [:=] \S* [ ]       # `# note = see O`
      | [\w-]+ (?: [ ]+ [:=] | [:=] [ ] )   # `#note: see O`
      | (?:{"|".join(KEYS)}) [:=] \S* [ ]   # `#text=see O`
    ) [^\t]* \S \s*""",
    re.VERBOSE,
)
_COUNTING = list(map(str, range(1, 200)))
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"(\d{1,9})(?:[.-]\d+)?")
DOCUMENT_START = "-DOCSTART-"


class TokenRow(Struct, frozen=True, gc=False):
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


Columns = Sequence[Sequence[str]]


@dataclass
class TokenLines:
    """One utterance."""

    line: int = 0
    comments: dict[str, str] = field(default_factory=dict)
    lines: dict[int, str] = field(default_factory=dict)
    """Its tokens' lines, by number. They are cut into cells only on demand."""

    @cached_property
    def rows(self) -> list[TokenRow]:
        return list(starmap(row_of, self.lines.items()))


def first_number(cells: Sequence[str]) -> int | None:
    """Where a column begins to count. None unless nearly all are numbers, which never fall."""
    if cells == _COUNTING[: len(cells)]:
        return 1
    if not _DIGIT.search("".join(cells[:4])):
        return None
    numbers = [int(found[1]) for found in map(_NUMBER.fullmatch, cells) if found]
    return numbers[0] if len(numbers) > 0.7 * len(cells) and numbers == sorted(numbers) else None


def row_of(number: int, line: str) -> TokenRow:
    """A line that is not blank, as cells."""
    if "\t" not in line:
        return TokenRow(number, line.split(), int(line[0].isspace()), False)
    text = line.lstrip()
    margin = line[: len(line) - len(text)]
    is_tabbed = "\t" in text.rstrip()
    return TokenRow(number, columns.cells(text), margin.count("\t") or bool(margin), is_tabbed)


def ends_in_tag(row: TokenRow) -> bool:
    """Whether a line that starts with # is a token and its tag, before any layout is known."""
    return row.is_unlike_comment and bool(PREFIXED.read(row.cells[-1]))


def blocks(
    lines: Iterable[tuple[int, str]],
    is_token: Callable[[TokenRow], bool] = ends_in_tag,
    sentence: Callable[[TokenRow], Sequence[str]] | None = None,
) -> Iterator[TokenLines]:
    """Blank lines and comments part them, and so does a change in what `sentence` finds.

    `is_token` decides for the lines that start with #, as the token `#1` does.
    """
    block = TokenLines()
    current: Sequence[str] = ()
    for number, line in lines:
        text = line.lstrip()
        if text and text[0] == "#" and not _is_hash_token(line, is_token):
            if not (found := _COMMENT.match(text)):
                continue
            key = KEYS.get(found[1].lower(), found[1])
            # Comments that a blank line cuts off from their rows still belong to them.
            if block.lines or (key in block.comments and key in KEYS):
                yield block
                block = TokenLines()
            block.comments[key] = found[2].strip()
            block.line = block.line or number
            continue
        begins = not text
        if sentence:
            # A row that leaves the sentence's cell empty goes on with it, even past a blank row.
            own = sentence(row_of(number, line)) if text else ()
            begins = any(own) and own != current
            current = own if begins or not text else current
        if begins and block.lines:
            yield block
            block = TokenLines()
        if text and DOCUMENT_START not in line and len(block.lines) <= limits.SENTENCE_WORDS:
            block.lines[number] = line
            block.line = block.line or number
    if block.lines or not block.comments.keys().isdisjoint(KEYS):
        yield block


def _is_hash_token(line: str, is_token: Callable[[TokenRow], bool]) -> bool:
    if _PLAIN_COMMENT.fullmatch(line):
        return False
    row = row_of(0, line)
    return len(row.cells) > 1 and not row.cells[0].startswith("# ") and is_token(row)
