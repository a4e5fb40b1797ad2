"""An NLU system behind HTTP: one request a case, and JMESPath to find the answer in the reply."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self
from urllib.parse import quote

from pydantic import Field, JsonValue, model_validator

from goldsuite.files.settings import refusal
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed
from goldsuite.systems.web.errors import BadReply
from goldsuite.systems.web.settings import Url, WebSettings
from goldsuite.systems.web.system import WebSystem
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.formats.rasa_replies import from_reply
from goldsuite.tasks.nlu.systems._replies import Offsets, ReplyPaths, in_code_points
from goldsuite.tasks.nlu.utterance import Utterance

if TYPE_CHECKING:
    from goldsuite.systems.web.client import Client

_TEXT = "{text}"
_RASA_PATH = "/model/parse"
_PRETRAINED = ("DucklingEntityExtractor", "DucklingHTTPExtractor", "SpacyEntityExtractor")


class UrlSettings(WebSettings):
    url: Url
    preset: Literal["rasa"] | None = None
    method: Literal["POST", "PUT", "GET"] = "POST"
    params: dict[str, str | int | float | bool] = Field(default_factory=dict)
    body: JsonValue = None
    reply: ReplyPaths | None = None
    offsets: Offsets = "characters"

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.preset and self.reply:
            raise refusal("`reply` is set by the preset", "Keep one of them.", "reply")
        if self.body is not None and (self.method == "GET" or isinstance(self.body, str)):
            cure = 'With POST or PUT, write a table, which goes as JSON: body = { q = "{text}" }.'
            raise refusal("this `body` cannot be sent", cure, "body")
        if _TEXT not in repr((self.url, self.params, self.template)):
            cure = f"Put {_TEXT} in `body`, `params` or `url`."
            raise refusal("the request would not hold the utterance", cure, "url")
        return self

    @property
    def template(self) -> JsonValue:
        return {"text": _TEXT} if self.body is None and self.method != "GET" else self.body

    def ready_url(self) -> str:
        return self.ready or re.sub(r"(?<=[^:/])[/?].*", "/", self.url, count=1)


class UrlSystem(WebSystem):
    Settings = UrlSettings
    settings: UrlSettings
    tasks = ("nlu",)

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        if self.settings.preset:
            labels = (pair for case in cases if case.golden for pair in self.task.labels(case))
            self._golden_labels.update(label for sort, label in labels if sort == "slot")
        return super().answer(cases)

    @cached_property
    def _golden_labels(self) -> set[str]:
        return set()

    def ask(self, case: Case, client: "Client") -> Outcome:
        settings, fill = self.settings, self.secrets.fill
        fields = {"text": case.text, "id": case.id}
        url = fill(settings.url, fields, lambda text: quote(text, safe=""))
        if settings.preset:
            url = re.sub(r"^(\w+://[^/?]+)/?(?=\?|$)", rf"\1{_RASA_PATH}", url)
        reply = client.send(
            settings.method,
            url,
            params=fill(settings.params, fields),
            json=fill(settings.template, fields),
        )
        try:
            answer = self._answer(jsonl.loads(reply.text))
            in_code_points(answer, answer.text or case.text, settings.offsets)
            return Outcome.answered(case, self.task.keep(case, jsonl.body(answer)), reply.seconds)
        except InputError as error:
            raise BadReply(f"{error.cause}; the reply: {client.excerpt(reply.content)}") from None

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


PLUGIN = UrlSystem
