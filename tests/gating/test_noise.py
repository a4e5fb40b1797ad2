"""Noise comes from the baseline alone, so that a worse version never scores better."""

import random

import pytest

import goldsuite
from goldsuite.statistics.noise import deviation
from tests.support.recording import intent_project, record_intents

CASES = 1000


def run(errors, seed):
    wrong = set(random.Random(seed).sample(range(CASES), CASES)[:errors])
    return ["other" if n in wrong else f"intent{n % 5}" for n in range(CASES)]


def judge(folder, old, new, limits=""):
    intent_project(folder, run(0, 0), limits)
    record_intents(folder, "v1", *(run(errors, seed) for seed, errors in enumerate(old)))
    record_intents(folder, "v2", *(run(errors, seed) for seed, errors in enumerate(new, 100)))
    return goldsuite.gate("v2", project=folder.root).suites[0]


def test_the_larger_of_the_two_variances_counts():
    assert deviation([[0, 1], [1, 0]]) == pytest.approx(1)
    assert deviation([[0, 1], [0, 1]]) == pytest.approx(2**0.5)


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        ((20, 22), (21, 20), True),
        ((20, 22), (40, 42), False),
        ((20, 22), (400, 600), False),
        ((20, 22, 19, 21, 23), (21, 990, 990, 20, 990), False),
        ((15, 30), (180,), False),
        ((20,), (22, 24, 19), True),
        ((20,), (20, 20, 900), False),
        ((20,), (21,), False),
    ],
)
def test_runs_that_collapse_do_not_excuse_themselves(folder, old, new, passes):
    assert judge(folder, old, new).passed == passes


def test_the_verdict_says_what_decided(folder):
    verdict = judge(folder, (20, 22), (400, 600))
    assert verdict.diff.p_value > 0.05
    assert verdict.reasons == [
        "the penalty changed by +479, over max_delta = 0 and the 9.6 that may be luck"
    ]
    assert "The 2 runs of v1 decide what may be luck: a rise of up to 9.6" in verdict.notes


def test_a_stated_significance_sets_the_limit(folder):
    assert judge(folder, (20, 22), (28, 28)).passed
    assert not judge(folder, (20, 22), (28, 28), "significance = 0.2").passed


@pytest.mark.parametrize("limit", ["max_drop.Intent = 0.001", "max_label_drop = 0.05"])
@pytest.mark.parametrize("old", [(100, 110, 105), (105,)])
def test_limits_on_drops_allow_for_the_same_noise(folder, limit, old):
    limits = f"max_delta = 1000\n{limit}"
    assert judge(folder, old, (104, 112, 109), limits).passed
    (reason, *_) = judge(folder, old, (280, 290, 285), limits).reasons
    assert limit.partition(" ")[0].partition(".")[0] in reason


def test_more_runs_of_a_system_that_does_not_vary_hide_nothing(folder):
    intent_project(folder, run(0, 0))
    record_intents(folder, "v1", run(100, 0))
    record_intents(folder, "v2", *[run(101, 0)] * 3)
    assert not goldsuite.gate("v2", project=folder.root)


def test_one_run_a_side_of_a_retrained_system_fails_with_the_cure(folder):
    verdict = judge(folder, (100,), (103,))
    assert not verdict.passed
    assert any("recorded once with --repeat 5" in note for note in verdict.notes)
    assert not any("--repeat" in note for note in judge(folder, (100,), (300,)).notes)


@pytest.mark.parametrize("seed", range(12))
def test_making_a_failed_version_worse_never_makes_it_pass(folder, seed):
    draw = random.Random(seed)
    limits = draw.choice(["", "significance = 0.05", "max_delta = 999\nmax_drop.Intent = 0"])
    intent_project(folder, ["right"] * 60, limits)

    def worse(intents, share):
        return ["wrong" if draw.random() < share else intent for intent in intents]

    record_intents(folder, "v1", *(worse(["right"] * 60, 0.1) for _ in range(seed % 3 + 1)))
    runs = [worse(["right"] * 60, 0.1) for _ in range(seed % 4 + 1)]
    verdicts = []
    for step in range(10):
        place = step % len(runs)
        runs[place] = worse(runs[place], draw.choice([0.03, 0.2, 0.9]))
        record_intents(folder, "v2", *runs)
        verdicts.append(goldsuite.gate("v2", project=folder.root).passed)
    assert verdicts == sorted(verdicts, reverse=True)
    assert not verdicts[-1]
