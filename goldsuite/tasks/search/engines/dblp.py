"""DBLP's publication search. It has no title field, so a title's words join the query."""

import html
import re
from collections.abc import Iterator
from typing import Any

from goldsuite.tasks.search.engines.preset import (
    Denied,
    Preset,
    Record,
    Request,
    at,
    listed,
    number,
    parsed,
    words,
)
from goldsuite.tasks.search.queries import Query

_PUNCTUATION = "".join(c for c in map(chr, range(33, 127)) if not c.isalnum())
_FACETS = {"venue": "venue", "year": "year"}
_SPACES = re.compile(r"\s+")
_HTML = re.compile(r"\s*<(?!\?xml)")
_BOT_CHECK = (
    "DBLP sent a web page, which is its check for bots. goldsuite does not work round that: "
    "try later, or test an index of the dump at https://dblp.org/xml/"
)


class Dblp(Preset):
    address = "https://dblp.org"
    page = 1000
    reach = 10_000
    rate = 0.5
    _total = 0.0

    def request(self, query: Query, offset: int, size: int) -> Request:
        terms = words(query.text, _PUNCTUATION)
        # A bare word is a prefix, and `$` makes it whole.
        terms += (f"{w}$" for text in query.fields.values() for w in words(text, _PUNCTUATION))
        terms += (
            f"{self.named(_FACETS, key)}:{_SPACES.sub('_', str(value))}:"
            for key, value in query.filters.items()
        )
        q = " ".join(terms)
        return Request(
            "/search/publ/api", {"q": q, "format": "json", "h": size, "f": offset, "c": 0}
        )

    def records(self, reply: str) -> Iterator[Record]:
        if _HTML.match(reply):
            raise Denied(_BOT_CHECK)
        hits = at(parsed(reply), "result")
        self._total = number(at(hits, "hits", "@total")) or 0
        for hit in listed(hits, "hits", "hit", proof=("hits", "@total")):
            texts = {key: _unescaped(at(hit, "info", key)) for key in ("title", "venue", "year")}
            yield {"id": at(hit, "info", "key"), **texts}

    def has_more(self, seen: int) -> bool:
        return seen < self._total  # A page may stop at 100, whatever was asked for.


def _unescaped(value: Any) -> list[str] | str | None:
    if isinstance(value, list):
        return [html.unescape(item) for item in value if isinstance(item, str)]
    return html.unescape(value) if isinstance(value, str) else None


PLUGIN = Dblp
