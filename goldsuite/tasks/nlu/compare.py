"""Comparing an answer's intent and slots with the golden's."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from goldsuite.model.divergences import NO_OUTPUT, OTHER, Comparison, Divergence, Side
from goldsuite.model.metrics import F1, Metric
from goldsuite.model.text import composed, squeezed
from goldsuite.tasks.nlu import values
from goldsuite.tasks.nlu.slots import Placed, by_character, carried, mismatches, spanless_matches
from goldsuite.tasks.nlu.utterance import NOWHERE, Slot, Utterance, chunks, same_intents

_label, _is_proper = itemgetter(2), itemgetter(3)
_UNCHECKED = "a golden slot value is not checked, as the answer gives none,"


class Accuracy(F1, frozen=True):
    """Its value is correct / gold, so that giving no answer is no better than a wrong one."""

    @property
    def value(self) -> float:
        return self.correct / self.gold if self.gold else 0.0


class Counts(NamedTuple):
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


class Facts(NamedTuple):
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
    n = Counts(**summed)
    return {
        "Intent": Accuracy.of(n.intents, n.gold_intents, n.test_intents),
        "Slots": F1.of(n.slots, n.gold_slots, n.test_slots),
        "SlotsStrict": F1.of(n.strict, n.gold_strict, n.test_strict),
        "Frames": Accuracy.of(n.frames, n.gold_frames, n.test_frames),
    }


def confidence(answer: Utterance) -> float | None:
    """The probability of its intent or, of several, the lowest."""
    if not (shares := answer.intent_probs):
        return None
    if answer.intent in shares:
        return shares[answer.intent]
    return min((shares[name] for name in answer.intents() if name in shares), default=None)


def unanswered(gold: Utterance) -> Comparison:
    slots = by_character(gold)
    counts = Counts(
        gold_intents=gold.intent is not None,
        gold_slots=len(slots),
        gold_strict=sum(slot.proper for slot in slots),
        gold_frames=1,
    )._asdict()
    intent = gold.intent and composed(gold.intent)
    labels = [slot.label for slot in slots]
    return Comparison(
        [Divergence(NO_OUTPUT, "")],
        counts,
        lambda _: ({"intent": intent or ""}, {}),
        Facts(intent, None, None, labels, (), (), intent_sets=_intent_sets(gold, Utterance())),
        stands_for={"intent": 1, "slot-missing": len(slots)},
    )


def _intent_sets(gold: Utterance, test: Utterance) -> Sequence[Sequence[str]]:
    if gold.intent is None or (gold.listed_intents is None and test.listed_intents is None):
        return ()
    return [list(map(composed, side.intents())) for side in (gold, test)]


def compare(gold: Utterance, test: Utterance, any_confidence: bool = False) -> Comparison:
    """With `any_confidence`, the facts have that of a right intent too."""
    found = []
    scored = gold.intent is not None
    intent, test_intent = composed(gold.intent or ""), composed(test.intent or "")
    if intent != test_intent and same_intents(intent, test_intent):
        test_intent = intent
    if wrong := scored and intent != test_intent:
        found.append(
            Divergence(
                "intent", "", intent or None, test_intent or None, -1, -1, intent, test_intent
            )
        )
    ours, theirs = placed(gold, test)
    labels, strict = list(map(_label, ours)), sum(map(_is_proper, ours))
    if ours is theirs:
        test_labels, right, test_strict, right_strict = labels, labels, strict, strict
    else:
        ours, theirs = [Placed(*slot) for slot in ours], [Placed(*slot) for slot in theirs]
        found += _slot_divergences(gold, test, ours, theirs)
        test_labels, test_strict = [s.label for s in theirs], sum(s.proper for s in theirs)
        shared = _shared(ours, theirs)
        right, right_strict = [label for label, _ in shared], sum(both for _, both in shared)
    given: Sequence[int] = ()
    withheld: Sequence[int] = ()
    if gold.slots and any(slot.value is not None for slot in gold.slots):
        ours, theirs = ([Placed(*slot) for slot in side] for side in (ours, theirs))
        given = values.given(ours, theirs)
        withheld = values.withheld(ours, theirs)
    counts = {
        "gold_intents": scored,
        "test_intents": scored,
        "intents": scored and not wrong,
        "gold_slots": len(ours),
        "test_slots": len(theirs),
        "slots": len(right),
        "gold_strict": strict,
        "test_strict": test_strict,
        "strict": right_strict,
        "gold_frames": 1,
        "test_frames": 1,
        "frames": not found,
        "given_values": len(given),
    }

    def sides(divergence: Divergence) -> tuple[Side, Side]:
        key = {"key": divergence.gold_label} if divergence.kind == OTHER else {}
        return (
            {**_side(intent, labels, divergence.place), **key},
            {**_side(test_intent, test_labels, divergence.test_place), **key},
        )

    intents = (intent, test_intent) if scored else (None, None)
    certainty = confidence(test) if wrong or any_confidence else None
    sets = _intent_sets(gold, test)
    facts = (*intents, certainty, labels, test_labels, right, given, withheld, sets)
    notes = (_UNCHECKED,) if withheld else ()
    return Comparison(found, counts, sides, facts, notes=notes)


def _side(intent: str, labels: Sequence[str], place: int) -> Side:
    return {"intent": intent} if place < 0 else {"intent": intent, "label": labels[place]}


def _shared(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[tuple[str, bool]]:
    """For each slot that both sides have: the label, and whether both open properly.

    A slot is its span and label or, where one side gives no span, its label and value.
    """
    by_value = [(i, j) for i, j, kind in spanless_matches(ours, theirs) if kind != "slot-value"]
    found = [(ours[i].label, ours[i].proper and theirs[j].proper) for i, j in by_value]
    ours_taken = {i for i, _ in by_value}
    theirs_taken = {j for _, j in by_value}
    spare: dict[object, list[bool]] = {}
    for j, slot in enumerate(theirs):
        if slot.end != NOWHERE and j not in theirs_taken:
            spare.setdefault(slot[:3], []).append(slot.proper)
    for i, slot in enumerate(ours):
        if i not in ours_taken and spare.get(slot[:3]):
            found.append((slot.label, spare[slot[:3]].pop() and slot.proper))
    return found


def placed(gold: Utterance, test: Utterance) -> tuple[Sequence[Any], Sequence[Any]]:
    """Both sides' slots as the fields of `Placed`; one and the same list where all agree."""
    if not gold.has_slots:
        return (), ()
    tagged = gold.slots is None and test.slots is None and test.tags is not None
    if tagged and gold.tokens == test.tokens:
        ours = chunks(tuple(gold.tags or ()))
        return ours, ours if gold.tags == test.tags else chunks(tuple(test.tags or ()))
    if gold.slots is not None and gold.slots == test.slots and gold.text == test.text:
        # The usual case. Both sides have one text, so its own offsets will do.
        same = [
            (s.start, s.end, composed(s.label), True, s.role, s.group, s.value, s.value)
            for s in gold.all_slots()
        ]
        return same, same
    golden = by_character(gold)
    answered = by_character(test)
    if gold.text != test.text and squeezed(gold.text) != squeezed(test.text):
        answered = carried(answered, test.text, gold.text)
    return golden, answered


def _slot_divergences(
    gold: Utterance, test: Utterance, ours: Sequence[Placed], theirs: Sequence[Placed]
) -> list[Divergence]:
    matches = mismatches(ours, theirs)
    if not matches:
        return []
    golden, answered = gold.all_slots(), test.all_slots()
    found = []
    for i, j, kind in matches:
        at, expected = _shown(kind, golden[i], gold.text) if i >= 0 else ("", None)
        test_at, given = _shown(kind, answered[j], test.text) if j >= 0 else ("", None)
        labels = ours[i].label if i >= 0 else "", theirs[j].label if j >= 0 else ""
        found.append(Divergence(kind, at or test_at, expected, given, i, j, *labels))
    return found


def full_label(slot: Slot) -> str:
    """`city`, `city.from`, `size#1`."""
    return (
        slot.label
        + (f".{slot.role}" if slot.role else "")
        + (f"#{slot.group}" if slot.group else "")
    )


def _shown(kind: str, slot: Slot, text: str) -> tuple[str, str]:
    """A slot's words, and the aspect of it that the kind is about."""
    stated = str(slot.stated(text))
    words = text[slot.start : slot.end] if slot.has_span else stated
    return words, {"slot-span": words, "slot-value": stated}.get(kind, full_label(slot))
