"""What a preset supplies: how to word a request, and how to read a reply."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, TypeVar
from urllib.parse import quote

from pydantic import Field

from goldsuite.files.settings import Names
from goldsuite.model.errors import InputError, suggest
from goldsuite.systems.web.settings import WebSettings
from goldsuite.tasks.search.engines import templates
from goldsuite.tasks.search.queries import Malformed, Query, Unavailable, has_words

T = TypeVar("T")
Record = Mapping[str, Any]


class Inexpressible(Exception):
    """The service's language cannot say this query, so the test is skipped."""


class Denied(Unavailable):
    """The service turns this client away, so asking again is of no use."""


@dataclass(frozen=True)
class Allowance:
    """What a reply's headers say that the service allows. None is where they do not say."""

    rate: float | None = None
    """Requests a second."""
    at_once: float | None = None
    left: float | None = None
    """Requests that remain of today's budget."""


@dataclass(frozen=True)
class Request:
    path: str
    params: Mapping[str, str | int | list[str]] = field(default_factory=dict)
    body: Any = None
    """JSON to POST; None for a GET."""


@dataclass(frozen=True)
class Credential:
    """Where the setting `key` goes: in a parameter or in a header."""

    name: str
    header: bool = False
    prefix: str = ""
    required: bool = False


class IndexSettings(WebSettings):
    """The settings of an engine that its preset words a request by."""

    engine: str
    key: str | None = None
    params: dict[str, str] = Field(default_factory=dict)
    index: Annotated[str, Field(min_length=1)] | None = None
    id_field: str | None = None
    text_fields: Names = Field(default_factory=list)
    filter_fields: dict[str, str] = Field(default_factory=dict)
    body: templates.Template | None = None


class Preset(ABC):
    """One is made for each case, so it may remember what that case's earlier replies said."""

    address: ClassVar[str]
    """What `url` usually is. It is suggested and never assumed."""
    page: ClassVar[int]
    """The most hits in one reply."""
    reach: ClassVar[int]
    """The most hits that paging gives."""
    rate: ClassVar[float | None] = None
    credential: ClassVar[Credential | None] = None
    takes: ClassVar[tuple[str, ...]] = ()
    """Which of `index`, `id_field`, `text_fields`, `filter_fields` and `body` apply."""
    past_the_end: ClassVar[int | None] = None
    """The status for a page beyond the last, where that is not an empty page."""
    too_fast: ClassVar[int | None] = None
    """The status for too many requests a second, where that is not 429."""

    def __init__(self, settings: IndexSettings) -> None:
        self.settings = settings
        self.index = quote(settings.index or "", safe="*,${}")
        """As a step of a path. A `${NAME}` in it is filled in later."""

    @abstractmethod
    def request(self, query: Query, offset: int, size: int) -> Request:
        """`offset` is a multiple of `size`, unless `has_more` overruled a short page.

        It may raise `Inexpressible`.
        """

    def own_request(self, body: dict[str, Any], query: Query, offset: int, size: int) -> Request:
        """The same with the user's `body`, for a preset that takes one."""
        raise NotImplementedError

    def most_hits(self, body: dict[str, Any]) -> int | None:
        """How many hits the user's `body` ranks, where the service refuses to be asked for more."""
        return None

    @abstractmethod
    def records(self, reply: str) -> Iterator[Record]:
        """The hits. Raises `Malformed` for another shape, `Unavailable` for a partial answer."""

    def has_more(self, seen: int) -> bool:
        """Whether the last reply said that there are more hits than so many."""
        return False

    def allowance(self, headers: Mapping[str, str]) -> Allowance:
        """The limits that a reply announces."""
        return Allowance()

    def budget(self) -> int | None:
        """The requests that the service grants a day, where it has such a budget."""
        return None

    def named(self, known: Mapping[str, T], key: str) -> T:
        """What the service calls one of the keys that it can search or filter by."""
        if key not in known:
            cause = f"the engine {self.settings.engine} cannot be asked about {key!r} in this way"
            raise InputError(cause, f"Correct the suite's `keys`. {suggest(key, known)}")
        return known[key]


def words(text: str, syntax: str = "") -> list[str]:
    """The text's words without the characters of `syntax`, and with no upper-case operator."""
    split = text.translate(dict.fromkeys(map(ord, syntax), " ")).split()
    kept = [word.lstrip("+-") for word in split if has_words(word)]
    if text.strip() and not kept:
        raise Inexpressible(f"{text!r} has no word to search for")
    return [word.lower() if word in ("AND", "OR", "NOT", "ANDNOT") else word for word in kept]


def plain(text: str, syntax: str = "") -> str:
    return " ".join(words(text, syntax))


def without_comma(value: object) -> str:
    if "," in str(value):
        raise Inexpressible(f"a comma would split the filter {value!r}")
    return str(value)


def given(params: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in params.items() if value not in ("", [], None)}


def parsed(reply: str) -> Any:
    try:
        return json.loads(reply)
    except (ValueError, RecursionError):
        raise Malformed("the reply is not JSON") from None


def at(value: Any, *path: str | int) -> Any:
    """What lies at the end of the path, or None."""
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and step < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def number(text: object) -> float | None:
    """A count that a header or a reply gives, perhaps as a string."""
    return float(str(text)) if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", str(text)) else None


def listed(reply: Any, *path: str, proof: tuple[str, ...] = ()) -> list[Any]:
    """The list of hits. A service that omits an empty one must still send the key `proof`.

    A reply of some other shape must never read as "no results".
    """
    found = at(reply, *path)
    if found is None and proof and at(reply, *proof) is not None:
        return []
    if not isinstance(found, list):
        raise Malformed(f"the reply has no list at {'.'.join(path)}")
    return found


def flat(document: Any) -> dict[str, Any]:
    """A document of the user's own, with `journal.name` for a key of a nested table."""
    flattened = {}
    tables = [("", document)] if isinstance(document, dict) else []
    for prefix, table in tables:
        for key, value in table.items():
            if isinstance(value, dict):
                tables.append((f"{prefix}{key}.", value))
            else:
                flattened[prefix + key] = value
    return flattened
