"""arXiv's Atom API. A paper's categories, the primary one first, stand in for its venue."""

import re
from collections.abc import Iterator

from lxml import etree

from goldsuite.model.text import one_line
from goldsuite.tasks.search.engines.preset import Preset, Record, Request, plain, words
from goldsuite.tasks.search.queries import Malformed, Query, Unavailable

_SYNTAX = '"():[]{}*?\\^~'
_FIELDS = {"title": "ti", "author": "au", "venue": "cat"}
_FILTERS = {"venue": "cat"}
_NAMES = {
    "a": "http://www.w3.org/2005/Atom",
    "x": "http://arxiv.org/schemas/atom",
    "o": "http://a9.com/-/spec/opensearch/1.1/",
}


class Arxiv(Preset):
    address = "https://export.arxiv.org"
    page = 2000
    reach = 30_000
    rate = 1 / 3

    def request(self, query: Query, offset: int, size: int) -> Request:
        terms = [f"all:{word}" for word in words(query.text, _SYNTAX)]
        terms += (
            f'{self.named(_FIELDS, k)}:"{plain(v, _SYNTAX)}"' for k, v in query.fields.items()
        )
        terms += (f"{self.named(_FILTERS, key)}:{value}" for key, value in query.filters.items())
        paging = {"start": offset, "max_results": size}
        return Request(
            "/api/query", {"search_query": " AND ".join(terms), **paging, "sortBy": "relevance"}
        )

    def records(self, reply: str) -> Iterator[Record]:
        feed = _feed(reply)
        entries = feed.findall("a:entry", _NAMES)
        total, start = (_number(feed, name) for name in ("o:totalResults", "o:startIndex"))
        if not entries and total > start:
            raise Unavailable("arXiv sent an empty page of a list that has more")
        for entry in entries:
            address = entry.findtext("a:id", "", _NAMES)
            if "/api/errors" in address:
                raise Malformed(f"arXiv reports: {entry.findtext('a:summary', '', _NAMES)}")
            categories = (
                category.get("term")
                for tag in ("x:primary_category", "a:category")
                for category in entry.findall(tag, _NAMES)
            )
            yield {
                # Without its version, so that a revised paper stays the same record.
                "id": re.sub(r"v\d+$", "", address.rpartition("/abs/")[2]),
                "title": one_line(entry.findtext("a:title", "", _NAMES)),
                "venue": list(dict.fromkeys(categories)),
                "author": [name.text for name in entry.findall("a:author/a:name", _NAMES)],
            }


def _feed(reply: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        feed = etree.fromstring(reply.encode(), parser)
    except etree.XMLSyntaxError:
        raise Malformed("the reply is not XML") from None
    if feed.getroottree().docinfo.doctype:
        raise Malformed("the reply has a DTD, so it is no Atom feed")
    return feed


def _number(feed: etree._Element, tag: str) -> int:
    try:
        return int(feed.findtext(tag, "", _NAMES))
    except ValueError:
        raise Malformed(f"the reply has no {tag[2:]}") from None


PLUGIN = Arxiv
