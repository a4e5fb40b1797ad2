"""Rasa's JSON training data, from before version 2."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.cases import Record
from goldsuite.model.errors import some
from goldsuite.tasks.nlu.formats import other_keys, rasa_shared
from goldsuite.tasks.nlu.formats.rasa_folders import RasaData
from goldsuite.tasks.nlu.formats.records import attempt, from_dict, label
from goldsuite.tasks.nlu.formats.writing import Contents, NluFormat, one_file
from goldsuite.tasks.nlu.utterance import Detail, Utterance

_EXAMPLES = ("common_examples", "intent_examples", "entity_examples")
_SUPPORTING = ("entity_synonyms", "regex_features", "lookup_tables")
_START = re.compile(r'"(?:rasa_nlu_data|common_examples)"\s*:')
_SHAPE = 'The file looks like {"rasa_nlu_data": {"common_examples": [...]}}.'


class RasaJson(RasaData, NluFormat[dict[str, Any]]):
    name = "rasa-json"
    suffixes = (".json",)
    holds = Detail.INTENT | Detail.VALUES

    def recognises(self, source: Source) -> bool:
        return jsonfile.opens(source) and _START.search(source.head) is not None

    def synonyms(self, source: Source) -> dict[str, str]:
        return {k: v for data in _data(source) for k, v in _synonyms(source, data).items()}

    def only_supports(self, source: Source) -> bool:
        filled = {key for data in _data(source) for key in data if data[key]}
        return bool(filled) and filled.issubset(_SUPPORTING)

    def fitted(self, utterance: Utterance) -> Utterance:
        return rasa_shared.with_loadable_values(utterance)

    def read(self, source: Source) -> Iterator[Record]:
        for data in _data(source):
            synonyms = self.shared_synonyms | _synonyms(source, data)
            for key in _EXAMPLES:
                for example in _listed(source, data, key):
                    read = partial(_utterance, example, synonyms)
                    yield attempt(read, example.line, example.get("text"))

    def unread(self, source: Source) -> list[str]:
        keys = {key for data in _data(source) for key in data if data[key]} - set(_EXAMPLES)
        return [f"the sections {some(sorted(keys))}"] if keys else []

    def unscored(self, source: Source) -> Iterator[str]:
        examples = (
            one for data in _data(source) for k in _EXAMPLES for one in _listed(source, data, k)
        )
        return other_keys.named(key for one in examples for key in other_keys.of_record(one))

    def entry(self, utterance: Utterance) -> dict[str, Any]:
        intent = {} if utterance.intent is None else {"intent": utterance.intent}
        return {"text": utterance.text, **intent, "entities": rasa_shared.entities(utterance)}

    def assemble(self, entries: Sequence[dict[str, Any]]) -> Contents:
        return one_file(jsonfile.dumps({"rasa_nlu_data": {"common_examples": entries}}, 2) + "\n")


def _data(source: Source) -> Iterator[jsonfile.Object]:
    for value in jsonfile.document(source):
        data = value.get("rasa_nlu_data", value) if isinstance(value, dict) else None
        if not isinstance(data, jsonfile.Object) or data.keys().isdisjoint(_EXAMPLES + _SUPPORTING):
            raise source.error("there is no `common_examples`", _SHAPE, jsonfile.line_of(data))
        yield data


def _synonyms(source: Source, data: jsonfile.Object) -> dict[str, str]:
    return {
        rasa_shared.synonym_key(str(label(words))): entry["value"]
        for entry in _listed(source, data, "entity_synonyms")
        if "value" in entry and isinstance(entry.get("synonyms"), list)
        for words in entry["synonyms"]
    }


def _listed(source: Source, data: jsonfile.Object, key: str) -> list[jsonfile.Object]:
    listed = data.get(key) or []
    if not isinstance(listed, list) or not all(isinstance(one, dict) for one in listed):
        raise source.error(f"`{key}` is not a list of objects", _SHAPE, data.line)
    return listed


def _utterance(example: dict[str, Any], synonyms: Mapping[str, str]) -> Utterance:
    found = from_dict(example)
    if not found.has_slots:
        found.slots = []  # Rasa leaves the key out where there is no entity.
    return rasa_shared.with_synonyms(found, synonyms)


PLUGIN = RasaJson()
