"""Any provider's messages as a conversation in OpenAI's shape, with the turns of the assistant."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.systems.web import messages, reply_text
from goldsuite.systems.web.messages import Message, at
from goldsuite.tasks.calls.conversations import words_of
from goldsuite.tasks.calls.records import EXPECTATIONS

_CHAT_ROLES = ("system", "developer", "user", "assistant", "tool", "function")


@dataclass
class Turn:
    """All that the assistant did between two things that it was told."""

    start: int
    """How many messages of the conversation come before it."""
    place: int = 0
    """That of its last message in the list that was read."""
    text: str = ""
    calls: list[dict[str, Any]] = field(default_factory=list)
    refusal: str = ""
    stated: dict[str, Any] = field(default_factory=dict)
    """The keys of a golden that stand in its messages. The model is never shown them."""


class LoggedConversation:
    """Raises `InputError`, with the message's number, for one that is not understood."""

    def __init__(self, opening: list[dict[str, Any]], items: list[Any]) -> None:
        self.messages = list(opening)
        self.turns: list[Turn] = []
        self._unanswered: deque[str] = deque()
        self._calls = 0
        self._last_place = -1
        for place, item in enumerate(items):
            try:
                self._add(place, item)
            except InputError as error:
                raise InputError(f"message {place + 1}: {error.cause}", error.cure) from None

    @property
    def is_answered(self) -> bool:
        """Whether the assistant has the last word, but for the results of its server's tools."""
        return bool(self.turns) and self.turns[-1].place == self._last_place

    def _add(self, place: int, item: Any) -> None:
        message = messages.read(item, None if self.messages or place else _role_of_only(item))
        is_blank = not (message.parts or message.calls or message.results or message.refusal)
        if is_blank and messages.role_of(item) is None:
            return  # An item of reasoning.
        self._last_place = place
        if message.role == "assistant":
            self._add_turn(place, item, message)
        if message.role == "tool" and _is_chat(item, message):
            self._answered(item.get("tool_call_id"))
            self.messages.append(item)
            return
        for id, result in message.results:
            self.messages.append(
                {"role": "tool", "tool_call_id": self._answered(id), "content": result}
            )
        if message.role != "assistant" and (message.parts or not message.results):
            self.messages.append(_spoken(item, message))

    def _add_turn(self, place: int, item: dict[str, Any], message: Message) -> None:
        tagged, text = reply_text.tagged_calls(message.text)
        goes_on = bool(self.turns) and self.turns[-1].start == len(self.messages) - 1
        if goes_on:
            self.messages.pop()
        else:
            self.turns.append(Turn(len(self.messages)))
            self._unanswered.clear()
        turn = self.turns[-1]
        turn.place = place
        turn.text = "\n".join(filter(None, [turn.text, text]))
        turn.calls += map(self._with_id, message.calls + tagged)
        turn.refusal += message.refusal
        turn.stated |= {key: item[key] for key in EXPECTATIONS if key in item}
        shown = {key: value for key, value in item.items() if key not in EXPECTATIONS}
        if not (goes_on or tagged) and (not turn.calls or _is_chat(item, message)):
            self.messages.append(_spoken(shown, message))
            return
        content = turn.text if goes_on or tagged else words_of(message.parts)
        listed = {"tool_calls": list(map(_tool_call, turn.calls))} if turn.calls else {}
        self.messages.append({"role": "assistant", "content": content or None} | listed)

    def _with_id(self, call: dict[str, Any]) -> dict[str, Any]:
        """A server takes a tool's result only under the id of its call."""
        self._calls += 1
        self._unanswered.append(str(call["id"] or f"call{self._calls:05}"))
        return call | {"id": self._unanswered[-1]}

    def _answered(self, id: Any) -> Any:
        """A result that names no call is that of the first which has none yet."""
        id = id or (self._unanswered[0] if self._unanswered else f"call{self._calls:05}")
        if id in self._unanswered:
            self._unanswered.remove(id)
        return id


def _role_of_only(item: Any) -> str | None:
    """Gemini lets a request's first message leave its role out."""
    return "user" if at(item, "parts") is not None else None


def _is_chat(item: dict[str, Any], message: Message) -> bool:
    """Whether OpenAI's chat takes the message as it is."""
    if item.get("role") not in _CHAT_ROLES or "parts" in item:
        return False
    if not isinstance(item.get("content"), str | None):
        return False
    if item["role"] == "tool":
        return "tool_call_id" in item
    listed = item.get("tool_calls") or ()
    return all(at(c, "id") and isinstance(at(c, "function.arguments"), str) for c in listed)


def _spoken(item: dict[str, Any], message: Message) -> dict[str, Any]:
    if _is_chat(item, message):
        return item
    content = item.get("content")
    if item.get("role") in _CHAT_ROLES and at(content, "0.type"):
        return item | {"content": message.parts}
    is_text = all(part.get("type") == "text" for part in message.parts)
    return {"role": message.role, "content": words_of(message.parts) if is_text else message.parts}


def _tool_call(call: dict[str, Any]) -> dict[str, Any]:
    arguments = call["arguments"] or {}
    spelled = arguments if isinstance(arguments, str) else jsonfile.dumps(arguments)
    function = {"name": call["name"], "arguments": spelled}
    return {"id": call["id"], "type": "function", "function": function}
