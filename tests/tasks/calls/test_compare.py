"""Values, matchers, the pairing of calls, kinds, metrics and rules."""

from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import goldsuite
from goldsuite.tasks.calls import pairing
from tests.support.calls import call, compared, kinds, lines


@pytest.mark.parametrize(
    ("pattern", "right", "wrong"),
    [
        (5, [5, 5.0], ["5", 6, [5], None]),
        (1, [1.0], [True]),
        (False, [False], [0, None, "false"]),
        (None, [None], [0, "", False]),
        ("LA", ["LA"], ["la", "LA "]),
        ([1, [2]], [[1.0, [2.0]]], [[[2], 1], [True, [2]], [1, [2], 3]]),
        ({"a": 1, "b": 2}, [{"b": 2, "a": 1}], [{"a": 1}, {"a": 1, "b": 2, "c": 3}]),
        ({"$any": ["LA", {"$near": [1, 0]}]}, ["LA", 1], ["NY", True, {"$any": ["LA"]}]),
        ({"$regex": "[0-9]{2}"}, ["12"], ["123", "a12", "12\n", 12]),
        ({"$regex": "^Los"}, ["Los Angeles"], ["in Los Angeles"]),
        ({"$regex": "^a$"}, ["a"], ["a\n"]),
        ({"$near": [0.3, 0.1]}, [0.2, 0.4], [0.41, "0.3", 10**400]),
        ({"$optional": "C"}, ["C"], ["F", None]),
        ([{"a": {"$optional": {"$any": [1, 2]}}}], [[{}], [{"a": 2}]], [[{"a": 3}], []]),
        ({"$$gt": 5}, [{"$gt": 5}], [{"$gt": 6}, {"gt": 5}]),
    ],
)
def test_a_pattern_allows_just_its_values(pattern, right, wrong):
    gold = [call("f", x=pattern)]
    assert [kinds(gold, [call("f", x=value)]) for value in right] == [[]] * len(right)
    assert all(kinds(gold, [call("f", x=value)]) == ["argument-value"] for value in wrong)


@pytest.mark.parametrize(
    ("gold", "test", "expected"),
    [
        ([], [], []),
        ([], [call("f", a=1, b=2)], ["call-extra"]),
        ([call("f", a=1, b=2)], [], ["call-missing"]),
        ([call("f", a=1)], [call("g", b=2)], ["call-name"]),
        ([call("f", a={"$optional": 1})], [{"name": "f"}], []),
        (
            [call("f", a=1, b=2)],
            [call("f", b=3, c=4)],
            ["argument-missing", "argument-value", "argument-extra"],
        ),
        # The first expected call fits both, and must leave the second its only one.
        (
            [call("f", a={"$any": [1, 2]}), call("f", a=1)],
            [call("f", a=1), call("f", a=2)],
            [],
        ),
        (
            [call("f", a=1, b=1)],
            [call("g"), call("f", a=2, b=2)],
            ["argument-value", "argument-value", "call-extra"],
        ),
    ],
)
def test_kinds(gold, test, expected):
    assert kinds(gold, test) == expected


def test_an_ordered_suite_minds_the_order_and_charges_an_inserted_call_once():
    steps = [call("open"), call("read")]
    assert kinds(steps, steps[::-1]) == []
    assert kinds(steps, steps[::-1], ordered=True) == ["call-name", "call-name"]
    assert kinds(steps, [call("log"), *steps], ordered=True) == ["call-extra"]
    assert kinds(steps, steps[1:], ordered=True) == ["call-missing"]


@given(st.data(), st.integers(1, 5), st.integers(1, 5))
def test_no_pairing_is_cheaper(data, rows, columns):
    row = st.lists(st.integers(-3, 9), min_size=columns, max_size=columns)
    costs = data.draw(st.lists(row, min_size=rows, max_size=rows))
    most = min(rows, columns)
    for pair, choices, sizes in (
        (pairing.in_any_order, permutations, [most]),
        (pairing.in_order, combinations, range(most + 1)),
    ):
        possible = {
            tuple(zip(ours, theirs, strict=True))
            for size in sizes
            for ours in combinations(range(rows), size)
            for theirs in choices(range(columns), size)
        }
        totals = {pairs: sum(costs[i][j] for i, j in pairs) for pairs in possible}
        assert totals[tuple(pair(costs))] == min(totals.values())


def test_many_calls_of_one_function_pair_without_trying_every_order():
    gold = [call("f", n=n) for n in range(60)]
    assert compared(gold, gold[::-1]).divergences == []


GOLD = [
    {"id": "1", "text": "a", "calls": [call("f", x=1, y={"$optional": 2}), call("g.h", z=1)]},
    {"id": "2", "text": "b", "calls": [call("f", x=1, y={"$optional": 2})]},
    {"id": "3", "text": "c", "calls": []},
]


def scored(folder, *answers, rules=""):
    test = lines(*({"id": str(n), "calls": calls} for n, calls in enumerate(answers, 1)))
    files = folder.write("gold.jsonl", lines(*GOLD)), folder.write("test.jsonl", test)
    return goldsuite.score(*files, rules=folder.write("rules.toml", rules)).suites[0]


def test_metrics(folder):
    score = scored(folder, [call("f", x=1), call("k", z=1)], [call("f", x=1, y=3)], [])
    counts = {name: (m.correct, m.gold, m.system) for name, m in score.metrics.items()}
    assert counts == {"Exact": (1, 3, 3), "Names": (2, 3, 3), "Arguments": (2, 4, 4)}


@pytest.mark.parametrize("arguments", ['{"x": 1', '{"x": NaN}', "[1]", 7, "[" * 5000])
def test_broken_arguments_are_no_output_and_cost_as_much_as_no_call(folder, arguments):
    broken = [{"name": "f", "arguments": arguments}]
    score = scored(folder, broken, broken, broken)
    assert score.kinds == {"no-output": 3}
    assert [case.penalty for case in score.cases] == [5, 3, 1]
    assert score.metrics["Exact"].correct == 0


def test_rules_match_a_name_and_an_argument(folder):
    rules = """
        [[rule]]
        name = "z"
        kind = ["argument-value", "argument-missing"]
        gold = { name = "g.h", argument = "z" }
        ignore = true

        [[rule]]
        name = "payment"
        kind = "call-extra"
        test = { name = "pay" }
        penalty = 10
    """
    first = [call("f", x=0), call("g.h")]
    score = scored(folder, first, [call("f", x=1), call("log")], [call("pay")], rules=rules)
    assert [case.penalty for case in score.cases] == [1, 1, 10]
    assert score.ignored == {"z": 1}


def test_slices_charge_an_argument_to_its_function(folder):
    scored(folder, [call("f", x=1), call("g.h", z=2)], [call("f", x=1)], [call("pay")])
    report = folder.run("score", "gold.jsonl", "test.jsonl", "--by", "function").out
    rows = report.partition("By function\n")[2].split("\n")[1:4]
    assert sorted(row.split()[0] for row in rows) == ["f", "g.h", "pay"]
