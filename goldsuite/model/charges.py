"""The divergences of many cases, as columns, for slices to sort into rows."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case
from goldsuite.model.columns import Coded, Numbers, marked
from goldsuite.model.divergences import Divergence
from goldsuite.model.sheets import Taken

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
        plain = self._column("types").merged()
        return Coded(list(map(Sort._make, plain.values)), plain.codes)

    @cached_property
    def sides(self) -> tuple[Coded, Coded]:
        """Each divergence's `gold`, and its `test`."""
        return self._column("gold"), self._column("test")

    @cached_property
    def places(self) -> Numbers:
        """Each divergence's place in its golden."""
        parts = [np.zeros(0, np.int64), *(taken.places for taken in self._taken)]
        return np.concatenate(parts)[self._order]

    def _column(self, name: str) -> Coded:
        parts = [_trimmed(getattr(taken, name)) for taken in self._taken]
        return Coded.joined([Coded.of(()), *parts])[self._order]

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
    return Coded(
        list(compress(column.values, is_used.tolist())), (is_used.cumsum() - 1)[column.codes]
    )
