"""Judgements as a table of query, record and grade, between commas, tabs or semicolons."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace

from goldsuite.files.source import Source
from goldsuite.formats import delimited
from goldsuite.formats.format import Format
from goldsuite.model.errors import InputError, counted
from goldsuite.tasks.search.formats import _rows, _tables, ranking
from goldsuite.tasks.search.formats._rows import WHOLE_NUMBER
from goldsuite.tasks.search.formats._tables import TableDialect
from goldsuite.tasks.search.formats.base import JudgementLines, JudgementRow

_SHAPE = "Write a row `query,record,grade` for each judgement, and quote a cell that has a comma."


class JudgementTable(JudgementLines):
    """A header may name the columns, in any order and among others."""

    name = "judgements"
    suffixes = ()

    def recognises(self, source: Source) -> bool:
        return _dialect(source) is not None

    def for_answers(self) -> Format:
        return ranking.PLUGIN  # Ranks look like grades.

    def rows(self, source: Source) -> Iterator[JudgementRow]:
        try:
            for line, row in _known_dialect(source).rows(source, _SHAPE):
                query, record, text = _rows.named(row, line, _SHAPE)
                yield JudgementRow(line, query, record, row["grade"], text)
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


def _known_dialect(source: Source) -> TableDialect:
    if dialect := _dialect(source):
        return dialect
    raise source.error("no header names the columns query, record and grade", _SHAPE, 1)


def _dialect(source: Source) -> TableDialect | None:
    """The table's dialect, with only the columns of a judgement."""
    found = source.studied(_tables.dialect_of)
    grade = next((role for role in _rows.GRADES if found and role in found.places), None)
    if not (found and grade):
        return None
    if not found.header and (found.width > 3 or not WHOLE_NUMBER.fullmatch(found.sample[0][grade])):
        return None
    places = {role: at for role, at in found.places.items() if role in ("id", "query", "record")}
    return replace(found, places=places | {"grade": found.places[grade]})


PLUGIN = JudgementTable()
