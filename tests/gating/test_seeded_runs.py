"""Fifty trainings of a Banking77 classifier: the gate tells a regression from another seed."""

import csv
import json
import random

import pytest

import goldsuite
from goldsuite.model.cases import Outcome
from goldsuite.scoring import differ, runs
from goldsuite.scoring.judge import judge
from goldsuite.scoring.suites import open_suites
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

    return suite.suite.settings, {name: score(name) for name in given}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("group", "fewest", "most"), [("same", 0, 5), ("less-data", 90, 100), ("starved", 100, 100)]
)
def test_of_100_random_splits_so_many_fail(scored, group, fewest, most):
    settings, scores = scored
    draw = random.Random(0)
    failed = []
    for _ in range(100):
        old = draw.sample([name for name in scores if name.startswith("same")], 5)
        new = draw.sample([n for n in scores if n.startswith(group) and n not in old], 5)
        before, after = (runs.merged([scores[name] for name in side]) for side in (old, new))
        verdict = judge(settings, after, differ.diff(before, after), None)
        if not verdict.passed:
            failed.append(" ".join(verdict.reasons))
    assert fewest <= len(failed) <= most
    assert all(("country_support" in reasons) == (group == "starved") for reasons in failed)
