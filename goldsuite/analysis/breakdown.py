"""The rows of one dimension, each with its points, its count and its cases."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import fsum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldsuite.analysis.dimensions import BETTER, WORSE, Dimension, Dimensions
from goldsuite.model.case_scores import Versions
from goldsuite.model.columns import Floats, Mask, Numbers, marked, rounded
from goldsuite.model.scores import Amount, SuiteScore, total
from goldsuite.model.table import DivergenceTable


@dataclass(frozen=True)
class Member:
    """A case in a row. `counts` and `points` have a list for each version, with a number a run."""

    versions: Versions
    counts: Sequence[Sequence[int]]
    points: Sequence[Sequence[float]]
    has_shifted: bool
    """Whether its divergences in the row are of other kinds or labels in the last version."""

    @property
    def index(self) -> int:
        return self.versions[-1].index

    @property
    def runs(self) -> list[int]:
        """In how many runs of each version it counts."""
        return [sum(map(bool, counts)) for counts in self.counts]

    @property
    def change(self) -> float:
        """In its mean points, from the first version to the last."""
        return total([_mean(self.points[-1]), -_mean(self.points[0])])

    @property
    def direction(self) -> str | None:
        """By its points in the row, whatever its whole penalty did."""
        change = self.change
        return WORSE if change > 0 else BETTER if change < 0 else None


@dataclass(frozen=True)
class _Cells:
    """A row's members in one table, as arrays with a line a member and a column a run."""

    versions: Sequence[Versions]
    cases: Numbers
    counts: NDArray[np.int32]
    points: Floats
    has_shifted: Mask


class Breakdown:
    """Of one version, or of two on the same cases."""

    def __init__(
        self,
        scores: Sequence[SuiteScore],
        dimensions: Dimensions,
        dimension: Dimension,
        cases: Iterable[Versions] | None = None,
    ) -> None:
        """`cases` narrows its members to some of the scores' cases."""
        self._scores = scores
        self._dimensions = dimensions
        self._dimension = dimension
        self._cases = cases
        self._runs = [score.run_count for score in scores]
        self._stretches = [slice(*ends) for ends in pairwise([0, *accumulate(self._runs)])]

    @property
    def rows(self) -> list[Any]:
        """Those that any version has a divergence in."""
        return list(self._cells)

    def amounts(self, version: int = -1) -> dict[Any, Amount]:
        """By each row that the version has a divergence in."""
        if self._dimension.of_sort and self._cases is None:
            return self._scores[version].amounts(self._dimension.of_sort)
        runs, stretch = self._runs[version], self._stretches[version]
        found = {}
        for row, cells in self._cells.items():
            if count := sum(int(own.counts[:, stretch].sum()) for own in cells):
                found[row] = Amount(total([count / runs]), _mean(self.runs(row, version)))
        return found

    def runs(self, row: Hashable, version: int = -1) -> list[float]:
        """The row's penalty in each run of a version."""
        sums = np.zeros(self._runs[version])
        for cells in self._cells.get(row, ()):
            sums += cells.points[:, self._stretches[version]].sum(axis=0)
        return [total([points]) for points in sums.tolist()]

    def size(self, row: Hashable) -> int:
        """How many members the row has."""
        return sum(len(cells.cases) for cells in self._cells.get(row, ()))

    def members(self, row: Hashable) -> Iterator[Member]:
        """The cases that count in the row in any run, in their order."""
        for cells in self._cells.get(row, ()):
            columns = cells.cases, cells.counts, cells.points, cells.has_shifted
            for case, counts, points, shifted in zip(*(c.tolist() for c in columns), strict=True):
                yield Member(
                    cells.versions[case],
                    [counts[stretch] for stretch in self._stretches],
                    [points[stretch] for stretch in self._stretches],
                    shifted,
                )

    @cached_property
    def _cells(self) -> dict[Hashable, list[_Cells]]:
        cases = self._cases
        if cases is None:
            cases = zip(*(score.cases for score in self._scores), strict=True)
        found = defaultdict(list)
        for table in self._dimensions.tables(cases, self._runs):
            for row, cells in self._of_table(table):
                found[row].append(cells)
        return dict(found)

    def _of_table(self, table: DivergenceTable) -> Iterator[tuple[Hashable, _Cells]]:
        """An entry is one divergence in one row, and a cell holds one case's entries in one."""
        counted = np.flatnonzero(self._dimension.counted(table))
        rows, owner = table.column(self._dimension.rows)[counted].flattened()
        if not len(rows):
            return
        divergence = counted[owner]
        width = len(table.versions)
        keys, cell = np.unique(rows.codes * width + table.case_of[divergence], return_inverse=True)
        in_runs = [table.in_run(run)[divergence] for run in range(sum(self._runs))]
        penalties = table.penalties[divergence]
        counts = np.column_stack([np.bincount(cell, has) for has in in_runs]).astype(np.int32)
        costs = [np.bincount(cell, has * penalties) for has in in_runs]
        points = np.column_stack(costs).astype(np.float64, copy=False)
        has_shifted = _shifted(table, divergence, cell)
        row_of, case_of = np.divmod(keys, width)
        bounds = np.searchsorted(row_of, np.arange(len(rows.values) + 1)).tolist()
        for row, (first, stop) in zip(rows.values, pairwise(bounds), strict=True):
            if first < stop:
                own = slice(first, stop)
                cells = case_of[own], counts[own], points[own], has_shifted[own]
                yield row, _Cells(table.versions, *cells)


def _shifted(table: DivergenceTable, divergence: Numbers, cell: Numbers) -> Mask:
    """The cells in which the two versions have other numbers of some sort of divergence."""
    size = int(cell.max()) + 1
    if len(table.runs) < 2:
        return np.zeros(size, bool)
    sorts = len(table.sorts.values)
    keys, key = np.unique(cell * sorts + table.sorts.codes[divergence], return_inverse=True)
    changes = rounded(np.bincount(key, (table.shares(1) - table.shares(0))[divergence]))
    return marked(keys[changes != 0] // sorts, size)


def _mean(values: Sequence[float]) -> float:
    return total([fsum(values) / len(values)])
