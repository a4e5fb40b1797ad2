"""Solr, through the edismax parser."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from goldsuite.tasks.search.engines import templates
from goldsuite.tasks.search.engines.preset import (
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
# The keys of a JSON request. Any other key of the user's is a parameter, such as `qf`.
_JSON_KEYS = ("query", "queries", "filter", "fields", "sort", "facet")
_PAGING = ("start", "rows", "offset", "limit")
_VERBATIM_PARSERS = ("term", "field", "prefix", "raw", "knn_text_to_vector")
_PARSER = re.compile(r"\{!(?:type=)?(\w*)([^}]*\})?")
_QUOTES = re.compile(r"""['"\\]""")


def _escaped(text: str) -> str:
    return templates.backslashed(plain(text), _SYNTAX)


def _escaped_for(text: str, place: templates.Place) -> str:
    """The text as its parser needs it, be that named by a key or by `{!name ...}`."""
    parsers = _PARSER.findall(place.before)
    name, closed = parsers[-1] if parsers else ("".join(place.keys[-2:-1]), True)
    # Solr would expand `${...}` anywhere in a request.
    text = text.replace("${", "$ {") if name in _VERBATIM_PARSERS else _escaped(text)
    if closed:
        return text
    text = templates.backslashed(text, _QUOTES)
    return f"'{text}'" if place.before.endswith("=") else text


class Solr(Preset):
    address = "http://localhost:8983/solr"
    page = 1000
    reach = 100_000
    takes = ("index", "id_field", "text_fields", "filter_fields", "body")

    def request(self, query: Query, offset: int, size: int) -> Request:
        settings = self.settings
        fields = (f"{key}:({_escaped(text)})" for key, text in query.fields.items())
        search = {
            "q": " ".join([_escaped(query.text), *fields]).strip() or "*:*",
            "defType": "edismax",
            "q.op": "AND",
            "qf": " ".join(settings.text_fields),
            "fq": self._filters(query),
        }
        params = given({**search, "wt": "json", "start": offset, "rows": size})
        path = f"/{self.index}/select"
        if len(urlencode(params, doseq=True)) > _LONGEST_GET:
            return Request(path, body={"params": params})
        return Request(path, params)

    def own_request(self, body: dict[str, Any], query: Query, offset: int, size: int) -> Request:
        body = templates.filled(body, query, _escaped_for)
        request = {key: body.pop(key) for key in _JSON_KEYS if key in body}
        params = body.pop("params", {}) | body
        params = {name: value for name, value in params.items() if name not in _PAGING}
        params["fq"] = [*templates.items(params.get("fq")), *self._filters(query)]
        request["params"] = given({**params, "wt": "json", "start": offset, "rows": size})
        return Request(f"/{self.index}/select", body=request)

    def _filters(self, query: Query) -> list[str]:
        # The `term` parser takes the rest of the parameter as it is.
        return [
            f"{{!term f={self.settings.filter_fields.get(key, key)}}}{value}"
            for key, value in query.filters.items()
        ]

    def records(self, reply: str) -> Iterator[Record]:
        content = parsed(reply)
        if at(content, "responseHeader", "partialResults"):
            raise Unavailable("the answer is partial: the search timed out, or a shard failed")
        for document in map(flat, listed(content, "response", "docs")):
            yield document | {"id": document.get(self.settings.id_field or "id")}


PLUGIN = Solr
