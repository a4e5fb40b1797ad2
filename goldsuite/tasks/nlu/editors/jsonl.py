"""Editing native NLU records value by value, under whichever keys the file uses."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from goldsuite.formats.editing.json_values import Spelling, items, members
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.jsonfile import loads
from goldsuite.tasks.nlu.editors._objects import ObjectEditor
from goldsuite.tasks.nlu.editors._slots import updated_slots
from goldsuite.tasks.nlu.editors._utterances import Update
from goldsuite.tasks.nlu.formats.records import as_written, fields_of
from goldsuite.tasks.nlu.utterance import Utterance, split_intents


class JsonlEditor(ObjectEditor):
    def update(self, index: int, update: Update) -> list[Splice]:
        record, spell, gold = self.spelled(index), self.spelling(index), update.gold
        given = members(record)
        keys = fields_of(tuple(given))
        changed: dict[str, str | None] = {}
        if update.intent is not None:
            key = keys.get("intent", "intent")
            changed[key] = _intent(update, given.get(key, ""), spell)
        if update.slots is not None and (gold.slots is not None or gold.tags is None):
            key = keys.get("slots", "slots")
            old = "[]" if gold.slots is None else given[key]
            changed[key] = updated_slots(old, update, spell)
        if update.other_keys is not None:
            changed |= _other_keys(update.other_keys, given, gold, spell)
        if update.slots is not None and gold.tags is not None:
            old, tags = given[keys["tags"]], self.tags(gold, update.slots)
            changed[keys["tags"]] = _tags(old, gold.tags, tags, spell)
        return self.replaced(index, spell.with_members(record, changed))

    def add(self, utterances: Sequence[Utterance]) -> list[Splice]:
        keys = fields_of(tuple(members(self.spelled(-1))))
        records = map(msgspec.to_builtins, map(as_written, utterances))
        return self.after_last([{keys.get(k, k): v for k, v in r.items()} for r in records])


def _other_keys(
    said: Mapping[str, Any], given: Mapping[str, str], gold: Utterance, spell: Spelling
) -> dict[str, str | None]:
    """A key that the record has already changes in its place. The rest go under `other_keys`."""
    changed: dict[str, str | None] = {
        key: spell(value)
        for key, value in said.items()
        if key in given and loads(given[key]) != value
    }
    rest = {key: value for key, value in said.items() if key not in given}
    if rest != (gold.other_keys or {}):
        changed["other_keys"] = spell(rest) if rest else None
    return changed


def _intent(update: Update, old: str, spell: Spelling) -> str:
    """A list stays a list, and several intents that the answer lists become one."""
    listed = update.listed_intents
    if old.startswith("[") or len(listed or ()) > 1:
        return spell(split_intents(update.intent or "") if listed is None else listed)
    return _label(update.intent or "", old, spell)


def _label(label: str, old: str, spell: Spelling) -> str:
    """A number stays a number."""
    return (
        label
        if old.isdecimal() and label.isdecimal() and label == str(int(label))
        else spell(label)
    )


def _tags(spelled: str, old: Sequence[str], new: Sequence[str], spell: Spelling) -> str:
    if not spelled.startswith("[") or len(old) != len(new):
        return spell(new if spelled.startswith("[") else " ".join(new))
    triples = zip(items(spelled), old, new, strict=True)
    return spell.with_items(
        spelled, [own if was == now else spell(now) for own, was, now in triples]
    )


PLUGIN = JsonlEditor
