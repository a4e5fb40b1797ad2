"""Meilisearch. It heeds only the first ten words of a query, and has one text for all fields."""

from collections.abc import Iterator

from goldsuite.systems.engines._preset import (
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


class Meilisearch(Preset):
    address = "http://localhost:7700"
    page = reach = 1000
    credential = Credential("Authorization", header=True, prefix="Bearer ")
    takes = ("index", "id_field", "text_fields", "filter_fields")

    def request(self, query: Query, offset: int, size: int) -> Request:
        settings = self.settings
        text = plain(" ".join([query.text, *query.fields.values()]), '"')
        body = {
            "q": text and f"{text} ",  # Without the space, the last word would be a prefix.
            "attributesToSearchOn": settings.text_fields if query.text else list(query.fields),
            "filter": [
                f"{_quoted(settings.filter_fields.get(key, key))} = {_quoted(value)}"
                for key, value in query.filters.items()
            ],
            "matchingStrategy": "all",
        }
        path = f"/indexes/{self.index}/search"
        return Request(path, body=given({**body, "offset": offset, "limit": size}))

    def records(self, reply: str) -> Iterator[Record]:
        for document in map(flat, listed(parsed(reply), "hits")):
            yield document | {"id": document.get(self.settings.id_field or "id")}


PLUGIN = Meilisearch
