"""Golden calls that their own tools forbid, which no model that follows the schema can give."""

from collections.abc import Iterator, Sequence
from typing import Any

from goldsuite.model.errors import suggest
from goldsuite.tasks.calls import matchers, schema_patterns
from goldsuite.tasks.calls.records import Call, ExpectedCalls
from goldsuite.tasks.calls.tools import Tool

_ALLOWS_OTHERS = ("additionalProperties", "patternProperties", "$ref", "anyOf", "oneOf", "allOf")


class _AnyText(str):
    """Stands for whatever a `$regex` allows, of which only the type is known."""


class _AnyValue(_AnyText):
    """Stands for whatever `$contains`, `$not` or `$all` allows."""


def of_object(expected: Call, schema: dict[str, Any]) -> list[str]:
    """Each way in which the suite's schema forbids a structured answer that the golden allows."""
    faults = dict.fromkeys([*_undeclared(expected, schema), *_invalid(expected, schema)])
    return [f"the suite's schema forbids the golden's json: {fault}" for fault in faults]


def problems(gold: ExpectedCalls, tools: Sequence[Tool]) -> list[str]:
    """Each way in which the tools forbid an expected call, or a value that it allows."""
    calls = map(_without_blanks, gold.calls) if gold.is_leaderboard else gold.calls
    return list(dict.fromkeys(problem for call in calls for problem in _of_call(call, tools)))


def _without_blanks(call: Call) -> Call:
    """The leaderboard lists an argument that must be left out with `""` alone."""
    blank = {matchers.OPTIONAL: ""}
    return Call(call.name, {key: value for key, value in call.arguments.items() if value != blank})


def _of_call(call: Call, tools: Sequence[Tool]) -> list[str]:
    tool = next((tool for tool in tools if tool.name == call.name), None)
    if (tool is None or tool.is_built_in) and any(tool.is_built_in for tool in tools):
        return []  # Only its provider knows what a built-in tool declares.
    if tool is None:
        nearest = suggest(call.name, (tool.name for tool in tools))
        return [f"the golden calls {call.name}, which is not among its tools. {nearest}"]
    faults = [*_undeclared(call, tool.schema), *_invalid(call, tool.schema)]
    return [f"the schema of {call.name} forbids the golden's call: {fault}" for fault in faults]


def _undeclared(call: Call, schema: dict[str, Any]) -> Iterator[str]:
    """JSON Schema lets these pass by default, but a model is not told of them."""
    if schema.keys().isdisjoint(_ALLOWS_OTHERS):
        declared = schema.get("properties", {})
        yield from (f"it has no argument {key!r}" for key in call.arguments if key not in declared)


def _invalid(call: Call, schema: dict[str, Any]) -> Iterator[str]:
    from referencing.exceptions import Unresolvable

    validator = schema_patterns.validator(call.name, schema)
    try:
        for arguments in _objects(call.arguments):
            for error in validator.iter_errors(arguments):
                if not _is_undecided(error):
                    where = ".".join(map(str, error.absolute_path))
                    yield f"{where}: {error.message}" if where else error.message
    except Unresolvable as error:
        yield f"its $ref {error.ref!r} leads nowhere"
    except RecursionError:
        yield "its $ref leads in a circle"


def _is_undecided(error: Any) -> bool:
    if error.context:
        return any(map(_is_undecided, error.context))
    if isinstance(error.instance, _AnyValue):
        return True
    return isinstance(error.instance, _AnyText) and error.validator != "type"


def _examples(pattern: Any) -> list[Any]:
    """Values that fit the pattern, among which each of its options occurs."""
    matcher = matchers.matcher_of(pattern)
    if matcher in (matchers.ANY, matchers.OPTIONAL):
        return [value for option in matchers.options(pattern) for value in _examples(option)]
    if matcher == matchers.REGEX:
        return [_AnyText(matchers.described(pattern))]
    if matcher in (matchers.CONTAINS, matchers.NOT, matchers.ALL):
        return [_AnyValue(matchers.described(pattern))]
    if matcher == matchers.NEAR:
        return [pattern[matchers.NEAR][0]]
    if isinstance(pattern, dict):
        return _objects(matchers.members(pattern))
    if isinstance(pattern, list):
        return [list(items.values()) for items in _objects(dict(enumerate(pattern)))]
    return [pattern]


def _objects(patterns: dict[Any, Any]) -> list[dict[Any, Any]]:
    """The object of every key's first option, and then that with one key changed at a time."""
    choices = {key: _examples(pattern) for key, pattern in patterns.items()}
    first = {key: values[0] for key, values in choices.items()}
    found = [first]
    for key, values in choices.items():
        found += (first | {key: value} for value in values[1:])
        if matchers.is_optional(patterns[key]):
            found.append({other: value for other, value in first.items() if other != key})
    return found
