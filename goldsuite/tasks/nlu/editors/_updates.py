"""What a golden record is to become, so that it agrees with an answer."""

import dataclasses
from collections.abc import Container, Iterator, Sequence
from typing import Any
from unicodedata import combining, normalize

from msgspec.structs import replace

from goldsuite.formats.editing.editor import EditRules
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.pairing.sequences import common
from goldsuite.tasks.nlu.editors._origins import kind_of, origins_of, places_of
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.rasa_scoring import renames
from goldsuite.tasks.nlu.slots import equal_values
from goldsuite.tasks.nlu.utterance import Detail, Slot, Utterance, same_intents


@dataclasses.dataclass(frozen=True)
class Update:
    """A golden record, and what changes in it. None leaves the intent or the slots alone."""

    gold: Utterance
    intent: str | None
    slots: Sequence[Slot] | None
    origins: Sequence[int | None] = ()
    """For each of `slots`, the place in `gold.all_slots()` of the one that it continues."""
    other_keys: dict[str, Any] | None = None
    """All the other keys that a snapshot is to have from the system."""
    listed_intents: list[str] | None = None
    """`intent` as the answer lists it, if it does."""

    @property
    def result(self) -> Utterance:
        found = self.gold if self.intent is None else replace(self.gold, intent=self.intent)
        return found if self.slots is None else replace(found, slots=list(self.slots), tags=None)

    def notes(self) -> Iterator[str]:
        now = dict(zip(self.origins, self.slots or (), strict=True))
        for old, slot in enumerate(self.gold.all_slots() if self.slots is not None else ()):
            told = slot.value is not None and not slot.echoes(self.gold.text)
            if told and (old not in now or now[old].value is None):
                yield f"the value {slot.value!r} of the slot {slot.label} leaves the golden"


def as_reference(record: Record) -> Utterance:
    """An answer, or another golden's record, as a golden: on the case's text, with no odds."""
    given = jsonl.utterance(record.body, record.text)
    if given.text != record.text:
        slots = carried(given, record.text) if given.has_slots else None
        given = replace(given, text=record.text, slots=slots, tokens=None, tags=None)
    given.slots = given.slots and list(map(_as_golden, given.slots))
    if record.context:
        given.context = jsonl.loads(record.context)["context"]
    tags = list(record.tags) or None
    return replace(given, id=record.id, case_tags=tags, intent_probs=None, tag_probs=None)


def _as_golden(slot: Slot) -> Slot:
    return replace(slot, pretrained=None)


def update_for(
    gold: Utterance,
    answer: Utterance,
    edit_rules: EditRules,
    exact: bool = False,
    held: Detail = Detail.NOTHING,
    own_words: bool = False,
    pinned: Container[str] = (),
) -> Update:
    """What the golden leaves unscored stays so, unless the format can hold it.

    With `exact`, values are as the answer has them. With `own_words`, a slot with no value has
    its words for one, so another name for them is a change. The values of `pinned` labels
    are taken even where the golden has none.
    """
    intent: str | None = answer.intent or ""
    takes_intent = gold.intent is not None or Detail.INTENT in held
    same = same_intents(intent or "", gold.intent or "")
    if same or not takes_intent or "intent" in edit_rules.spared:
        intent = None
    has_keys = Detail.KEYS in held and (gold.other_keys or answer.other_keys)
    other_keys = answer.other_keys or {} if has_keys else None
    update = Update(gold, intent, None, (), other_keys, answer.intent_list)
    if not (gold.has_slots or Detail.SLOTS in held) or "slots" in edit_rules.spared:
        return update
    ours, theirs = gold.all_slots(), carried(answer, gold.text)
    places = places_of(gold.text, [*ours, *theirs])
    old_places = places[: len(ours)]
    new_places = places[len(ours) :]
    origins = origins_of(ours, theirs, old_places, new_places)
    slots = []
    for old, slot, place in zip(origins, theirs, new_places, strict=True):
        moved = old is None or old_places[old] != place
        as_given = exact or (slot.label in pinned and slot.value is not None)
        slots.append(_taken(gold.text, None if old is None else ours[old], slot, moved, as_given))
    if edit_rules.snapshot:
        slots = [_as_said(gold.text, *pair, held) for pair in zip(slots, theirs, strict=True)]
    elif own_words:
        pairs = zip(slots, theirs, strict=True)
        slots = [replace(s, value=t.value) if renames(t, gold.text) else s for s, t in pairs]
    slots = list(map(_as_golden, slots))
    if len(slots) == len(ours) and all(
        o is not None and ours[o] == s for o, s in zip(origins, slots, strict=True)
    ):
        return update
    return dataclasses.replace(update, slots=slots, origins=origins)


def _as_said(text: str, taken: Slot, said: Slot, held: Detail) -> Slot:
    """A snapshot's slot gains and loses its value as the answer's does."""
    if (taken.value is None) == (said.value is None):
        return taken
    is_echo = taken.echoes(text) or said.echoes(text)
    return taken if is_echo and Detail.ECHOES not in held else replace(taken, value=said.value)


def carried(answer: Utterance, text: str) -> list[Slot]:
    """An answer's slots on the golden's text, which may differ from the answer's own."""
    if answer.text == text:
        return answer.all_slots()
    ours, theirs = (
        [i for i, c in enumerate(side) if not (c.isspace() or combining(c))]
        for side in (text, answer.text)
    )
    letters = (
        [normalize("NFD", side[i])[0].lower() for i in places]
        for side, places in ((answer.text, theirs), (text, ours))
    )
    moved = {theirs[j]: ours[i] for j, i in common(*letters)}
    slots = []
    for slot in answer.spans():
        if not (kept := [moved[i] for i in range(slot.start, slot.end) if i in moved]):
            raise InputError(
                f"the words of the slot {slot.label} are not in its text", "Correct the system."
            )
        end = kept[-1] + 1
        while end < len(text) and combining(text[end]):
            end += 1
        slots.append(replace(slot, start=kept[0], end=end))
    return [*slots, *(slot for slot in answer.slots or () if not slot.has_span)]


def _taken(text: str, old: Slot | None, new: Slot, moved: bool, exact: bool) -> Slot:
    """A value is pinned only where the golden had one, or it says more than the words do."""
    value = new.value
    if old is None or moved:
        echo = new.echoes(text) and (old is None or old.value is None)
        return replace(new, value=None) if echo else new
    differs = not equal_values(value, old.value)
    if not (differs and (exact or None not in (value, old.value))):
        value = old.value
    named = old if kind_of(old) == kind_of(new) else new
    return replace(old, label=named.label, role=named.role, group=named.group, value=value)
