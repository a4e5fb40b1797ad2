"""Pairing the answered calls with the expected ones, and naming what differs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from goldsuite.formats.jsonfile import dumps
from goldsuite.model.divergences import NO_OUTPUT, OTHER, Comparison, Divergence, Scale, Side
from goldsuite.tasks.calls import matchers, pairing, replies
from goldsuite.tasks.calls.conventions import Conventions, of
from goldsuite.tasks.calls.records import JSON, Answer, Call, ExpectedCalls

COUNTS = (
    "cases",
    "exact",
    "gold_calls",
    "test_calls",
    "right_names",
    "gold_arguments",
    "test_arguments",
    "right_arguments",
    "turns",
    "conversations",
    "wrong_conversations",
)
REPLY = "reply"
_QUOTED = 2000


@dataclass
class CallPair:
    """An expected call and an answered one, by their places. One may lack the other."""

    gold: int | None
    test: int | None
    same_name: bool = False
    right: list[str] = field(default_factory=list)
    """The arguments that are given as they should be."""
    wrong: dict[str, str] = field(default_factory=dict)
    """The kind of divergence at each of the others."""


def paired(
    gold: Sequence[Call], test: Sequence[Call], conventions: Conventions, *, ordered: bool = False
) -> list[CallPair]:
    """Every call of both sides: the golden's in their order, and then the extra ones."""
    table = [
        [_judged(CallPair(i, j), expected, given, conventions) for j, given in enumerate(test)]
        for i, expected in enumerate(gold)
    ]
    chosen = _first_fits(table) if conventions.takes_first_fit and not ordered else {}
    rows = [i for i in range(len(gold)) if i not in chosen]
    columns = [j for j in range(len(test)) if j not in chosen.values()]
    costs = _costs([[table[i][j] for j in columns] for i in rows], gold)
    for row, column in (pairing.in_order if ordered else pairing.in_any_order)(costs):
        chosen[rows[row]] = columns[column]
    found = [table[i][chosen[i]] if i in chosen else CallPair(i, None) for i in range(len(gold))]
    taken = set(chosen.values())
    return found + [CallPair(None, j) for j in range(len(test)) if j not in taken]


def _judged(pair: CallPair, expected: Call, given: Call, conventions: Conventions) -> CallPair:
    name = expected.name
    pair.same_name = name in (given.name, conventions.name(given.name))
    if not pair.same_name:
        return pair
    required = conventions.required(name)
    for key in dict.fromkeys([*expected.arguments, *required, *given.arguments]):
        pattern = expected.arguments.get(key)
        value = given.arguments.get(key)
        if key not in given.arguments:
            if key in required or not matchers.is_optional(pattern):
                pair.wrong[key] = "argument-missing"
        elif key not in expected.arguments or not conventions.declares(name, key):
            pair.wrong[key] = "argument-extra"
        elif conventions.fits(name, key, pattern, value) or _is_itself(pattern, value):
            pair.right.append(key)
        else:
            pair.wrong[key] = "argument-value"
    return pair


def _is_itself(pattern: Any, value: Any) -> bool:
    """A golden that is read as an answer, as `promote` and `history` do, agrees with itself."""
    return isinstance(value, dict | list) and dumps(pattern) == dumps(value)


def _first_fits(table: Sequence[Sequence[CallPair]]) -> dict[int, int]:
    chosen: dict[int, int] = {}
    for i, row in enumerate(table):
        for j, pair in enumerate(row):
            if pair.same_name and not pair.wrong and j not in chosen.values():
                chosen[i] = j
                break
    return chosen


def _price_of_missing(expected: Call) -> int:
    """What it costs to leave a call out, or to call another function in its place."""
    return 1 + len(expected.arguments)


def _most_charged(expected: Call) -> int:
    """How many wrong arguments of a call are charged, so that making it never costs more."""
    return max(len(expected.arguments), 1)


def _costs(table: Sequence[Sequence[CallPair]], gold: Sequence[Call]) -> list[list[int]]:
    """What each pair costs, less what its two calls would cost apart. So each is negative.

    Ties go to more pairs, then more names in common, fewer wrong arguments and more right ones.
    """
    step = 1 + sum(1 + len(pair.right) + len(pair.wrong) for row in table for pair in row)

    def cost(pair: CallPair) -> int:
        assert pair.gold is not None
        expected = gold[pair.gold]
        points = -1  # The answered call is no longer extra.
        if pair.same_name:
            points += min(len(pair.wrong), _most_charged(expected)) - _price_of_missing(expected)
        total = 0
        for criterion in (points, -1, -pair.same_name, len(pair.wrong), -len(pair.right)):
            total = total * step + criterion
        return total

    return [[cost(pair) for pair in row] for row in table]


def with_object(gold: ExpectedCalls) -> list[Call]:
    """The calls, and then any structured answer. A divergence's place is among these."""
    return [*gold.calls, gold.json] if gold.json else gold.calls


def given_calls(gold: ExpectedCalls, test: Answer) -> list[Call]:
    """`with_object`, for the answer. Raises `InputError` if it lacks an object that is expected."""
    return [*test.calls, Call(JSON, replies.object_of(test))] if gold.json else test.calls


