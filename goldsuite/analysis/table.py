"""The divergences of some cases in every version and run, with the rows that each is in."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from goldsuite.analysis.dimensions import RULE, Row, Slicer
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.charges import Charges
from goldsuite.model.columns import Coded, Mask, Numbers, bounds_of, owners, ranges
from goldsuite.model.text import printable

Points = NDArray[np.float64]
Versions = Sequence[CaseScore]
"""One case's score in each version."""

_BATCH = 4000


class Entries(NamedTuple):
    """Each time that something is in a row."""

    names: Sequence[str]
    member: Numbers
    row: Numbers
    """Its place in `names`."""


def entries(rows: Coded) -> Entries:
    """From a column that holds a tuple of rows for each member."""
    flat = Coded.of(chain.from_iterable(rows.values))
    sizes = np.fromiter(map(len, rows.values), np.int64, len(rows.values))
    places = ranges(bounds_of(sizes)[rows.codes], sizes[rows.codes])
    return Entries(flat.values, owners(sizes[rows.codes]), flat.codes[places])


class Ledger:
    """Each column has a row a divergence. Runs are numbered on through the versions.

    Runs that all agree on a case share its divergences, which are unpacked once.
    """

    def __init__(self, slicer: Slicer, cases: Sequence[Versions], runs: Sequence[int]) -> None:
        self.slicer = slicer
        self.cases = cases
        self.runs = runs
        self._bounds = [0, *accumulate(runs)]
        self._rows: dict[str, Coded] = {}
        scores, *numbers = zip(*self._stretches(), strict=True)
        places, firsts, stops = np.array(numbers)
        fetch = slicer.case_at
        self.charges = Charges(scores, places, lambda: [fetch(own[-1].index) for own in cases])
        self.case_of = self.charges.case_of
        self._first = firsts[self.charges.score_of]
        self._stop = stops[self.charges.score_of]

    def _stretches(self) -> Iterator[tuple[CaseScore, int, int, int]]:
        """A score, its case's place, its first run, and the run after its last."""
        bounds = self._bounds
        for place, versions in enumerate(self.cases):
            last = versions[-1]
            if versions[0] is last and not last.runs:
                yield last, place, 0, bounds[-1]
                continue
            for number, score in enumerate(versions):
                if not score.runs:
                    yield score, place, bounds[number], bounds[number + 1]
                for run, own in enumerate(score.runs, bounds[number]):
                    yield own, place, run, run + 1

    @cached_property
    def penalties(self) -> Points:
        """What each divergence costs."""
        return self.charges.sorts.array(lambda sort: sort.penalty, float)

    @cached_property
    def charged(self) -> Mask:
        """The divergences that no rule ignores."""
        return self.charges.sorts.where(lambda sort: not sort.ignored)

    def rows(self, aspect: str) -> Coded:
        """A tuple of each divergence's rows."""
        if aspect not in self._rows:
            self._rows[aspect] = self.slicer.sorters[aspect](self.charges)
        return self._rows[aspect]

    def held(self, rows: Sequence[Row]) -> Mask:
        """The divergences that are in all of the rows. Only a rule's row holds ignored ones."""
        found = self.charged | any(row.aspect == RULE for row in rows)
        for aspect, name in rows:
            found &= self.rows(aspect).where(partial(_is_among, name))
        return found

    def in_run(self, run: int) -> Mask:
        """The divergences that a run has."""
        found: Mask = (self._first <= run) & (run < self._stop)
        return found

    def shares(self, version: int) -> Points:
        """For each divergence, the share of a version's runs that have it."""
        first, stop = self._bounds[version : version + 2]
        overlap = np.minimum(self._stop, stop) - np.maximum(self._first, first)
        shares: Points = np.maximum(overlap, 0) / (stop - first)
        return shares

    @cached_property
    def changes(self) -> Points:
        """What each divergence adds to the change in penalty between two versions."""
        return self.penalties * (self.shares(1) - self.shares(0))

    def by_case(self, amounts: Points | Mask) -> Points:
        """Each case's sum of an amount that each divergence has."""
        return rounded(np.bincount(self.case_of, amounts, len(self.cases)))


def ledgers(slicer: Slicer, cases: Iterable[Versions], runs: Sequence[int]) -> Iterator[Ledger]:
    """A batch at a time, so that memory stays small."""
    remaining = iter(cases)
    while batch := list(islice(remaining, _BATCH)):
        yield Ledger(slicer, batch, runs)


def rounded(sums: NDArray[Any]) -> Points:
    """So that fractions of a point that cancel come to 0."""
    return np.round(sums, 9).astype(float, copy=False)


def _is_among(name: str, rows: Sequence[str]) -> bool:
    """A row may be named as a report spells it, where its name has a control character."""
    return name in rows or name in map(printable, rows)
