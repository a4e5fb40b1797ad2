"""What the formats of runs share: a row for each hit becomes one ranking a query."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from math import isnan
from typing import NamedTuple

from msgspec.json import decode, encode

from goldsuite.files.source import Source
from goldsuite.formats.format import Format
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.search import ids, transcript

_RANKS = (
    "Number each query's hits 1, 2, 3 and so on. Write a score as a fraction, such as 3.5, "
    "and give judgements as the golden."
)


class HitRow(NamedTuple):
    """One hit, as it is written."""

    line: int
    query: str
    record: str
    number: str
    """Its score or its rank."""


class _QueryHits(NamedTuple):
    """All the hits of one query."""

    line: int
    """Its first."""
    numbers: dict[str, float]
    """Each record's score or rank."""


class QueryRanking(NamedTuple):
    line: int
    """The query's first."""
    records: bytes
    """Their ids as a JSON array, the best first. As objects, they would take much memory."""


class RunFormat(Format):
    """Hits go by their ranks, or in trec_eval's order: by score, then by id, both descending."""

    task = "search"

    @abstractmethod
    def hits(self, source: Source) -> Iterator[HitRow]:
        """In any order. Raises `InputError` at a line that has another shape."""

    def has_ranks(self, source: Source) -> bool:
        """Whether the hits' numbers are ranks, and not scores."""
        return False

    def rankings(self, source: Source) -> Mapping[str, QueryRanking]:
        """Raises `InputError` at a hit that is listed again, or has no number."""
        has_ranks = self.has_ranks(source)
        noun = "rank" if has_ranks else "score"
        found: dict[str, _QueryHits] = {}
        for line, query, record, number in self.hits(source):
            if query not in found:
                found[query] = _QueryHits(line, {})
            numbers = found[query].numbers
            if record in numbers:
                cause = f"{record!r} is listed again for the query {query!r}"
                raise source.error(cause, "Keep one line for each query and record.", line)
            numbers[record] = _number(source, noun, number, line)
        if has_ranks:
            _check_ranks(source, found)
        return {
            query: QueryRanking(line, encode(in_order(own, own.values(), are_ranks=has_ranks)))
            for query, (line, own) in found.items()
        }

    def read(self, source: Source) -> Iterator[Record]:
        found = self.rankings(source)
        names = ids.restored(found)
        for query, (line, records) in found.items():
            yield Record(
                names[query], query, transcript.of_ranking(names[query], decode(records)), line
            )


def in_order(records: Iterable[str], numbers: Iterable[float], *, are_ranks: bool) -> list[str]:
    order = sorted(zip(numbers, records, strict=True), reverse=not are_ranks)
    return [id for _, id in order]


def judgements_as_answers(source: Source, why: str = "") -> InputError:
    cure = "Give the judgements as the golden, and a run or a version as the answers."
    return source.error("the file holds judgements, not hits", f"{cure} {why}".strip())


def _number(source: Source, noun: str, written: str, line: int) -> float:
    try:
        if not isnan(number := float(written)):
            return number
    except ValueError:
        pass
    cause = f"the {noun} {written[:40]!r} is not a number"
    raise source.error(cause, "Write a number such as 12 or 12.5, and no space in an id.", line)


def _check_ranks(source: Source, found: Mapping[str, _QueryHits]) -> None:
    """Grades or scores in their place would give a wrong order without a word."""
    first = 0 if any(0 in hits.numbers.values() for hits in found.values()) else 1
    for query, (line, own) in found.items():
        if sorted(own.values()) != list(range(first, first + len(own))):
            cause = f"the ranks of the query {query!r} do not count up from {first}"
            raise source.error(f"{cause}, so these may be judgements, not hits", _RANKS, line)
