"""Versions of several runs are compared by their means, and tested against their own spread."""

import random

import pytest
from scipy import stats

import goldsuite
from goldsuite.statistics import welch
from tests.support.recording import intent_project, record_intents

RIGHT = ["a"] * 40


def wrong(*cases, answer="b"):
    return [answer if n in cases else "a" for n in range(len(RIGHT))]


def judged(folder, old, new, gate=""):
    intent_project(folder, RIGHT, gate)
    record_intents(folder, "v1", *old)
    record_intents(folder, "v2", *new)
    return goldsuite.gate("v2", project=folder.root).suites[0]


NOISY = wrong(1, 2), wrong(2, 3, 4, 5), wrong(2, 6, 7)


def test_the_figures_of_a_side_are_means(folder):
    judged(folder, NOISY, [wrong(0, 1, 8), wrong(0, 3, 8, 9, 10)])
    suite = folder.run("diff", "v1", "v2", "--format", "json").suite
    assert (suite["old"]["runs"], suite["old"]["penalty"]) == ([2, 4, 3], 3)
    assert (suite["new"]["runs"], suite["new"]["kinds"]) == ([3, 5], {"intent": 4})
    assert suite["new"]["metrics"]["Intent"]["correct"] == 36
    assert (suite["delta"], suite["broken"], suite["fixed"]) == (1, 2, 1)
    expected = stats.ttest_ind([3, 5], [2, 4, 3], equal_var=False)
    assert suite["p_value"] == pytest.approx(expected.pvalue, rel=1e-4)


def test_the_report_shows_the_spread_and_what_could_have_been_seen(folder):
    judged(folder, NOISY, [wrong(0, 1, 8), wrong(0, 3, 8, 9, 10)])
    printed = folder.run("diff", "v1", "v2").out
    assert "v1: the mean of 3 runs (2, 4, 3), standard deviation 1.00" in printed
    assert "These runs could have shown a rise of" in printed
    assert "wrong in 0 of 3 → 2 of 2 runs" in printed
    assert "mean of 3 runs" in folder.run("diff", "v1", "v2", "--format", "html").out


def test_one_run_a_side_says_what_the_test_covers(folder):
    assert not judged(folder, [RIGHT], [wrong(1)]).passed
    assert "the choice of cases, not the luck of training" in folder.run("gate", "v2", code=1).out


def test_a_rise_within_the_spread_passes_and_one_beyond_it_fails(folder):
    assert judged(folder, NOISY, [wrong(*range(n)) for n in (3, 4, 5)]).passed
    assert not judged(folder, NOISY, [wrong(*range(n)) for n in (9, 10, 11)]).passed
    assert not judged(folder, NOISY, [wrong(*range(20))]).passed


def test_runs_that_agree_are_judged_as_one(folder):
    suite = judged(folder, [RIGHT] * 3, [wrong(1)] * 3)
    assert (suite.passed, suite.diff.new.runs, suite.diff.p_value) == (False, [1, 1, 1], 1.0)


def test_an_answer_that_now_fails_in_one_run_is_lost(folder):
    suite = judged(folder, NOISY, [RIGHT, wrong(9, answer=None), RIGHT])
    assert suite.reasons == ["1 case answered in v1 and not now: 9"]


def test_an_outage_in_some_runs_of_the_baseline_buys_no_credit(folder):
    old = [RIGHT, wrong(*range(15), answer=None), wrong(*range(15), answer=None)]
    assert judged(folder, old, [RIGHT] * 3).passed
    assert not judged(folder, old, [wrong(20, 21)] * 3).passed


def test_a_regression_suite_fails_if_any_run_is_wrong(folder):
    judged(folder, [RIGHT], [RIGHT, wrong(3)])
    intent_project(folder, RIGHT, suite='mode = "regression"')
    record_intents(folder, "v3", RIGHT, RIGHT)
    assert goldsuite.gate("v3", project=folder.root)
    assert not goldsuite.gate("v2", project=folder.root)
    assert "→ b" in folder.run("show", "3", "v2").out


@pytest.mark.parametrize("seed", range(20))
def test_welch_equals_scipy(seed):
    draw = random.Random(seed)
    old = [draw.gauss(100, 3) for _ in range(draw.randint(2, 9))]
    new = [draw.gauss(100 + seed, 9) for _ in range(draw.randint(2, 9))]
    ours, theirs = welch.test(old, new), stats.ttest_ind(new, old, equal_var=False)
    assert ours.p_value == pytest.approx(theirs.pvalue, rel=1e-4)
    assert ours.interval == pytest.approx(tuple(theirs.confidence_interval()), rel=1e-3, abs=1e-2)
    # A pooled test against a single value is the test of its prediction interval.
    single = stats.ttest_ind(new[:1], old)
    assert welch.test(old, new[:1]).p_value == pytest.approx(single.pvalue, rel=1e-4)


def test_the_detectable_rise_is_found_about_four_times_in_five():
    draw = random.Random(0)
    runs = [-2, -1, 0, 1, 2]
    rise, spread = welch.test(runs, runs).detectable, stats.tstd(runs)

    def sample(mean):
        return [draw.gauss(mean, spread) for _ in runs]

    trials = [stats.ttest_ind(sample(rise), sample(0), equal_var=False) for _ in range(300)]
    assert 0.7 < sum(trial.pvalue < 0.05 for trial in trials) / len(trials) < 0.9
