"""The share of a change that a row would have if the change were spread evenly."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import chain

import numpy as np

from goldsuite.analysis.dimensions import KIND, LABEL, Row, Slicer, of_cases
from goldsuite.analysis.table import Entries, Ledger, Points, entries
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.slices import CaseSlice, PartSlice

_FEW_POINTS = 20
_SAMPLE = 400
"""A rough figure will do."""
_LABELLED = 150


class EvenShares:
    """The larger of a row's share of the text and its share of the better version's penalty."""

    def __init__(self, diff: SuiteDiff, slicer: Slicer) -> None:
        self._score = min(diff.old, diff.new, key=lambda score: score.penalty)
        self._slicer = slicer
        self._entries: dict[str, Entries] = {}
        self._of_text: dict[str, dict[str, float]] = {}
        self._of_penalty: dict[tuple[str, str], dict[str, float]] = {}

    def of(self, row: Row, kinds: Mapping[str, float]) -> float:
        """Of a change that is made of those kinds, in those amounts."""
        if row.aspect not in self._of_text:
            self._of_text[row.aspect] = self._text_shares(row.aspect)
        expected = 0.0
        for kind, amount in kinds.items():
            if (row.aspect, kind) not in self._of_penalty:
                self._of_penalty[row.aspect, kind] = self._penalty_shares(row.aspect, kind)
            expected += amount * self._of_penalty[row.aspect, kind].get(row.name, 0)
        return max(
            self._of_text[row.aspect].get(row.name, 0), expected / (sum(kinds.values()) or 1)
        )

    @cached_property
    def _ledger(self) -> Ledger:
        cases = self._score.cases
        drawn = np.random.default_rng(0).permutation(len(cases))[:_SAMPLE]
        sample = [[cases[place]] for place in sorted(drawn.tolist())]
        return Ledger(self._slicer, sample, [self._score.run_count])

    @cached_property
    def _points(self) -> Points:
        return self._ledger.penalties * self._ledger.shares(0)

    def _text_shares(self, aspect: str) -> dict[str, float]:
        own = self._slicer.slices.get(aspect)
        charges = self._ledger.charges
        if isinstance(own, CaseSlice):
            sizes = np.array([len(case.text) for case in charges.cases], float)
            return _shares(entries(of_cases(own, charges.cases)), sizes, sizes.sum())
        if isinstance(own, PartSlice) and own.parts:
            parts = own.parts(charges).map(lambda name: (name,))
            return _shares(entries(parts), np.ones(len(parts.codes)), len(parts.codes))
        return self._label_shares() if aspect == LABEL else {}

    def _label_shares(self) -> dict[str, float]:
        """Each among the golden's labels of its sort."""
        cases = self._ledger.charges.cases
        some = cases[:: len(cases) // _LABELLED + 1]
        labels = Counter(chain.from_iterable(map(self._slicer.task.labels, some)))
        sorts = Counter(sort for sort, _ in labels.elements())
        return {label: number / sorts[sort] for (sort, label), number in labels.items()}

    def _penalty_shares(self, aspect: str, kind: str) -> dict[str, float]:
        ledger = self._ledger
        points = self._points * ledger.rows(KIND).equals((kind,))
        # A few old faults say little about where new ones would fall, so they weigh less.
        if aspect not in self._entries:
            self._entries[aspect] = entries(ledger.rows(aspect))
        return _shares(self._entries[aspect], points, points.sum() + _FEW_POINTS)


def _shares(found: Entries, amounts: Points, whole: float) -> dict[str, float]:
    sums = np.bincount(found.row, amounts[found.member], len(found.names))
    return dict(zip(found.names, (sums / max(whole, 1)).tolist(), strict=True))
