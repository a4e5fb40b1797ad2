"""What is put to a search engine, and what comes back."""

import json
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

from msgspec import Struct

from goldsuite.model.text import composed, one_line

Value = str | int | float | bool
Hit = dict[str, Any]
"""A record: its `id` as text, and under any other key a `Value` or a list of them."""


class Query(Struct, frozen=True):
    text: str = ""
    fields: dict[str, str] = {}
    """Words to find in one field."""
    filters: dict[str, Value] = {}
    """Values that hits must have."""

    def __str__(self) -> str:
        fields = (f"{key}:{_literal(words)}" for key, words in self.fields.items())
        filters = (f"{key}={_literal(value)}" for key, value in self.filters.items())
        return " ".join(filter(None, (self.text, *fields, *filters)))


def _literal(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False)


class Reply(Struct, frozen=True):
    query: Query
    limit: int
    hits: list[Hit] = []
    error: str = ""
    """The engine's words, where it refused the query."""
    unsent: str = ""
    """Why the engine's language cannot express the query, where it cannot."""
    request: str = ""
    """How to get this reply again. It holds no secret."""
    again: bool = False
    """The query had been put before, and was repeated to see whether the answer stays."""

    @property
    def ids(self) -> list[str]:
        return [hit["id"] for hit in self.hits]

    def rank(self, id: str) -> int:
        """From 1; 0 where the record is not among the hits."""
        return self.ids.index(id) + 1 if id in self.ids else 0


Engine = Callable[[Query, int], Reply]
"""Gives at least the first so many hits. It may raise `Unavailable` or `Malformed`."""


class Unavailable(Exception):
    """The engine could not be asked, so the case is not run."""


class Malformed(Exception):
    """The engine's answer is not a list of records, so the case has no output."""


def hit_of(record: object, keys: Collection[str] | None = None) -> Hit:
    """A record as plain data: its id, and those of `keys` (or of all keys) that have a value."""
    if not isinstance(record, Mapping):
        raise Malformed(f"a record is a {type(record).__name__}, not a table with an `id`")
    id = _plain(record.get("id"))
    if id is None or isinstance(id, list):
        raise Malformed("a record has no `id`")
    kept = {key: _plain(record.get(key)) for key in (record if keys is None else keys)}
    return {"id": str(id)} | {k: v for k, v in kept.items() if v is not None and k != "id"}


def _plain(value: object) -> Value | list[Value] | None:
    if isinstance(value, list | tuple):
        return [one for item in value if (one := _scalar(item)) is not None] or None
    return _scalar(value)


def _scalar(value: object) -> Value | None:
    if value is None or isinstance(value, Mapping | list | tuple):
        return None
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if type(value) in (int, bool):
        return value  # type: ignore[return-value]
    text = str(value).encode(errors="replace").decode()
    return text if text.strip() else None


def values(hit: Hit, key: str) -> list[Value]:
    found = hit.get(key, [])
    return found if isinstance(found, list) else [found]


def folded(value: Value) -> str:
    """A value without the differences that engines commonly overlook: case and white space."""
    return composed(one_line(str(value))).casefold()


def has_value(hit: Hit, key: str, value: Value) -> bool:
    return folded(value) in map(folded, values(hit, key))


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
