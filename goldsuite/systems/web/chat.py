"""Asking an OpenAI-compatible server for one completion, through the project's cache."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec.structs import replace
from pydantic import AfterValidator, Field, JsonValue

from goldsuite.files import disk
from goldsuite.files.settings import refusal
from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.systems.web import completions, statuses
from goldsuite.systems.web.completions import Completion
from goldsuite.systems.web.errors import (
    BadReply,
    BadStatus,
    Busy,
    Doubts,
    Dropped,
    RequestFailed,
    TimedOut,
    Unreachable,
)
from goldsuite.systems.web.routing import fingerprint
from goldsuite.systems.web.secrets import Secrets
from goldsuite.systems.web.settings import Url, WebSettings
from goldsuite.systems.web.system import WebSystem, connect

if TYPE_CHECKING:
    from goldsuite.systems.web.client import Client

_CACHE = Path(".goldsuite", "cache", "chat")
_COMPLETIONS = "/chat/completions"
_KEY_CURE = 'Give a valid key: headers = { Authorization = "Bearer ${OPENAI_API_KEY}" }.'
# These are about the account or the settings, so they say nothing of any case.
_CURES = {
    401: _KEY_CURE,
    403: _KEY_CURE,
    404: "Check `model`, and `chat`, which usually ends in /v1.",
}


def _further_fields(body: dict[str, JsonValue]) -> dict[str, JsonValue]:
    for key in ("model", "messages", "stream"):
        if body.get(key):
            raise refusal(f"`{key}` is for goldsuite to fill in", "Remove it from `body`.", key)
    return body


class ChatSettings(WebSettings):
    """A `[systems.NAME]` table that has `chat`."""

    chat: Url
    model: Annotated[str, Field(min_length=1)]
    prompt: Annotated[str, Field(min_length=1)] | None = None
    """The name of a file."""
    body: Annotated[dict[str, JsonValue], AfterValidator(_further_fields)] = Field(
        default_factory=dict
    )
    """Further fields of each request, such as `temperature`."""
    cache: bool = False
    timeout: Annotated[float, Field(gt=0, le=86_400)] = 120

    def address(self, endpoint: str, fill: Callable[[str], str] = str) -> str:
        """The address of one of the server's endpoints."""
        base, mark, query = fill(self.chat).partition("?")
        return base.rstrip("/").removesuffix(_COMPLETIONS) + endpoint + mark + query

    def ready_url(self) -> str:
        return self.ready or self.address("/models")


class Chat:
    """One model on one server. Any number of threads may share it."""

    def __init__(
        self,
        settings: ChatSettings,
        secrets: Secrets,
        client: "Client",
        project: Path,
        *,
        may_use_cache: bool,
    ) -> None:
        self._settings = settings
        self._secrets = secrets
        self._client = client
        client.status_of = statuses.meant
        self._cache = project / _CACHE
        self._may_use_cache = may_use_cache

    def ask(self, question: str, run: int = 0) -> str:
        """The model's answer to one message. Another `run` gets an answer of its own.

        Raises `InputError` where this question got no whole answer, and `NoVerdictError` where
        no other would either.
        """
        request = {"messages": [{"role": "user", "content": question}]}
        try:
            completion = self.complete(request, run, _has_words)
        except (Unreachable, Busy) as failure:
            raise NoVerdictError(failure.reason, "Check that the server is up.") from None
        except RequestFailed as failure:
            raise InputError(failure.reason) from None
        if completion.problem:
            raise InputError(completion.problem)
        return completion.text

    def complete(
        self, request: Mapping[str, Any], run: int, is_answer: Callable[[Completion], bool]
    ) -> Completion:
        """The reply to a request's `messages`, `tools` and so on. Raises `RequestFailed`.

        The cache holds the model's latest reply, and only if that `is_answer`.
        """
        settings = self._settings
        fill = self._secrets.fill
        url = settings.address(_COMPLETIONS, fill)
        body = {"model": fill(settings.model), **request, **fill(settings.body)}
        if "tool_choice" in request:  # A case's own holds over the one for all cases.
            body["tool_choice"] = request["tool_choice"]
        if not settings.cache:
            return self._send(url, body)
        name = fingerprint(url, fill(settings.headers), body, fill(settings.start or []), run)
        entry = self._cache / f"{name}.json"
        if self._may_use_cache and (known := _cached(entry)) and is_answer(known):
            return known
        try:
            completion = self._send(url, body)
        except RequestFailed as failure:
            if not isinstance(failure, Unreachable | Busy):  # An outage says nothing of the model.
                _forget(entry)
            raise
        if is_answer(completion):
            disk.write(entry, json.dumps(msgspec.to_builtins(completion)))
        else:
            _forget(entry)
        return completion

    def _send(self, url: str, body: Mapping[str, Any]) -> Completion:
        greeting = {"model": body["model"], "messages": [{"role": "user", "content": "Hi"}]}
        doubts = Doubts((Dropped, TimedOut), greeting | self._secrets.fill(self._settings.body))
        try:
            reply = self._client.send("POST", url, json=body, doubts=doubts)
        except BadStatus as failure:
            if failure.status == statuses.SPENT:
                reason = f"the account's credit is spent: {failure.reason}"
                self._client.give_up(reason)
                raise Unreachable(reason) from None
            if failure.status in _CURES:
                raise NoVerdictError(failure.reason, _CURES[failure.status]) from None
            raise
        try:
            document = json.dumps(jsonfile.loads(reply.text))
            public = self._secrets.redact_answer(document, known=json.dumps(body["messages"]))
            completion = completions.read(json.loads(public))
            is_starred = public != document and completion != completions.read(json.loads(document))
            return replace(completion, seconds=reply.seconds, starred=is_starred)
        except InputError as error:
            cause = error.cause.partition(":")[0]
            raise BadReply(f"{cause}: {self._client.excerpt(reply.content)}") from None


def _has_words(completion: Completion) -> bool:
    return not completion.problem and bool(completion.text.strip())


def _cached(entry: Path) -> Completion | None:
    try:
        return replace(msgspec.json.decode(entry.read_bytes(), type=Completion), from_cache=True)
    except (OSError, msgspec.DecodeError):
        return None


def _forget(entry: Path) -> None:
    with disk.writing_to(entry):
        entry.unlink(missing_ok=True)


@contextmanager
def chatting(settings: ChatSettings, project: Path) -> Iterator[Chat]:
    """A server to `ask`, outside any suite. It is launched and stopped if it has `start`."""
    secrets = Secrets(settings.model_dump(mode="json", exclude_unset=True))
    with ExitStack() as held:
        client = connect(settings, secrets, project, WebSystem.retried, held)
        yield Chat(settings, secrets, client, project, may_use_cache=True)
