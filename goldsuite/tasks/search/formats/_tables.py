"""Judgements or hits as a table, between commas, tabs or semicolons."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from goldsuite.files.source import Source
from goldsuite.formats import delimited
from goldsuite.model.errors import InputError
from goldsuite.tasks.search.formats import _rows
from goldsuite.tasks.search.formats._rows import NUMBER, WHOLE_NUMBER, Row

_TITLE_ROWS = 20
_BATCH = 10_000
_BARE = {
    3: {"query": 0, "record": 1, "score": 2},
    4: {"query": 0, "record": 1, "rank": 2, "score": 3},
}


@dataclass(frozen=True)
class TableDialect:
    separator: str
    places: dict[str, int]
    """The column of each role that the table has."""
    header: list[str]
    """Empty for bare columns."""
    above: int
    """The rows above the header, such as a title or Excel's `sep=`."""
    sample: list[Row]

    @property
    def width(self) -> int:
        return len(self.header) or len(self.places)

    def rows(self, source: Source, cure: str) -> Iterator[tuple[int, Row]]:
        """Each row after its last line. An error does not name the file."""
        found = _cells((line for _, line in source.lines()), self.separator)
        needed = max(self.places.values()) + 1
        for line, cells in islice(found, self.above + bool(self.header), None):
            if len(cells) < needed or any(cells[self.width :]):
                cause = f"the row should have {self.width} cells, and has {len(cells)}"
                raise InputError(cause, cure, line=line)
            if cells != self.header:  # Files joined with `cat` repeat it.
                yield line, {role: cells[place] for role, place in self.places.items()}


def dialect_of(source: Source) -> TableDialect | None:
    """What the file's first lines show."""
    lines = source.head.split("\n", _rows.SAMPLE)[: _rows.SAMPLE]
    for separator in "\t,;":
        rows: list[list[str]] = []
        with suppress(InputError):  # Reading names the line.
            rows.extend(cells for _, cells in _cells(lines, separator))
        if rows and (places := _bare_places(rows[0])):
            return TableDialect(separator, places, [], 0, _sample(places, rows))
        for above, header in enumerate(rows[:_TITLE_ROWS]):
            places = _rows.roles(header)
            sample = _sample(places, rows[above + 1 :]) if places else []
            if places and not _has_words_for_labels(places, sample):
                return TableDialect(separator, places, header, above, sample)
    return None


def _cells(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each after its last line. Raises at a broken one."""
    rest = (f"{line}\n" for line in lines)
    before = 0
    while batch := list(islice(rest, _BATCH)):
        if '"' in "".join(batch):  # A quoted cell may run on for any number of lines.
            batch += rest
        for line, cells in delimited.rows(batch, separator):
            if isinstance(cells, InputError):
                raise InputError(cells.cause, cells.cure, line=before + line)
            yield before + line + "".join(cells).count("\n"), [cell.strip() for cell in cells]
        before += len(batch)


def _sample(places: dict[str, int], rows: list[list[str]]) -> list[Row]:
    return [
        {role: cells[place] if place < len(cells) else "" for role, place in places.items()}
        for cells in rows
    ]


def _bare_places(first: list[str]) -> dict[str, int]:
    """The columns of a table that begins with a judgement or a hit, and not with a header."""
    width = max(place for place, cell in enumerate(first, 1) if cell)
    is_data = all(map(NUMBER.fullmatch, first[2:width])) and not first[0].startswith(
        ("{", "[", "#")
    )
    return _BARE.get(width, {}) if is_data else {}


def _has_words_for_labels(places: dict[str, int], sample: list[Row]) -> bool:
    """A table of utterances may have a `label` too."""
    if "label" not in places or places.keys() & {"grade", "score"}:
        return False
    return not any(WHOLE_NUMBER.fullmatch(row["label"]) for row in sample)
