"""What a case asks: its `text`, or its `messages` in OpenAI's shape."""

import json
from typing import Any

from goldsuite.model.errors import InputError
from goldsuite.tasks.calls import offers

_MESSAGES = 'Write "messages": [{"role": "user", "content": "Weather in LA?"}].'


def words_of(content: Any) -> str:
    """The text of a message's content, which may be a list of parts."""
    if isinstance(content, list):
        texts = (part.get("text") for part in content if isinstance(part, dict))
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def text_of(fields: dict[str, Any]) -> str:
    """A record's text, or else what the user said last. Empty if it has neither."""
    text = fields.get("text")
    if text is None:
        return _said_last(_messages(fields))
    if not isinstance(text, str):
        raise InputError("`text` is not a string", "Put it in quotes.")
    return text


def only_saying(text: str) -> list[dict[str, Any]]:
    """The conversation that a bare text stands for."""
    return [{"role": "user", "content": text}]


def context_of(fields: dict[str, Any]) -> str:
    """What a record gives the system besides its text, as `Record.context`."""
    context = {}
    if _messages(fields) not in ([], only_saying(text_of(fields))):
        context["messages"] = fields["messages"]
    if fields.get("tools") is not None:
        context["tools"] = fields["tools"]
    if fields.get("tool_choice") not in (None, "auto"):
        context["tool_choice"] = offers.tool_choice(fields)
    # The keys stay in their order, since a model sees it.
    return json.dumps(context) if context else ""


def check(fields: dict[str, Any]) -> None:
    """Raise `InputError` unless a golden asks one thing."""
    text = text_of(fields)
    messages = _messages(fields)
    if not messages and "text" not in fields:
        raise InputError("the record has no text", "Give it `text` or `messages`.")
    if messages and not any(message["role"] in ("user", "tool") for message in messages):
        raise InputError("`messages` has no message from the user", _MESSAGES)
    if messages and text != _said_last(messages):
        cure = "Keep the whole conversation in `messages`, and remove `text`."
        raise InputError("`text` is not the user's last message in `messages`", cure)


def from_user(messages: list[dict[str, Any]]) -> list[str]:
    """What the user said, turn by turn."""
    return [words_of(message.get("content")) for message in messages if message["role"] == "user"]


def _said_last(messages: list[dict[str, Any]]) -> str:
    """A request that goes on from a stored response may hold only a tool's result."""
    results = [words_of(m.get("content")) for m in messages if m["role"] == "tool"]
    said = from_user(messages) or results
    return said[-1] if said else ""


def _messages(fields: dict[str, Any]) -> list[dict[str, Any]]:
    messages = fields.get("messages")
    if messages is None:
        return []
    if not isinstance(messages, list):
        raise InputError("`messages` is not a list", _MESSAGES)
    for number, message in enumerate(messages, 1):
        if not (isinstance(message, dict) and isinstance(message.get("role"), str)):
            raise InputError(f"message {number} has no role", _MESSAGES)
    return messages
