"""Utterances compared one at a time and slot by slot: the oracle of the scorer in columns."""

from collections import Counter

from msgspec.structs import replace

from goldsuite.model.divergences import NO_OUTPUT, Divergence
from goldsuite.model.text import composed
from goldsuite.tasks.nlu import slots
from goldsuite.tasks.nlu.utterance import NOWHERE, chunks, same_intents


def compare(gold, test):
    """The divergences, the counts that are not 0, and the facts about slots. None is no answer."""
    ours, theirs = _placed(gold, test) if test else (slots.by_character(gold), [])
    proper = _proper(gold)
    is_scored = gold.intent is not None
    counts = Counter(
        gold_intents=is_scored, gold_slots=len(ours), gold_strict=sum(proper), gold_frames=1
    )
    labels = [slot.label for slot in ours]
    if test is None:
        return [Divergence(NO_OUTPUT, "")], +counts, [labels, [], [], [], []]

    test_proper = _proper(test)[: len(theirs)]
    found = _intent(gold, test)
    counts.update(test_intents=is_scored, intents=is_scored and not found)
    found += [_slot(ours, theirs, *match) for match in slots.matches(ours, theirs) if match[2]]
    right = _right(ours, theirs)
    checked = _checked(ours, theirs)
    counts.update(
        test_slots=len(theirs),
        slots=len(right),
        test_strict=sum(test_proper),
        strict=sum(proper[i] and test_proper[j] for i, j in right),
        test_frames=1,
        frames=not found,
        given_values=len(checked),
    )
    withheld = [
        i
        for i, j in sorted(slots.same_slots(ours, theirs))
        if ours[i].value is not None and theirs[j].value is None
    ]
    right_labels = [labels[i] for i, _ in right]
    facts = [labels, [slot.label for slot in theirs], right_labels, checked, withheld]
    return found, +counts, facts


def _intent(gold, test):
    ours, theirs = composed(gold.intent or ""), composed(test.intent or "")
    if gold.intent is None or same_intents(ours, theirs):
        return []
    return [Divergence("intent", "", ours or None, theirs or None, -1, -1, ours, theirs)]


def _proper(utterance):
    if utterance.slots is None:
        return [opens for *_, opens in chunks(utterance.tags or ())]
    return [True] * len(utterance.slots)


def _placed(gold, test):
    if not gold.has_slots:
        return [], []
    if gold.slots is None and test.slots is None and gold.tokens == test.tokens:
        return _by_token(gold), _by_token(test)
    return slots.by_character(gold), slots.carried(test, gold)


def _by_token(utterance):
    both = zip(slots.by_character(utterance), chunks(utterance.tags or ()), strict=True)
    return [replace(slot, start=first, end=stop) for slot, (first, stop, *_) in both]


def _right(ours, theirs):
    pairs = {i: j for i, j, kind in slots.spanless_matches(ours, theirs) if kind != "slot-value"}
    for i, one in enumerate(ours):
        for j, other in enumerate(theirs):
            is_free = i not in pairs and j not in pairs.values() and one.end != NOWHERE
            if is_free and (one.start, one.end, one.label) == (other.start, other.end, other.label):
                pairs[i] = j
    return sorted(pairs.items())


def _checked(ours, theirs):
    spanless = {i for i, _, _ in slots.spanless_matches(ours, theirs)}
    valued = [slot for slot in theirs if slot.value is not None]
    return [
        i
        for i, slot in enumerate(ours)
        if slot.value is not None
        and (i in spanless or any(o.start < slot.end and slot.start < o.end for o in valued))
    ]


def _slot(ours, theirs, i, j, kind):
    at, expected, label = _shown(kind, ours[i]) if i >= 0 else ("", None, "")
    test_at, given, test_label = _shown(kind, theirs[j]) if j >= 0 else ("", None, "")
    return Divergence(kind, at or test_at, expected, given, i, j, label, test_label)


def _shown(kind, slot):
    words = str(slot.value) if slot.end == NOWHERE else slot.words
    aspects = {"slot-span": words, "slot-value": str(slot.stated)}
    return words, aspects.get(kind, slots.full_label(slot)), slot.label
