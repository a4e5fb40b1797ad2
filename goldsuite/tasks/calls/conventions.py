"""What makes a name and an argument right: JSON's own rules, or the leaderboard's."""

import re
from collections.abc import Sequence
from typing import Any

from goldsuite.tasks.calls import matchers
from goldsuite.tasks.calls.records import ExpectedCalls
from goldsuite.tasks.calls.tools import Tool

TYPES: dict[str, type] = {
    "string": str,
    "integer": int,
    "number": float,
    "boolean": bool,
    "array": list,
    "object": dict,
}
_IGNORED_CHARACTERS = re.compile(r"[ ,./\-_*^]")


class Conventions:
    """Values compare as JSON, and the golden alone says what is right."""

    takes_first_fit = False
    """Whether each expected call takes the first answered one that fits, with no going back."""

    def name(self, name: str) -> str:
        """A function's name, as it is compared."""
        return name

    def declares(self, function: str, argument: str) -> bool:
        """Whether an argument that the golden has may be given at all."""
        return True

    def required(self, function: str) -> Sequence[str]:
        """The arguments that must be given, whatever the golden says."""
        return ()

    def fits(self, function: str, argument: str, pattern: Any, value: Any) -> bool:
        """Whether an argument's value is right."""
        return matchers.fits(pattern, value)


class Leaderboard(Conventions):
    """The verdicts of the Berkeley Function Calling Leaderboard's checker.

    It heeds the schema's types, is lax about strings, and reads an optional value as `""` too.
    """

    takes_first_fit = True

    def __init__(self, tools: Sequence[Tool]) -> None:
        self._schemas = {tool.name: tool.schema for tool in tools}

    def name(self, name: str) -> str:
        return offered_name(name)

    def declares(self, function: str, argument: str) -> bool:
        return argument in self._properties(function)

    def required(self, function: str) -> Sequence[str]:
        required = self._schemas.get(function, {}).get("required")
        return [str(name) for name in required] if isinstance(required, list) else ()

    def fits(self, function: str, argument: str, pattern: Any, value: Any) -> bool:
        schema = self._properties(function)[argument]
        declared = _type(schema)
        accepted = _accepted(pattern)
        if declared is float and type(value) is int and abs(value) < 1e308:
            value = float(value)
        expected = _first_type(accepted) or declared
        if type(value) not in (declared, expected):
            return False
        is_list = declared is list and isinstance(value, list)
        item_type = _type(schema.get("items")) if is_list else None
        if item_type and not any(_has_item_types(value, item_type, one) for one in accepted):
            return False
        if expected is not declared:
            return any(_equal(option, value) for option in accepted)
        if is_list:
            item_fits = _object_fits if item_type is dict else _equal_laxly
            lists: list[Any] = [[] if option == "" else option for option in accepted]
            return any(
                isinstance(one, list) and len(one) == len(value) and all(map(item_fits, one, value))
                for one in lists
            )
        value_fits = _object_fits if declared is dict else _equal_laxly
        return any(value_fits(option, value) for option in accepted)

    def _properties(self, function: str) -> dict[str, Any]:
        properties = self._schemas.get(function, {}).get("properties")
        return properties if isinstance(properties, dict) else {}


def of(golden: ExpectedCalls) -> Conventions:
    """Those by which a case is judged."""
    return Leaderboard(golden.tools or ()) if golden.is_leaderboard else Conventions()


def offered_name(name: str) -> str:
    """A function of the leaderboard as a model is offered it, since OpenAI allows no dot."""
    return name.replace(".", "_")


def _type(schema: Any) -> type | None:
    return TYPES.get(str(schema.get("type"))) if isinstance(schema, dict) else None


def _accepted(pattern: Any) -> list[Any]:
    return matchers.options(pattern) + [""] * matchers.is_optional(pattern)


def _first_type(accepted: Sequence[Any]) -> type | None:
    return next((type(option) for option in accepted if option != ""), None)


def _has_item_types(items: list[Any], declared: type, option: Any) -> bool:
    if not isinstance(option, list):
        return True
    return all(type(item) in (declared, _first_type(option)) for item in items)


def _equal(option: Any, value: Any) -> bool:
    """As Python has it, where 1 is true."""
    return bool(option == matchers.literal(value)) or matchers.fits(option, value)


def _equal_laxly(option: Any, value: Any) -> bool:
    if isinstance(option, str) and isinstance(value, str):
        return _normalised(option) == _normalised(value)
    return _equal(option, value)


def _normalised(text: str) -> str:
    return _IGNORED_CHARACTERS.sub("", text).lower().replace("'", '"')


def _object_fits(option: Any, value: Any) -> bool:
    if not (isinstance(option, dict) and isinstance(value, dict)):
        return False
    patterns = matchers.members(option)
    return value.keys() <= patterns.keys() and all(
        any(_equal_laxly(accepted, value[key]) for accepted in _accepted(pattern))
        if key in value
        else matchers.is_optional(pattern)
        for key, pattern in patterns.items()
    )
