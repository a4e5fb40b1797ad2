"""Crossref's REST API. Its queries are plain words: it has no phrases and no operators."""

import html
import re
from collections.abc import Iterator, Mapping

from goldsuite.tasks.search.engines.preset import (
    Allowance,
    Preset,
    Record,
    Request,
    at,
    given,
    listed,
    number,
    parsed,
    without_comma,
)
from goldsuite.tasks.search.queries import Query

_FIELDS = {"title": "query.bibliographic", "venue": "query.container-title"}
_FILTERS = {"venue": "container-title:{0}", "year": "from-pub-date:{0},until-pub-date:{0}"}
_MARKUP = re.compile(r"</?[a-z][^<>]*>")


class Crossref(Preset):
    address = "https://api.crossref.org"
    page = 1000
    reach = 10_000
    rate = 1

    def request(self, query: Query, offset: int, size: int) -> Request:
        filters = (
            self.named(_FILTERS, key).format(without_comma(value))
            for key, value in query.filters.items()
        )
        params = {
            "query": query.text,
            **{self.named(_FIELDS, key): text for key, text in query.fields.items()},
            "filter": ",".join(filters),
            "select": "DOI,title,container-title,issued",
        }
        return Request("/works", given({**params, "rows": size, "offset": offset}))

    def records(self, reply: str) -> Iterator[Record]:
        for item in listed(parsed(reply), "message", "items"):
            title = str(at(item, "title", 0) or "")
            yield {
                "id": at(item, "DOI"),
                "title": html.unescape(_MARKUP.sub("", title)),
                "venue": at(item, "container-title"),
                "year": at(item, "issued", "date-parts", 0, 0),
            }

    def allowance(self, headers: Mapping[str, str]) -> Allowance:
        requests = number(headers.get("x-rate-limit-limit"))
        seconds = number(headers.get("x-rate-limit-interval", "1s").removesuffix("s"))
        rate = requests / seconds if requests and seconds else None
        return Allowance(rate, at_once=number(headers.get("x-concurrency-limit")))


PLUGIN = Crossref
