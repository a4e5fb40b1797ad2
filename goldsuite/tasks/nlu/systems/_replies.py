"""Finding an NLU answer in a server's reply."""

from itertools import accumulate
from typing import Any, Literal, Self

from msgspec.structs import replace
from pydantic import model_validator

from goldsuite.files.settings import Settings, refusal
from goldsuite.model.errors import InputError
from goldsuite.systems.web.settings import JmesPath
from goldsuite.tasks.nlu.formats.jsonl import label
from goldsuite.tasks.nlu.utterance import Utterance

Offsets = Literal["characters", "utf-16", "bytes"]

_SINGLE_VALUES = ("intent", "confidence", "text")


class ReplyPaths(Settings):
    """Where each field of the native record is."""

    intent: JmesPath | None = None
    confidence: JmesPath | None = None
    intent_probs: JmesPath | None = None
    slots: JmesPath | None = None
    tokens: JmesPath | None = None
    tags: JmesPath | None = None
    text: JmesPath | None = None

    @model_validator(mode="after")
    def _finds_an_answer(self) -> Self:
        if not (self.intent or self.slots or self.tags):
            raise refusal("no path finds an answer", "Give `intent`, `slots` or `tags`.")
        return self

    def found_in(self, reply: Any) -> dict[str, Any]:
        fields = {name: _search(name, path, reply) for name, path in self if path}
        if "slots" in fields and fields["slots"] is None:
            fields["slots"] = []
        if isinstance(ranking := fields.get("intent_probs"), list):
            if not all(isinstance(pair, list) and len(pair) == 2 for pair in ranking):
                raise InputError("reply.intent_probs is not a table or a list of [name, number]")
            fields["intent_probs"] = {str(label(name)): share for name, share in ranking}
        confidence = fields.pop("confidence", None)
        if confidence is not None and not fields.get("intent_probs") and fields.get("intent"):
            names = fields["intent"] if isinstance(fields["intent"], list) else [fields["intent"]]
            fields["intent_probs"] = {str(label(name)): confidence for name in names}
        return fields


def _search(name: str, path: str, reply: Any) -> Any:
    from goldsuite.systems.web import paths

    try:
        found = paths.search(path, reply)
        return found if name in _SINGLE_VALUES else paths.opened(found)
    except InputError as error:
        raise InputError(f"reply.{name} = {path!r} {error.cause}") from None


def in_code_points(answer: Utterance, text: str, offsets: Offsets) -> None:
    """Recount the offsets of the answer's slots, which count other units of `text`."""
    if offsets == "characters" or not answer.slots:
        return
    codec, unit = ("utf-16-le", 2) if offsets == "utf-16" else ("utf-8", 1)
    widths = (len(character.encode(codec, "surrogatepass")) // unit for character in text)
    places = {offset: place for place, offset in enumerate(accumulate(widths, initial=0))}
    for index, slot in enumerate(answer.slots):
        if not slot.has_span:
            continue
        if slot.start not in places or slot.end not in places:
            raise InputError(
                f"the slot {slot.label!r} runs from {slot.start} to {slot.end}, "
                f"which with offsets = {offsets!r} is no span of the text"
            )
        answer.slots[index] = replace(slot, start=places[slot.start], end=places[slot.end])
