"""TREC's run files: `query Q0 record rank score name`, a line for each hit."""

import re
from array import array
from collections.abc import Iterator, Sequence
from math import isnan

from goldsuite.files.source import Source
from goldsuite.formats.format import Format, Unwritable, Written
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.search import transcript
from goldsuite.tasks.search.formats import _columns

_LAYOUT = "query Q0 record rank score name"
_SHAPE = re.compile(r"\S+\s+(?:[Qq]0(?:\s+\S+){3,}|\d+\s+\S+\s+\d+\s+[\d.eE+-]+\s+\S+)")


class TrecRun(Format):
    """Hits are in trec_eval's order: by score, then by id, both descending. Ranks are not read."""

    name = "trec"
    task = "search"
    suffixes = (".run", ".trec")

    def recognises(self, source: Source) -> bool:
        return _columns.looks_like(source, _SHAPE)

    def read(self, source: Source) -> Iterator[Record]:
        firsts: dict[str, int] = {}
        scores: dict[str, dict[str, float]] = {}
        for line, (query, _, record, _, score, _) in _columns.rows(source, _LAYOUT):
            firsts.setdefault(query, line)
            hits = scores.setdefault(query, {})
            if record in hits:
                cause = f"{record!r} is listed again for the query {query!r}"
                raise source.error(cause, "Keep one line for each query and record.", line)
            hits[record] = _score(source, score, line)
        for query, hits in scores.items():
            # trec_eval holds scores in single precision, so close ones tie.
            order = sorted(zip(array("f", hits.values()), hits, strict=True), reverse=True)
            body = transcript.write(transcript.of_ranking(query, [id for _, id in order]))
            yield Record(query, query, body, firsts[query])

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


def _score(source: Source, written: str, line: int) -> float:
    try:
        if not isnan(score := float(written)):
            return score
    except ValueError:
        pass
    cause = f"the score {written[:40]!r} is not a number"
    raise source.error(cause, f"Write `{_LAYOUT}`, with a score such as 12.5.", line)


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
