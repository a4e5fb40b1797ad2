"""Snips JSON: each intent's utterances, cut into pieces of which some name a slot."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.nlu.formats import _names, other_keys
from goldsuite.tasks.nlu.formats.records import attempt, slots
from goldsuite.tasks.nlu.formats.writing import (
    Contents,
    NluFormat,
    one_file,
    pieces,
    required_intent,
)
from goldsuite.tasks.nlu.utterance import Utterance

_PIECES = re.compile(r'[\[,]\s*\{\s*"data"\s*:\s*\[\s*\{\s*"(?:text|entity|slot_name)"')
# A snips-nlu data set may begin with long lists of its entities' values.
_DATA_SET = re.compile(r'\s*\{\s*(?:"language"\s*:\s*"\w*"\s*,\s*)?"(?:entities|intents)"\s*:\s*\{')
_SHAPE = 'The file looks like {"Play": [{"data": [{"text": "jazz", "entity": "genre"}]}]}.'

Entry = tuple[str, list[dict[str, str]]]


class Snips(NluFormat[Entry]):
    name = "snips"
    suffixes = (".json",)
    groups_by_intent = True

    def recognises(self, source: Source) -> bool:
        head = source.head
        return jsonfile.opens(source) and bool(_DATA_SET.match(head) or _PIECES.search(head))

    def read(self, source: Source) -> Iterator[Record]:
        for intent, given in _listed(source):
            yield attempt(partial(_utterance, intent, given), jsonfile.line_of(given))

    def unread(self, source: Source) -> list[str]:
        keys = {key for value in jsonfile.document(source) if _is_data_set(value) for key in value}
        return [f"the sections {some(sorted(keys - {'intents'}))}"] if len(keys) > 1 else []

    def unscored(self, source: Source) -> Iterator[str]:
        keys: set[str] = set()
        for _, given in _listed(source):
            keys.update(given, (f"slots.{key}" for piece in given["data"] for key in piece))
        standard_keys = ("data", "slots.text", "slots.entity", "slots.slot_name", "slots.slotName")
        return other_keys.named(keys, (*standard_keys, "slots.value", "slots.role", "slots.group"))

    def entry(self, utterance: Utterance) -> Entry:
        return required_intent(utterance), [
            {"text": words, "entity": slot.label} if slot else {"text": words}
            for words, slot in pieces(utterance.text, utterance.spans())
        ]

    def assemble(self, entries: Sequence[Entry]) -> Contents:
        intents: dict[str, list[Any]] = {}
        for intent, data in entries:
            intents.setdefault(intent, []).append({"data": data})
        return one_file(jsonfile.dumps(intents, 2) + "\n")


def _listed(source: Source) -> Iterator[tuple[str, Any]]:
    """Each utterance as the file has it, after its intent."""
    for value in jsonfile.document(source):
        if not isinstance(value, dict):
            raise source.error("the file is not a JSON object", _SHAPE, 1)
        for intent, given in (value["intents"] if _is_data_set(value) else value).items():
            listed = given.get("utterances") if isinstance(given, dict) else given
            if not isinstance(listed, list):
                line = jsonfile.line_of(given)
                raise source.error(f"{intent!r} has no list of utterances", _SHAPE, line)
            for one in listed:
                yield intent, one


def _is_data_set(value: dict[str, Any]) -> bool:
    return isinstance(value.get("intents"), dict)


def _utterance(intent: str, given: Any) -> Utterance:
    data = given.get("data") if isinstance(given, dict) else None
    if not isinstance(data, list):
        raise InputError("the utterance has no list under `data`", _SHAPE)
    found, length = [], 0
    for piece in data:
        if not isinstance(piece, dict) or not isinstance(piece.get("text"), str):
            raise InputError("a piece of the utterance has no `text`", _SHAPE)
        start, length = length, length + len(piece["text"])
        named = {key: value for key, value in piece.items() if key != "text" and value}
        if any(_names.nearest(key, ("entity", "slotname")) for key in named):
            found.append(named | {"start": start, "end": length})
    return Utterance(text="".join(p["text"] for p in data), intent=intent, slots=slots(found))


PLUGIN = Snips()
