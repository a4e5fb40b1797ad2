"""Editing Rasa's JSON training data value by value."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from goldsuite.formats.editing.json_values import Span, members, places
from goldsuite.formats.editing.splices import Splice
from goldsuite.tasks.nlu.editors._objects import ObjectEditor
from goldsuite.tasks.nlu.editors._slots import updated_slots
from goldsuite.tasks.nlu.editors._utterances import Update
from goldsuite.tasks.nlu.formats import rasa_json
from goldsuite.tasks.nlu.utterance import Slot, Utterance

_EXAMPLES = ("common_examples", "intent_examples", "entity_examples")
_ENTITY = '{"start": 0, "end": 0, "value": "", "entity": ""}'


class RasaJsonEditor(ObjectEditor):
    def lists(self, start: int, stop: int) -> Iterator[Span]:
        found = places(self.text, start)
        if "rasa_nlu_data" in found:
            found = places(self.text, found["rasa_nlu_data"][0])
        spans = (found[key] for key in _EXAMPLES if key in found)
        return (span for span in spans if self.text[span[0]] == "[")

    def update(self, index: int, update: Update) -> list[Splice]:
        record, spell, changed = self.spelled(index), self.spelling(index), {}
        if update.intent is not None:
            changed["intent"] = spell(update.intent)
        if update.slots is not None:
            was = update.gold.spans()
            slots = [
                slot if old is not None and was[old] == slot else _valued(slot, update.gold.text)
                for old, slot in zip(update.origins, update.slots, strict=True)
            ]
            given = members(record).get("entities", "")
            listed = given if given.startswith("[") else "[]"
            changed["entities"] = updated_slots(
                listed, replace(update, slots=slots), spell, _ENTITY
            )
        return self.replaced(index, spell.with_members(record, changed))

    def add(self, utterances: Sequence[Utterance]) -> list[Splice]:
        return self.after_last(list(map(rasa_json.PLUGIN.entry, utterances)))


def _valued(slot: Slot, text: str) -> Slot:
    """Rasa wants a value for every entity."""
    words = text[slot.start : slot.end]
    return structs.replace(slot, value=words) if slot.value is None else slot


PLUGIN = RasaJsonEditor
