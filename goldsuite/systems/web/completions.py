"""What a language model replied, read from any provider's JSON."""

from typing import Any

from msgspec import Struct

from goldsuite.model.errors import InputError
from goldsuite.systems.web import messages, shapes
from goldsuite.systems.web.messages import at
from goldsuite.systems.web.shapes import ReplyShape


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


def is_reply(value: Any) -> bool:
    """Whether a JSON value has the shape of a model's reply."""
    return _shape_of(value) is not None


def error_in(reply: Any) -> Any:
    """The error that a reply is, or that ended it. None if it has none."""
    error = at(reply, "error") or at(reply, "choices.0.error") or at(reply, "0.error")
    if not error and at(reply, "choices.0.finish_reason") == "error":
        return "the provider failed while the model was answering"
    return error or None


def read(reply: Any) -> Completion:
    """The completion in a reply. Raises `InputError` for an error, or for any other JSON."""
    if error := error_in(reply):
        said = at(error, "message") or error
        raise InputError(f"the reply is an error: {str(said)[:200]}", "Ask the model again.")
    reply = messages.unwrapped(reply)
    shape = _shape_of(reply)
    if shape is None:
        raise InputError("the reply is not a chat completion", "Give the server's whole reply.")
    reason = str(at(reply, shape.reason) or "").lower()
    if reply.get("done") is False:
        reason = "done: false"
    is_finished = reason in (*shapes.FINISHED, *shapes.CALLED)
    said = _messages(at(reply, shape.messages), is_finished)
    calls = [
        {"name": call["name"], "arguments": call["arguments"]}
        for message in said
        for call in message.calls
    ]
    if reason in shapes.CALLED and not calls:
        cause = f"the reply stopped for the reason {reason!r}, but holds no call"
        raise InputError(cause, "Check the server's parser of tool calls.")
    refusal = "".join(message.refusal for message in said)
    return Completion(
        text="".join(message.text for message in said),
        calls=calls,
        refusal=refusal or (reason if reason in shapes.REFUSED else ""),
        cut_by="" if is_finished or reason in shapes.REFUSED else reason,
        tokens=_tokens(at(reply, shapes.USAGE)),
    )


def _shape_of(reply: Any) -> ReplyShape | None:
    if not isinstance(reply, dict):
        return None
    if named := shapes.BY_OBJECT.get(str(reply.get("object"))):
        return named
    if messages.role_of(reply) == "assistant":
        return shapes.BARE_MESSAGE
    if messages.role_of(reply.get("message")) not in (None, "assistant"):
        return None
    known = (*shapes.REPLIES, shapes.BARE_MESSAGE)
    return next((shape for shape in known if at(reply, shape.known_by) is not None), None)


def _messages(held: Any, is_finished: bool) -> list[messages.Message]:
    if held is None and is_finished:
        raise InputError("the reply is malformed: it holds no message", "Give it as it came.")
    items = [] if held is None else held if isinstance(held, list) else [held]
    return [messages.read(item, "assistant") for item in items]


def _tokens(usage: Any) -> dict[str, int]:
    counts = {}
    for name, paths in shapes.TOKENS.items():
        if at(usage, "prompt_tokens") is not None:  # In OpenAI's shape each count is whole.
            paths = paths[:1]
        found = [count for path in paths if type(count := at(usage, path)) is int]
        if sum(found):
            counts[name] = sum(found)
    return counts
