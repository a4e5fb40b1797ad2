"""Whether two versions' totals differ by more than their own runs do."""

from collections.abc import Sequence
from functools import cache
from math import atan, pi, sqrt
from statistics import fmean, variance
from typing import Any

from goldsuite.model.diffs import Significance
from goldsuite.model.scores import total

LEVEL = 0.05
_POWER = 0.8
_NODES = 100


def test(old: Sequence[float], new: Sequence[float]) -> Significance:
    """Welch's two-sided t test. A side with one run is held to the other's prediction interval."""
    change = total([fmean(new), -fmean(old)])
    error, freedom = _standard_error(old, new)
    if not error:
        return Significance(0.0 if change else 1.0, (change, change), detectable=0.0)
    critical = _quantile(LEVEL, freedom)
    reach = critical * error
    return Significance(
        _both_tails(abs(change) / error, freedom),
        (round(change - reach, 4), round(change + reach, 4)),
        detectable=round((critical + _quantile(2 * (1 - _POWER), freedom)) * error, 4),
    )


def p_value(old: Sequence[float], new: Sequence[float]) -> float:
    """That of `test`, without the cost of its interval."""
    change = total([fmean(new), -fmean(old)])
    error, freedom = _standard_error(old, new)
    if not error:
        return 0.0 if change else 1.0
    return _both_tails(abs(change) / error, freedom)


def _standard_error(old: Sequence[float], new: Sequence[float]) -> tuple[float, float]:
    """That of the difference between the means, with its degrees of freedom."""
    if min(len(old), len(new)) == 1:
        several = max(old, new, key=len)
        return sqrt(variance(several) * (1 + 1 / len(several))), len(several) - 1
    old_part = variance(old) / len(old)
    new_part = variance(new) / len(new)
    spread = old_part**2 / (len(old) - 1) + new_part**2 / (len(new) - 1)
    if not spread:
        return 0, 1
    return sqrt(old_part + new_part), (old_part + new_part) ** 2 / spread


def _both_tails(t: float, freedom: float) -> float:
    """The chance of a larger |t|. With t = sqrt(freedom) tan(a), a's density is a power of cos(a).

    scipy has this too, and takes over a second to import.
    """
    import numpy as np

    nodes, weights = _quadrature()

    def area_from(start: float) -> float:
        half = (pi / 2 - start) / 2
        angles = start + half * (nodes + 1)
        return float(half * weights @ np.cos(angles) ** (freedom - 1))

    return area_from(atan(t / sqrt(freedom))) / area_from(0)


@cache
def _quadrature() -> tuple[Any, Any]:
    from numpy.polynomial.legendre import leggauss

    return leggauss(_NODES)


def _quantile(tails: float, freedom: float) -> float:
    """The |t| that is exceeded with that chance, by bisection."""
    low, high = 0.0, 100.0
    while high - low > 1e-6:
        middle = (low + high) / 2
        if _both_tails(middle, freedom) > tails:
            low = middle
        else:
            high = middle
    return high
