"""What calls cost, and that a worse answer never costs less."""

from random import Random

import pytest

from goldsuite.model.cases import Case
from goldsuite.scoring.rules import Pricing, Rule, Rules
from goldsuite.tasks.calls.task import CallsTask
from tests.support.calls import call, compared, lines

MAIL = call("mail", to="Ann", subject="Late", body="I am late")
STOP = call("stop")
PLAIN = Rules()


def prices(gold, test, rules=PLAIN, ordered=False):
    """The points of each divergence. An answer of None is no output."""
    if test is None:
        case = Case("1", "Hi", golden=lines({"text": "Hi", "calls": gold}))
        comparison = CallsTask().unanswered(case)
    else:
        comparison = compared(gold, test, ordered)
    return [found.penalty for found in Pricing(rules, CallsTask()).price(comparison, ())]


def penalty(*arguments, **options):
    return round(sum(prices(*arguments, **options)), 6)


@pytest.mark.parametrize(
    ("gold", "test", "points"),
    [
        ([MAIL], [], 4),
        ([MAIL], [call("delete", confirm=True)], 4),
        ([MAIL], [call("mail", to="Ann", subject="Delay", body="Delayed")], 2),
        ([MAIL], [call("mail", a=1, b=2, c=3, d=4)], 3),
        ([MAIL], [MAIL, MAIL], 1),
        ([MAIL, STOP], [], 5),
        ([MAIL, STOP], None, 5),
        ([STOP], [call("stop", a=1, b=2, c=3)], 1),
        ([call("f", a={"$optional": 1})], [], 2),
        ([], None, 1),
    ],
)
def test_points(gold, test, points):
    assert penalty(gold, test) == points


def test_a_price_for_a_missing_call_is_for_each_of_its_points():
    doubled = Rules(points={"call-missing": 2})
    assert (penalty([MAIL], [], doubled), penalty([MAIL], None, doubled)) == (8, 8)
    ruled = Rules(rules=[Rule("mail", frozenset({"call-name"}), 10, gold={"name": ["mail"]})])
    assert penalty([MAIL], [STOP], ruled) == 40


def test_each_missing_call_has_its_own_price():
    assert prices([MAIL, STOP], []) == [4, 1]
    no_matter = Rules(rules=[Rule("stop", frozenset({"call-missing"}), None, {"name": ["stop"]})])
    assert penalty([MAIL, STOP], [], no_matter) == 4


def test_the_cap_on_a_calls_arguments_comes_after_the_rules():
    gold, test = [call("note", body="a")], [call("note", body="b", force=True)]
    free_text = Rules(rules=[Rule("body", frozenset({"argument-value"}), None)])
    assert prices(gold, test, free_text) == [0, 1]
    assert prices(gold, test, Rules(points={"argument-extra": 10})) == [0, 10]


def some_calls(random):
    def one():
        keys = random.sample("abc", random.randint(0, 3))
        return call(random.choice("fgh"), **{key: random.randint(0, 1) for key in keys})

    return [one() for _ in range(random.randint(0, 4))]


def worse_answers(gold, test):
    """Each answer that is one step worse. No golden has the name `stray`, the key `z` or a 9."""
    for place in range(len(test) + 1):
        yield [*test[:place], call("stray"), *test[place:]]
    for place, given in enumerate(test):
        name, arguments = given["name"], given["arguments"]
        spoiled = [call("stray", **arguments), call(name, **arguments, z=1)]
        for key in arguments:
            spoiled.append(call(name, **arguments | {key: 9}))
            if all(key in one["arguments"] for one in gold if one["name"] == name):
                spoiled.append(call(name, **{k: v for k, v in arguments.items() if k != key}))
        yield from ([*test[:place], one, *test[place + 1 :]] for one in spoiled)
        if len(test) <= len(gold) and test == gold[: len(test)]:  # Else it may be one too many.
            yield [*test[:place], *test[place + 1 :]]


@pytest.mark.parametrize("ordered", [False, True])
def test_a_worse_answer_never_costs_less(ordered):
    random = Random(0)
    for _ in range(150):
        gold = some_calls(random)
        test = random.choice([gold, random.sample(gold, len(gold)), some_calls(random)])
        before = penalty(gold, test, ordered=ordered)
        for worse in worse_answers(gold, test):
            assert penalty(gold, worse, ordered=ordered) >= max(before, 1), (gold, test, worse)
        if len(test) <= len(gold):
            assert before <= penalty(gold, []) <= penalty(gold, None)
