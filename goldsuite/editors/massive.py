"""Editing MASSIVE's records: only `intent` and `annot_utt` change."""

from collections.abc import Sequence

from goldsuite.editors import Splice
from goldsuite.editors._objects import ObjectEditor
from goldsuite.editors._utterances import Update
from goldsuite.editors._values import members
from goldsuite.formats import jsonl, massive
from goldsuite.formats._records import fields_of
from goldsuite.model.utterance import Utterance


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
