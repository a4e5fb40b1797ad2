"""How far the hits moved between two versions, by rank-biased overlap."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from textwrap import shorten
from typing import Self

import msgspec

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.views import Cell, Note, Table
from goldsuite.tasks.search.rates import QueryFacts

PERSISTENCE = 0.9
"""Each rank weighs this much of the one above it."""
WARNING_LEVEL = 0.9
EXPLANATION = (
    "Rank-biased overlap: 1 for the same hits in the same order, 0 for none in common. "
    "The first ranks weigh most."
)


def overlap(old: Sequence[str], new: Sequence[str]) -> float:
    """Extrapolated rank-biased overlap (Webber, Moffat and Zobel, 2010) of lists without repeats.

    A shorter list has ended, and was not cut off, so the hits that it lacks count as differences.
    """
    if list(old) == list(new):
        return 1.0
    seen: set[str] = set()
    shared = 0
    summed = 0.0
    longest = max(len(old), len(new))
    for rank in range(longest):
        for id in (*old[rank : rank + 1], *new[rank : rank + 1]):
            shared += id in seen
            seen.add(id)
        summed += (1 - PERSISTENCE) * PERSISTENCE**rank * shared / (rank + 1)
    return summed + PERSISTENCE**longest * shared / longest


class Moved(msgspec.Struct, frozen=True):
    """A query, with the ids of its hits in both versions."""

    id: str
    text: str
    overlap: float
    old: list[str]
    new: list[str]


class HitMovement(msgspec.Struct, frozen=True):
    """Of the queries that both versions answered, and for which either has a hit."""

    compared: int
    overlap: float
    """Their mean."""
    moved: list[Moved]
    """The least overlap first."""

    @classmethod
    def between(cls, old: Sequence[CaseScore], new: Sequence[CaseScore]) -> Self:
        """From two versions' scores of the same cases."""
        queries = list(_queries(old, new))
        mean = fmean(query.overlap for query in queries) if queries else 1.0
        moved = [query for query in queries if query.old != query.new]
        return cls(len(queries), round(mean, 9), sorted(moved, key=lambda query: query.overlap))

    def note(self) -> Note:
        """A line that is a warning where much has moved, and the fields for JSON."""
        ranking = {"changed": len(self.moved), "overlap": self.overlap}
        text = (
            f"the hits moved for {len(self.moved):,} of {self.compared:,} queries: "
            f"the mean overlap is {self.overlap:.3f}"
        )
        fields: dict[str, object] = {"ranking": ranking, "moved": self.moved}
        return Note(text if self.moved else "", self.overlap < WARNING_LEVEL, fields)

    def table(self) -> Table:
        """Each query that moved, with both lists."""
        rows: list[tuple[Cell, ...]] = []
        for query in self.moved:
            words = "" if query.text == query.id else shorten(query.text, 40, placeholder="…")
            rows.append((query.id, words, query.overlap, _listed(query.old), _listed(query.new)))
        columns = ("case", "query", "overlap", "old", "new")
        return Table("moved", "Hits that moved", columns, rows, is_of_one_run=True)

    def under(self, least: float) -> Iterator[tuple[str, tuple[str, ...]]]:
        """The breach of `min_overlap`, if any, with the queries that pull the mean under it."""
        if self.overlap < least:
            blamed = tuple(query.id for query in self.moved if query.overlap < least)
            reason = f"the hits' mean overlap is {self.overlap:.4f}, under min_overlap = {least:g}"
            yield reason, blamed


def _queries(old: Sequence[CaseScore], new: Sequence[CaseScore]) -> Iterator[Moved]:
    for was, now in zip(old, new, strict=True):
        if was.status is now.status is Status.ANSWERED:
            before = list(msgspec.convert(was.facts, QueryFacts).hits)
            after = list(msgspec.convert(now.facts, QueryFacts).hits)
            if before or after:
                yield Moved(now.id, now.text, round(overlap(before, after), 9), before, after)


def _listed(ids: Sequence[str]) -> str:
    return ", ".join(ids) or "(nothing)"
