"""BASE, the Bielefeld Academic Search Engine. A record's free-text source stands for its venue."""

from collections.abc import Iterator

from goldsuite.tasks.search.engines.preset import (
    Credential,
    Inexpressible,
    Preset,
    Record,
    Request,
    at,
    listed,
    parsed,
    plain,
    words,
)
from goldsuite.tasks.search.queries import Query, Unavailable

_SYNTAX = '+&|!(){}[]^"~*?:\\/<>='
_FIELDS = {"title": "dctitle", "venue": "dcsource", "author": "dccreator"}
_QUERY_CHARACTERS = 1000


class Base(Preset):
    address = "https://api.base-search.net"
    page = 100
    reach = 1000
    rate = 1
    credential = Credential("apikey")

    def request(self, query: Query, offset: int, size: int) -> Request:
        terms = words(query.text, _SYNTAX)
        terms += (
            f'{self.named(_FIELDS, key)}:"{plain(str(value), _SYNTAX)}"'
            for key, value in (*query.fields.items(), *query.filters.items())
        )
        if len(text := " AND ".join(terms)) > _QUERY_CHARACTERS:
            raise Inexpressible(f"the query is over BASE's {_QUERY_CHARACTERS:,} characters")
        params = {"func": "PerformSearch", "query": text, "format": "json"}
        path = "/cgi-bin/BaseHttpSearchInterface.fcgi"
        return Request(path, {**params, "hits": size, "offset": offset})

    def records(self, reply: str) -> Iterator[Record]:
        content = parsed(reply)
        if refusal := at(content, "error"):  # It comes with status 200.
            raise Unavailable(f"BASE refused access: {refusal}")
        for doc in listed(content, "response", "docs"):
            yield {"id": at(doc, "dcdocid")} | {k: at(doc, name) for k, name in _FIELDS.items()}


PLUGIN = Base
