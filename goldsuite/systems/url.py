"""A system behind HTTP: one request a case, and JMESPath to find the answer in the reply."""

import re
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self
from urllib.parse import quote

from pydantic import Field, JsonValue, model_validator

from goldsuite.files.settings import refusal
from goldsuite.formats import jsonfile
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError
from goldsuite.systems.answers import FormatName, kept, output_format
from goldsuite.systems.web.errors import BadReply, Doubts
from goldsuite.systems.web.settings import JmesPath, Url, WebSettings
from goldsuite.systems.web.system import WebSystem

if TYPE_CHECKING:
    from goldsuite.systems.web.client import Client

_TEXT = "{text}"


class RequestSettings(WebSettings):
    """How a case is sent."""

    url: Url
    method: Literal["POST", "PUT", "GET"] = "POST"
    params: dict[str, str | int | float | bool] = Field(default_factory=dict)
    body: JsonValue = None

    @model_validator(mode="after")
    def _can_be_sent(self) -> Self:
        if self.body is not None and (self.method == "GET" or isinstance(self.body, str)):
            cure = 'With POST or PUT, write a table, which goes as JSON: body = { q = "{text}" }.'
            raise refusal("this `body` cannot be sent", cure, "body")
        if not re.search(r"\{(text|messages)\}", repr((self.url, self.params, self.template))):
            cure = f"Put {_TEXT} in `body`, `params` or `url`."
            raise refusal("the request would not hold the case's text", cure, "url")
        return self

    @property
    def template(self) -> JsonValue:
        return {"text": _TEXT} if self.body is None and self.method != "GET" else self.body

    def ready_url(self) -> str:
        return self.ready or re.sub(r"(?<=[^:/])[/?].*", "/", self.url, count=1)


class UrlSettings(RequestSettings):
    reply: JmesPath | dict[str, JmesPath] | None = None
    """Where the answer is, or each of its keys. By default it is the whole reply."""
    output: FormatName | None = None


class UrlSystem(WebSystem):
    """A task whose answers need more than a path has a subclass among its own systems."""

    Settings: ClassVar[type[RequestSettings]] = UrlSettings
    settings: Any

    def why_not_given(self, name: str) -> str:
        has_default_body = self.settings.body is None and self.settings.template
        if has_default_body or f"{{{name}}}" in repr(self.settings.body):
            return ""
        return f'Put "{{{name}}}" in the `body` of a POST.'

    def address(self, url: str) -> str:
        """Where a request for the `url` of the settings goes."""
        return url

    def output(self, case: Case, reply: str) -> str:
        """What is recorded of a reply. Raises `InputError` if that holds no answer."""
        from goldsuite.systems.web import paths

        answer: Any = reply
        if isinstance(wanted := self.settings.reply, str):
            answer = paths.search(wanted, jsonfile.loads(reply))
        elif wanted:
            document = jsonfile.loads(reply)
            answer = {key: paths.search(path, document) for key, path in wanted.items()}
        format = output_format(self.settings.output, self.task)
        return kept(self.task, case, format.read_answer(answer))

    def ask(self, case: Case, client: "Client") -> Outcome:
        settings = self.settings
        fill = self.secrets.fill
        context = self.task.inputs.context(case)
        fields = {"text": case.text, "id": case.id}
        body = fill(settings.template, context | fields)
        if body and settings.body is None:
            body |= context
        url = self.address(fill(settings.url, fields, lambda text: quote(text, safe="")))
        params = fill(settings.params, fields)
        reply = client.send(settings.method, url, params=params, json=body, doubts=Doubts())
        try:
            return Outcome.answered(case, self.output(case, reply.text), reply.seconds)
        except InputError as error:
            raise BadReply(f"{error.cause}; the reply: {client.excerpt(reply.content)}") from None


PLUGIN = UrlSystem
