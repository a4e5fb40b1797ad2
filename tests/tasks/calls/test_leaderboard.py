"""The Berkeley Function Calling Leaderboard's files, judged as its own checker judges them."""

import json

import pytest

import goldsuite
from goldsuite.model.errors import InputError
from tests.support.calls import lines


def question(id, schema, required=()):
    parameters = {"type": "dict", "properties": {"x": schema}, "required": list(required)}
    function = [{"name": "math.f", "description": "", "parameters": parameters}]
    return {"id": id, "question": [[{"role": "user", "content": "Go"}]], "function": function}


def is_right(folder, schema, truth, answers, required=()):
    gold = folder.write("simple.json", lines(question("simple_0", schema, required)))
    expected = [{"math.f": arguments} for arguments in truth]
    folder.write("possible_answer/simple.json", lines({"id": "simple_0", "ground_truth": expected}))
    result = [{"math_f": json.dumps(arguments)} for arguments in answers]
    test = folder.write("result.json", lines({"id": "simple_0", "result": result}))
    return goldsuite.score(gold, test).penalty == 0


def array(kind):
    return {"type": "array", "items": {"type": kind}}


@pytest.mark.parametrize(
    ("schema", "accepted", "right", "wrong"),
    [
        ({"type": "string"}, ["New York, NY", "-1.5"], ["new-york ny", "15"], ["New\tYork NY", ""]),
        ({"type": "any"}, ["a", ""], ["A", ""], [None]),
        ({"type": "integer"}, [1, ""], [1], [1.0, "1", True, ""]),
        ({"type": "float"}, [5.0], [5, 5.0], [5.0001]),
        (array("float"), [[1.0, 2.0]], [[1.0, 2.0]], [[1, 2], [2.0, 1.0], []]),
        (array("float"), [[1.0], ""], [[1], []], [[2]]),
        ({"type": "tuple"}, [["A b", ["C"]]], [["ab", ["C"]]], [["ab", ["c"]]]),
        (
            {"type": "dict"},
            [{"n": [1], "s": ["A b", ""]}],
            [{"n": 1.0}, {"s": "ab", "n": 1}],
            [{"s": "ab"}, {"n": 1, "z": 1}],
        ),
        (array("dict"), [[{"n": [1, 2]}]], [[{"n": 2}]], [[{"n": 2}, {"n": 1}]]),
        (array("float"), ["data['x']"], ["data['x']"], ['data["x"]']),
    ],
)
def test_values(folder, schema, accepted, right, wrong):
    verdicts = [is_right(folder, schema, [{"x": accepted}], [{"x": v}]) for v in right + wrong]
    assert verdicts == [True] * len(right) + [False] * len(wrong)


def test_the_schema_stands_over_the_possible_answer(folder):
    text = {"type": "string"}
    assert is_right(folder, text, [{"x": ["a", ""]}], [{}])
    assert not is_right(folder, text, [{"x": ["a", ""]}], [{}], required=["x"])
    assert not is_right(folder, text, [{"y": ["a"]}], [{"y": "a"}])


def test_each_expected_call_takes_the_first_that_fits(folder):
    truth = [{"x": [1, 2]}, {"x": [1]}]
    assert is_right(folder, {"type": "integer"}, truth, [{"x": 2}, {"x": 1}])
    assert not is_right(folder, {"type": "integer"}, truth, [{"x": 1}, {"x": 2}])


def test_irrelevance_passes_on_broken_arguments_but_not_on_another_cases_result(folder):
    gold = folder.write("irrelevance.json", lines(question("irrelevance_0", {"type": "any"})))

    def penalty(id, result):
        test = folder.write("result.json", lines({"id": id, "result": result}))
        return goldsuite.score(gold, test).penalty

    assert penalty("irrelevance_0", "No.") == penalty("irrelevance_0", [{"f": "{"}]) == 0
    assert penalty("irrelevance_0", [{"f": "{}"}]) == penalty("simple_0", "No.") == 1


def test_questions_without_their_answers_do_not_expect_no_call(folder):
    gold = folder.write("simple.json", lines(question("simple_0", {"type": "any"})))
    with pytest.raises(InputError, match=r"simple\.json:1: there is no possible answer"):
        goldsuite.score(gold, folder.write("result.json", lines({"id": "simple_0", "result": ""})))


@pytest.fixture
def bfcl(shared):
    expected = json.loads((shared / "expected/toolcalls.json").read_text())["bfcl"]
    return shared / "data/toolcalls/bfcl", expected


def test_every_verdict_is_the_leaderboards(bfcl):
    gold, expected = bfcl
    for run, figures in expected["runs"].items():
        (suite,) = goldsuite.score(gold, gold / "result" / run).suites
        assert {case.id for case in suite.cases if case.penalty} == set(figures["wrong"])
        assert suite.metrics["Exact"].correct == figures["correct"]
        for category, counts in figures["categories"].items():
            assert sum(c.tags == (f"BFCL_v4_{category}",) for c in suite.cases) == counts["cases"]


def test_a_converted_golden_tells_what_broke_from_may_to_august(bfcl, folder):
    gold, expected = bfcl
    change = expected["changes"]["may_to_august"]
    folder.run("convert", gold, "gold.jsonl")
    runs = (gold / "result" / change[side] for side in ("old", "new"))
    diff = folder.run("diff", "--gold", "gold.jsonl", *runs, "--format", "json").suite
    assert {case["id"] for case in diff["cases"] if not case["old"]} >= set(change["broken_ids"])
    assert (diff["broken"], diff["fixed"]) == (16, 62)
    assert "hotel_booking.start_date" in json.dumps(diff)
