"""A search service over HTTP, spoken to through one of the presets in `engines`."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Field, model_validator

from goldsuite import plugins
from goldsuite.files.settings import refusal
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError
from goldsuite.model.task import Task
from goldsuite.systems.web.errors import BadStatus, Dropped, TimedOut
from goldsuite.systems.web.settings import Url
from goldsuite.systems.web.system import WebSystem
from goldsuite.tasks.search.engines import curl, templates
from goldsuite.tasks.search.engines.preset import (
    Allowance,
    Denied,
    IndexSettings,
    Inexpressible,
    Preset,
    Record,
    Request,
)
from goldsuite.tasks.search.queries import Query, Reply, Unavailable
from goldsuite.tasks.search.task import SearchTask

if TYPE_CHECKING:
    from goldsuite.systems.web.client import Client

REJECTED = (400, 413, 414, 422)
"""These statuses are about the query. Any other is about the server or the credentials."""
_DENIED = (401, 402, 403, 404)
_MOST_DENIALS = 3
_PAUSE = 0.25
_RATE_PAUSE = 1.0
_OWN_INDEX = ("index", "id_field", "text_fields", "filter_fields", "body")


class EngineSettings(IndexSettings):
    url: Url = ""
    budget: Annotated[int, Field(ge=1)] | None = None
    """Requests a day, where that is not what the preset assumes."""

    @property
    def preset(self) -> type[Preset]:
        found: type[Preset] = plugins.load("engines", self.engine)
        return found

    @model_validator(mode="after")
    def _fits_preset(self) -> Self:
        try:
            preset = self.preset
        except InputError as error:
            raise refusal(error.cause, error.cure, "engine") from None
        credential = preset.credential
        for name, needed, example in (
            ("url", True, preset.address),
            ("index", "index" in preset.takes, "papers"),
            ("key", credential and credential.required, "${API_KEY}"),
        ):
            if needed and not getattr(self, name):
                raise refusal(f"{self.engine} has no `{name}`", f'Add `{name} = "{example}"`.')
        unfit = [name for name in _OWN_INDEX if name not in preset.takes]
        for name in unfit if credential else [*unfit, "key"]:
            if name in self.model_fields_set:
                raise refusal(f"{self.engine} takes no `{name}`", "Remove it.", name)
        if self.body and self.text_fields:
            raise refusal("`body` says which fields to search", "Remove this.", "text_fields")
        if any(templates.TEXT in value for value in self.params.values()):
            cure = "A server's preset takes your own query as `body`."
            raise refusal(f"{templates.TEXT} is not filled in `params`", cure, "params")
        return self


class EngineSystem(WebSystem):
    Settings = EngineSettings
    settings: EngineSettings
    task: SearchTask
    retried = frozenset({408, *range(500, 600)})

    def __init__(self, settings: EngineSettings, task: Task, root: Path) -> None:
        self._highest_rate = settings.rate or math.inf
        if settings.rate is None and settings.preset.rate:
            settings = settings.model_copy(update={"rate": settings.preset.rate})
        super().__init__(settings, task, root)
        self._denials: list[str] = []
        self._requests_to_come = 0

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        self._requests_to_come = len(cases) * self.task.requests_per_case
        if budget := self.settings.budget or self.settings.preset(self.settings).budget():
            self._check_fit(budget, f"its daily budget is {budget:,} (the setting `budget`)")
        return super().answer(cases)

    def ask(self, case: Case, client: "Client") -> Outcome:
        # A wrong key or a spent quota will not mend, and each try may count against the user.
        if len(self._denials) >= _MOST_DENIALS:
            return Outcome.not_run(case, self._denials[-1])
        preset = self.settings.preset(self.settings)
        return self.task.put(case, partial(self._search, client, preset))

    def _search(self, client: "Client", preset: Preset, query: Query, limit: int) -> Reply:
        body = self.secrets.fill(self.settings.body)
        wanted = min(limit, (body and preset.most_hits(body)) or limit)
        try:
            shown = self._shown(preset, query, min(wanted, preset.page))
        except Inexpressible as reason:
            return Reply(query, limit, unsent=str(reason))
        try:
            hits = self._hits(client, preset, query, wanted)
        except Denied as denial:
            self._denials.append(str(denial))
            raise
        except BadStatus as failure:
            if failure.status in REJECTED:
                return Reply(query, limit, error=failure.reason, request=shown)
            if failure.status in _DENIED:
                self._denials.append(failure.reason)
            raise Unavailable(failure.reason) from None
        self._denials.clear()
        if len(hits) >= preset.reach:  # Paging has ended, which is not to say that the hits have.
            limit = min(limit, preset.reach)
        return Reply(query, limit, hits, request=shown)

    def _hits(self, client: "Client", preset: Preset, query: Query, limit: int) -> list[Any]:
        size = min(limit, preset.page)
        body = self.secrets.fill(self.settings.body)
        hits: list[Record] = []
        while len(hits) < min(limit, preset.reach):
            request = _request(preset, body, query, len(hits), size)
            try:
                page = self._page(client, preset, request, len(hits))
            except BadStatus as failure:
                if hits and failure.status == preset.past_the_end:
                    break
                raise
            hits += page[:size]
            if len(page) < size and not preset.has_more(len(hits)):
                break
        return hits

    def _page(
        self, client: "Client", preset: Preset, request: Request, offset: int
    ) -> list[Record]:
        """The client retries by status. This retries what only a search takes for bad luck."""
        url, params, headers = self._settled(request, self.settings.model_dump())
        for attempt in range(self.settings.retries + 1):
            time.sleep(_PAUSE * attempt)
            try:
                reply = client.send(
                    "GET" if request.body is None else "POST",
                    self.secrets.fill(url),
                    params={**request.params, **self.secrets.fill(params)},
                    json=request.body,
                    headers=self.secrets.fill(headers),
                )
                self._keep_to(preset.allowance(reply.headers), client)
                page = list(preset.records(reply.text))
                if page or not preset.has_more(offset):
                    return page
                reason = "the service sent an empty page of a list that has more"
            except Denied:
                raise
            except BadStatus as failure:
                if failure.status != preset.too_fast or attempt == self.settings.retries:
                    raise
                client.pace.pause(_RATE_PAUSE if failure.wait is None else failure.wait)
            except Dropped as failure:
                raise Unavailable(failure.reason) from None
            except (TimedOut, Unavailable) as failure:
                reason = str(failure)
        raise Unavailable(reason)

    def _keep_to(self, allowance: Allowance, client: "Client") -> None:
        if allowance.rate:
            at_once = allowance.at_once or self.settings.concurrency
            client.pace.limit(min(allowance.rate, self._highest_rate), at_once)
        self._requests_to_come -= 1
        if allowance.left is not None:
            self._check_fit(allowance.left, f"today's budget has {allowance.left:,.0f} left")

    def _check_fit(self, requests: float, why: str) -> None:
        if self._requests_to_come > requests:
            self.note(
                "budget",
                f"The run cannot fit: it needs about {self._requests_to_come:,} requests to "
                f"{self.settings.engine}, and {why}. It stops when that is spent, and "
                "`goldsuite run --resume` goes on another day.",
            )

    def _shown(self, preset: Preset, query: Query, size: int) -> str:
        public = self.secrets.public
        body = curl.marked(public["body"]) if self.settings.body else None
        request = _request(preset, body, query, 0, size)
        return curl.command(request, *self._settled(request, public))

    def _settled(
        self, request: Request, settings: Mapping[str, Any]
    ) -> tuple[str, dict[str, str], dict[str, str]]:
        """The address, parameters and headers that the settings give a request, as templates."""
        params = dict(settings.get("params", {}))
        headers = dict(settings.get("headers", {}))
        if settings.get("key") and (credential := self.settings.preset.credential):
            place = headers if credential.header else params
            place[credential.name] = credential.prefix + settings["key"]
        address, mark, own = settings["url"].partition("?")
        address = address.rstrip("/").removesuffix(request.path) + request.path
        return address + mark + own, params, headers


def _request(
    preset: Preset, body: dict[str, Any] | None, query: Query, offset: int, size: int
) -> Request:
    if body:
        return preset.own_request(body, query, offset, size)
    return preset.request(query, offset, size)


PLUGIN = EngineSystem
