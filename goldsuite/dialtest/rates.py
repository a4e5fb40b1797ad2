"""A rate of failure, and whether the evidence tells it from another."""

from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

_Z = 1.96


class FailureRate(NamedTuple):
    failed: int
    tried: int

    @classmethod
    def of(cls, failures: Iterable[bool]) -> "FailureRate":
        listed = list(failures)
        return cls(sum(listed), len(listed))

    @property
    def share(self) -> float:
        return self.failed / self.tried if self.tried else 0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        spread = self.failed * (1 - self.share)
        centre = (self.failed + _Z**2 / 2) / (self.tried + _Z**2)
        margin = _Z * sqrt(spread + _Z**2 / 4) / (self.tried + _Z**2)
        return max(centre - margin, 0), min(centre + margin, 1)

    def without(self, part: "FailureRate") -> "FailureRate":
        return FailureRate(self.failed - part.failed, self.tried - part.tried)

    def lead_over(self, other: "FailureRate") -> float:
        """The gap between the two intervals. It is positive only if this rate is clearly higher."""
        return self.interval[0] - other.interval[1]
