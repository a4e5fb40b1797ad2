"""OpenAlex. It filters by a venue's id, which is carried over from the hit that named it."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from goldsuite.tasks.search.engines.preset import (
    Allowance,
    Credential,
    Inexpressible,
    Preset,
    Record,
    Request,
    at,
    given,
    listed,
    number,
    parsed,
    plain,
)
from goldsuite.tasks.search.queries import Query, Value

_SYNTAX = '"()*?~,|!:\\'
_FIELDS = {"title": "title.search"}
_FILTERS = {"venue": "primary_location.source.id", "year": "publication_year"}
_CREDITS_A_SEARCH = 10


class OpenAlex(Preset):
    address = "https://api.openalex.org"
    page = 100
    reach = 10_000
    rate = 10
    too_fast = 403
    credential = Credential("api_key")

    @cached_property
    def _venue_ids(self) -> dict[str, str]:
        return {}

    def request(self, query: Query, offset: int, size: int) -> Request:
        filters = [f"{self.named(_FIELDS, k)}:{plain(v, _SYNTAX)}" for k, v in query.fields.items()]
        filters += (self._filter(key, value) for key, value in query.filters.items())
        params = {
            "search": plain(query.text, _SYNTAX),
            "filter": ",".join(filters),
            "select": "id,title,primary_location,publication_year",
        }
        return Request("/works", given({**params, "per-page": size, "page": offset // size + 1}))

    def _filter(self, key: str, value: Value) -> str:
        if key == "venue" and not (value := self._venue_ids.get(str(value), "")):
            raise Inexpressible("the venue has no OpenAlex id")
        return f"{self.named(_FILTERS, key)}:{value}"

    def records(self, reply: str) -> Iterator[Record]:
        for work in listed(parsed(reply), "results"):
            source = at(work, "primary_location", "source")
            venue = at(source, "display_name")
            self._venue_ids.setdefault(str(venue), str(at(source, "id") or "").rpartition("/")[2])
            yield {
                "id": at(work, "id"),
                "title": at(work, "title"),
                "venue": venue,
                "year": at(work, "publication_year"),
            }

    def allowance(self, headers: Mapping[str, str]) -> Allowance:
        credits = number(headers.get("x-ratelimit-remaining"))
        return Allowance(left=None if credits is None else credits // _CREDITS_A_SEARCH)

    def budget(self) -> int:
        return 1000 if self.settings.key or "api_key" in self.settings.params else 100


PLUGIN = OpenAlex
