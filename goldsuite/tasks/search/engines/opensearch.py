"""OpenSearch. `match` and `term` queries take text as it is, unlike a few others."""

import re
from collections.abc import Iterator
from typing import Any

from goldsuite.tasks.search.engines import templates
from goldsuite.tasks.search.engines.preset import (
    Credential,
    Preset,
    Record,
    Request,
    at,
    flat,
    listed,
    number,
    parsed,
    plain,
)
from goldsuite.tasks.search.queries import Query, Unavailable, Value

_QUERY_STRING = re.compile(r'[-+=&|!(){}\[\]^"~*?:\\/]')
_SIMPLE_QUERY_STRING = re.compile(r'[-+|"*()~\\]')
_PATTERNS = {"wildcard": re.compile(r"[*?\\]"), "regexp": re.compile(r"[^\w\s]")}
_WINDOWED = ("rrf", "linear", "text_similarity_reranker", "rule")
_USUAL_WINDOW = 10


def _escaped(text: str, place: templates.Place) -> str:
    """The text as the kind of query that it stands in needs it."""
    if any(key.startswith("match") for key in place.keys[-3:-1]):
        return text  # Whatever its field is called.
    if "query_string" in place.keys:
        return templates.backslashed(plain(text, "<>"), _QUERY_STRING)  # Those two have no escape.
    if "simple_query_string" in place.keys:
        return templates.backslashed(text, _SIMPLE_QUERY_STRING)
    for kind, syntax in _PATTERNS.items():
        # The kind is followed by a field's name, and then perhaps by the pattern's own key.
        if place.keys[-2:-1] == (kind,) or place.keys[-3::2] in ((kind, "value"), (kind, kind)):
            return templates.backslashed(text, syntax)
    return text


class OpenSearch(Preset):
    address = "http://localhost:9200"
    page = reach = 10_000
    credential = Credential("Authorization", header=True, prefix="ApiKey ")
    takes = ("index", "id_field", "text_fields", "filter_fields", "body")

    def request(self, query: Query, offset: int, size: int) -> Request:
        must: list[Any] = [
            {"match": {key: {"query": text, "operator": "and"}}}
            for key, text in query.fields.items()
        ]
        if query.text:
            anywhere = {"fields": self.settings.text_fields or ["*"], "type": "cross_fields"}
            all_words = {"query": query.text, "operator": "and", "lenient": True}
            must.insert(0, {"multi_match": all_words | anywhere})
        matching = {"bool": {"must": must, "filter": self._edit_rules(query)}}
        return self._search({"query": matching}, offset, size)

    def own_request(self, body: dict[str, Any], query: Query, offset: int, size: int) -> Request:
        body = templates.filled(body, query, _escaped)
        if query.filters:
            # Not round the user's query, as a hybrid one may not stand inside another.
            filters = [*templates.items(body.get("post_filter")), *self._edit_rules(query)]
            body["post_filter"] = {"bool": {"filter": filters}}
        return self._search(body, offset, size)

    def most_hits(self, body: dict[str, Any]) -> int | None:
        """Elasticsearch's window stays as it is, since a wider one would rank otherwise."""
        ranker = body.get("retriever") or body.get("rank")
        for kind, settings in ranker.items() if isinstance(ranker, dict) else ():
            windows = [at(settings, "rank_window_size"), at(settings, "window_size")]
            windows += (at(one, "window_size") for one in templates.items(at(settings, "rescore")))
            if sizes := [int(size) for size in map(number, windows) if size]:
                return min(sizes)
            if kind in _WINDOWED:
                return _USUAL_WINDOW
        return None

    def _search(self, body: dict[str, Any], offset: int, size: int) -> Request:
        return Request(f"/{self.index}/_search", body=body | {"from": offset, "size": size})

    def _edit_rules(self, query: Query) -> list[Any]:
        return [{"term": {self._exact(key, value): value}} for key, value in query.filters.items()]

    def _exact(self, key: str, value: Value) -> str:
        """By default, the field that dynamic mapping makes."""
        return self.settings.filter_fields.get(key, key + ".keyword" * isinstance(value, str))

    def records(self, reply: str) -> Iterator[Record]:
        content = parsed(reply)
        if at(content, "timed_out") or at(content, "_shards", "failed"):
            raise Unavailable("the answer is partial: the search timed out, or a shard failed")
        for hit in listed(content, "hits", "hits"):
            document = flat(at(hit, "_source"))
            own = self.settings.id_field
            yield document | {"id": document.get(own) if own else at(hit, "_id")}


PLUGIN = OpenSearch
