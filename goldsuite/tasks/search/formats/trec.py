"""TREC's run files: `query Q0 record rank score name`, a line for each hit."""

import re
from collections.abc import Iterator, Mapping, Sequence

from goldsuite.files.source import Source
from goldsuite.formats.format import Unwritable, Written
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.search import transcript
from goldsuite.tasks.search.formats import _columns
from goldsuite.tasks.search.formats._rows import NUMBER
from goldsuite.tasks.search.formats._runs import HitRow, QueryRanking, RunFormat

_LAYOUT = "query Q0 record rank score name"
_SHAPE = re.compile(r"\S+\s+(?:[Qq]0(?:\s+\S+){3,}|\d+\s+\S+\s+\d+\s+[\d.eE+-]+\s+\S+)")
_LONGER = re.compile(r"\S+\s+\d+\s+\S+\s+\d+\s+[\d.eE+-]+\s+\S.*")


class TrecRun(RunFormat):
    """As in trec_eval, ranks are not read, nor is anything after the sixth field."""

    name = "trec"
    suffixes = (".run", ".trec")

    def recognises(self, source: Source) -> bool:
        return _columns.looks_like(source, _SHAPE)

    def is_plausible(self, source: Source) -> bool:
        return _columns.looks_like(source, _LONGER)

    def hits(self, source: Source) -> Iterator[HitRow]:
        for line, columns in _columns.rows(source, _LAYOUT, or_more=True):
            query, _, record, rank, score, _, *further = columns
            if further and not NUMBER.fullmatch(rank):  # A space in an id has shifted the rest.
                cause = f"the line has {len(columns)} columns, and {rank[:40]!r} for its rank"
                raise source.error(cause, f"Write `{_LAYOUT}`, with no space in an id.", line)
            yield HitRow(line, query, record, score)

    def rankings(self, source: Source) -> Mapping[str, QueryRanking]:
        from goldsuite.tasks.search.formats import _trec_bulk  # It brings numpy.

        return _trec_bulk.rankings(source) or super().rankings(source)

    def write(self, records: Sequence[Record]) -> Written:
        lines: list[str] = []
        empty = 0
        for index, record in enumerate(records):
            try:
                own = _lines(record)
            except InputError as error:
                raise Unwritable(error.cause, error.cure, line=record.line).of(index) from None
            lines += own
            empty += not own
        return Written({"": "".join(lines).encode()}, {"an empty answer": empty} if empty else {})


def _lines(record: Record) -> list[str]:
    """Scores count down to 1, since a version keeps only the order."""
    if not transcript.opens(record.body):
        raise InputError("judgements are no run", "Convert a version: reports/VERSION/SUITE.jsonl.")
    recorded = transcript.read(record.body)
    ids = recorded.ranking().ids
    for id in (recorded.id, *ids):
        if id.split() != [id]:
            cure = "Use ids without it, or score the version's own file."
            raise InputError(f"a run file cannot hold the white space in the id {id!r}", cure)
    return [
        f"{recorded.id} Q0 {id} {rank} {len(ids) - rank + 1} goldsuite\n"
        for rank, id in enumerate(ids, 1)
    ]


PLUGIN = TrecRun()
