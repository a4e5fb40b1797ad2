"""TREC's judgements: `query 0 record grade`, a line each."""

import re
from collections.abc import Iterator

from goldsuite.files.source import Source
from goldsuite.formats.format import Unwritable
from goldsuite.tasks.search.formats import _columns
from goldsuite.tasks.search.formats.base import JudgementLines, JudgementRow

# Two tabs make a table of three columns, whose query may have two words.
_SHAPE = re.compile(r"(?![^\t]*\t[^\t]*\t[^\t]*$)\S+\s+(?:[Qq]?0\s+\S+\s+\S+|[\d.]+\s+\S+\s+-?\d+)")


class Qrels(JudgementLines):
    """The second column is not read, as in trec_eval."""

    name = "qrels"
    suffixes = (".qrels",)

    def recognises(self, source: Source) -> bool:
        return _columns.looks_like(source, _SHAPE)

    def rows(self, source: Source) -> Iterator[JudgementRow]:
        for line, (query, _, record, grade) in _columns.rows(source, "query 0 record grade"):
            yield JudgementRow(line, query, record, grade)

    def spelled(self, source: Source, row: JudgementRow) -> str:
        if spaced := [id for id in (row.query, row.record) if id.split() != [id]]:
            cure = "Keep the judgements in a table of query, record and grade."
            raise Unwritable(f"qrels cannot hold the white space in the id {spaced[0]!r}", cure)
        model = next(line for number, line in source.lines() if number == row.line)
        separator = "\t" if "\t" in model.strip() else " "
        return separator.join([row.query, model.split()[1], row.record, row.grade])


PLUGIN = Qrels()
