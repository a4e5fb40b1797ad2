"""How far the mean of some runs may differ from a baseline's by luck."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

import numpy as np

LIMIT = 2.1
"""In standard errors, where no `significance` is stated."""


def deviation(by_case: Sequence[Sequence[float]]) -> float:
    """That of one run's total, given each case's value in each run.

    A few totals may agree by chance, and cases may move together, so the larger variance counts.
    """
    if not len(by_case):
        return 0
    values = np.array(by_case, float)
    of_totals = values.sum(axis=0).var(ddof=1)
    of_cases = values.var(axis=1, ddof=1).sum()
    return sqrt(max(of_totals, of_cases))


def allowance(
    deviation: float, old_runs: int, new_runs: int, significance: float | None = None
) -> float:
    """How far the means of so many runs may differ, for a figure with that deviation in one."""
    limit = LIMIT if significance is None else NormalDist().inv_cdf(1 - significance / 2)
    return limit * deviation * sqrt(1 / old_runs + 1 / new_runs)
