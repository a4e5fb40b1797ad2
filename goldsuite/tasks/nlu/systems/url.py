"""An NLU system behind HTTP, whose reply is read by paths or as Rasa words it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import model_validator

from goldsuite.files.settings import refusal
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.text import composed
from goldsuite.systems.url import RequestSettings, UrlSystem
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.formats.rasa_replies import from_reply
from goldsuite.tasks.nlu.systems._replies import Offsets, ReplyPaths, in_code_points
from goldsuite.tasks.nlu.utterance import Utterance

_RASA_PATH = "/model/parse"
_PRETRAINED = ("DucklingEntityExtractor", "DucklingHTTPExtractor", "SpacyEntityExtractor")


class NluUrlSettings(RequestSettings):
    preset: Literal["rasa"] | None = None
    reply: ReplyPaths | None = None
    offsets: Offsets = "characters"

    @model_validator(mode="after")
    def _one_way_to_the_answer(self) -> Self:
        if self.preset and self.reply:
            raise refusal("`reply` is set by the preset", "Keep one of them.", "reply")
        return self


class NluUrlSystem(UrlSystem):
    Settings = NluUrlSettings
    settings: NluUrlSettings

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        if self.settings.preset:
            labels = (pair for case in cases if case.golden for pair in self.task.labels(case))
            self._golden_labels.update(label for sort, label in labels if sort == "slot")
        return super().answer(cases)

    @cached_property
    def _golden_labels(self) -> set[str]:
        return set()

    def address(self, url: str) -> str:
        if self.settings.preset:
            return re.sub(r"^(\w+://[^/?]+)/?(?=\?|$)", rf"\1{_RASA_PATH}", url)
        return url

    def output(self, case: Case, reply: str) -> str:
        answer = self._answer(jsonl.loads(reply))
        in_code_points(answer, answer.text or case.text, self.settings.offsets)
        return self.task.keep(case, jsonl.body(answer))

    def _answer(self, reply: Any) -> Utterance:
        if self.settings.preset:
            if isinstance(reply, dict) and isinstance(reply.get("entities"), list):
                reply["entities"] = list(filter(self._is_scored, reply["entities"]))
            return from_reply(reply)
        return jsonl.from_dict(
            self.settings.reply.found_in(reply) if self.settings.reply else reply
        )

    def _is_scored(self, entity: Any) -> bool:
        """Rasa's pretrained extractors find dates, numbers and names that nobody annotates."""
        if not isinstance(entity, dict) or entity.get("extractor") not in _PRETRAINED:
            return True
        label = composed(str(entity.get("entity")))
        if label in self._golden_labels:
            return True
        self.note(
            label,
            f"The {label!r} entities of {entity['extractor']} are left out, as in `rasa test`: "
            "the golden has no such label.",
        )
        return False


PLUGIN = NluUrlSystem
