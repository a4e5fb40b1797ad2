"""Sets of intents, renamed labels, and utterances that are out of scope."""

import json

import pytest

from tests.support.goldens import Bench
from tests.support.nlu import lines, slot


def said(*intents, **more):
    return lines(*({"text": f"t{n}", "intent": one, **more} for n, one in enumerate(intents)))


def report(bench):
    return bench.folder.run("run", "--from", "output", "--format", "json")


def test_several_intents_are_a_set(folder):
    gold = said(["a", "b"], ["a", "b"], "b#a", "a", ["a", "b"], [], ["C#", "F#"])
    test = said(["b", "a", "b"], "a#b", "a#b", ["a"], "a", None, ["F#"])
    assert Bench(folder, "a.jsonl", gold, test).penalties() == [0, 0, 0, 0, 1, 0, 1]


def test_each_intent_of_a_set_has_its_own_row(folder):
    bench = Bench(folder, "a.jsonl", said(["a", "b"]), said(["a", "c"]))
    out = bench.folder.run("run", "--from", "output").out
    rows = [line.split()[:4] for line in out.split("\n")]
    assert ["a", "1", "1", "1"] in rows and ["b", "1", "0", "0"] in rows


def test_accept_writes_a_list_and_leaves_an_equal_set_alone(folder):
    gold = said(["b", "a"], ["a", "b"], "a", "a#b")
    bench = Bench(folder, "a.jsonl", gold, said(["a", "b"], "c", ["c", "a"], "a#c"), "snapshot")
    bench.accept(0, 1, 2, 3)
    assert bench.text == said(["b", "a"], ["c"], ["c", "a"], "a#c")


ALIASES = 'aliases = { reserve = "order", order = "book", town = "city" }'


def test_an_old_name_equals_the_new_on_either_side(folder):
    gold = said("book", "reserve", ["book", "pay"], "book", slots=[slot("city", 0, 2)])
    test = said("reserve", "order", ["pay", "order"], "pay", tags=["B-town"])
    assert Bench(folder, "a.jsonl", gold, test, settings=ALIASES).penalties() == [0, 0, 0, 1]


def test_accept_renames_nothing_and_writes_no_old_name(folder):
    gold = said("reserve", slots=[slot("city", 0, 1)]) + lines({"text": "b", "intent": "pay"})
    test = said("book", slots=[slot("town", 0, 2)]) + lines({"text": "b", "intent": "reserve"})
    bench = Bench(folder, "a.jsonl", gold, test, settings=ALIASES)
    bench.accept(0, 1)
    assert bench.text == gold.replace('"end": 1', '"end": 2').replace("pay", "book")


def test_aliases_in_a_circle_are_refused(folder):
    Bench(folder, "a.jsonl", said("a"), said("a"))
    folder.write("goldsuite.toml", folder.read("goldsuite.toml") + 'aliases = { a = "b", b = "a" }')
    assert "renamed in a circle" in folder.run("check", code=2).err


ANSWERS = [
    ("pay", {"intent": "pay", "intent_probs": {"pay": 0.9, "oos": 0.1}}),
    ("pay", {"intent": "pay", "confidence": 0.45}),
    ("pay", {"intent": "oos", "confidence": 0.6}),
    ("oos", {"intent": "pay", "confidence": 0.3}),
    ("oos", {"intent": "nlu_fallback"}),
    ("oos", {"intent": "pay", "confidence": 0.95}),
]


@pytest.fixture
def scoped(folder):
    gold = said(*(intent for intent, _ in ANSWERS))
    test = lines(*({"text": f"t{n}", **answer} for n, (_, answer) in enumerate(ANSWERS)))
    settings = 'out_of_scope = "oos"\naliases = { nlu_fallback = "oos" }\n'
    return Bench(folder, "a.jsonl", gold, test, settings=settings)


def test_out_of_scope_has_its_precision_recall_and_thresholds(scoped):
    suite = report(scoped).suite
    assert suite["metrics"]["OutOfScopePrecision"] == {"value": 0.5, "correct": 1, "total": 2}
    assert suite["metrics"]["OutOfScopeRecall"]["value"] == pytest.approx(1 / 3)
    rows = {row["threshold"]: list(row.values())[1:] for row in suite["tables"]["thresholds"]}
    assert rows[0] == rows[0.3] == pytest.approx([3 / 6, 2 / 3, 1 / 2, 1 / 3])
    assert rows[0.4] == pytest.approx([4 / 6, 2 / 3, 2 / 3, 2 / 3])
    assert rows[0.5] == pytest.approx([3 / 6, 1 / 3, 2 / 4, 2 / 3])


def test_a_diff_has_both_versions_thresholds(scoped, folder):
    folder.run("run", "--from", "output", "--as", "old")
    folder.write("output", folder.read("output").replace("0.95", "0.05"))
    folder.run("run", "--from", "output", "--as", "new")
    rows = folder.run("diff", "old", "new", "--format", "json").suite["tables"]["thresholds"]
    assert list(rows[1].values()) == pytest.approx([0.1, 3 / 6, 4 / 6, 1 / 3, 2 / 3])


def test_the_gate_can_hold_its_recall(scoped, folder):
    folder.write(
        "goldsuite.toml", folder.read("goldsuite.toml") + "gate.min.OutOfScopeRecall = 0.5"
    )
    ran = folder.run("gate", "latest", "--format", "json", code=1)
    assert "OutOfScopeRecall" in json.dumps(ran.suite["reasons"])


def test_a_label_that_the_golden_lacks_is_named(folder):
    bench = Bench(folder, "a.jsonl", said("oos"), said("oos"), settings='out_of_scope = "ooss"')
    ran = bench.folder.run("run", "--from", "output")
    assert "'ooss' is the intent of no golden case" in ran.out + ran.err
    assert "No answer has a confidence" in ran.out
