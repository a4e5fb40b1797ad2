"""Whether a change in penalty is more than luck.

Cases with the same change are interchangeable, so a resample is drawn as one count for each
distinct value. The distributions are those of resampling case by case, at a cost that does not
grow with the suite.
"""

from collections import Counter
from collections.abc import Sequence

from goldsuite.model.scores import total

RESAMPLES = 9_999
_SEED = 0
_SLACK = 1e-9


def p_value(changes: Sequence[float]) -> float:
    """A two-sided paired sign-flip test that counts ties: (k + 1) / (n + 1)."""
    sizes = Counter(abs(change) for change in changes if change)
    if not sizes:
        return 1.0
    import numpy as np

    random = np.random.default_rng(_SEED)
    sums = np.zeros(RESAMPLES)
    for size, cases in sorted(sizes.items()):
        sums += size * (2 * random.binomial(cases, 0.5, RESAMPLES) - cases)
    as_extreme = int(np.count_nonzero(np.abs(sums) >= abs(total(changes)) - _SLACK))
    return (as_extreme + 1) / (RESAMPLES + 1)


def interval(changes: Sequence[float]) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the changes' sum."""
    if not any(changes):
        return 0, 0
    import numpy as np

    values, cases = zip(*sorted(Counter(changes).items()), strict=True)
    shares = np.array(cases) / len(changes)
    drawn = np.random.default_rng(_SEED).multinomial(len(changes), shares, RESAMPLES)
    low, high = np.quantile(
        (drawn * np.array(values)).sum(axis=1), (0.025, 0.975), method="nearest"
    )
    return total([low]), total([high])
