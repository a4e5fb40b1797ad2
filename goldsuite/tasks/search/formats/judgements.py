"""Judgements as a table of query, record and grade, between commas, tabs or semicolons."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from goldsuite.files.source import Source
from goldsuite.formats import delimited
from goldsuite.model.errors import InputError, counted
from goldsuite.model.text import composed, one_line
from goldsuite.tasks.search.formats.base import WHOLE_NUMBER, JudgementFormat, JudgementRow

_NAMES = {
    "id": ("queryid", "qid", "topic", "topicid"),
    "query": ("query", "querytext"),
    "record": (
        *("record", "recordid", "doc", "docid", "docno", "documentid", "corpusid"),
        *("productid", "itemid", "document"),
    ),
    "grade": ("grade", "rating", "relevance", "rel", "judgement", "judgment", "score", "label"),
}
_SAMPLE = 20
_SHAPE = "Write a row `query,record,grade` for each judgement, and quote a cell that has a comma."


@dataclass(frozen=True)
class _Dialect:
    separator: str
    places: dict[str, int]
    """The column of each role in `_NAMES` that the table has."""
    header: list[str]
    """Empty for three bare columns."""
    above: int = 0
    """The rows above the header, such as a title or Excel's `sep=`."""

    @property
    def width(self) -> int:
        return len(self.header) or len(self.places)


class JudgementTable(JudgementFormat):
    """A header may name the columns, in any order and among others."""

    name = "judgements"
    suffixes = ()

    def recognises(self, source: Source) -> bool:
        return _dialect(source) is not None

    def rows(self, source: Source) -> Iterator[JudgementRow]:
        dialect = _known_dialect(source)
        rows = _cells((line for _, line in source.lines()), dialect.separator)
        try:
            for line, cells in islice(rows, dialect.above + bool(dialect.header), None):
                if cells != dialect.header:  # Files joined with `cat` repeat it.
                    yield _row(dialect, line, cells)
        except InputError as error:
            raise error.at(source.name) from None

    def unscored(self, source: Source) -> Iterator[str]:
        dialect = _known_dialect(source)
        if dialect.above:
            yield f"{counted(dialect.above, 'row')} above the header"
        for place, name in enumerate(dialect.header):
            if name and place not in dialect.places.values():
                yield f"column {name!r}"

    def spelled(self, source: Source, row: JudgementRow) -> str:
        dialect = _known_dialect(source)
        given = {"id": row.query, "query": row.text, "record": row.record}
        given = {role: delimited.guarded(cell) for role, cell in given.items()}
        given["grade"] = row.grade
        cells = [""] * dialect.width
        for role, place in dialect.places.items():
            cells[place] = given[role]
        line = io.StringIO()
        csv.writer(line, delimiter=dialect.separator, lineterminator="").writerow(cells)
        return line.getvalue()


def _cells(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each after its last line. Raises at a broken one."""
    for line, cells in delimited.rows([f"{line}\n" for line in lines], separator):
        if isinstance(cells, InputError):
            raise InputError(cells.cause, cells.cure, line=line)
        yield line + "".join(cells).count("\n"), [cell.strip() for cell in cells]


def _row(dialect: _Dialect, line: int, cells: list[str]) -> JudgementRow:
    if len(cells) <= max(dialect.places.values()) or any(cells[dialect.width :]):
        cause = f"the row should have {dialect.width} cells, and has {len(cells)}"
        raise InputError(cause, _SHAPE, line=line)
    found = {role: cells[place] for role, place in dialect.places.items()}
    text = composed(one_line(found.get("query", "")))
    query = found.get("id", text)
    if not (query and found["record"]):
        raise InputError(f"the row has no {'record' if query else 'query'}", _SHAPE, line=line)
    return JudgementRow(line, query, found["record"], found["grade"], text)


def _known_dialect(source: Source) -> _Dialect:
    if dialect := _dialect(source):
        return dialect
    raise source.error("no header names the columns query, record and grade", _SHAPE, 1)


def _dialect(source: Source) -> _Dialect | None:
    lines = source.head.split("\n", _SAMPLE)[:_SAMPLE]
    for separator in "\t,;":
        rows: list[list[str]] = []
        with suppress(InputError):  # Reading names the line.
            rows.extend(cells for _, cells in _cells(lines, separator))
        if rows and (dialect := _bare(separator, rows[0])):
            return dialect
        for above in range(len(rows)):
            if dialect := _with_header(separator, rows[above:]):
                return replace(dialect, above=above)
    return None


def _with_header(separator: str, rows: list[list[str]]) -> _Dialect | None:
    header, *body = rows
    names = [re.sub(r"[ _-]", "", name.lower()) for name in header]
    places = {}
    for role, known in _NAMES.items():
        if name := next((name for name in known if name in names), None):
            places[role] = names.index(name)
    if not ({"record", "grade"} <= places.keys() and places.keys() & {"id", "query"}):
        return None
    # A table of utterances may have a `label` too, and that is a word.
    place = places["grade"]
    has_numbers = any(len(row) > place and WHOLE_NUMBER.fullmatch(row[place]) for row in body)
    return _Dialect(separator, places, header) if has_numbers or names[place] != "label" else None


def _bare(separator: str, first: list[str]) -> _Dialect | None:
    is_judgement = len(first) == 3 and WHOLE_NUMBER.fullmatch(first[2])
    if not is_judgement or first[0].startswith(("{", "[", "#")):
        return None
    return _Dialect(separator, {"query": 0, "record": 1, "grade": 2}, [])


PLUGIN = JudgementTable()
