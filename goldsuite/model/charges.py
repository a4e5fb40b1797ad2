"""The divergences of many cases, as columns, for slices to sort into rows."""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case
from goldsuite.model.columns import Coded, Mask, Numbers, marked
from goldsuite.model.divergences import Divergence
from goldsuite.model.scored_batch import Taken

T = TypeVar("T")


class Sort(NamedTuple):
    """What many divergences have in common."""

    kind: str
    gold_label: str
    test_label: str
    penalty: float
    rule: str | None
    ignored: bool


class Charges:
    """The divergences of some scores, in their order. Each column has a row a divergence.

    A case or a divergence becomes an object only if a slice asks for it.
    """

    def __init__(
        self, scores: Sequence[CaseScore], owners: Numbers, fetch: Callable[[], Sequence[Case]]
    ) -> None:
        """`owners` has each score's place among the cases that `fetch` gives."""
        self._scores = scores
        self._fetch = fetch
        self._derived: dict[object, Any] = {}
        sheets = Coded.of(map(attrgetter("sheet"), scores))
        rows = np.fromiter(map(attrgetter("row"), scores), np.int64, len(scores))
        self._taken: list[Taken] = []
        score_of = [np.zeros(0, np.int64)]
        for code, sheet in enumerate(sheets.values):
            if sheet is not None:
                own = np.flatnonzero(sheets.codes == code)
                self._taken.append(sheet.columns(rows[own]))
                score_of.append(np.repeat(own, self._taken[-1].sizes))
        self._order = np.argsort(np.concatenate(score_of), kind="stable")
        self.score_of: Numbers = np.concatenate(score_of)[self._order]
        """Each divergence's place in the scores."""
        self.case_of: Numbers = owners[self.score_of]
        """Each divergence's place in `cases`."""

    @cached_property
    def cases(self) -> Sequence[Case]:
        """The cases themselves, with their goldens."""
        return self._fetch()

    @cached_property
    def divergences(self) -> list[Divergence]:
        """Each as an object. A column is much quicker."""
        return [divergence for score in self._scores for divergence in score.divergences]

    @cached_property
    def sorts(self) -> Coded:
        """Each divergence's `Sort`."""
        plain = self._column("types", np.ones(len(self.case_of), bool))
        return Coded(list(map(Sort._make, plain.values)), plain.codes)

    def sides(self, rows: Mask) -> Coded:
        """The `gold` and the `test` of some of the divergences, as pairs."""
        return Coded.zipped([self._column("gold", rows), self._column("test", rows)])

    @cached_property
    def places(self) -> Numbers:
        """Each divergence's place in its golden."""
        parts = [np.zeros(0, np.int64), *(taken.places for taken in self._taken)]
        return np.concatenate(parts)[self._order]

    def _column(self, name: str, rows: Mask) -> Coded:
        """Some rows of a column that the sheets have."""
        wanted = marked(self._order[rows], len(rows))
        parts = [Coded.of(())]
        first = 0
        for taken in self._taken:
            stop = first + len(taken.places)
            parts.append(_trimmed(getattr(taken, name)[wanted[first:stop]]))
            first = stop
        return Coded.joined(parts).merged()[wanted.cumsum()[self._order[rows]] - 1]

    def each(self, rows_of: Callable[[Divergence], tuple[str, ...]]) -> Coded:
        """The rows that a function gives each divergence."""
        return Coded.of(map(rows_of, self.divergences))

    def derived(self, function: Callable[[Sequence[Case]], T]) -> T:
        """What a function makes of the cases. Several slices that need it share one call."""
        if function not in self._derived:
            self._derived[function] = function(self.cases)
        found: T = self._derived[function]
        return found


def _trimmed(column: Coded) -> Coded:
    """Without the values that no row has."""
    is_used = marked(column.codes, len(column.values))
    values = [column.values[code] for code in np.flatnonzero(is_used).tolist()]
    return Coded(values, is_used.cumsum()[column.codes] - 1)
