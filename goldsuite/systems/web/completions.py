"""What a language model replied, read from OpenAI's or Anthropic's JSON."""

from typing import Any

import msgspec
from msgspec import Struct

from goldsuite.model.errors import InputError

# Any other reason to stop, such as `length` or `max_tokens`, leaves the reply unfinished.
_FINISHED = ("stop", "tool_calls", "function_call", "end_turn", "tool_use", "stop_sequence")
_FINISHED_ELSEWHERE = ("", "eos", "eos_token", "completed")
_REFUSED = ("content_filter", "refusal")


class Completion(Struct, frozen=True, omit_defaults=True):
    """One reply of a model."""

    text: str = ""
    calls: list[dict[str, Any]] = []
    """Each has `name` and `arguments`, which may be a string of JSON."""
    refusal: str = ""
    cut_by: str = ""
    """For a reply that is not complete, the server's word for why it stopped."""
    tokens: dict[str, int] = {}
    seconds: float | None = None
    from_cache: bool = False
    starred: bool = False
    """Stars stand for a secret in it, which the cache must not get."""

    @property
    def problem(self) -> str:
        """Why the reply is no answer. Empty if it is one."""
        if self.cut_by:
            return f"the reply is truncated: it stopped for the reason {self.cut_by!r}"
        if self.refusal:
            return f"the model refused: {self.refusal[:200]}"
        return ""


class _Function(Struct):
    name: str
    arguments: Any = None


class _ToolCall(Struct):
    function: _Function


class _Part(Struct):
    """A piece of a message's content, or an item of what the Responses API gives."""

    type: str = ""
    text: str = ""
    refusal: str = ""
    name: str = ""
    input: Any = None
    arguments: Any = None
    content: Any = None


class _Message(Struct):
    content: str | list[_Part] | None = None
    tool_calls: list[_ToolCall] | None = None
    function_call: _Function | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


def is_reply(value: Any) -> bool:
    """Whether a JSON value has the shape of a model's reply."""
    if not isinstance(value, dict):
        return False
    if value.get("object") == "response" or value.get("role") == "assistant":
        return True
    choices = value.get("choices")
    if isinstance(choices, list) and choices:
        return isinstance(choices[0], dict) and "message" in choices[0]
    return "stop_reason" in value or value.get("object") == "chat.completion"


def read(reply: Any) -> Completion:
    """The completion in a reply. Raises `InputError` for an error, or for any other JSON."""
    if isinstance(reply, dict) and (error := reply.get("error")):
        said = error.get("message", error) if isinstance(error, dict) else error
        raise InputError(f"the reply is an error: {str(said)[:200]}", "Ask the model again.")
    if not is_reply(reply):
        raise InputError("the reply is not a chat completion", "Give the server's whole reply.")
    try:
        message, reason = _message_and_reason(reply)
    except (ValueError, IndexError) as error:
        raise InputError(f"the reply is malformed: {error}", "Give it as it came.") from None
    parts = message.content or []
    if isinstance(parts, str):
        parts = [_Part("text", parts)]
    refusal = message.refusal or "".join(part.refusal for part in parts)
    if reason in _REFUSED:
        refusal = refusal or reason
    is_finished = reason in (*_FINISHED, *_FINISHED_ELSEWHERE, *_REFUSED)
    return Completion(
        text="".join(part.text for part in parts if part.type in ("text", "output_text")),
        calls=_calls(message, parts),
        refusal=refusal,
        cut_by="" if is_finished else reason,
        tokens=_tokens(reply.get("usage")),
    )


def _message_and_reason(reply: dict[str, Any]) -> tuple[_Message, str]:
    if "choices" in reply:
        choice = msgspec.convert(reply["choices"], list[_Choice])[0]
        return choice.message, (choice.finish_reason or "").lower()
    if reply.get("object") == "response":
        parts = []
        for item in msgspec.convert(reply.get("output"), list[_Part]):
            is_message = item.type == "message"
            parts += msgspec.convert(item.content, list[_Part]) if is_message else [item]
        return _Message(parts), str(reply.get("status") or "")
    return msgspec.convert(reply, _Message), str(reply.get("stop_reason") or "")


def _calls(message: _Message, parts: list[_Part]) -> list[dict[str, Any]]:
    functions = [call.function for call in message.tool_calls or ()]
    if message.function_call and not functions:
        functions.append(message.function_call)
    for part in parts:
        if part.type == "tool_use":
            functions.append(_Function(part.name, part.input))
        elif part.type == "function_call":
            functions.append(_Function(part.name, part.arguments))
    return [msgspec.structs.asdict(function) for function in functions]


def _tokens(usage: Any) -> dict[str, int]:
    if not isinstance(usage, dict):
        return {}
    counts = {
        "input tokens": usage.get("prompt_tokens", usage.get("input_tokens")),
        "output tokens": usage.get("completion_tokens", usage.get("output_tokens")),
    }
    return {name: count for name, count in counts.items() if type(count) is int}
