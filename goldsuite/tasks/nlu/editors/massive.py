"""Editing MASSIVE's records: only `intent` and `annot_utt` change."""

from collections.abc import Sequence

from goldsuite.formats.editing.json_values import members
from goldsuite.formats.editing.splices import Splice
from goldsuite.tasks.nlu.editors._objects import ObjectEditor
from goldsuite.tasks.nlu.editors._utterances import Update
from goldsuite.tasks.nlu.formats import jsonl, massive
from goldsuite.tasks.nlu.formats.records import fields_of
from goldsuite.tasks.nlu.utterance import Utterance


class MassiveEditor(ObjectEditor):
    def update(self, index: int, update: Update) -> list[Splice]:
        record, spell, changed = self.spelled(index), self.spelling(index), {}
        if update.intent is not None:
            changed[fields_of(tuple(members(record)))["intent"]] = spell(update.intent)
        if update.slots is not None:
            changed["annot_utt"] = spell(_fields(update.result)["annot_utt"])
        return self.replaced(index, spell.with_members(record, changed))

    def add(self, utterances: Sequence[Utterance]) -> list[Splice]:
        return self.after_last(list(map(_fields, utterances)))


def _fields(utterance: Utterance) -> dict[str, str]:
    return dict(jsonl.loads(massive.PLUGIN.entry(utterance)))


PLUGIN = MassiveEditor