def compare(gold: ExpectedCalls, test: Answer, *, ordered: bool) -> Comparison:
    """The divergences and counts of an answer."""
    pairs = paired(gold.calls, test.calls, of(gold), ordered=ordered)
    given = given_calls(gold, test)
    of_object = []
    if gold.json:
        pair = CallPair(len(gold.calls), len(test.calls))
        of_object.append(_judged(pair, gold.json, given[-1], Conventions()))
    comparison = _of_pairs(with_object(gold), given, pairs + of_object)
    if not replies.holds(gold, test):
        said = dumps(replies.said(test)[:_QUOTED])
        wanted = matchers.described(gold.reply)
        comparison.divergences.append(Divergence(REPLY, REPLY, wanted, said))
    return _with_counts(comparison, gold, test.calls, pairs)


def _of_pairs(gold: Sequence[Call], test: Sequence[Call], pairs: Sequence[CallPair]) -> Comparison:
    divergences = [found for pair in pairs for found in _divergences(pair, gold, test)]
    counts = Counter(
        gold_arguments=sum(_expected_arguments(pair, gold) for pair in pairs),
        test_arguments=sum(len(call.arguments) for call in test),
        right_arguments=sum(len(pair.right) for pair in pairs),
    )
    return Comparison(divergences, counts, partial(_sides, gold, test), scales=_scales(pairs, gold))


def _with_counts(
    comparison: Comparison, gold: ExpectedCalls, test: Sequence[Call], pairs: Sequence[CallPair]
) -> Comparison:
    """Those of the case and of its calls, among which a structured answer is not."""
    is_right = not comparison.divergences
    named = [gold.calls[p.gold].name for p in pairs if p.same_name and p.gold is not None]
    comparison.counts = {
        **comparison.counts,
        "cases": 1,
        "exact": is_right,
        "gold_calls": len(gold.calls),
        "test_calls": len(test),
        "right_names": len(named),
        "turns": gold.conversation is not None,
        # The sums of these two are replaced. They tell the gate how much the metric may vary.
        "conversations": gold.conversation is None or gold.turn == 1,
        "wrong_conversations": not is_right,
    }
    # For slices, the functions that were expected, answered, and both. Then the case's turn.
    names = [sorted(call.name for call in calls) for calls in (gold.calls, test)]
    comparison.facts = (*names, sorted(named), (gold.conversation, gold.turn, is_right))
    return comparison


def _scales(pairs: Sequence[CallPair], gold: Sequence[Call]) -> dict[int, Scale]:
    scales = {}
    for pair in pairs:
        if pair.gold is not None and not pair.same_name:
            scales[pair.gold] = Scale(times=_price_of_missing(gold[pair.gold]))
        elif pair.gold is not None and pair.wrong:
            scales[pair.gold] = Scale(most=_most_charged(gold[pair.gold]))
    return scales


def unanswered(gold: ExpectedCalls) -> Comparison:
    """It costs as much as leaving all out, and a point where nothing is expected."""
    expected = with_object(gold)
    comparison = _of_pairs(expected, [], [CallPair(i, None) for i in range(len(expected))])
    comparison.divergences = [Divergence(NO_OUTPUT, "")]
    missing = {
        "call-missing": sum(map(_price_of_missing, gold.calls)),
        "argument-missing": _most_charged(gold.json) if gold.json else 0,
        REPLY: int(gold.reply is not None),
    }
    comparison.stands_for = {kind: count for kind, count in missing.items() if count} or None
    return _with_counts(comparison, gold, [], [])


def _expected_arguments(pair: CallPair, gold: Sequence[Call]) -> int:
    """An optional argument counts only where it is given."""
    patterns = {} if pair.gold is None else gold[pair.gold].arguments
    return sum(
        not matchers.is_optional(pattern) or key in pair.right or key in pair.wrong
        for key, pattern in patterns.items()
    )


def _divergences(
    pair: CallPair, gold: Sequence[Call], test: Sequence[Call]
) -> Iterator[Divergence]:
    if pair.gold is None:
        assert pair.test is not None
        name = test[pair.test].name
        yield Divergence("call-extra", name, None, name, -1, pair.test, "", name)
        return
    expected = gold[pair.gold]
    name = expected.name
    if pair.test is None:
        yield Divergence("call-missing", name, name, None, pair.gold, -1, name)
        return
    given = test[pair.test]
    places = pair.gold, pair.test
    if not pair.same_name:
        yield Divergence("call-name", name, name, given.name, *places, name, given.name)
    for key, kind in pair.wrong.items():
        label = f"{name}.{key}"
        wanted = matchers.described(expected.arguments[key]) if key in expected.arguments else None
        got = dumps(given.arguments[key]) if key in given.arguments else None
        yield Divergence(kind, label, wanted, got, *places, label, label)


def argument_of(divergence: Divergence, gold: Sequence[Call]) -> str | None:
    """The argument that a divergence is about, if it is about one."""
    if not divergence.kind.startswith("argument-"):
        return None
    return divergence.at.removeprefix(f"{gold[divergence.place].name}.")


def _sides(gold: Sequence[Call], test: Sequence[Call], found: Divergence) -> tuple[Side, Side]:
    if found.kind in (OTHER, REPLY):
        return {"key": found.at}, {"key": found.at}
    argument = argument_of(found, gold)
    shared = {} if argument is None else {"argument": argument}
    return (
        {"name": gold[found.place].name, **shared} if found.place >= 0 else {},
        {"name": test[found.test_place].name, **shared} if found.test_place >= 0 else {},
    )
