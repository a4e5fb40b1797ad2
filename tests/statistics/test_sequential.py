"""The interval of a total holds however often one looks."""

import numpy as np
import pytest

from goldsuite.statistics.sequential import Front, order


def shuffled(values, stakes, random):
    places = order(random.uniform(1e-9, 1, len(values)), stakes)
    return np.array(values, float)[places], np.array(stakes, float)[places]


@pytest.mark.parametrize(
    ("values", "stakes"),
    [
        ([1] * 31 + [-1] * 30 + [0] * 19, [1] * 80),
        # Many small gains, and a few large losses that outweigh them.
        ([-1] * 75 + [19] * 4, [1] * 75 + [20] * 4),
    ],
)
def test_a_rise_is_seldom_ruled_out_at_any_look(values, stakes):
    random = np.random.default_rng(0)
    misled = 0
    for _ in range(100):
        own, limits = shuffled(values, stakes, random)
        misled += any(Front(own[:n], limits).interval()[1] < sum(values) for n in range(5, 80, 9))
    assert misled <= 5


def test_a_clear_case_is_settled_by_a_few_values():
    values, stakes = shuffled([1] * 4000 + [-1] * 1000, [1] * 5000, np.random.default_rng(0))
    front = Front(values[:60], stakes)
    low, high = front.interval()
    assert 0 < low < 3000 < high
    assert front.p_value() < 0.05
    assert front.estimate() == pytest.approx(5000 * values[:60].mean())


def test_it_starts_at_the_stakes_and_ends_at_the_total():
    assert Front([], [1, 2, 3]).interval() == (-6, 6)
    assert Front([], [1, 2, 3]).estimate() == 0
    whole = Front([1, -2, 3], [1, 2, 3])
    assert (whole.interval(), whole.estimate()) == ((2, 2), 2)


def test_unequal_stakes_leave_the_estimate_unbiased():
    random = np.random.default_rng(1)
    values, stakes = [-1] * 60 + [8] * 10, [1] * 60 + [10] * 10
    fronts = (shuffled(values, stakes, random) for _ in range(2000))
    estimates = [Front(own[:20], limits).estimate() for own, limits in fronts]
    assert np.mean(estimates) == pytest.approx(20, abs=3)


def test_a_value_beyond_its_stake_raises_all_stakes():
    assert Front([3], [1, 1, 1]).interval() == pytest.approx((-3, 9))
