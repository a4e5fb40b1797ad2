"""A search service that has no preset: the settings give the request, and a path to the hits."""

from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from goldsuite.formats import jsonfile
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError
from goldsuite.systems.url import RequestSettings, UrlSystem
from goldsuite.systems.web.errors import BadStatus, Dropped, TimedOut
from goldsuite.systems.web.settings import JmesPath
from goldsuite.tasks.search.queries import Malformed, Query, Reply, Unavailable
from goldsuite.tasks.search.systems.engine import REJECTED, EngineSystem
from goldsuite.tasks.search.task import SearchTask

if TYPE_CHECKING:
    from goldsuite.systems.web.client import Client

_BODY = {name: f"{{{name}}}" for name in ("text", "fields", "filters", "limit")}


class UrlEngineSettings(RequestSettings):
    """Besides `{text}`, a request may hold `{limit}`, and its body `{fields}` and `{filters}`."""

    reply: JmesPath = "not_null(hits, @)"
    """Where the list of hits is."""

    @property
    def template(self) -> Any:
        return _BODY if self.body is None and self.method != "GET" else self.body


class UrlEngine(UrlSystem):
    """A test is skipped if the request has no place for its fields or filters."""

    Settings = UrlEngineSettings
    task: SearchTask
    retried = EngineSystem.retried

    def ask(self, case: Case, client: "Client") -> Outcome:
        return self.task.put(case, partial(self._search, client))

    def _search(self, client: "Client", query: Query, limit: int) -> Reply:
        settings = self.settings
        given = {"text": query.text, "fields": query.fields, "filters": query.filters}
        for name in ("fields", "filters"):
            if given[name] and _BODY[name] not in repr(settings.template):
                return Reply(query, limit, unsent=f"the request's body has no {_BODY[name]}")
        fill = partial(self.secrets.fill, fields={**given, "limit": limit})
        url = fill(settings.url, escape=partial(quote, safe=""))
        try:
            reply = client.send(
                settings.method, url, params=fill(settings.params), json=fill(settings.template)
            )
        except BadStatus as failure:
            if failure.status in REJECTED:
                return Reply(query, limit, error=failure.reason)
            raise Unavailable(failure.reason) from None
        except (TimedOut, Dropped) as failure:
            raise Unavailable(failure.reason) from None
        return Reply(query, limit, self._hits(reply.text))

    def _hits(self, reply: str) -> list[Any]:
        from goldsuite.systems.web import paths

        try:
            hits = paths.search(self.settings.reply, jsonfile.loads(reply))
        except InputError as error:
            raise Malformed(error.cause) from None
        if not isinstance(hits, list):
            raise Malformed(f"the reply has no list at {self.settings.reply!r}; see `reply`")
        return hits


PLUGIN = UrlEngine
