"""Dialogflow's training phrases: an exported agent of ES or CX, or one of its intents."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.format import Format, Part
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, counted
from goldsuite.tasks.nlu.formats.records import attempt
from goldsuite.tasks.nlu.utterance import Slot, Utterance

_FILE_NAME = re.compile(r"(.+)_usersays_([A-Za-z0-9-]+)")
_PHRASES = re.compile(r'"(?:userSays|trainingPhrases)"\s*:\s*\[')
_PIECES = re.compile(r'\s*\[\s*\{[^\[]*"data"\s*:\s*\[[^\]]*"(?:userDefined|meta)"')
_OF_AN_AGENT = re.compile(
    r"(agent|package)\.json|intents|entities|entityTypes|flows|webhooks|testCases"
    r"|agentTransitionRouteGroups|generativeSettings"
)
_AGENT_DEPTH = 4
_SHAPE = 'A phrase looks like {"data": [{"text": "one "}, {"text": "bun", "alias": "item"}]}.'


class Dialogflow(Format):
    """A slot's label is its parameter's name. Templates are no cases."""

    name = "dialogflow"
    task = "nlu"
    suffixes = ()

    def recognises(self, source: Source) -> bool:
        return _has_phrases(source) or _is_of_an_agent(source.path)

    def in_folder(self, parts: list[Part]) -> list[Part]:
        """An agent's other files, and the intents that have no phrase, give no cases."""
        return [p for p in parts if p.format is not self or any(self.read(p.source))] or parts

    def companions(self, source: Source) -> Collection[Path]:
        own = _intent_file(source.path)
        return [own] if own and own.parent == source.path.parent and own.is_file() else []

    def read(self, source: Source) -> Iterator[Record]:
        named = _FILE_NAME.fullmatch(source.path.stem)
        for intent, phrase in _phrases(source):
            if not _is_template(phrase):
                read = partial(_utterance, phrase, intent, named[2] if named else None)
                yield attempt(read, jsonfile.line_of(phrase))

    def unscored(self, source: Source) -> Iterator[str]:
        phrases = list(_phrases(source))
        if templates := sum(_is_template(phrase) for _, phrase in phrases):
            yield counted(templates, "template")
        if any(intent is None for intent, _ in phrases):
            yield "intent, which only a name such as INTENT_usersays_en.json gives"


def _has_phrases(source: Source) -> bool:
    if source.path.suffix == ".json" and _FILE_NAME.fullmatch(source.path.stem):
        return True
    is_marked = _PIECES.match(source.head) or _PHRASES.search(source.head)
    return bool(is_marked) and jsonfile.opens(source)


def _is_of_an_agent(path: Path) -> bool:
    if path.suffix != ".json":
        return False
    path = path.absolute()
    for inner in [path, *path.parents][:_AGENT_DEPTH]:
        is_agent = (inner.parent / "agent.json").is_file() and (inner.parent / "intents").is_dir()
        if is_agent and _OF_AN_AGENT.fullmatch(inner.name):
            return True
    head = Source(path).first_bytes if path.is_file() else b""
    return b'"responses"' in head and any(path.parent.glob("*_usersays_*.json"))


def _intent_file(path: Path) -> Path | None:
    """Where an export describes the intent whose phrases are at this path."""
    if named := _FILE_NAME.fullmatch(path.stem):
        return path.with_name(f"{named[1]}.json")
    if path.absolute().parent.name == "trainingPhrases":
        folder = path.absolute().parents[1]
        return folder / f"{folder.name}.json"
    return None


def _intent_of_file(source: Source) -> str | None:
    """The description comes first, since a file's name cannot have every character."""
    if (path := _intent_file(source.path)) is None:
        return None
    described = jsonfile.document(Source(path, source.encoding)) if path.is_file() else []
    return next(filter(None, map(_name_in, described)), path.stem)


def _name_in(intent: Any) -> str | None:
    name = intent.get("displayName") or intent.get("name") if isinstance(intent, dict) else None
    return name if isinstance(name, str) else None


def _phrases(source: Source) -> Iterator[tuple[str | None, Any]]:
    """Each phrase as the file has it, after its intent."""
    if not _has_phrases(source) and _is_of_an_agent(source.path):
        return
    intent = _intent_of_file(source)
    for value in jsonfile.document(source):
        listed = value.get("intents", [value]) if isinstance(value, dict) else value
        for one in listed if isinstance(listed, list) else [listed]:
            held = one if isinstance(one, dict) else {}
            phrases = held.get("trainingPhrases", held.get("userSays"))
            if isinstance(phrases, list):
                yield from ((_name_in(one) or intent, phrase) for phrase in phrases)
            elif not _name_in(one):  # Otherwise it is an intent with no phrases.
                yield intent, one


def _is_template(phrase: Any) -> bool:
    return isinstance(phrase, dict) and bool(
        phrase.get("isTemplate") or phrase.get("type") == "TEMPLATE"
    )


def _utterance(phrase: Any, intent: str | None, language: str | None) -> Utterance:
    pieces = phrase.get("data", phrase.get("parts")) if isinstance(phrase, dict) else None
    if not isinstance(pieces, list):
        raise InputError("the phrase has no list under `data` or `parts`", _SHAPE)
    text = ""
    slots = []
    for piece in pieces:
        words = piece.get("text") if isinstance(piece, dict) else None
        if not isinstance(words, str):
            raise InputError("a piece of the phrase has no `text`", _SHAPE)
        kind = str(piece.get("meta") or piece.get("entityType") or "").removeprefix("@")
        label = piece.get("alias") or piece.get("parameterId") or kind
        if label and kind != "sys.ignore" and words.strip():
            end = len(text) + len(words.rstrip())
            slots.append(Slot(str(label), end - len(words.strip()), end))
        text += words
    tags = [language] if language else None
    return Utterance(text=text, intent=intent, slots=slots, case_tags=tags)


PLUGIN = Dialogflow()
