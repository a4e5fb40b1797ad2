"""The share of a change that a row would have if the change were spread evenly."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import chain

import numpy as np

from goldsuite.analysis.dimensions import KIND, LABEL, Dimensions, Row, of_cases
from goldsuite.analysis.parts import PartCounts
from goldsuite.model.columns import Coded, Floats, Numbers
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.scores import charged_kind
from goldsuite.model.slices import CaseSlice, PartSlice
from goldsuite.model.table import DivergenceTable

_FEW_POINTS = 20
_SAMPLE = 400
"""A rough figure will do."""
_LABELLED = 150


class EvenShares:
    """The larger of a row's share of the text and its share of the better version's penalty."""

    def __init__(self, diff: SuiteDiff, dimensions: Dimensions) -> None:
        self._score = min(diff.old, diff.new, key=lambda score: score.penalty)
        self._new = diff.new
        self._dimensions = dimensions
        self._entries: dict[str, tuple[Coded, Numbers]] = {}
        self._of_text: dict[str, dict[str, float]] = {}
        self._of_penalty: dict[tuple[str, str], dict[str, float]] = {}

    def of(self, row: Row, kinds: Mapping[str, float]) -> float:
        """Of a change that is made of those kinds, in those amounts."""
        expected = 0.0
        for kind, amount in kinds.items():
            if (row.dimension, kind) not in self._of_penalty:
                self._of_penalty[row.dimension, kind] = self._penalty_shares(row.dimension, kind)
            expected += amount * self._of_penalty[row.dimension, kind].get(row.name, 0)
        return max(self.of_text(row), expected / (sum(kinds.values()) or 1))

    def of_text(self, row: Row) -> float:
        """0 for a row that has no part of the text to itself, such as a confusion."""
        if row.dimension not in self._of_text:
            self._of_text[row.dimension] = self._text_shares(row.dimension)
        return self._of_text[row.dimension].get(row.name, 0)

    def of_kind(self, kind: str) -> float:
        """Its share of the better version's penalty."""
        amount = self._score.amounts(charged_kind).get(kind)
        return amount.points / (self._score.penalty + _FEW_POINTS) if amount else 0

    @cached_property
    def _table(self) -> DivergenceTable:
        cases = self._score.cases
        drawn = np.random.default_rng(0).permutation(len(cases))[:_SAMPLE]
        sample = [[cases[place]] for place in sorted(drawn.tolist())]
        return self._dimensions.table(sample, [self._score.run_count])

    @cached_property
    def _points(self) -> Floats:
        return self._table.penalties * self._table.shares(0)

    def _text_shares(self, dimension: str) -> dict[str, float]:
        own = self._dimensions.slices.get(dimension)
        table = self._table
        if isinstance(own, CaseSlice):
            sizes = np.array([len(case.text) for case in table.cases], float)
            return _shares(of_cases(own, table.cases).flattened(), sizes, sizes.sum())
        if isinstance(own, PartSlice) and own.parts:
            parts = own.parts(table).map(lambda name: (name,))
            return _shares(parts.flattened(), np.ones(len(parts.codes)), len(parts.codes))
        if isinstance(own, PartSlice) and own.by_output:
            return self._output_shares(own)
        return self._label_shares() if dimension == LABEL else {}

    def _output_shares(self, own: PartSlice) -> dict[str, float]:
        """Each row's largest count in the new outputs, as a share of the golden's labels."""
        cases = self._new.cases[:: len(self._new.cases) // _LABELLED + 1]
        answered = [case for case in cases if case.has_answer]
        counts = PartCounts(self._new, own, [answered]).by_row
        goldens = map(self._new.evidence.case, answered)
        labels = sum(1 for case in goldens for _ in self._new.task.labels(case))
        return {row: max(named.values()) / max(labels, 1) for row, named in counts.items()}

    def _label_shares(self) -> dict[str, float]:
        """Each among the golden's labels of its sort."""
        cases = self._table.cases
        some = cases[:: len(cases) // _LABELLED + 1]
        labels = Counter(chain.from_iterable(map(self._dimensions.task.labels, some)))
        sorts = Counter(sort for sort, _ in labels.elements())
        return {label: number / sorts[sort] for (sort, label), number in labels.items()}

    def _penalty_shares(self, dimension: str, kind: str) -> dict[str, float]:
        table = self._table
        points = self._points * self._dimensions.rows(table, KIND).equals((kind,))
        # A few old faults say little about where new ones would fall, so they weigh less.
        if dimension not in self._entries:
            self._entries[dimension] = self._dimensions.rows(table, dimension).flattened()
        return _shares(self._entries[dimension], points, points.sum() + _FEW_POINTS)


def _shares(found: tuple[Coded, Numbers], amounts: Floats, whole: float) -> dict[str, float]:
    rows, member = found
    sums = np.bincount(rows.codes, amounts[member], len(rows.values))
    return dict(zip(rows.values, (sums / max(whole, 1)).tolist(), strict=True))
