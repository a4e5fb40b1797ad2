"""Which of a grammar's rules a suite has a case for."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class RuleCoverage:
    name: str
    cases: Sequence[str]
    """The ids of the cases that illustrate the rule."""
    failing: Sequence[str] = ()
    """Those of them that a version gets wrong."""


@dataclass(frozen=True)
class SuiteCoverage:
    name: str
    rules: Sequence[RuleCoverage]
    """In the inventory's order."""
    version: str | None = None
    """The one whose failures are counted, if there is any."""
    warnings: Sequence[str] = ()

    @property
    def uncovered(self) -> list[RuleCoverage]:
        """The rules that no case illustrates."""
        return [rule for rule in self.rules if not rule.cases]

    @property
    def failing(self) -> list[RuleCoverage]:
        """The rules whose cases all fail."""
        return [rule for rule in self.rules if 0 < len(rule.cases) == len(rule.failing)]

    @property
    def covered(self) -> int:
        return len(self.rules) - len(self.uncovered)

    @property
    def share(self) -> float:
        return self.covered / len(self.rules)
