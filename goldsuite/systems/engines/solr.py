"""Solr, through the edismax parser."""

import re
from collections.abc import Iterator
from urllib.parse import urlencode

from goldsuite.systems.engines._preset import (
    Preset,
    Record,
    Request,
    at,
    flat,
    given,
    listed,
    parsed,
    plain,
)
from goldsuite.tasks.search.queries import Query, Unavailable

_SYNTAX = re.compile(r'[-+&|!(){}\[\]^"~*?:\\/]')
_LONGEST_GET = 1024


def _escaped(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", plain(text))


class Solr(Preset):
    address = "http://localhost:8983/solr"
    page, reach = 1000, 100_000
    takes = ("index", "id_field", "text_fields", "filter_fields")

    def request(self, query: Query, offset: int, size: int) -> Request:
        settings = self.settings
        fields = (f"{key}:({_escaped(text)})" for key, text in query.fields.items())
        # The `term` parser takes the rest of the parameter as it is.
        filters = [
            f"{{!term f={settings.filter_fields.get(key, key)}}}{value}"
            for key, value in query.filters.items()
        ]
        search = {
            "q": " ".join([_escaped(query.text), *fields]).strip() or "*:*",
            "defType": "edismax",
            "q.op": "AND",
            "qf": " ".join(settings.text_fields),
            "fq": filters,
        }
        params = given({**search, "wt": "json", "start": offset, "rows": size})
        path = f"/{self.index}/select"
        if len(urlencode(params, doseq=True)) > _LONGEST_GET:
            return Request(path, body={"params": params})
        return Request(path, params)

    def records(self, reply: str) -> Iterator[Record]:
        content = parsed(reply)
        if at(content, "responseHeader", "partialResults"):
            raise Unavailable("the answer is partial: the search timed out, or a shard failed")
        for document in map(flat, listed(content, "response", "docs")):
            yield document | {"id": document.get(self.settings.id_field or "id")}


PLUGIN = Solr
