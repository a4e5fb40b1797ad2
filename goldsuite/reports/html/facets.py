"""What the list of cases can be filtered by. A count that leads to cases is a count of those."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from goldsuite.analysis.summary import CaseState, Facet, Facets


@dataclass(frozen=True)
class Filter:
    """A facet as the page's script and its address name it, and how many cases have it."""

    key: str
    cases: int


class Filters:
    """The facets of all of a suite's listed cases, those that a full page leaves out too."""

    def __init__(
        self, cases: Sequence[CaseState], rows: Facets, bar: Callable[[float], int]
    ) -> None:
        """`rows` are the summary's, and `bar` gives a figure's place in the histogram."""
        self._rows = rows
        self._bar = bar
        self.totals = Counter(facet for case in cases for facet in self.of(case))

    def filter(self, *facet: str) -> Filter | None:
        """None if no case has the facet."""
        return Filter(key_of(facet), self.totals[facet]) if facet in self.totals else None

    def of(self, case: CaseState) -> Mapping[Facet, Sequence[int]]:
        """A case's facets, each with the runs in which it has it, where those are counted."""
        found: dict[Facet, Sequence[int]] = {("state", state): () for state in case.states}
        if case.figure is not None:
            found["bar", str(self._bar(case.figure))] = ()
        return found | self._rows.get(case.last.index, {})


def key_of(facet: Facet) -> str:
    """A facet as one string."""
    return "|".join(facet)
