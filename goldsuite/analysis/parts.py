"""Counting the parts of cases, such as words or slots, by the rows of a slice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from goldsuite.analysis.dimensions import answered_in
from goldsuite.model.case_scores import CaseScore, Runs
from goldsuite.model.columns import Coded, distinct
from goldsuite.model.scores import SuiteScore
from goldsuite.model.slices import PartSlice, Tally

_AT_ONCE = 2000


class PartCounts:
    """Summed over some runs of the same cases."""

    def __init__(self, score: SuiteScore, own: PartSlice, runs: Runs) -> None:
        self.by_row: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """Each row's counts, by their names."""
        self.cases: Counter[str] = Counter()
        """How many cases have a part in each row."""
        tally = _in_batches if own.tallies else _case_by_case
        for first in range(0, len(runs[0]), _AT_ONCE):
            tallies: list[Tally] = []
            for run in runs:
                ran = [case for case in run[first : first + _AT_ONCE] if case.status.ran]
                tallies += (found for found in tally(score, own, ran) if len(found.cases))
            if tallies:
                self._add_parts(tallies)
                self._add_cases(tallies)

    def _add_parts(self, tallies: Sequence[Tally]) -> None:
        for name, rows, _ in tallies:
            for row, number in rows.counted().items():
                self.by_row[row][name] += number

    def _add_cases(self, tallies: Sequence[Tally]) -> None:
        """No other tally has any of their cases."""
        rows = Coded.joined([tally.rows for tally in tallies]).merged()
        cases = np.concatenate([tally.cases for tally in tallies])
        pairs = distinct(cases * len(rows.values) + rows.codes)
        self.cases.update(Coded(rows.values, pairs % len(rows.values)).counted())


def _in_batches(score: SuiteScore, own: PartSlice, cases: Sequence[CaseScore]) -> Iterator[Tally]:
    """Its tallies know the cases by their indices in the suite."""
    assert own.tallies
    for batch, indices in score.evidence.batches(cases):
        known = np.array([-1 if index is None else index for index in indices])
        for name, rows, numbers in own.tallies(batch):
            tally = Tally(name, rows, known[numbers])
            yield tally.where(tally.cases >= 0, name) if None in indices else tally


def _case_by_case(score: SuiteScore, own: PartSlice, cases: Sequence[CaseScore]) -> Iterator[Tally]:
    assert own.counts
    rows = defaultdict(list)
    indices = defaultdict(list)
    for case in cases:
        for row, name in own.counts(answered_in(score, case)):
            rows[name].append(row)
            indices[name].append(case.index)
    for name in rows:
        yield Tally(name, Coded.of(rows[name]), np.array(indices[name]))
