"""An NLU system behind HTTP, whose reply is read by paths or as Rasa words it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self

from pydantic import model_validator

from goldsuite.files.settings import refusal
from goldsuite.model.cases import Case, Outcome
from goldsuite.systems.url import RequestSettings, UrlSystem
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.formats.rasa_replies import from_reply
from goldsuite.tasks.nlu.systems._replies import Offsets, ReplyPaths, in_code_points
from goldsuite.tasks.nlu.task import NluTask
from goldsuite.tasks.nlu.utterance import Utterance

_RASA_PATH = "/model/parse"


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
        assert isinstance(self.task, NluTask)
        self.task.survey.finish()
        return super().answer(cases)

    def address(self, url: str) -> str:
        if self.settings.preset:
            return re.sub(r"^(\w+://[^/?]+)/?(?=\?|$)", rf"\1{_RASA_PATH}", url)
        return url

    def output(self, case: Case, reply: str) -> str:
        answer = self._answer(jsonl.loads(reply))
        in_code_points(answer, answer.text or case.text, self.settings.offsets)
        return self.task.outputs.keep(case, jsonl.body(answer))

    def _answer(self, reply: Any) -> Utterance:
        if self.settings.preset:
            return self._scored(from_reply(reply))
        return jsonl.from_dict(
            self.settings.reply.found_in(reply) if self.settings.reply else reply
        )

    def _scored(self, answer: Utterance) -> Utterance:
        assert isinstance(self.task, NluTask)
        answer, left_out = self.task.without_pretrained(answer)
        for slot in left_out:
            self.note(
                slot.label,
                f"The {slot.label!r} entities of {slot.pretrained} are left out, "
                "as in `rasa test`: the golden has no such label.",
            )
        return answer


PLUGIN = NluUrlSystem
