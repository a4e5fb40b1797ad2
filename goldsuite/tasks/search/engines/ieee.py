"""IEEE Xplore's metadata search. No sort order is asked for, which leaves it by relevance."""

from collections.abc import Iterator

from goldsuite.tasks.search.engines.preset import (
    Credential,
    Preset,
    Record,
    Request,
    at,
    given,
    listed,
    parsed,
    plain,
)
from goldsuite.tasks.search.queries import Query

_SYNTAX = '"()*?:'
_NAMES = {"title": "article_title", "venue": "publication_title", "year": "publication_year"}


class Ieee(Preset):
    address = "https://ieeexploreapi.ieee.org"
    page = 200
    reach = 10_000
    rate = 10
    credential = Credential("apikey", required=True)

    def request(self, query: Query, offset: int, size: int) -> Request:
        params = {
            "querytext": plain(query.text, _SYNTAX),
            **{
                self.named(_NAMES, key): plain(str(value), _SYNTAX)
                for key, value in (*query.fields.items(), *query.filters.items())
            },
        }
        paging = {"format": "json", "start_record": offset + 1, "max_records": size}
        return Request("/api/v1/search/articles", given({**params, **paging}))

    def records(self, reply: str) -> Iterator[Record]:
        for article in listed(parsed(reply), "articles", proof=("total_records",)):
            yield {
                "id": at(article, "article_number"),
                "title": at(article, "title"),
                "venue": at(article, "publication_title"),
                "year": at(article, "publication_year"),
            }


PLUGIN = Ieee
