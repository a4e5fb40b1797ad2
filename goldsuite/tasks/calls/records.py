"""The native record, read as a golden or as an answer."""

import re
from dataclasses import dataclass
from typing import Any

import msgspec

from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.systems.web import messages
from goldsuite.tasks.calls import conversations, matchers, tools, turns

LEADERBOARD = "bfcl"
"""The value of `conventions` in a case of the Berkeley Function Calling Leaderboard."""

EXPECTATIONS = ("calls", "reply", "json", "other_keys")
"""The keys that say what is right."""
JSON = "json"
"""What a structured answer is called where a function's name would stand."""

_ABOUT_THE_CASE = (
    *("id", "text", "case_tags", "metadata", "conventions"),
    *("messages", "tools", "tool_choice", "conversation"),
)
_LIKE_CALLS = re.compile("call|tool|function", re.IGNORECASE)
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
    reply: dict[str, Any] | None = None
    """The matcher that the reply's words must fit."""
    json: Call | None = None
    """The object that the reply must hold. Its fields are the arguments."""
    conversation: str | None = None
    turn: int = 1


@dataclass(frozen=True)
class Answer:
    """What a system made of a case."""

    calls: list[Call]
    other_keys: dict[str, Any]
    """What it said besides, such as its `reply` in words."""
    json: dict[str, Any] | None = None
    """A structured answer that it gave apart from its words."""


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
    reply = fields.get("reply")
    is_matcher = isinstance(reply, dict) and any(key.startswith("$") for key in reply)
    if is_matcher:
        matchers.check_for_text(reply, "`reply`")
    conversation = fields.get("conversation")
    return ExpectedCalls(
        calls,
        own_tools,
        bool(conventions),
        _other_keys(fields) | ({} if reply is None or is_matcher else {"reply": reply}),
        reply=reply if is_matcher else None,
        json=None if fields.get(JSON) is None else _expected_object(fields[JSON]),
        conversation=str(conversation) if isinstance(conversation, str | int) else None,
        turn=turns.number(fields.get("messages") or []),
    )


def answer(record: str) -> Answer:
    """Raises `InputError` if the record is malformed, and `BrokenArguments` if only those are."""
    fields = fields_of(record)
    calls = [Call(call["name"], _arguments(call)) for call in _listed(fields)]
    known = (*_ABOUT_THE_CASE, "calls", "other_keys", JSON)
    besides = {key: v for key, v in fields.items() if key not in known and v is not None}
    given = None if fields.get(JSON) is None else _object(fields[JSON])
    return Answer(calls, _other_keys(fields) | besides, given)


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
    return {"name": call["name"], "arguments": as_data(arguments)}


def as_data(values: dict[str, Any]) -> dict[str, Any] | str:
    """An object, as a string of JSON if a key of it would read as a matcher."""
    return values if matchers.literal(values) == values else jsonfile.dumps(values)


def _object(value: Any) -> dict[str, Any]:
    try:
        return _arguments({"name": JSON, "arguments": value})
    except BrokenArguments:
        raise InputError("`json` is not an object", 'Write "json": {"city": "LA"}.') from None


def _expected_object(value: Any) -> Call:
    if matcher := matchers.matcher_of(_object(value) and value):
        cure = 'Put it in the place of one value: "json": {"city": {"$any": ["LA", "NY"]}}.'
        raise InputError(f"{matcher} stands for all of `json`", cure)
    return _expected({"name": JSON, "arguments": value})


def _other_keys(fields: dict[str, Any]) -> dict[str, Any]:
    other_keys = fields.get("other_keys", {})
    if not isinstance(other_keys, dict):
        raise InputError("`other_keys` is not an object", "Remove it, and accept the case again.")
    return other_keys


def _listed(fields: dict[str, Any]) -> list[dict[str, Any]]:
    is_only_words = fields.get("reply") is not None or fields.get(JSON) is not None
    # Calls under some other key must not read as none.
    if is_only_words and not any(map(_LIKE_CALLS.search, fields.keys() - _ABOUT_THE_CASE)):
        return []
    calls = fields.get("calls")
    if not isinstance(calls, list):
        cause = "`calls` is not a list" if "calls" in fields else "the record has no `calls`"
        raise InputError(cause, f'Write "calls": [{_CALL}], or "calls": [] for none.')
    calls = list(map(_plain, calls))
    for number, call in enumerate(calls, 1):
        if not (isinstance(call, dict) and isinstance(call.get("name"), str) and call["name"]):
            raise InputError(f"call {number} has no name", f"Write it as {_CALL}.")
        # A mistyped `arguments` must not read as a call that has none.
        if "arguments" not in call and (others := call.keys() - {"name", "id", "type"}):
            cause = f"the call of {call['name']} has {min(others)!r} and no `arguments`"
            raise InputError(cause, f"Write it as {_CALL}.")
    return calls


def _plain(call: Any) -> Any:
    """A provider's calls, such as OpenAI's `tool_calls`, may be given as they are."""
    if not isinstance(call, dict) or "arguments" in call:
        return call
    if "function" in call:
        return call["function"]
    return messages.calls_in(call)[0] if call.keys() & {"args", "custom", "type"} else call


def _arguments(call: dict[str, Any]) -> dict[str, Any]:
    arguments = call.get("arguments")
    cure = f"Write the call as {_CALL}."
    if arguments is None or (isinstance(arguments, str) and not arguments.strip()):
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
