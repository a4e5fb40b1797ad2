"""Replies of Rasa's `/model/parse`, bare or logged as `request`, `status` and `response`."""

import re
from collections.abc import Iterator
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.nlu.formats import other_keys
from goldsuite.tasks.nlu.formats._lines import UtteranceLines
from goldsuite.tasks.nlu.formats.rasa_shared import entities, from_reply
from goldsuite.tasks.nlu.formats.records import broken, record
from goldsuite.tasks.nlu.utterance import Utterance

__all__ = ["from_reply"]

_INTENT = re.compile(r'"intent"\s*:\s*([{"])')
_READ = ("id", "text", "intent", "entities", "intent_ranking")


class RasaReplies(UtteranceLines):
    name = "rasa-replies"

    def recognises(self, source: Source) -> bool:
        # One odd answer among native records must not make the rest unreadable.
        openings = _INTENT.findall(source.head)
        return jsonfile.opens(source) and openings.count("{") > openings.count('"')

    def record(self, value: Any, line: int) -> Record:
        try:
            if isinstance(value, InputError):
                raise value
            return record(from_reply(_reply(value)), line)
        except InputError as error:
            request = value.get("request", value) if isinstance(value, dict) else None
            return broken(error, line, request.get("text") if isinstance(request, dict) else "")

    def unread(self, source: Source) -> list[str]:
        keys = set()
        for _, value in jsonfile.items(source):
            reply = _reply(value)
            keys |= {key for key in reply if reply[key]} - set(_READ)
            for entity in reply.get("entities") or ():
                keys |= {key for key in entity if str(key).startswith(("confidence", "extractor"))}
        return [f"the keys {some(sorted(keys))}"] if keys else []

    def unscored(self, source: Source) -> Iterator[str]:
        replies = (_reply(value) for _, value in jsonfile.items(source))
        keys = (key for reply in replies for key in other_keys.of_record(reply))
        return other_keys.named(keys, ("intent_ranking", "text_tokens", "response_selector"))

    def entry(self, utterance: Utterance) -> str:
        probabilities = utterance.intent_probs or {}
        intent: dict[str, Any] = {"name": utterance.intent or None}
        if utterance.intent in probabilities:
            intent["confidence"] = probabilities[utterance.intent or ""]
        ranked = sorted(probabilities.items(), key=lambda pair: -pair[1])
        reply = {
            "text": utterance.text,
            "intent": intent,
            "entities": entities(utterance),
            "intent_ranking": [{"name": name, "confidence": share} for name, share in ranked],
        }
        return jsonfile.dumps(reply) + "\n"


def _reply(value: Any) -> Any:
    return value.get("response", value) if isinstance(value, dict) else value


PLUGIN = RasaReplies()
