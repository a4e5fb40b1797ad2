"""The scorer compares nothing twice, and how it cuts up its work changes no score."""

from random import Random

import pytest

import goldsuite
from goldsuite.scoring import answers, scorer
from goldsuite.suites import config
from goldsuite.tasks.parse.task import ParseTask
from goldsuite.workflows.history import history
from tests.support import corruption
from tests.support.trees import TEXTS, chain, toy_project, treebank

RIGHT = treebank(*TEXTS)


def with_wrong(*numbers):
    return "".join(
        chain(text, n, relation="wrong" if n in numbers else "dep")
        for n, text in enumerate(TEXTS, 1)
    )


@pytest.fixture
def compared(monkeypatch):
    """The number of outputs in each batch that is compared."""
    sizes, compare = [], ParseTask.compare_batch

    def counting(self, batch, ignored):
        sizes.extend(filter(None, [sum(output is not None for output in batch.outputs)]))
        return compare(self, batch, ignored)

    monkeypatch.setattr(ParseTask, "compare_batch", counting)
    return sizes


def test_diff_gate_and_history_compare_only_what_changed(folder, compared):
    toy_project(folder)
    versions = {"v1": with_wrong(1), "v2": with_wrong(1, 2), "v3": with_wrong(2)}
    for name, outputs in versions.items():
        folder.run("run", "--from", folder.write("out.conllu", outputs), "--as", name)
    assert goldsuite.diff("v1", "v2", project=folder.root).delta == 3
    assert not goldsuite.gate("v2", baseline="v1", project=folder.root)
    points = history(config.find(folder.root)).suites[0].points
    assert [point.penalty for point in points] == [2, 5, 3]
    assert compared == [4, 1, 4, 1, 4, 1, 1]


def test_a_case_that_fails_or_is_merged_in_one_version_is_not_taken_from_the_other(folder):
    gold = folder.write("gold.conllu", RIGHT)
    merged = chain(" ".join(TEXTS[:2])) + "".join(map(chain, TEXTS[2:]))
    outputs = [RIGHT, treebank(*TEXTS[:3]), merged, RIGHT.replace("\t0\troot", "\t9\troot", 1)]
    paths = [folder.write(f"{n}.conllu", text) for n, text in enumerate(outputs)]
    alone = {path: goldsuite.score(gold, path).suites[0].cases for path in paths}
    for old in paths:
        for new in paths:
            (diff,) = goldsuite.diff(old, new, gold=gold).suites
            assert (diff.old.cases, diff.new.cases) == (alone[old], alone[new])


def test_small_batches_give_the_same_score(folder, monkeypatch):
    random = Random(1)
    sentences = corruption.split(random, corruption.stream(random, 500), 0)
    right, wrong = (corruption.conllu(random, sentences, r).split("\n\n") for r in (0.1, 0.3))
    gold = folder.write("gold.conllu", "\n\n".join(right))
    test = folder.write(
        "test.conllu", "\n\n".join(map(random.choice, zip(right, wrong, strict=True)))
    )
    whole = goldsuite.score(gold, test).suites[0]
    monkeypatch.setattr(answers, "_MOST_BLOCKS", 7)
    monkeypatch.setattr(scorer, "_WORTH_A_BATCH", 2)
    cut = goldsuite.score(gold, test).suites[0]
    assert whole.penalty > 0
    assert (cut.cases, cut.metrics, cut.kinds) == (whole.cases, whole.metrics, whole.kinds)
