"""Fifty trainings of a Banking77 classifier: the gate tells a regression from another seed."""

import csv
import json
import random

import numpy as np
import pytest

import goldsuite
from goldsuite.gating import result
from goldsuite.model.cases import Outcome
from goldsuite.scoring import differ, runs
from goldsuite.scoring.suites import open_suites
from goldsuite.statistics import noise
from goldsuite.suites import config
from tests.support.command import Folder
from tests.support.nlu import lines
from tests.support.recording import intent_project, record_intents


@pytest.fixture(scope="module")
def banking(shared, tmp_path_factory):
    """The project, and each run's intents by the run's name."""
    data = shared / "data"
    with (data / "nlu-formats/banking77/test.csv").open(newline="") as file:
        golden = [row["category"] for row in csv.DictReader(file)]
    intents = (data / "seeded/banking77.intents.txt").read_text().split()
    with (data / "seeded/banking77.runs.tsv").open() as file:
        columns = zip(*csv.reader(file, delimiter="\t"), strict=True)
        given = {name: [intents[int(i)] for i in cells] for name, *cells in columns}
    folder = Folder(tmp_path_factory.mktemp("banking"))
    return intent_project(folder, golden, "max_label_drop = 0.2"), given


@pytest.mark.parametrize("number", range(6))
def test_the_worked_examples(shared, banking, number):
    example = json.loads((shared / "expected/seeded.json").read_text())["examples"][number]
    folder, given = banking
    record_intents(folder, "v1", *(given[name] for name in example["old"]["runs"]))
    record_intents(folder, "v2", *(given[name] for name in example["new"]["runs"]))
    (diff,) = goldsuite.diff("v1", "v2", project=folder.root).suites
    for side, expected in ((diff.old, example["old"]), (diff.new, example["new"])):
        assert side.runs == expected["errors"]
        assert side.penalty == pytest.approx(expected["mean"], abs=1e-4)
    assert diff.p_value == pytest.approx(example["welch"]["p_two_sided"], rel=1e-4)
    broken = sorted(int(case.id) for case in diff.cases if case.broken)
    assert broken == example["always_right_to_always_wrong_rows"]
    assert diff.fixed == example["always_wrong_to_always_right"]


@pytest.fixture(scope="module")
def scored(banking):
    folder, given = banking
    (suite,) = open_suites(config.find(folder.root), ())

    def score(name):
        pairs = zip(suite.cases, given[name], strict=True)
        outcomes = [Outcome.answered(case, lines({"intent": intent})) for case, intent in pairs]
        return suite.score(suite.answers(name, outcomes))

    return suite.settings, {name: score(name) for name in given}


def splits(names, group, sizes, count):
    """Random choices of the baseline's runs, and of the judged ones from a group."""
    draw = random.Random(0)
    for _ in range(count):
        old = draw.sample([name for name in names if name.startswith("same")], sizes[0])
        yield old, draw.sample([n for n in names if n.startswith(group) and n not in old], sizes[1])


def verdict(scored, old, new):
    settings, scores = scored
    before, after = (runs.merged([scores[name] for name in side]) for side in (old, new))
    return result.proof(settings, after, differ.diff(before, after), None)


@pytest.fixture(scope="module")
def is_beyond_noise(scored):
    """The gate's rule on plain arrays, which is quick enough for 10,000 splits."""
    _, scores = scored
    table = {name: np.array([c.penalty for c in score.cases]) for name, score in scores.items()}
    varying = np.ptp(list(table.values()), axis=0) > 0
    table = {name: penalties[varying] for name, penalties in table.items()}

    def test(old, new):
        before, after = (np.array([table[name] for name in side]) for side in (old, new))
        rise = after.sum() / len(new) - before.sum() / len(old)
        return rise > noise.allowance(noise.deviation(before.T), len(old), len(new))

    return test


@pytest.mark.parametrize(
    ("sizes", "caught"), [((2, 2), 0.55), ((3, 3), 0.7), ((5, 5), 0.9), ((5, 1), 0.45)]
)
def test_of_10_000_random_splits_few_cry_wolf_and_most_catch_less_data(
    scored, is_beyond_noise, sizes, caught
):
    shares = {}
    for group in ("same", "less-data"):
        drawn = list(splits(scored[1], group, sizes, 10_000))
        failed = [is_beyond_noise(*split) for split in drawn]
        shares[group] = np.mean(failed)
        for outcome in (True, False):
            split = drawn[failed.index(outcome)]
            assert bool(verdict(scored, *split).breaches) == outcome
    assert shares["same"] <= 0.05
    assert shares["less-data"] >= caught


@pytest.mark.parametrize("sizes", [(2, 2), (5, 5), (5, 1), (1, 5)])
def test_a_starved_intent_is_named(scored, sizes):
    for split in splits(scored[1], "starved", sizes, 3):
        assert any("country_support" in b.reason for b in verdict(scored, *split).breaches)
