"""What a wrong text costs outside a snapshot."""

import random

import pytest

from goldsuite.formats.snapshots import Snapshot
from goldsuite.model.cases import Case
from goldsuite.model.task import compared
from goldsuite.scoring.rules import Pricing, Rule, Rules
from goldsuite.tasks.text.task import TextTask

GOLD = "the owl hunts at night"
NO_RULES = Rules()


def scored(gold, answer, rules=NO_RULES, snapshot=False):
    """The penalty and the metrics. None stands for no output."""
    task = TextTask()
    task = task.bind(snapshot=snapshot)
    case = Case("1", "in", golden=Snapshot("in", gold).body)
    if answer is None:
        found = compared(task, [case], None)[0]
    else:
        (found,) = compared(task, [case], Snapshot("in", answer).body, frozenset())
    penalty = sum(divergence.penalty for divergence in Pricing(rules, task).price(found, ["hard"]))
    metrics = task.metrics({name: found.counts.get(name, 0) for name in task.counts})
    return penalty, {name: metric.value for name, metric in metrics.items()}


@pytest.mark.parametrize(
    ("answer", "penalty", "words"),
    [
        (GOLD, 0, 1),
        ("the owl hunts\nat  night", 1, 1),
        ("the cat hunts at night", 1, 0.8),
        ("owl hunts mice at night", 2, 0.6),
        ("", 5, 0),
        ("a b c d e", 5, 0),
        ("garbage " * 100, 6, 0),
        (None, 6, 0),
    ],
)
def test_each_word_edit_costs_a_point(answer, penalty, words):
    assert scored(GOLD, answer) == (penalty, {"Exact": answer == GOLD, "TextWords": words})


@pytest.mark.parametrize("answer", ["a b c", None])
def test_an_empty_golden_and_a_snapshot_cost_one_point(answer):
    assert scored("", answer)[0] == 1
    assert scored(GOLD, answer, snapshot=True) == (1, {"Exact": 0})


@pytest.mark.parametrize(
    "rules",
    [
        NO_RULES,
        Rules(points={"output": 3}),
        Rules(rules=[Rule("more", frozenset({"output"}), 3)]),
        Rules(rules=[Rule("less", frozenset(TextTask.kinds), 0.5, tags=frozenset({"hard"}))]),
    ],
)
def test_a_worse_answer_never_costs_less(rules):
    chance = random.Random(0)
    for _ in range(40):
        gold = chance.choices("abc", k=chance.randrange(90))
        words = list(gold)
        answers = [" ".join(words)]
        for _ in range(12):
            place = chance.randint(0, len(words))
            replaced = chance.randrange(20)
            words[place : place + replaced] = ["?"] * (replaced + chance.randrange(8))
            answers.append(" ".join(words))
        scores = [scored(" ".join(gold), answer, rules) for answer in [*answers, None]]
        penalties = [penalty for penalty, _ in scores]
        shares = [metrics["TextWords"] for _, metrics in scores]
        assert penalties == sorted(penalties)
        assert shares == sorted(shares, reverse=True)


def test_a_rule_that_names_no_output_gives_it_a_flat_price():
    rules = Rules(rules=[Rule("flat", frozenset({"no-output"}), 2)])
    assert scored(GOLD, None, rules)[0] == 2


def test_two_files_are_scored_as_an_evaluation(folder):
    folder.write("g.snap", f"> a\n| {GOLD}\n\n> b\n| {GOLD}\n")
    folder.write("t.snap", "> a\n| a cat hunts at night\n")
    suite = folder.run("score", "g.snap", "t.snap", "--format", "json").suite
    assert suite["penalty"] == 2 + 6
    assert suite["metrics"]["TextWords"] == {"correct": 3, "gold": 10, "system": 10, "f1": 0.3}
