"""The divergences of many cases, as columns, for slices to sort into rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np

from goldsuite.model.cases import Case
from goldsuite.model.columns import Coded, Numbers
from goldsuite.model.divergences import Divergence

T = TypeVar("T")


class Sort(NamedTuple):
    """What many divergences have in common."""

    kind: str
    gold_label: str
    test_label: str
    penalty: float
    rule: str | None
    ignored: bool


@dataclass(frozen=True)
class Charges:
    """Each column has a row a divergence."""

    cases: Sequence[Case]
    divergences: Sequence[Divergence]
    case_of: Numbers
    """Each divergence's place in `cases`."""
    _derived: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def sorts(self) -> Coded:
        """Each divergence's `Sort`."""
        plain = Coded.of(map(attrgetter(*Sort._fields), self.divergences))
        return Coded([Sort(*value) for value in plain.values], plain.codes)

    @cached_property
    def places(self) -> Numbers:
        """Each divergence's place in its golden."""
        return np.fromiter(map(attrgetter("place"), self.divergences), np.int64, len(self.case_of))

    def each(self, rows_of: Callable[[Divergence], tuple[str, ...]]) -> Coded:
        """The rows that a function gives each divergence."""
        return Coded.of(map(rows_of, self.divergences))

    def derived(self, function: Callable[[Sequence[Case]], T]) -> T:
        """What a function makes of the cases. Several slices that need it share one call."""
        if function not in self._derived:
            self._derived[function] = function(self.cases)
        found: T = self._derived[function]
        return found
