"""Tables as text, with whichever separator the header shows."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import ClassVar

from goldsuite.files.source import Source
from goldsuite.formats import delimited, jsonfile
from goldsuite.formats.format import Lack
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats import _names, other_keys, table
from goldsuite.tasks.nlu.formats.table import Entry, Header, TableRow
from goldsuite.tasks.nlu.formats.writing import Contents, NluFormat, one_file
from goldsuite.tasks.nlu.utterance import Utterance


class Delimited(NluFormat[Entry]):
    separators: ClassVar[str]
    """Those that it is known by. It writes the first, and reads any."""
    holds_spanless = True
    takes_fields = True

    def recognises(self, source: Source) -> bool:
        if jsonfile.opens(source) or not (found := _dialect(source.head, self.separators)):
            return False
        separator, header = found
        claimed = source.path.suffix.lower() in self.suffixes
        # Far down a file of another kind, two words may look like a header by chance.
        return separator in self.separators and (claimed or (header.is_full and header.line < 10))

    def lacks(self, source: Source) -> Lack:
        found = _dialect(source.head, self.separators)
        return _names.lack_in(found[1].names) if found else Lack.NOTHING

    def read(self, source: Source) -> Iterator[Record]:
        lines = [line + "\n" for _, line in source.lines()]
        separator, header = self.header(source)
        try:
            yield from table.records(header, _rows(lines, separator, header))
        except InputError as error:
            raise error.at(source.name) from None

    def check_answers(self, source: Source) -> None:
        other_keys.check_no_prediction(source, self.header(source)[1].names)

    def describe(self, source: Source) -> str:
        return self.header(source)[1].described()

    def unread(self, source: Source) -> list[str]:
        return table.unread([self.header(source)[1]])

    def unscored(self, source: Source) -> Iterator[str]:
        lines = [line + "\n" for _, line in source.lines()]
        separator, header = self.header(source)
        return table.unscored(header, _rows(lines, separator, header))

    def entry(self, utterance: Utterance) -> Entry:
        cells = table.entry(utterance)
        if any("\0" in cell for cell in cells.values()):
            raise InputError("a control character")
        return cells

    def assemble(self, entries: Sequence[Entry]) -> Contents:
        text = io.StringIO()
        rows = table.grid(entries)
        padded = any(cell.startswith(" ") for row in rows for cell in row)
        writer = csv.writer(
            text,
            delimiter=self.separators[0],
            lineterminator="\n",
            quoting=csv.QUOTE_ALL if padded else csv.QUOTE_MINIMAL,
        )
        for row in rows:
            cells = (cell.replace("\r\n", "\n").replace("\r", "\n") for cell in row)
            writer.writerow(map(delimited.guarded, cells))
        return one_file(text.getvalue())

    def header(self, source: Source) -> tuple[str, Header]:
        if found := _dialect(source.head, self.separators):
            return found
        raise source.error("no header names the column of texts", table.HEADER_CURE, 1)


def rows_under(source: Source, columns: Collection[str]) -> list[TableRow]:
    """A file's rows, cut at the separator under which a header has most of these columns."""
    lines = [line + "\n" for _, line in source.lines()]

    def fit(separator: str) -> tuple[int, int]:
        header = table.header_with(columns, _rows(lines, separator))
        names = header.names if header else ()
        return sum(name in columns for name in _names.respelled(names, columns)), len(names)

    separator = delimited.stated_separator(source.head) or max(",;\t|", key=fit)
    header = table.header_with(columns, _rows(lines, separator))
    padded = not header or f"{separator} " in lines[header.line - 1]
    return list(delimited.rows(lines, separator, header.line - 1 if header else 0, padded))


def _dialect(head: str, preferred: str) -> tuple[str, Header] | None:
    """The separator that gives the best header, and that header."""
    lines = [line + "\n" for line in head.split("\n", 500)[:500]]
    separators = delimited.stated_separator(head) or f"{preferred},;\t|"
    found = [
        (separator, header)
        for separator in dict.fromkeys(separators)
        if (header := table.find_header(islice(_rows(lines, separator), table.TITLE_ROWS)))
    ]
    return max(found, key=lambda f: (f[1].is_full, len(f[1].names)), default=None)


def _rows(lines: Sequence[str], separator: str, header: Header | None = None) -> Iterator[TableRow]:
    """The rows that are not blank. One with broken quotes costs its own line only."""
    at = header.line - 1 if header else 0
    # A space after a separator is padding, unless offsets may count it.
    padded = not header or "slots" not in header.columns() or f"{separator} " in lines[at]
    return delimited.rows(lines, separator, at, padded)
