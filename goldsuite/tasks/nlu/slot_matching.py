"""What became of each slot of a batch. Only those that are in doubt become objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import eq

import numpy as np

from goldsuite.model.batches import Divergences
from goldsuite.model.columns import Coded, Mask, Numbers, marked
from goldsuite.tasks.nlu import values
from goldsuite.tasks.nlu.slot_columns import Slots
from goldsuite.tasks.nlu.slots import (
    Match,
    Placed,
    carried,
    full_label,
    is_reworded,
    matches,
    spanless_among,
)
from goldsuite.tasks.nlu.utterance import NOWHERE, Utterance

_NO_KEY = 0
_NO_SLOT = Placed(0, 0, "", "")


@dataclass(frozen=True)
class Matched:
    """Each mask has a row for each golden slot."""

    gold: Slots
    test: Slots
    divergences: Divergences
    is_right: Mask
    is_strictly_right: Mask
    has_checked_value: Mask
    has_withheld_value: Mask
    """The answer found the slot, but gave it no value."""


def matched(golds: Sequence[Utterance], tests: Sequence[Utterance], answered: Mask) -> Matched:
    """The slots of goldens and of their answers. An answer that repeats them is not read again."""
    repeats = np.fromiter(map(_repeats, golds, tests), bool, len(golds))
    differs = answered & ~repeats
    gold = Slots.of(golds, range(len(golds)))
    is_repeated = (answered & repeats)[gold.case]
    is_compared = differs[gold.case]
    found = _compared(gold[is_compared], Slots.of(tests, np.flatnonzero(differs).tolist()))

    def merged(if_repeated: Mask | bool, if_compared: Mask) -> Mask:
        mask: Mask = is_repeated & if_repeated
        mask[is_compared] = if_compared
        return mask

    return Matched(
        gold,
        Slots.merged(gold[is_repeated], found.test),
        found.divergences,
        merged(True, found.is_right),
        merged(gold.is_proper, found.is_strictly_right),
        merged(gold.has_value, found.has_checked_value),
        merged(False, found.has_withheld_value),
    )


def _repeats(gold: Utterance, test: Utterance) -> bool:
    """Whether the answer has the golden's very slots, or the golden leaves them unscored."""
    if gold.slots is not None:
        return gold.slots == test.slots and gold.text == test.text
    return gold.tags is None or (gold.tags == test.tags and _tag_same_tokens(gold, test))


def _tag_same_tokens(gold: Utterance, test: Utterance) -> bool:
    if gold.slots is not None or test.slots is not None or test.tags is None:
        return False
    is_spelled_alike = gold.tokens == test.tokens and gold.text == test.text
    return is_spelled_alike or gold.tagged_tokens() == test.tagged_tokens()


def _compared(gold: Slots, test: Slots) -> Matched:
    """Arrays settle the slots that are plainly the same, and `matches` takes the rest."""
    span, test_span = _shared_spans(gold, test)
    keys, test_keys = _keys(Slots.joined(gold, test), np.hstack([span, test_span]), len(gold))
    same, test_same = _plainly_same(gold, keys, test, test_keys)
    rest = np.flatnonzero(~marked(same, len(gold)))
    test_rest = np.flatnonzero(~marked(test_same, len(test)))
    ours = gold[rest].placed(span[:, rest])
    theirs = test[test_rest].placed(test_span[:, test_rest])
    found = matches(ours, theirs)

    # Metrics go by a slot's span and label or, where a side has no span, by its label and value.
    spanless = spanless_among(found, ours, theirs)
    agreeing = [(rest[i], test_rest[j]) for i, j, kind in spanless if kind != "slot-value"]
    by_value = np.array(agreeing, np.int64).reshape(-1, 2).T
    keys[by_value[0]] = test_keys[by_value[1]] = _NO_KEY
    right, test_right = np.hstack([by_value, _paired(keys, test_keys)])
    is_strict = gold.is_proper[right] & test.is_proper[test_right]

    meets_value = values.overlap_one(gold, span, test, test_span)
    meets_value[rest[[i for i, _, _ in spanless]]] = True
    return Matched(
        gold,
        test,
        _divergences(found, ours, gold.place[rest], theirs, test.place[test_rest]),
        marked(right, len(gold)),
        marked(right[is_strict], len(gold)),
        meets_value & gold.has_value,
        marked(rest[values.withheld(ours, theirs)], len(gold)),
    )


