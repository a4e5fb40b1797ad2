"""Several versions side by side, on the cases that all of them ran."""

from collections.abc import Sequence
from dataclasses import dataclass

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.scores import SuiteScore

LEVEL = 0.05
"""A difference holds if its corrected p-value is below this."""


@dataclass(frozen=True)
class Gap:
    """How far one version is behind another, and whether that is more than luck."""

    ahead: str
    behind: str
    delta: float
    """In penalty; never below zero."""
    p_value: float
    p_holm: float
    """Corrected for the number of pairs in the suite."""

    @property
    def holds(self) -> bool:
        """Whether the difference stands after the correction."""
        return self.p_holm < LEVEL


@dataclass(frozen=True)
class SuiteRanking:
    """One suite's versions, and the differences between them."""

    name: str
    scores: Sequence[SuiteScore]
    """Of the same cases, lowest penalty first."""
    gaps: Sequence[Gap]
    all_wrong: Sequence[Sequence[CaseScore]]
    """The cases that no version gets right, each in the order of `scores`. Hardest first."""

    def rank(self, score: SuiteScore) -> int:
        """From 1. Versions with the same penalty share a rank."""
        return 1 + sum(other.penalty < score.penalty for other in self.scores)


@dataclass(frozen=True)
class Rankings:
    """The result of `rank`."""

    suites: Sequence[SuiteRanking]
    warnings: Sequence[str] = ()
