"""Meilisearch. It heeds only the first ten words of a query, and has one text for all fields."""

import re
from collections.abc import Iterator
from typing import Any

from goldsuite.tasks.search.engines import templates
from goldsuite.tasks.search.engines.preset import (
    Credential,
    Preset,
    Record,
    Request,
    flat,
    given,
    listed,
    parsed,
    plain,
)
from goldsuite.tasks.search.queries import Query, Value


def _quoted(value: Value) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _escaped(text: str, place: templates.Place) -> str:
    if place.keys[0] != "filter":
        return plain(text, '"')
    if (mark := place.before[-1:]) in ("'", '"'):
        return templates.backslashed(text, re.compile(rf"[{mark}\\]"))
    return _quoted(text)


class Meilisearch(Preset):
    address = "http://localhost:7700"
    page = reach = 1000
    credential = Credential("Authorization", header=True, prefix="Bearer ")
    takes = ("index", "id_field", "text_fields", "filter_fields", "body")

    def request(self, query: Query, offset: int, size: int) -> Request:
        settings = self.settings
        text = plain(" ".join([query.text, *query.fields.values()]), '"')
        body = {
            "q": text and f"{text} ",  # Without the space, the last word would be a prefix.
            "attributesToSearchOn": settings.text_fields if query.text else list(query.fields),
            "filter": self._filters(query),
            "matchingStrategy": "all",
        }
        return self._search(body, offset, size)

    def own_request(self, body: dict[str, Any], query: Query, offset: int, size: int) -> Request:
        body = templates.filled(body, query, _escaped, without=("page", "hitsPerPage"))
        if query.filters:
            body["filter"] = [*templates.items(body.get("filter")), *self._filters(query)]
        return self._search(body, offset, size)

    def _search(self, body: dict[str, Any], offset: int, size: int) -> Request:
        path = f"/indexes/{self.index}/search"
        return Request(path, body=given({**body, "offset": offset, "limit": size}))

    def _filters(self, query: Query) -> list[str]:
        return [
            f"{_quoted(self.settings.filter_fields.get(key, key))} = {_quoted(value)}"
            for key, value in query.filters.items()
        ]

    def records(self, reply: str) -> Iterator[Record]:
        for document in map(flat, listed(parsed(reply), "hits")):
            yield document | {"id": document.get(self.settings.id_field or "id")}


PLUGIN = Meilisearch