def _shared_spans(gold: Slots, test: Slots) -> tuple[Numbers, Numbers]:
    """Both sides' spans: in tokens if they tag the same ones, else in the golden's letters."""
    golds, tests = gold.utterances, test.utterances
    cases = np.union1d(gold.case, test.case).tolist()
    by_letter = [n for n in cases if not _tag_same_tokens(golds[n], tests[n])]
    spans = gold.span.copy(), test.span.copy()
    for side, span in zip((gold, test), spans, strict=True):
        rows = marked(by_letter, len(golds))[side.case]
        span[:, rows] = side[rows].in_letters()
    for n in by_letter:
        if is_reworded(golds[n], tests[n]):
            slots = carried(tests[n], golds[n])
            spans[1][:, test.case == n] = [s.start for s in slots], [s.end for s in slots]
    return spans


def _keys(both: Slots, span: Numbers, golden: int) -> tuple[Numbers, Numbers]:
    """For each side, numbers that are equal where the case, the span and the label are."""
    table = np.vstack([both.case, span, both.label.merged().codes])
    order = np.lexsort(table)
    keys = np.empty(len(both), np.int64)
    keys[order] = np.diff(table[:, order], prepend=-1).any(axis=0).cumsum()
    keys[span[1] == NOWHERE] = _NO_KEY
    return keys[:golden], keys[golden:]


def _paired(keys: Numbers, test_keys: Numbers) -> Numbers:
    """Rows of the two sides that have the same key. Each row is in one pair at most."""
    order, test_order = np.argsort(keys, kind="stable"), np.argsort(test_keys, kind="stable")
    ours, theirs = keys[order], test_keys[test_order]
    earlier = np.arange(len(ours)) - np.searchsorted(ours, ours)
    partners = np.searchsorted(theirs, ours) + earlier
    is_paired = (partners < np.searchsorted(theirs, ours, "right")) & (ours != _NO_KEY)
    return np.stack([order[is_paired], test_order[partners[is_paired]]])


def _plainly_same(gold: Slots, keys: Numbers, test: Slots, test_keys: Numbers) -> Numbers:
    """The pairs that agree in everything, and that no third slot could have a claim to."""
    pairs = _paired(keys, test_keys)
    pairs = pairs[:, np.bincount(np.append(keys, test_keys))[keys[pairs[0]]] == 2]
    agree = map(eq, gold.details[pairs[0]].tolist(), test.details[pairs[1]].tolist())
    return pairs[:, np.fromiter(agree, bool)]


def _divergences(
    found: Sequence[Match],
    ours: Sequence[Placed],
    places: Numbers,
    theirs: Sequence[Placed],
    test_places: Numbers,
) -> Divergences:
    wrong = [match for match in found if match[2]]
    rows, test_rows, kinds = map(list, zip(*wrong, strict=True)) if wrong else ([], [], [])
    # The row -1, of a slot that is missing or extra, is the one that is added here.
    golden = list(map([*ours, _NO_SLOT].__getitem__, rows))
    answered = list(map([*theirs, _NO_SLOT].__getitem__, test_rows))
    pairs = list(zip(golden, answered, strict=True))
    return Divergences(
        case=np.array([one.case or other.case for one, other in pairs], np.int64),
        kind=Coded.of(kinds),
        at=Coded.of([_words(one) or _words(other) for one, other in pairs]),
        gold=Coded.of(map(_shown, kinds, golden)),
        test=Coded.of(map(_shown, kinds, answered)),
        place=np.append(places, -1)[rows],
        test_place=np.append(test_places, -1)[test_rows],
        gold_label=Coded.of([slot.label for slot in golden]),
        test_label=Coded.of([slot.label for slot in answered]),
        masked=np.zeros(len(kinds), bool),
    )


def _words(slot: Placed) -> str:
    return str(slot.value) if slot.end == NOWHERE else slot.words


def _shown(kind: str, slot: Placed) -> str | None:
    """The aspect of a slot that the kind is about."""
    if slot is _NO_SLOT:
        return None
    if kind == "slot-span":
        return slot.words
    return str(slot.stated) if kind == "slot-value" else full_label(slot)
