from random import Random

import numpy as np
import pytest
from scipy import stats

from goldsuite.statistics.resampling import interval, p_value


def test_identical_versions_are_not_significant():
    assert (p_value([0] * 20), interval([0] * 20)) == (1.0, (0, 0))


def test_a_p_value_is_never_zero():
    assert p_value([1] * 200) == 1 / 10_000


def test_ties_count_even_in_fractions():
    assert p_value([0.1, 0.2, -0.3]) == 1.0
    assert p_value([1]) == 1.0


@pytest.mark.parametrize("seed", range(5))
def test_resampling_by_counts_agrees_with_scipy(seed):
    changes = Random(seed).choices([-3.0, -1.0, -0.5, 0.0, 0.0, 1.0, 2.0], k=13)
    exact = stats.permutation_test(
        [changes], np.sum, permutation_type="samples", n_resamples=np.inf
    )
    bootstrap = stats.bootstrap([changes], np.sum, method="percentile", rng=seed)
    assert p_value(changes) == pytest.approx(exact.pvalue, abs=0.02)
    assert interval(changes) == pytest.approx(tuple(bootstrap.confidence_interval), abs=0.51)


def test_the_order_of_cases_does_not_matter():
    changes = [1, -2, 0, 3, 1, 0, -1]
    assert (p_value(changes), interval(changes)) == (
        p_value(changes[::-1]),
        interval(changes[::-1]),
    )
