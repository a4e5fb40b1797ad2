"""Changes in an answer that only a snapshot minds, as divergences of the kind `other`."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from goldsuite.model.batches import Comparisons, Divergences
from goldsuite.model.divergences import OTHER, Divergence
from goldsuite.tasks.nlu.compare import UNANSWERED
from goldsuite.tasks.nlu.formats import other_keys
from goldsuite.tasks.nlu.formats.rasa_shared import is_loadable
from goldsuite.tasks.nlu.slots import (
    by_character,
    carried,
    full_label,
    same_slots,
    spanless_matches,
)
from goldsuite.tasks.nlu.utterance import Detail, Slot, Utterance

# No golden keeps probabilities, which move with every retraining.
_PROBABILITY = re.compile(
    r"(.*[._])?(confidences?|probs?|probability|probabilities|ranking)|scores?"
)

SnapshotChange = tuple[Divergence, bool]
"""A divergence, and whether `accept` could write its new side into the golden."""


def said_besides(answer: Utterance, output: str) -> dict[str, Any] | None:
    """The answer's keys that stand for no field, as a snapshot keeps them."""
    keys = other_keys.of_line(output) | (answer.other_keys or {})
    kept = {k: v for k, v in keys.items() if v is not None and not _PROBABILITY.fullmatch(k)}
    return kept or None


def add_changes(
    found: Comparisons,
    golds: Sequence[Utterance],
    records: Sequence[bytes],
    tests: Sequence[Utterance],
    held: Detail,
) -> None:
    """Add what else has changed. What a golden cannot hold becomes a note."""
    cases: list[int] = []
    added: list[Divergence] = []
    for case, (gold, record, test) in enumerate(zip(golds, records, tests, strict=True)):
        if test is UNANSWERED or not (changes := _changes(gold, record.decode(), test, held)):
            continue
        charged = [divergence for divergence, fits in changes if fits]
        added += charged
        cases += [case] * len(charged)
        if any(divergence.gold_label == "value" for divergence in charged):
            found.notes.pop(case, None)  # They say that a value went unchecked.
        for key in dict.fromkeys(divergence.gold_label for divergence, fits in changes if not fits):
            note = f"the answer's {key!r} is not checked, as the snapshot has no place for it,"
            found.notes[case] += (note,)
    others = Divergences.of(np.array(cases, np.int64), added)
    found.divergences = Divergences.in_order([found.divergences, others])


def _changes(gold: Utterance, record: str, test: Utterance, held: Detail) -> list[SnapshotChange]:
    return [
        *_new_parts(gold, test, held),
        *_values(gold, test, held),
        *_spans(gold, test, held),
        *_keys(gold, record, test, held),
    ]


def _other(key: str, was: str | None, now: str | None) -> Divergence:
    return Divergence(OTHER, key, was, now, gold_label=key, test_label=key)


def _new_parts(gold: Utterance, test: Utterance, held: Detail) -> Iterator[SnapshotChange]:
    if gold.intent is None and test.intent:
        yield _other("intent", None, test.intent), Detail.INTENT in held
    if not gold.has_slots and (slots := test.all_slots()):
        yield _other("slots", None, ", ".join(map(full_label, slots))), Detail.SLOTS in held


def _values(gold: Utterance, test: Utterance, held: Detail) -> Iterator[SnapshotChange]:
    if gold.slots == test.slots and gold.text == test.text:
        return
    if all(slot.value is None for slot in [*(gold.slots or ()), *(test.slots or ())]):
        return
    ours = by_character(gold)
    theirs = carried(test, gold)
    golden = gold.all_slots()
    answered = test.all_slots()
    for i, j in same_slots(ours, theirs):
        if (ours[i].value is None) == (theirs[j].value is None):
            continue  # Two values that differ are a `slot-value`.
        was = _value(golden[i], gold.text, held)
        now = _value(answered[j], test.text, held)
        if was != now:
            words = gold.text[golden[i].start : golden[i].end]
            holds = Detail.ANY_VALUES in held or is_loadable(answered[j].value)
            fits = now is None or (Detail.VALUES in held and gold.slots is not None and holds)
            yield Divergence(OTHER, words, was, now, i, j, "value", "value"), fits


def _spans(gold: Utterance, test: Utterance, held: Detail) -> Iterator[SnapshotChange]:
    """Slots that still match by their value, but gained or lost their span."""
    if not (gold.has_spanless or test.has_spanless):
        return
    golden = gold.all_slots()
    answered = test.all_slots()
    for i, j, kind in spanless_matches(by_character(gold), by_character(test)):
        if not kind and golden[i].has_span != answered[j].has_span:
            was, now = (
                f"{s.start}:{s.end}" if s.has_span else None for s in (golden[i], answered[j])
            )
            at = str(golden[i].stated(gold.text))
            fits = Detail.SPANS in held and gold.tags is None
            yield Divergence(OTHER, at, was, now, i, j, "span", "span"), fits


def _value(slot: Slot, text: str, held: Detail) -> str | None:
    if slot.value is None or (slot.echoes(text) and Detail.ECHOES not in held):
        return None
    return str(slot.value)


def _keys(gold: Utterance, record: str, test: Utterance, held: Detail) -> Iterator[SnapshotChange]:
    said = test.other_keys or {}
    # A key beside `other_keys` may be a person's note, so it counts only if the system gives it.
    beside = other_keys.of_line(record) if said else {}
    kept = {key: value for key, value in beside.items() if key in said} | (gold.other_keys or {})
    for key in kept | said:
        was = _spelled(kept.get(key))
        now = _spelled(said.get(key))
        if was != now:
            yield _other(key, was, now), Detail.KEYS in held


def _spelled(value: Any) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False, sort_keys=True)
