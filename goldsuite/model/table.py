"""The divergence table, from which every count of divergences is taken."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import Any, TypeVar

import numpy as np

from goldsuite.model.case_scores import CaseScore, Versions
from goldsuite.model.cases import Case
from goldsuite.model.columns import Coded, Floats, Mask, Numbers, marked, rounded
from goldsuite.model.divergences import Divergence
from goldsuite.model.scored_batch import ScoredBatch

T = TypeVar("T")

_BATCH = 4000


class DivergenceTable:
    """A row for each divergence of some cases, in each version and run. Its fields are columns.

    Runs are numbered on through the versions. Those that all agree on a case share its rows.
    A golden is fetched, and a divergence becomes an object, only if a column needs it.
    """

    def __init__(
        self, versions: Sequence[Versions], runs: Sequence[int], fetch: Callable[[int], Case]
    ) -> None:
        """`runs` has each version's number of runs, and `fetch` gives a case by its index."""
        self.versions = versions
        self.runs = runs
        self.fetch = fetch
        self._run_bounds = [0, *accumulate(runs)]
        self._derived: dict[object, Any] = {}
        scores, *numbers = zip(*self._scores(), strict=True)
        self.scores: Sequence[CaseScore] = scores
        """Each case's, in each run that has rows of its own."""
        self._parts: list[tuple[ScoredBatch, Numbers]] = []
        stored_scores = self._find_rows()
        self._order = np.argsort(stored_scores, kind="stable")
        self.score_of: Numbers = stored_scores[self._order]
        """Each row's place in `scores`."""
        self.case_of, self._first_run, self._stop_run = np.array(numbers)[:, self.score_of]
        """Each row's place in `versions` and in `cases`, and the runs that have it."""

    @classmethod
    def in_batches(
        cls, versions: Iterable[Versions], runs: Sequence[int], fetch: Callable[[int], Case]
    ) -> Iterator["DivergenceTable"]:
        """A few thousand cases at a time, so that memory stays small."""
        remaining = iter(versions)
        while batch := list(islice(remaining, _BATCH)):
            yield cls(batch, runs, fetch)

    def _scores(self) -> Iterator[tuple[CaseScore, int, int, int]]:
        """A score, its case's place, its first run, and the run after its last."""
        bounds = self._run_bounds
        for place, versions in enumerate(self.versions):
            last = versions[-1]
            if versions[0] is last and not last.runs and len(versions) <= 2:
                yield last, place, 0, bounds[-1]
                continue
            for number, score in enumerate(versions):
                if not score.runs:
                    yield score, place, bounds[number], bounds[number + 1]
                for run, own in enumerate(score.runs, bounds[number]):
                    yield own, place, run, run + 1

    def _find_rows(self) -> Numbers:
        """Note where the rows are stored, and give the score of each in that order."""
        batches = Coded.of([score.batch for score in self.scores])
        cases = np.array([score.row for score in self.scores], np.int64)
        found = [np.zeros(0, np.int64)]
        for code, batch in enumerate(batches.values):
            if batch is not None:
                own = np.flatnonzero(batches.codes == code)
                divergences, sizes = batch.of_cases(cases[own])
                self._parts.append((batch, divergences))
                found.append(np.repeat(own, sizes))
        return np.concatenate(found)

    def __len__(self) -> int:
        return len(self.score_of)

    @cached_property
    def cases(self) -> list[Case]:
        """The cases themselves, with their goldens."""
        return [self.fetch(versions[-1].index) for versions in self.versions]

    @cached_property
    def divergences(self) -> list[Divergence]:
        """Each row as an object. A column is much quicker."""
        return [divergence for score in self.scores for divergence in score.divergences]

    @cached_property
    def sorts(self) -> Coded:
        """Each row's `Sort`."""
        return self._column(ScoredBatch.sorts, np.ones(len(self), bool))

    def sides(self, rows: Mask) -> Coded:
        """The `gold` and the `test` of some rows, as pairs."""
        golds = self._column(ScoredBatch.golds, rows)
        tests = self._column(ScoredBatch.tests, rows)
        return Coded.zipped([golds, tests])

    @cached_property
    def places(self) -> Numbers:
        """Each row's place in its golden."""
        parts = [batch.places(divergences) for batch, divergences in self._parts]
        return np.concatenate([np.zeros(0, np.int64), *parts])[self._order]

    @cached_property
    def penalties(self) -> Floats:
        """What each row costs."""
        return self.sorts.array(lambda sort: sort.penalty, float)

    @cached_property
    def charged(self) -> Mask:
        """The rows that no rule ignores."""
        return self.sorts.where(lambda sort: not sort.ignored)

    def in_run(self, run: int) -> Mask:
        """The rows that a run has."""
        found: Mask = (self._first_run <= run) & (run < self._stop_run)
        return found

    def times(self, version: int) -> Numbers:
        """For each row, how many of a version's runs have it."""
        first, stop = self._run_bounds[version : version + 2]
        overlap = np.minimum(self._stop_run, stop) - np.maximum(self._first_run, first)
        times: Numbers = np.maximum(overlap, 0)
        return times

    def shares(self, version: int) -> Floats:
        """The same as a share, which is what the row adds to a mean."""
        return self.times(version) / self.runs[version]

    @cached_property
    def changes(self) -> Floats:
        """What each row adds to the change in penalty between two versions."""
        return self.penalties * (self.shares(1) - self.shares(0))

    def by_case(self, amounts: Floats | Mask) -> Floats:
        """Each case's sum of an amount that each row has."""
        return rounded(np.bincount(self.case_of, amounts, len(self.versions)))

    def each(self, function: Callable[[Divergence], tuple[str, ...]]) -> Coded:
        """The column of what a function makes of each row as an object."""
        return Coded.of(map(function, self.divergences))

    def derived(self, function: Callable[[Sequence[Case]], T]) -> T:
        """What a function makes of the cases. Several slices that need it share one call."""
        return self._once(function, lambda: function(self.cases))

    def column(self, function: Callable[["DivergenceTable"], Coded]) -> Coded:
        """A further column, which is worked out once."""
        return self._once(function, lambda: function(self))

    def _once(self, key: object, make: Callable[[], T]) -> T:
        if key not in self._derived:
            self._derived[key] = make()
        found: T = self._derived[key]
        return found

    def _column(self, read: Callable[[ScoredBatch, Numbers], Coded], rows: Mask) -> Coded:
        """Some rows of a column that the batches store."""
        stored_rows = self._order[rows]
        is_wanted = marked(stored_rows, len(self))
        parts = [Coded.of(())]
        first = 0
        for batch, divergences in self._parts:
            stop = first + len(divergences)
            parts.append(read(batch, divergences[is_wanted[first:stop]]).trimmed())
            first = stop
        among_wanted = is_wanted.cumsum()[stored_rows] - 1
        return Coded.joined(parts).merged()[among_wanted]
