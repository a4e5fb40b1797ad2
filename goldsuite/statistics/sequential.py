"""The total of a list that is read in a random order, from as much of it as has been read.

Each value is known beforehand to lie within plus and minus its stake. The order is drawn without
replacement, in proportion to the stakes, so that value / stake has a known mean under any total.
A total is ruled out once betting against it has multiplied a capital forty times. By Ville's
inequality that happens to the true total at most one time in forty on each side, however often
one looks and whenever one stops.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from goldsuite.model.pairwise import FEWEST_SAMPLED

Floats = NDArray[np.float64]

LEVEL = 0.05
_BETS = np.array([0.02, 0.05, 0.1, 0.2, 0.35, 0.55, 0.8])[:, None]
"""The capital is split between gamblers, each of whom always risks such a share."""
_HALVINGS = 18


def order(draws: Sequence[float], stakes: Sequence[float]) -> list[int]:
    """The places in the order of reading, from a uniform draw in (0, 1) for each."""
    arrivals = -np.log(np.array(draws, float)) / np.array(stakes, float)
    return [int(place) for place in np.argsort(arrivals, kind="stable")]


class Front:
    """The first values of the order. `stakes` are those of all of it, and are above 0."""

    def __init__(self, values: Sequence[float] | Floats, stakes: Sequence[float] | Floats) -> None:
        self._values = np.array(values, float)
        read = len(self._values)
        limits = np.array(stakes, float)
        # A value beyond its stake shows that the stakes were too low, by that much at least.
        limits *= np.max(np.abs(self._values) / limits[:read], initial=1)
        self._shares = self._values / limits[:read]
        left = np.append(np.cumsum(limits[::-1])[::-1], 0)
        self._left_before, self._left_after = left[:read], left[1 : read + 1]
        self._unread = float(left[read])
        self._sum = float(self._values.sum())
        self._sums_before = np.cumsum(self._values) - self._values

    def interval(self) -> tuple[float, float]:
        """It holds the total at 95%, at all lengths of the front at once."""
        low, high = self._lowest(1), -self._lowest(-1)
        if low > high:  # The start of the order misled, and the rest has shown that.
            return self._sum - self._unread, self._sum + self._unread
        return low, high

    def estimate(self) -> float:
        """With equal stakes, the mean of the front times the length of the order."""
        if not self._unread:
            return self._sum
        if len(self._values) < FEWEST_SAMPLED:
            return 0
        unbiased = self._sums_before + self._left_before * self._shares
        weights = 1 / (self._left_before * self._left_after)
        return float(np.average(unbiased, weights=weights))

    def p_value(self) -> float:
        """For a total of 0. It too may be looked at any number of times."""
        if abs(self._sum) > self._unread:
            return 0
        return min(1, 2 / max(self._capital(0, 1), self._capital(0, -1)))

    def _lowest(self, sign: int) -> float:
        """The lowest total that is not ruled out, of the values times `sign`."""
        low, high = sign * self._sum - self._unread, sign * self._sum + self._unread
        for _ in range(_HALVINGS if self._unread else 0):
            middle = (low + high) / 2
            if self._capital(middle, sign) >= 2 / LEVEL:
                low = middle
            else:
                high = middle
        return low

    def _capital(self, total: float, sign: int) -> float:
        """The most that 1 has grown to, by betting that the values times `sign` add up to more."""
        expected = (total - sign * self._sums_before) / self._left_before
        returns = (1 + sign * self._shares) / np.maximum(1 + expected, 1e-9)
        growth = np.cumsum(np.log1p(_BETS * (returns - 1)), axis=1)
        return float(np.exp(np.minimum(growth, 50)).mean(axis=0).max(initial=1))
