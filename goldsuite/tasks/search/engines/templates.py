"""The user's own request body, and how a query's words get into it."""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, JsonValue

from goldsuite.files.settings import refusal
from goldsuite.tasks.search.queries import Query

TEXT = "{text}"


@dataclass(frozen=True)
class Place:
    """Where a `{text}` stands: under which keys, and after what in its string."""

    keys: tuple[str, ...]
    before: str


Escape = Callable[[str, Place], str]


def _template(body: Any) -> Any:
    if isinstance(body, str):
        try:
            body = json.loads(body)
        except ValueError as error:
            cure = f'Correct it. The placeholder goes inside a string: "{TEXT}".'
            raise refusal(f"`body` is not JSON: {error}", cure) from None
    if not isinstance(body, dict) or not isinstance(body.get("params", {}), dict):
        raise refusal("this `body` cannot be sent", "Write a table, or a JSON object in a string.")
    if filled(body, Query(), lambda text, place: text) == body:
        raise refusal("`body` would not hold the query", f"Put {TEXT} in one of its values.")
    return body


Template = Annotated[dict[str, JsonValue], BeforeValidator(_template)]


def filled(
    body: dict[str, Any], query: Query, escape: Escape, without: Collection[str] = ()
) -> dict[str, Any]:
    """A copy with the query's words for each `{text}`, as if typed into a search box."""
    text = " ".join([query.text, *query.fields.values()]).strip()

    def fill(value: Any, keys: tuple[str, ...]) -> Any:
        if isinstance(value, dict):
            return {key: fill(inner, (*keys, key)) for key, inner in value.items()}
        if isinstance(value, list):
            return [fill(inner, keys) for inner in value]
        if not isinstance(value, str):
            return value
        return re.sub(
            re.escape(TEXT),
            lambda hole: escape(text, Place(keys, value[: hole.start()].replace(TEXT, "text"))),
            value,
        )

    return {key: fill(value, (key,)) for key, value in body.items() if key not in without}


def backslashed(text: str, syntax: re.Pattern[str]) -> str:
    """The text with a backslash before each character of the syntax."""
    return syntax.sub(r"\\\g<0>", text)


def items(value: Any) -> list[Any]:
    """A setting that may be absent, single or a list, as a list."""
    if isinstance(value, list):
        return value
    return [value] if value else []
