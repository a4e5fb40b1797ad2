"""An answer's slots in the golden's manner, where only one of the two gives spans."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from goldsuite.tasks.nlu.slots import by_character, spanless_matches
from goldsuite.tasks.nlu.utterance import NOWHERE, Slot, Utterance


def restated(gold: Utterance, slots: Sequence[Slot], needs_spans: bool) -> list[Slot]:
    """So that a golden slot neither loses its span nor gains one. `slots` are on its text."""
    answer = Utterance(text=gold.text, slots=list(slots))
    ours = gold.all_slots()
    found = answer.all_slots()
    matches = spanless_matches(by_character(gold), by_character(answer))
    for i, j, kind in matches:
        found[j] = _like(ours[i], found[j], gold.text, has_new_value=kind == "slot-value")
    if needs_spans or (ours and not gold.has_spanless):
        found = [slot if slot.has_span else _located(slot, gold.text) or slot for slot in found]
    return found


def _like(old: Slot, new: Slot, text: str, has_new_value: bool) -> Slot:
    if not has_new_value:
        return replace(old, role=new.role, group=new.group)
    if not old.has_span:
        return replace(new, start=NOWHERE, end=NOWHERE, value=new.stated(text))
    return _located(new, text) or replace(old, value=new.value)


def _located(slot: Slot, text: str) -> Slot | None:
    """The slot on the words that spell its value, if just one stretch of the text does."""
    words = str(slot.value)
    if not words.strip() or words not in text:
        return None
    # Scripts that part their words by spaces must not match inside a word.
    pattern = rf"(?<![0-9A-Za-z\u00c0-\u052f]){re.escape(words)}(?![0-9A-Za-z\u00c0-\u052f])"
    places = re.finditer(pattern, text)
    first = next(places, None)
    if first is None or next(places, None):
        return None
    return replace(slot, start=first.start(), end=first.end())
