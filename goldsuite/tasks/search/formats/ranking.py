"""A run as a table: MS MARCO's query, record and rank, ColBERT's with a score, or a header's."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from goldsuite.files.source import Source
from goldsuite.model.errors import InputError
from goldsuite.tasks.search.formats import _rows, _tables
from goldsuite.tasks.search.formats._rows import Row
from goldsuite.tasks.search.formats._runs import HitRow, RunFormat, judgements_as_answers
from goldsuite.tasks.search.formats._tables import TableDialect

_SHAPE = "Write a row for each hit: the query, the record, the rank and perhaps the score."
_DEEP = 10
"""No scale of grades counts this far up, for every query alike."""


class RankingTable(RunFormat):
    """Ranks decide the order, as in MS MARCO's scorer. Failing those, scores do."""

    name = "ranking"
    suffixes = ()

    def recognises(self, source: Source) -> bool:
        dialect = source.studied(_tables.dialect_of)
        if dialect is None or dialect.header:
            return dialect is not None and _rows.are_hits(dialect.sample)
        rows = dialect.sample
        if dialect.width == 3:
            return _depth(rows, "score") >= _DEEP
        if all(row["record"] in ("0", "Q0") for row in rows):
            return False  # TREC's judgements have four columns too.
        has_ranks = all(_rows.WHOLE_NUMBER.fullmatch(row["rank"]) for row in rows)
        return has_ranks and (_rows.are_hits(rows) or _depth(rows, "rank") > 1)

    def is_plausible(self, source: Source) -> bool:
        dialect = source.studied(_tables.dialect_of)
        return dialect is not None and dialect.width == 3 and _rows.are_hits(dialect.sample)

    def check_answers(self, source: Source) -> None:
        dialect = _dialect(source)
        if dialect.header and not ("rank" in dialect.places or _rows.are_hits(dialect.sample)):
            raise judgements_as_answers(source, "A run's table has a column `rank`.")
        if "rank" not in dialect.places and self.has_ranks(source) and _count_down(dialect):
            raise judgements_as_answers(source, "A run's ranks count up: 1, 2, 3.")

    def has_ranks(self, source: Source) -> bool:
        dialect = _dialect(source)
        return "rank" in dialect.places or not (dialect.header or _rows.are_hits(dialect.sample))

    def hits(self, source: Source) -> Iterator[HitRow]:
        dialect = _dialect(source)
        role = "rank" if "rank" in dialect.places else "score"
        try:
            for line, row in dialect.rows(source, _SHAPE):
                query, record, _ = _rows.named(row, line, _SHAPE)
                yield HitRow(line, query, record, row[role])
        except InputError as error:
            raise error.at(source.name) from None


def _dialect(source: Source) -> TableDialect:
    dialect = source.studied(_tables.dialect_of)
    if dialect is None:
        raise source.error("the file is no table of queries, records and ranks", _SHAPE, 1)
    if not dialect.places.keys() & {"rank", "score"}:
        raise judgements_as_answers(source)
    return dialect


def _by_query(rows: Sequence[Row], role: str) -> list[list[str]]:
    return [[row[role] for row in own] for _, own in groupby(rows, itemgetter("query"))]


def _depth(rows: Sequence[Row], role: str) -> int:
    """The most hits of one query, if the column counts each query's from 1. Otherwise 0."""
    columns = _by_query(rows, role)
    counts = all(own == [str(n + 1) for n in range(len(own))] for own in columns)
    are_distinct = all(len(set(own)) == len(own) for own in _by_query(rows, "record"))
    return max(map(len, columns)) if counts and are_distinct else 0


def _count_down(dialect: TableDialect) -> bool:
    """Whether each query's numbers fall, as grades and scores do."""
    columns = [own for own in _by_query(dialect.sample, "score") if len(own) > 1]
    numbers = [[float(n) for n in own if _rows.NUMBER.fullmatch(n)] for own in columns]
    return bool(numbers) and all(own == sorted(own, reverse=True) for own in numbers)


PLUGIN = RankingTable()
