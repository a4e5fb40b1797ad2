"""What a dialect is: paths to the parts of a record, as data or as a suite's `fields`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from goldsuite.model.errors import InputError, suggest

PARTS = ("id", "text", "intent", "slots", "tokens", "tags", "case_tags", "context")
_KEYS = (*PARTS, "records", "skip")
_LEADING = ("subexpression", "index_expression", "projection", "filter_projection", "pipe")


@dataclass(frozen=True)
class Dialect:
    """One way in which a tool writes its records. Paths are JMESPath.

    Besides the parts, `fields` may have `records`, the path to their list in a document, and
    `skip`, which is true of a record that is no case. Other parts go by their usual names.
    """

    sign: str
    """True of some record, in a file that is in this dialect."""
    fields: Mapping[str, str]
    refusals: Mapping[str, str] = field(default_factory=dict)
    """What is true of a record that cannot be read without a guess, and the cause to give."""
    is_fallback: bool = False
    """Whether it gives way where another key has a usual name for the same part."""


def check(fields: Mapping[str, Any]) -> None:
    """Raise if a suite's `fields` could not work on any file."""
    for key, path in fields.items():
        if key not in _KEYS:
            raise InputError(f"unknown key {key!r} in `fields`", suggest(key, _KEYS))
        if not isinstance(path, str):
            raise InputError(f"fields.{key} is not text", "Give a key, a column or a path.")


def find(path: str, value: Any) -> Any:
    """What `take` gives, or None for a record of another shape."""
    try:
        return take(path, value)
    except InputError:
        return None


def take(path: str, value: Any) -> Any:
    """What a key or a column holds, whatever its spelling; or else what the path leads to."""
    if isinstance(value, dict) and path in value:
        return value[path]
    try:
        expression = _compiled(path)
        return expression.search(value) if expression else None
    except (ValueError, TypeError) as error:
        cure = "Give the record the keys and the types that the others have."
        raise InputError(f"the record does not fit the path {path!r}: {error}", cure) from None


def is_path(path: str) -> bool:
    """Whether it is well-formed JMESPath."""
    return _compiled(path) is not None


@cache
def _compiled(path: str) -> Any:
    import jmespath

    try:
        return jmespath.compile(path)
    except (ValueError, RecursionError):
        return None


@cache
def keys_in(path: str) -> frozenset[str]:
    """The keys of a record that a path reads."""
    expression = _compiled(path)
    return frozenset([path, *(_first_keys(expression.parsed) if expression else ())])


def _first_keys(node: Any) -> Iterator[str]:
    if node["type"] == "field":
        yield node["value"]
    children = [child for child in node["children"] if isinstance(child, dict)]
    for child in children[:1] if node["type"] in _LEADING else children:
        yield from _first_keys(child)
