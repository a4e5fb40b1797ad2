"""Comparing a batch of answers' intents and slots with the goldens'."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from goldsuite.model.batches import GOLD, Comparisons, Divergences
from goldsuite.model.columns import Coded, Mask, Numbers, marked
from goldsuite.model.divergences import NO_OUTPUT, OTHER, Divergence
from goldsuite.model.metrics import F1, Metric
from goldsuite.model.text import composed
from goldsuite.tasks.nlu import values
from goldsuite.tasks.nlu.slot_matching import Matched, matched
from goldsuite.tasks.nlu.utterance import Utterance, same_intents

UNANSWERED = Utterance()
"""What stands for the answer of a case that has none."""


class Accuracy(F1, frozen=True):
    """Its value is correct / gold, so that giving no answer is no better than a wrong one."""

    @property
    def value(self) -> float:
        return self.correct / self.gold if self.gold else 0.0


class _WithoutSlots(Accuracy, frozen=True):
    """`Frames` where there is no slot, and it says what `Intent` does."""

    @property
    def is_telling(self) -> bool:
        return False


class UtteranceCounts(NamedTuple):
    gold_intents: int = 0
    test_intents: int = 0
    intents: int = 0
    gold_slots: int = 0
    test_slots: int = 0
    slots: int = 0
    gold_strict: int = 0
    test_strict: int = 0
    strict: int = 0
    gold_frames: int = 0
    test_frames: int = 0
    frames: int = 0
    given_values: int = 0
    """No metric needs it: it makes a diff list the case whose values came or went."""


class UtteranceFacts(NamedTuple):
    """What the tables need of a case. An intent is None where it is unscored or unanswered."""

    gold_intent: str | None
    test_intent: str | None
    confidence: float | None
    """In a wrong intent; in any, where the suite has `out_of_scope`."""
    gold_labels: Sequence[str]
    test_labels: Sequence[str]
    right_labels: Sequence[str]
    given_values: Sequence[int] = ()
    """The places of the golden slots whose value was checked."""
    withheld_values: Sequence[int] = ()
    """The places of those that the answer found, but gave no value."""
    intent_sets: Sequence[Sequence[str]] = ()
    """The golden's and the answer's intents, where either side lists them."""


def metrics(summed: Mapping[str, Any]) -> dict[str, Metric]:
    n = UtteranceCounts(**summed)
    frames = Accuracy if n.gold_slots or n.test_slots or not n.gold_intents else _WithoutSlots
    return {
        "Intent": Accuracy.of(n.intents, n.gold_intents, n.test_intents),
        "Slots": F1.of(n.slots, n.gold_slots, n.test_slots),
        "SlotsStrict": F1.of(n.strict, n.gold_strict, n.test_strict),
        "Frames": frames.of(n.frames, n.gold_frames, n.test_frames),
    }


def confidence(answer: Utterance) -> float | None:
    """The probability of its intent or, of several, the lowest."""
    if not (shares := answer.intent_probs):
        return None
    if answer.intent in shares:
        return shares[answer.intent]
    return min((shares[name] for name in answer.intents() if name in shares), default=None)


class _Intents(NamedTuple):
    """A case's intents as they are compared: equal if they name the same set."""

    gold: str
    test: str
    is_scored: bool

    @classmethod
    def of(cls, given: tuple[str | None, str | None]) -> "_Intents":
        gold, test = (composed(intent or "") for intent in given)
        is_same = gold == test or same_intents(gold, test)
        return cls(gold, gold if is_same else test, given[0] is not None)


