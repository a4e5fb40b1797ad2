import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from goldsuite.statistics.ranks import holm, kruskal_wallis, mann_whitney

rates = st.integers(0, 30).map(lambda failures: failures / 30)
tied = st.lists(st.lists(rates, min_size=1, max_size=33), min_size=2, max_size=6)


@given(tied)
def test_tied_samples_give_scipys_figures(samples):
    assume(len({*samples[0], *samples[1]}) > 1)
    assert kruskal_wallis(samples) == pytest.approx(tuple(stats.kruskal(*samples)), abs=1e-6)
    assert mann_whitney(*samples[:2]) == pytest.approx(tuple(stats.mannwhitneyu(*samples[:2])))


@given(st.permutations(range(24)), st.integers(1, 23))
def test_untied_samples_give_scipys_figures_exact_or_not(values, cut):
    one, other = values[:cut], values[cut:]
    assert mann_whitney(one, other) == pytest.approx(tuple(stats.mannwhitneyu(one, other)))


def test_a_tiny_p_value_keeps_its_digits():
    samples = [range(start, start + 33) for start in range(0, 165, 33)]
    assert kruskal_wallis(samples)[1] / stats.kruskal(*samples).pvalue == pytest.approx(1)


def test_samples_of_one_value_do_not_differ():
    assert kruskal_wallis([[0, 0], [0, 0, 0]]) == (0, 1)
    assert mann_whitney([0, 0], [0, 0, 0]) == (3, 1)


def test_holm_steps_down_and_never_reorders():
    assert holm([0.04, 0.01, 0.03, 0.005, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
