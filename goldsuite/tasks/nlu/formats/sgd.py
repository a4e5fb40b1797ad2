"""The dialogues of Schema-Guided Dialogue and of MultiWOZ 2.2. Each user turn is a case."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.format import Format, Part
from goldsuite.model.cases import Record
from goldsuite.tasks.nlu.formats.records import attempt
from goldsuite.tasks.nlu.utterance import Slot, Utterance

_NO_INTENT = "NONE"
_BESIDE_DIALOGUES = ("schema.json", "dialog_acts.json")
_SIGNS = (re.compile(r'"(?:dialogue_id|turns)"\s*:'), re.compile(r'"frames"\s*:'))
_SHAPE = "A dialogue has `dialogue_id` and `turns`, each with `speaker`, `utterance` and `frames`."


class _Span(Struct):
    slot: str
    start: int | None = None
    exclusive_end: int | None = None


class _State(Struct):
    active_intent: str


class _Frame(Struct):
    service: str
    slots: list[_Span] = []
    state: _State | None = None


class _Turn(Struct):
    speaker: str
    utterance: str
    frames: list[_Frame]


class _Dialogue(Struct):
    dialogue_id: str | int
    turns: list[_Turn]


class Sgd(Format):
    name = "sgd"
    task = "nlu"
    suffixes = ()  # A damaged or empty file is left to the native reader of its suffix.

    def recognises(self, source: Source) -> bool:
        return jsonfile.opens(source) and all(sign.search(source.head) for sign in _SIGNS)

    def in_folder(self, parts: list[Part]) -> list[Part]:
        return [part for part in parts if part.source.path.name not in _BESIDE_DIALOGUES]

    def read(self, source: Source) -> Iterator[Record]:
        for document in jsonfile.document(source):
            for dialogue in document if isinstance(document, list) else [document]:
                yield from _cases(source, dialogue)

    def unscored(self, source: Source) -> list[str]:
        return ["dialogue state, nor slot values that have no span"]

    def unread(self, source: Source) -> list[str]:
        return ["the dialogue state, the actions and the service calls"]


def _cases(source: Source, given: Any) -> Iterator[Record]:
    try:
        dialogue = msgspec.convert(given, _Dialogue)
    except ValueError as error:
        cause = f"the dialogue is malformed: {error}"
        raise source.error(cause, _SHAPE, jsonfile.line_of(given)) from None
    earlier: list[Any] = []
    for number, turn in enumerate(dialogue.turns):
        is_user = turn.speaker.upper() == "USER"
        if is_user:
            id = f"{dialogue.dialogue_id}:{number}"
            line = jsonfile.line_of(given["turns"][number])
            yield attempt(partial(_utterance, id, turn, earlier), line, turn.utterance, id)
        earlier.append({"role": "user" if is_user else "assistant", "content": turn.utterance})


def _utterance(id: str, turn: _Turn, earlier: list[Any]) -> Utterance:
    slots = (
        Slot(span.slot, span.start, span.exclusive_end)
        for frame in turn.frames
        for span in frame.slots
        if span.start is not None and span.exclusive_end is not None
    )
    found = Utterance(id=id, text=turn.utterance, slots=list(dict.fromkeys(slots)))
    found.context = earlier or None
    intents = {frame.service: frame.state.active_intent for frame in turn.frames if frame.state}
    # A turn has a frame for a service that it only leaves, too.
    active = {service: name for service, name in intents.items() if name != _NO_INTENT}
    if not active and len(intents) == 1:
        active = intents
    found.case_tags = list(active) or None
    if not intents:
        return found
    return found.with_intents(list(dict.fromkeys(active.values())) or [_NO_INTENT])


PLUGIN = Sgd()
