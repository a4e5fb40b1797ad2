"""Semantic Scholar's relevance search. It has no title field, so a title joins the query."""

from collections.abc import Iterator

from goldsuite.tasks.search.engines.preset import (
    Credential,
    Preset,
    Record,
    Request,
    at,
    listed,
    parsed,
    plain,
    without_comma,
)
from goldsuite.tasks.search.queries import Query

_FILTERS = {"venue": "venue", "year": "year"}


class SemanticScholar(Preset):
    address = "https://api.semanticscholar.org"
    page = 100
    reach = 999
    rate = 1
    past_the_end = 400
    credential = Credential("x-api-key", header=True)
    _has_next = False

    def request(self, query: Query, offset: int, size: int) -> Request:
        text = plain(" ".join([query.text, *query.fields.values()]), "-")
        filters = {self.named(_FILTERS, k): without_comma(v) for k, v in query.filters.items()}
        params = {"query": text, **filters, "fields": "title,venue,year"}
        size = min(size, self.reach - offset)
        return Request("/graph/v1/paper/search", {**params, "offset": offset, "limit": size})

    def records(self, reply: str) -> Iterator[Record]:
        content = parsed(reply)
        self._has_next = bool(at(content, "next") and at(content, "data"))
        for paper in listed(content, "data", proof=("total",)):
            yield {"id": at(paper, "paperId")} | {k: at(paper, k) for k in ("title", *_FILTERS)}

    def has_more(self, seen: int) -> bool:
        return self._has_next


PLUGIN = SemanticScholar