def compared(
    golds: Sequence[Utterance], tests: Sequence[Utterance], any_confidence: bool = False
) -> Comparisons:
    """With `any_confidence`, the facts have that of a right intent too."""
    size = len(golds)
    answered = np.array([test is not UNANSWERED for test in tests], bool)
    given = zip([gold.intent for gold in golds], [test.intent for test in tests], strict=True)
    intents = Coded.of(given).map(_Intents.of)
    scored = intents.where(lambda own: own.is_scored)
    wrong = scored & answered & intents.where(lambda own: own.gold != own.test)
    slots = matched(golds, tests, answered)

    unanswered = np.flatnonzero(~answered)
    no_outputs = Divergences.of(unanswered, [Divergence(NO_OUTPUT, "")] * len(unanswered))
    divergences = Divergences.in_order(
        [no_outputs, _wrong_intents(intents, wrong), slots.divergences]
    )
    counts = {
        "gold_intents": scored,
        "test_intents": scored & answered,
        "intents": scored & answered & ~wrong,
        "gold_slots": slots.gold.count(),
        "test_slots": slots.test.count(),
        "slots": slots.gold.count(slots.is_right),
        "gold_strict": slots.gold.count(slots.gold.is_proper),
        "test_strict": slots.test.count(slots.test.is_proper),
        "strict": slots.gold.count(slots.is_strictly_right),
        "gold_frames": np.ones(size, bool),
        "test_frames": answered,
        "frames": ~marked(divergences.case, size),
        "given_values": slots.gold.count(slots.has_checked_value),
    }
    found = Comparisons(size, divergences, counts, partial(_trait, intents, slots))

    certainties = _certainties(tests, answered if any_confidence else wrong)
    gold_intents, test_intents = _intent_facts(intents, unanswered)
    sets = _intent_sets(golds, tests)
    facts = zip(gold_intents, test_intents, certainties, *_slot_facts(slots), sets, strict=True)
    found.facts = dict(enumerate(facts))
    for case in unanswered.tolist():
        found.stands_for[case] = {"intent": 1, "slot-missing": int(counts["gold_slots"][case])}
    for case in slots.gold.case[slots.has_withheld_value].tolist():
        found.notes[case] = (values.UNCHECKED,)
    return found


def _wrong_intents(intents: Coded, wrong: Mask) -> Divergences:
    found = [
        Divergence("intent", "", gold or None, test or None, gold_label=gold, test_label=test)
        for gold, test, _ in intents[wrong].tolist()
    ]
    return Divergences.of(np.flatnonzero(wrong), found)


def _certainties(tests: Sequence[Utterance], wanted: Mask) -> list[float | None]:
    both = zip(tests, wanted.tolist(), strict=True)
    return [confidence(test) if is_wanted else None for test, is_wanted in both]


def _intent_facts(intents: Coded, unanswered: Numbers) -> tuple[list[Any], list[Any]]:
    gold = intents.map(lambda own: own.gold if own.is_scored else None)
    test = intents.map(lambda own: own.test if own.is_scored else None)
    return gold.tolist(), test.replaced(unanswered, Coded.repeated(None, len(unanswered))).tolist()


def _slot_facts(slots: Matched) -> list[list[Any]]:
    """The columns of `UtteranceFacts` from `gold_labels` to `withheld_values`."""
    gold, test = slots.gold, slots.test
    return [
        gold.by_case(gold.label),
        test.by_case(test.label),
        gold.by_case(gold.label, slots.is_right),
        gold.by_case(gold.place, slots.has_checked_value),
        gold.by_case(gold.place, slots.has_withheld_value),
    ]


def _intent_sets(
    golds: Sequence[Utterance], tests: Sequence[Utterance]
) -> list[Sequence[Sequence[str]]]:
    return [
        ()
        if gold.intent is None or (gold.listed_intents is None and test.listed_intents is None)
        else [list(map(composed, side.intents())) for side in (gold, test)]
        for gold, test in zip(golds, tests, strict=True)
    ]


def _trait(
    intents: Coded, both: Matched, found: Divergences, rows: Numbers, side: int, name: str
) -> Coded:
    """What a rule can match on a side of some divergences."""
    own = found[rows]
    nothing = Coded.repeated(None, len(own))
    if name == "key":
        has_one = own.kind.equals(OTHER)
        return nothing.replaced(has_one, own.gold_label[has_one])
    if name == "intent":
        has_one = ~own.kind.equals(NO_OUTPUT) | (side == GOLD)
        return nothing.replaced(has_one, intents[own.case[has_one]].map(lambda two: two[side]))
    slots = both.gold if side == GOLD else both.test
    places = own.place if side == GOLD else own.test_place
    slot_rows = np.searchsorted(slots.case, own.case) + places
    return nothing.replaced(places >= 0, slots.label[slot_rows[places >= 0]])
