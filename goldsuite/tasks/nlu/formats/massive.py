"""MASSIVE's JSONL, with slots marked inline: `wake me at [time : five]`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.nlu.formats import marks, other_keys
from goldsuite.tasks.nlu.formats._lines import UtteranceLines
from goldsuite.tasks.nlu.formats.records import attempt, from_dict
from goldsuite.tasks.nlu.formats.writing import marked
from goldsuite.tasks.nlu.utterance import Utterance

_START = re.compile(r'"annot_utt"\s*:')
_TAGS = ("locale", "partition", "scenario")
_USUAL = ("annot_utt", "worker_id", "slot_method", "judgments", *_TAGS)
_SHAPE = 'A record looks like {"intent": "set", "utt": "at six", "annot_utt": "at [time : six]"}.'


class Massive(UtteranceLines):
    name = "massive"

    def recognises(self, source: Source) -> bool:
        if not jsonfile.opens(source):
            return False
        return (
            _START.search(source.head) is not None or _START.search(_long_line(source)) is not None
        )

    def record(self, value: Any, line: int) -> Record:
        given = value if isinstance(value, dict) else {}
        found = attempt(partial(_utterance, value), line, given.get("utt"), given.get("id"))
        others = other_keys.of_record(value)
        found.metadata = other_keys.metadata({k: others[k] for k in others if k != "annot_utt"})
        return found

    def unread(self, source: Source) -> list[str]:
        keys = {key for _, value in jsonfile.items(source) for key in value}
        keys -= {"id", "intent", "utt", "annot_utt", *_TAGS}
        return [f"the keys {some(sorted(keys))}"] if keys else []

    def unscored(self, source: Source) -> Iterator[str]:
        keys = (key for _, value in jsonfile.items(source) for key in other_keys.of_record(value))
        return other_keys.named(keys, _USUAL)

    def entry(self, utterance: Utterance) -> str:
        annotated = marked(utterance.text, utterance.spans(), lambda w, s: f"[{s.label} : {w}]")
        given = {"id": utterance.id, "intent": utterance.intent, "utt": utterance.text}
        fields = {key: value for key, value in given.items() if value is not None}
        return jsonfile.dumps({**fields, "annot_utt": annotated}) + "\n"


def _long_line(source: Source) -> str:
    """The first line, if it runs on past the start by which formats are recognised."""
    with suppress(InputError):
        return "" if "\n" in source.head.strip() else next(iter(source.lines()))[1]
    return ""


def _utterance(value: Any) -> Utterance:
    found = from_dict(value)
    if not isinstance(annotated := value.get("annot_utt"), str):
        raise InputError("the record has no `annot_utt`", _SHAPE)
    found.case_tags = [value[key] for key in _TAGS if isinstance(value.get(key), str)] or None
    if annotated == found.text:  # Then any brackets are the text's own.
        found.slots = []
        return found
    text, slots = marks.unmarked(annotated)
    if text != found.text and "".join(text.split()) == "".join(found.text.split()):
        # In Chinese and Japanese, the annotation adds spaces round its slots.
        slots = marks.respaced(slots, text, found.text)
        text = found.text
    elif any(text.count(mark) > found.text.count(mark) for mark in "[]"):
        raise InputError("a slot's brackets in `annot_utt` are malformed", _SHAPE)
    found.text, found.slots = text, slots
    return found


PLUGIN = Massive()
