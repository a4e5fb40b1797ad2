"""Slots in JSON, changed so that their order, spelling and other keys stay."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from goldsuite.formats.editing.json_values import Spelling, items, members
from goldsuite.formats.jsonfile import loads
from goldsuite.tasks.nlu.editors._utterances import Update
from goldsuite.tasks.nlu.formats.records import slot_fields_of
from goldsuite.tasks.nlu.utterance import Slot


def updated_slots(array: str, update: Update, spell: Spelling, model: str = "{}") -> str:
    """New slots are spelled like the array's first, or else like the model."""
    if array.startswith("{"):
        return _named_values(array, update.slots or (), spell)
    spelled = items(array)
    return spell.with_items(array, list(_slots(update, spelled, spell, (*spelled, model)[0])))


def _named_values(table: str, slots: Sequence[Slot], spell: Spelling) -> str:
    """A table of labels and their values stays one, if it can hold the slots."""
    if any(slot.has_span or slot.role or slot.group for slot in slots):
        return spell(msgspec.to_builtins(list(slots)))
    old = {label: loads(spelled) for label, spelled in members(table).items()}
    new: dict[str, list[Any]] = {label: [] for label in old}
    for slot in slots:
        new.setdefault(slot.label, []).append(slot.value)
    changed = {}
    for label, values in new.items():
        is_list = isinstance(old.get(label), list) or any(isinstance(v, list) for v in values)
        value = values if is_list or len(values) > 1 else next(iter(values), None)
        if value != old.get(label):
            changed[label] = None if value is None else spell(value)
    return spell.with_members(table, changed)


def _slots(update: Update, spelled: Sequence[str], spell: Spelling, model: str) -> Iterator[str]:
    """Slots that stay keep their order and their other keys. New ones go by their place."""
    given = update.gold.slots or []
    order = sorted(range(len(given)), key=lambda i: given[i].order)
    pairs = list(zip(update.origins, update.slots or (), strict=True))
    if order != list(range(len(order))) or update.gold.has_spanless:
        pairs.sort(key=lambda pair: len(order) if pair[0] is None else order[pair[0]])
    for old, slot in pairs:
        if old is None:
            yield _new_slot(slot, model, spell)
        else:
            yield changed_slot(spelled[order[old]], given[order[old]], slot, spell)


def _new_slot(slot: Slot, model: str, spell: Spelling) -> str:
    fields = msgspec.to_builtins(slot)
    if model.startswith("[") and len(fields) == 3 and slot.has_span:
        return spell([slot.start, slot.end, slot.label])
    names = tuple(members(model)) if model.startswith("{") else ()
    named = {slot_fields_of(names).get(field, field): value for field, value in fields.items()}
    return spell({name: named[name] for name in (*names, *named) if name in named})


def changed_slot(spelled: str, old: Slot, new: Slot, spell: Spelling) -> str:
    if spelled.startswith("["):
        return spelled if old == new else _new_slot(new, spelled, spell)
    keys = slot_fields_of(tuple(members(spelled)))
    held = msgspec.to_builtins(new)
    changed = {
        keys.get(field, field): spell(held[field]) if field in held else None
        for field in Slot.__struct_fields__
        if getattr(new, field) != getattr(old, field)
    }
    return spell.with_members(spelled, changed)
