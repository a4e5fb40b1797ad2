"""OpenSearch. `match` and `term` queries take text as it is, so nothing needs escaping."""

from collections.abc import Iterator
from typing import Any

from goldsuite.systems.engines._preset import (
    Credential,
    Preset,
    Record,
    Request,
    at,
    flat,
    listed,
    parsed,
)
from goldsuite.tasks.search.queries import Query, Unavailable, Value


class OpenSearch(Preset):
    address = "http://localhost:9200"
    page = reach = 10_000
    credential = Credential("Authorization", header=True, prefix="ApiKey ")
    takes = ("index", "id_field", "text_fields", "filter_fields")

    def request(self, query: Query, offset: int, size: int) -> Request:
        must: list[Any] = [
            {"match": {key: {"query": text, "operator": "and"}}}
            for key, text in query.fields.items()
        ]
        if query.text:
            anywhere = {"fields": self.settings.text_fields or ["*"], "type": "cross_fields"}
            all_words = {"query": query.text, "operator": "and", "lenient": True}
            must.insert(0, {"multi_match": all_words | anywhere})
        terms = [{"term": {self._exact(key, value): value}} for key, value in query.filters.items()]
        body = {"query": {"bool": {"must": must, "filter": terms}}, "from": offset, "size": size}
        return Request(f"/{self.index}/_search", body=body)

    def _exact(self, key: str, value: Value) -> str:
        """By default, the field that dynamic mapping makes."""
        return self.settings.filter_fields.get(key, key + ".keyword" * isinstance(value, str))

    def records(self, reply: str) -> Iterator[Record]:
        content = parsed(reply)
        if at(content, "timed_out") or at(content, "_shards", "failed"):
            raise Unavailable("the answer is partial: the search timed out, or a shard failed")
        for hit in listed(content, "hits", "hits"):
            document, own = flat(at(hit, "_source")), self.settings.id_field
            yield document | {"id": document.get(own) if own else at(hit, "_id")}


PLUGIN = OpenSearch
