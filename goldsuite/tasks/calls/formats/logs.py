"""Logged requests to OpenAI and Anthropic, and their replies, as the fields of a native record."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.systems.web import completions
from goldsuite.systems.web.completions import Completion
from goldsuite.tasks.calls import records, tools
from goldsuite.tasks.calls.conversations import only_saying, words_of

_REQUEST_KEYS = ("request", "body", "params")
_REPLY_KEYS = ("response", "reply", "result", "body", "message")
_IDS_OF_REPLIES = ("chatcmpl-", "msg_", "resp_")


def is_logged(line: dict[str, Any]) -> bool:
    """Whether a line is, or holds, a request or a reply."""
    return _request(line) is not line or _reply(line) is not None


def native(line: dict[str, Any]) -> dict[str, Any]:
    """The id, the conversation, the tools and the calls. All else, such as a key, is left behind.

    A `calls` that stands beside a logged reply is its correction, and holds instead.
    """
    id = line.get("custom_id", line.get("id"))
    fields = {"id": None if str(id).startswith(_IDS_OF_REPLIES) else id}
    text = line.get("text")
    fields["text"] = None if isinstance(text, dict) else text  # The Responses API's is a setting.
    fields["case_tags"] = line.get("case_tags")
    request = _request(line)
    messages = _messages(request)
    if messages and completions.is_reply(messages[-1]):
        messages.pop()
    fields["messages"] = messages or None
    if messages and (listed := request.get("tools", request.get("functions"))) is not None:
        fields["tools"] = listed
        with suppress(InputError):  # They matter only in a golden, which is checked later.
            fields["tools"] = [tool.offered for tool in tools.read(listed)]
    fields |= {key: line.get(key) for key in ("calls", "other_keys")}
    fields["reply"] = line["reply"] if isinstance(line.get("reply"), str) else None
    return {key: value for key, value in fields.items() if value is not None}


def answered(line: dict[str, Any]) -> dict[str, Any]:
    """The fields that a line's reply gives. Raises `InputError` if that is no whole answer."""
    reply = _reply(line)
    # An error with no calls beside it must not pass for an answer that rightly has none.
    is_corrected = "calls" in line and bool(line["calls"] or not line.get("error"))
    return {} if reply is None or is_corrected else of_completion(completions.read(reply))


def of_completion(completion: Completion) -> dict[str, Any]:
    """A reply's calls, and its words if it has any."""
    if completion.problem:
        raise InputError(completion.problem, "Ask the model again, or take the line out.")
    calls = [records.written(call) for call in completion.calls]
    return {"calls": calls} | ({"reply": completion.text} if completion.text.strip() else {})


def _request(line: dict[str, Any]) -> dict[str, Any]:
    inner = line
    while "messages" not in inner and "input" not in inner:
        held = (inner[key] for key in _REQUEST_KEYS if isinstance(inner.get(key), dict))
        if not (inner := next(held, {})):
            return line
    return inner


def _reply(value: Any) -> Any:
    """The reply or the error that a line is, or holds at any depth; else None."""
    if not isinstance(value, dict):
        return None
    if completions.is_reply(value) or value.get("error"):
        return value
    if "tool_calls" in value:
        return value | {"role": "assistant"}
    for key in _REPLY_KEYS:
        if (found := _reply(value.get(key))) is not None:
            return found
    # A line of training data ends in the reply.
    messages = value.get("messages")
    is_answered = isinstance(messages, list) and messages and completions.is_reply(messages[-1])
    return value["messages"][-1] if is_answered else None


def _messages(request: dict[str, Any]) -> list[Any]:
    given = request.get("messages", request.get("input"))
    if given is None:
        return []
    if not isinstance(given, str | list):
        raise InputError("the request's messages are not a list", "Log it as it was sent.")
    turns = only_saying(given) if isinstance(given, str) else given
    system = words_of(request.get("system", request.get("instructions")))
    opening = [{"role": "system", "content": system}] if system else []
    return opening + [message for turn in turns for message in _as_chat(turn)]


def _as_chat(turn: Any) -> Iterator[Any]:
    """A turn of Anthropic's or of the Responses API, as OpenAI's chat has it."""
    if not isinstance(turn, dict):
        yield turn
    elif turn.get("type") == "function_call":
        call = _tool_call(turn.get("call_id"), turn.get("name"), turn.get("arguments"))
        yield {"role": "assistant", "content": None, "tool_calls": [call]}
    elif turn.get("type") == "function_call_output":
        yield _tool_result(turn.get("call_id"), turn.get("output"))
    elif isinstance(turn.get("content"), list):
        yield from _of_parts(turn)
    elif turn.get("type") != "reasoning":
        yield turn


def _of_parts(turn: dict[str, Any]) -> Iterator[dict[str, Any]]:
    calls = []
    parts = []
    for part in turn["content"]:
        kind = part.get("type") if isinstance(part, dict) else None
        if kind == "tool_result":
            yield _tool_result(part.get("tool_use_id"), part.get("content"))
        elif kind == "tool_use":
            arguments = jsonfile.dumps(part.get("input"))
            calls.append(_tool_call(part.get("id"), part.get("name"), arguments))
        elif kind in ("input_text", "output_text"):
            parts.append({"type": "text", "text": part.get("text")})
        elif kind not in ("thinking", "redacted_thinking"):
            parts.append(part)
    if calls:
        yield {"role": "assistant", "content": words_of(parts) or None, "tool_calls": calls}
    elif parts or not turn["content"]:
        yield turn | {"content": parts}


def _tool_call(id: Any, name: Any, arguments: Any) -> dict[str, Any]:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def _tool_result(id: Any, content: Any) -> dict[str, Any]:
    return {"role": "tool", "tool_call_id": id, "content": words_of(content)}
