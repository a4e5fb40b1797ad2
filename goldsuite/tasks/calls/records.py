"""The native record, read as a golden or as an answer."""

from dataclasses import dataclass
from typing import Any

import msgspec

from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.tasks.calls import conversations, matchers, tools

LEADERBOARD = "bfcl"
"""The value of `conventions` in a case of the Berkeley Function Calling Leaderboard."""

_ABOUT_THE_CASE = ("id", "text", "case_tags", "metadata", "messages", "tools", "conventions")
_CALL = '{"name": "weather", "arguments": {"city": "LA"}}'


class BrokenArguments(InputError):
    """A call whose arguments are not a JSON object."""


@dataclass(frozen=True)
class Call:
    """One call of a function. In a golden, its arguments' values are patterns."""

    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class ExpectedCalls:
    """What a case expects."""

    calls: list[Call]
    tools: list[tools.Tool] | None
    """The case's own, if it has any."""
    is_leaderboard: bool
    other_keys: dict[str, Any]
    """In a snapshot, what the system said besides its calls."""


@dataclass(frozen=True)
class Answer:
    """What a system made of a case."""

    calls: list[Call]
    other_keys: dict[str, Any]
    """What it said besides, such as its `reply` in words."""


def fields_of(body: str) -> dict[str, Any]:
    """The keys of a record."""
    fields = jsonfile.loads(body)
    if not isinstance(fields, dict):
        raise InputError("the record is not a JSON object", "Write one object a line.")
    return fields


def body(fields: dict[str, Any]) -> str:
    """A record as its line. Half of a surrogate pair, which no file can hold, becomes `?`."""
    return jsonfile.dumps(fields).encode(errors="replace").decode() + "\n"


def golden(record: str) -> ExpectedCalls:
    """Raises `InputError` for a malformed call, matcher, conversation or tool."""
    fields = fields_of(record)
    conversations.check(fields)
    conventions = fields.get("conventions")
    if conventions not in (None, LEADERBOARD):
        raise InputError(f"unknown conventions {conventions!r}", f'Only "{LEADERBOARD}" is known.')
    own_tools = None if fields.get("tools") is None else tools.read(fields["tools"])
    if not conventions:  # The leaderboard's checker takes its schemas as they are.
        for tool in own_tools or ():
            tools.check(tool)
    calls = [_expected(call) for call in _listed(fields)]
    reply = {} if fields.get("reply") is None else {"reply": fields["reply"]}
    return ExpectedCalls(calls, own_tools, bool(conventions), _other_keys(fields) | reply)


def answer(record: str) -> Answer:
    """Raises `InputError` if the record is malformed, and `BrokenArguments` if only those are."""
    fields = fields_of(record)
    calls = [Call(call["name"], _arguments(call)) for call in _listed(fields)]
    known = (*_ABOUT_THE_CASE, "calls", "other_keys")
    besides = {key: v for key, v in fields.items() if key not in known and v is not None}
    return Answer(calls, _other_keys(fields) | besides)


def besides_calls(test: Answer) -> dict[str, Any]:
    """The fields in which a record holds what an answer said besides its calls."""
    others = dict(test.other_keys)
    return {"reply": others.pop("reply", None), "other_keys": others or None}


def written(call: dict[str, Any]) -> dict[str, Any]:
    """An answered call, spelled so that it means the same when it is read as a golden.

    Arguments in a string of JSON are never matchers. They stay one if they are broken.
    """
    try:
        arguments = _arguments(call)
    except BrokenArguments:
        return {"name": call["name"], "arguments": call["arguments"]}
    is_plain = matchers.literal(arguments) == arguments
    return {"name": call["name"], "arguments": arguments if is_plain else jsonfile.dumps(arguments)}


def _other_keys(fields: dict[str, Any]) -> dict[str, Any]:
    other_keys = fields.get("other_keys", {})
    if not isinstance(other_keys, dict):
        raise InputError("`other_keys` is not an object", "Remove it, and accept the case again.")
    return other_keys


def _listed(fields: dict[str, Any]) -> list[dict[str, Any]]:
    calls = fields.get("calls")
    if not isinstance(calls, list):
        cause = "`calls` is not a list" if "calls" in fields else "the record has no `calls`"
        raise InputError(cause, f'Write "calls": [{_CALL}], or "calls": [] for none.')
    # OpenAI's `tool_calls` may be given as they are.
    calls = [call.get("function", call) if isinstance(call, dict) else call for call in calls]
    for number, call in enumerate(calls, 1):
        if not (isinstance(call, dict) and isinstance(call.get("name"), str) and call["name"]):
            raise InputError(f"call {number} has no name", f"Write it as {_CALL}.")
        # A mistyped `arguments` must not read as a call that has none.
        if "arguments" not in call and (others := call.keys() - {"name", "id", "type"}):
            cause = f"the call of {call['name']} has {min(others)!r} and no `arguments`"
            raise InputError(cause, f"Write it as {_CALL}.")
    return calls


def _arguments(call: dict[str, Any]) -> dict[str, Any]:
    arguments = call.get("arguments")
    cure = f"Write the call as {_CALL}."
    if arguments is None:
        return {}
    if isinstance(arguments, str):
        try:
            jsonfile.loads(arguments)  # It bounds the nesting, but lets NaN and raw tabs pass.
            arguments = msgspec.json.decode(arguments)
        except (InputError, msgspec.DecodeError, UnicodeError):
            cause = f"the arguments of {call['name']} are not valid JSON: {arguments[:200]!r}"
            raise BrokenArguments(cause, cure) from None
    if not isinstance(arguments, dict):
        raise BrokenArguments(f"the arguments of {call['name']} are not a JSON object", cure)
    return arguments


def _expected(call: dict[str, Any]) -> Call:
    name = call["name"]
    patterns = _arguments(call)
    if isinstance(call.get("arguments"), str):
        patterns = matchers.literal(patterns)
    if matcher := matchers.matcher_of(patterns):
        cure = 'Put it in the place of one value: "arguments": {"city": {"$any": ["LA", "NY"]}}.'
        raise InputError(f"{matcher} stands for all the arguments of {name}", cure)
    matchers.check(patterns, name)
    return Call(name, matchers.members(patterns))
