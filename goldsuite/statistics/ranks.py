"""Whether samples differ, judged by ranks, since failure rates are far from normal."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations
from math import comb, erfc, exp, lgamma, log, sqrt

from goldsuite.model.contrasts import Contrast, MeasureTest, Sample

_EXACT_UP_TO = 8


def ranking(name: str, samples: Sequence[Sample]) -> MeasureTest:
    pairs = list(combinations(samples, 2))
    tests = [mann_whitney(one.observations, other.observations) for one, other in pairs]
    corrected = holm([p_value for _, p_value in tests])
    contrasts = []
    for (one, other), (u, p_value), p_holm in zip(pairs, tests, corrected, strict=True):
        even = len(one.observations) * len(other.observations) / 2
        lower = None if u == even else one.name if u < even else other.name
        contrasts.append(Contrast(one.name, other.name, u, p_value, p_holm, lower))
    return MeasureTest(name, samples, *kruskal_wallis([s.observations for s in samples]), contrasts)


def _rank_sums(samples: Sequence[Sequence[float]]) -> tuple[list[float], float]:
    """Each sample's sum of mid-ranks, and the share of the ranks' variance that ties leave."""
    counts = Counter(chain(*samples))
    ranks, below = {}, 0
    for value, count in sorted(counts.items()):
        ranks[value] = below + (count + 1) / 2
        below += count
    untied = 1 - sum(count**3 - count for count in counts.values()) / (below**3 - below)
    return [sum(ranks[value] for value in sample) for sample in samples], untied


def kruskal_wallis(samples: Sequence[Sequence[float]]) -> tuple[float, float]:
    """H, corrected for ties, and its p-value. Where all values are equal, 0 and 1."""
    sums, untied = _rank_sums(samples)
    if not untied:
        return 0.0, 1.0
    total = sum(map(len, samples))
    spread = sum(
        (own - len(sample) * (total + 1) / 2) ** 2 / len(sample)
        for own, sample in zip(sums, samples, strict=True)
    )
    h = 12 * spread / (total * (total + 1)) / untied
    return h, _chi_squared_tail(h, len(samples) - 1)


def _chi_squared_tail(x: float, freedom: int) -> float:
    """By the finite series that whole degrees of freedom allow."""
    if x <= 0:
        return 1.0
    half, odd = x / 2, freedom % 2
    powers = (step + odd / 2 for step in range(freedom // 2))
    series = sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers)
    return min(1.0, series + odd * erfc(sqrt(half)))


def mann_whitney(one: Sequence[float], other: Sequence[float]) -> tuple[float, float]:
    """U and its two-sided p-value: exact for a small sample with no ties, and otherwise normal."""
    (own, _), untied = _rank_sums([one, other])
    m, n = len(one), len(other)
    u = own - m * (m + 1) / 2
    if not untied:
        return u, 1.0
    if untied == 1 and min(m, n) <= _EXACT_UP_TO:
        return u, min(1.0, 2 * _orders_up_to(int(min(u, m * n - u)), m, n) / comb(m + n, m))
    z = (abs(u - m * n / 2) - 0.5) / sqrt(m * n * (m + n + 1) / 12 * untied)
    return u, min(1.0, erfc(z / sqrt(2)))


def _orders_up_to(u: int, m: int, n: int) -> int:
    """How many orders of two samples give at most `u`: coefficients of a Gaussian binomial."""
    ways = [1] + [0] * u
    for size in range(1, min(m, n) + 1):
        for k in range(u, max(m, n) + size - 1, -1):
            ways[k] -= ways[k - max(m, n) - size]
        for k in range(size, u + 1):
            ways[k] += ways[k - size]
    return sum(ways)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, each raised so that the chance of any false alarm among them stays put."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for done, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - done) * p_values[index])
        corrected[index] = min(1.0, highest)
    return corrected
