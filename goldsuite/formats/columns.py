"""Files with a token a line: their cells, and the names that their columns are given."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from goldsuite.files.source import Source
from goldsuite.formats import delimited
from goldsuite.model.errors import InputError

DECLARATION = re.compile(r"#[^\S\n]*global\.columns[^\S\n]*=(.*)", re.IGNORECASE)
UNREAD = "_"
"""The name of a column that is to be passed over."""

_HEADER = "its header"
_SAMPLE_LINES = 1000
_TITLE_ROWS = 10
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_ENDS_IN_TAG = re.compile(r"\s[BIESLU]-\S*$")


@dataclass(frozen=True)
class Naming:
    """What a file's columns are called."""

    names: tuple[str, ...]
    origin: str
    """Who says so, as in "from its header"."""
    header: int = 0
    """The line of the header row, if there is one. The tokens begin below it."""

    @property
    def keys(self) -> list[str]:
        return [key(name) for name in self.names]


def key(name: str) -> str:
    """A column's name without its letter case, punctuation or namespace."""
    return re.sub(r"[\W_]", "", name.rstrip(":").rpartition(":")[2]).lower()


def cells(line: str) -> list[str]:
    """A line cut at its tabs, or else at its spaces. Empty cells at its end are left out."""
    if "\t" not in line:
        return line.split()
    line = line.rstrip()
    if "\t" not in line:  # Only padding had tabs.
        return line.split()
    return [cell.strip() for cell in line.split("\t")]


def sample(source: Source) -> Source:
    """The start of a file, as a file: enough to recognise it by."""
    return source.studied(_sample)


def _sample(source: Source) -> Source:
    whole = source.first_rows.replace("\n\ufeff", "\n").rstrip("\x1a").split("\n")
    is_cut = len(source.first_bytes) >= 1 << 16 and len(whole) > 1
    kept = (whole[:-1] if is_cut else whole)[:_SAMPLE_LINES]
    declared = DECLARATION.search(source.head)
    if declared and source.first_rows != source.head:  # It is among the comments that were passed.
        kept.insert(0, declared[0])
    return printed("\n".join(kept))


class _Text(Source):
    """Text at hand, which no line of it can make unreadable."""

    def chunks(self) -> Iterator[str]:
        yield (self.content or b"").decode("utf-8-sig").replace("\r\n", "\n") + "\n"

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(next(self.chunks()).split("\n"), 1)


def printed(text: str) -> Source:
    """Text as a file."""
    return _Text(Path("output"), content=text.lstrip("\ufeff").encode("utf-8-sig", "replace"))


def lines(source: Source) -> Iterator[tuple[int, str]]:
    """The numbered lines, with a spreadsheet's separators as tabs and its quotes undone."""
    separator = separator_of(source)
    if not separator:
        return source.lines()
    return ((number, tabbed(line, separator)) for number, line in source.lines())


def separator_of(source: Source) -> str:
    """What parts the cells of a file that is written as CSV. Empty for any other."""
    return source.studied(_separator)


def _separator(source: Source) -> str:
    rows = [row.strip() for row in source.first_rows.split("\n")[:_SAMPLE_LINES] if row.strip()]
    if rows and (stated := delimited.stated_separator(rows[0])):
        return stated
    rows = [row for row in rows if row.strip(",;") and not row.startswith("#")]
    untabbed = [row for row in rows if "\t" not in row]
    untagged = [row for row in untabbed if not _ENDS_IN_TAG.search(row)]
    for separator in sorted(",;|", key="".join(rows).count, reverse=True):
        parted = sum(separator in row.rsplit(" ", 1)[-1] for row in untagged)
        padded = sum(f"{separator} " in row[1:] for row in untabbed)
        if parted > 0.6 * len(rows) or (len(rows) > 3 and padded > 0.9 * len(rows)):
            return separator
    return "\t" if _quotes_its_cells(source) else ""


def _quotes_its_cells(source: Source) -> bool:
    """Whether quotes are a spreadsheet's and not the text's: `\"\"\"\"` is then one quote."""
    needed = False
    for chunk in source.chunks():
        for row in chunk.split("\n") if '"' in chunk else ():
            own = row.rstrip().split("\t") if '"' in row else []
            inner = [_QUOTED.fullmatch(cell) for cell in own if '"' in cell]
            if not all(inner):
                return False
            needed = needed or len(inner) == len(own) > 1
            needed = needed or any(re.search('[",;]|^#', found[1]) for found in inner if found)
    return needed


def tabbed(line: str, separator: str) -> str:
    """A row of CSV, with tabs between its cells."""
    if delimited.stated_separator(line):
        return ""
    if line.startswith("# ") and separator != "\t":
        return line.rstrip(separator)
    row = delimited.cells(line, separator)
    # A quote that is not closed is a token.
    return "\t".join(line.split(separator) if isinstance(row, InputError) else row)


def naming(source: Source, is_header: Callable[[Collection[str]], bool]) -> Naming | None:
    """The names in `# global.columns`, or else in a row whose keys pass for a header's."""
    filled = ((number, line) for number, line in lines(source) if line.strip())
    rows: list[tuple[int, list[str]]] = []
    declared: list[str] = []
    for number, line in islice(filled, _SAMPLE_LINES):
        if not rows and (found := DECLARATION.match(line.strip())):
            declared = found[1].split()
        elif not line.lstrip().startswith(("# ", "##")):
            rows.append((number, cells(line)))
        if len(rows) == _TITLE_ROWS:
            break
    for place, (number, names) in enumerate(rows):
        is_below_titles = all(_filled(above) < _filled(names) for _, above in rows[:place])
        if is_header([key(name) for name in names]) and not any(map(str.isdecimal, names)):
            if declared:
                return Naming(tuple(declared), "# global.columns", number)
            if is_below_titles or all(len(above) != len(names) for _, above in rows[:place]):
                return Naming(tuple(names), _HEADER, number)
    return Naming(tuple(declared), "# global.columns") if declared else None


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def stated(columns: Sequence[str], known: Collection[str], needed: Collection[str]) -> Naming:
    """The suite's `columns`. Raises where a name is a slip for a `needed` one that is lacking."""
    names = columns[0].replace(",", " ").split() if len(columns) == 1 else columns
    found = Naming(tuple(names), "the suite's `columns`")
    lacking = [name for name in needed if name not in found.keys]
    for name in names:
        if key(name) not in known and (near := get_close_matches(key(name), lacking, 1, 0.75)):
            cure = f"Did you mean {near[0]!r}? A column that is not to be read is {UNREAD!r}."
            raise InputError(f"`columns` has the unknown name {name!r}", cure)
    return found


def described(names: Sequence[str], naming: Naming | None) -> str:
    """A layout, and where it comes from, for `Format.describe`."""
    origin = naming.origin if naming else "its rows"
    header = f", with a header on line {naming.header}" if naming and naming.header else ""
    return f"layout: {' '.join(names)} (from {origin}{header if origin != _HEADER else ''})"


def deciding(names: Sequence[str], *, answers: bool) -> str:
    """How a user states these names. The suite's setting is for its golden alone."""
    line = f"`# global.columns = {' '.join(names)}` at the top of the file"
    setting = ", ".join(f'"{name}"' for name in names)
    return line if answers else f"`columns = [{setting}]` in the suite, or {line}"
