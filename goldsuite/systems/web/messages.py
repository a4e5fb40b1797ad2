"""The one reader of messages, whoever's they are. What `shapes.py` lacks is refused by name."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.systems.web import shapes
from goldsuite.systems.web.shapes import Meaning, PartShape

_CURE = "Write it as OpenAI's chat does, or take it out."
_LIKE_CALLS = re.compile(r"(tool|function)_(call|use)s?|audio|images")
_READ_CALLS = ("tool_calls", "function_call")
_KEYS_OF_A_BARE_CALL = {"name", "id", "type", "index", "function"}


@dataclass
class Message:
    """One message, or one item of the Responses API."""

    role: str
    parts: list[dict[str, Any]] = field(default_factory=list)
    """Its words and media, in order."""
    calls: list[dict[str, Any]] = field(default_factory=list)
    """Each has `id`, `name` and `arguments`, which may be a string of JSON."""
    results: list[tuple[Any, str]] = field(default_factory=list)
    """What tools gave back, each after the id of its call."""
    refusal: str = ""

    @property
    def text(self) -> str:
        return "".join(part["text"] for part in self.parts if part.get("type") == "text")


def at(value: Any, path: str) -> Any:
    """What the first of a path's alternatives leads to, or None."""
    for alternative in path.split("|"):
        found = value
        for key in filter(None, alternative.split(".")):
            if isinstance(found, dict):
                found = found.get(key, found.get(snake_case(key)))
            elif isinstance(found, list) and key.isdigit() and int(key) < len(found):
                found = found[int(key)]
            else:
                found = None
        if found is not None:
            return found
    return None


@lru_cache(maxsize=1024)
def snake_case(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower()


def unwrapped(item: Any) -> Any:
    """A message that LangChain has serialised, as a plain one. Anything else stays as it is."""
    inner = at(item, shapes.WRAPPED)
    if not (isinstance(inner, dict) and "content" in inner):
        return item
    classes = item.get("id")
    kind = classes[-1] if isinstance(classes, list) and classes else item.get("type")
    return {"type": kind} | inner if str(kind) in shapes.ROLES else item


def role_of(item: Any) -> str | None:
    """Who speaks, in OpenAI's word. None for what is no message."""
    role = str(at(unwrapped(item), shapes.ROLE))
    return "assistant" if role in shapes.CALLING_ROLES else shapes.ROLES.get(role)


def read(item: Any, role: str | None = None) -> Message:
    """`role` is for a message that does not state one."""
    item = unwrapped(item)
    if not isinstance(item, dict):
        raise InputError(f"{jsonfile.dumps(item)[:60]} is no message", _CURE)
    stated = at(item, "role|from")
    if stated is None and item.get("type") not in (None, "message", *shapes.ROLES):
        return _of_item(item)
    role = role_of(item) or (None if stated else role)
    if role is None:
        cause = f"the role {stated!r} is unknown" if stated else "it has no role"
        raise InputError(cause, "Use system, user, assistant or tool.")
    message = Message(role)
    content = at(item, shapes.CONTENT)
    if stated in shapes.CALLING_ROLES:
        message.calls = calls_in(content)
    elif role == "tool" and not _holds_results(content):
        message.results.append((item.get("tool_call_id"), words(content)))
    else:
        _add_content(message, content)
    if role == "assistant":
        _add_calls(message, item)
    return message


def calls_in(value: Any) -> list[dict[str, Any]]:
    """One call or a list of them, perhaps as a string of JSON."""
    if isinstance(value, str):
        try:
            value = jsonfile.loads(value)
        except InputError:
            cause = f"the call {value.strip()[:200]!r} is not valid JSON"
            raise InputError(cause, 'Write it as {"name": "f", "arguments": {}}.') from None
    found = Message("assistant")
    for call in value if isinstance(value, list) else [value]:
        if not isinstance(call, dict):
            raise InputError(f"{jsonfile.dumps(call)[:60]} is no call", _CURE)
        shape = _shape_of(call) if call.get("type") else shapes.LISTED_CALL
        if shape.meaning not in (Meaning.CALL, Meaning.BROKEN_CALL):
            raise InputError(f"a part of the type {call['type']!r} is no call", _CURE)
        # Mistyped arguments must not read as a call that has none.
        inner = call["function"] if isinstance(call.get("function"), dict) else call
        others = {key for key in inner.keys() - _KEYS_OF_A_BARE_CALL if inner[key]}
        if others and at(call, shape.value) is None:
            raise InputError(f"a call has {min(others)!r} and no `arguments`", _CURE)
        _add(found, shape, call)
    return found.calls


def words(content: Any) -> str:
    """A tool's result or an instruction as text. What is not text is spelled as JSON."""
    if content is None or isinstance(content, str):
        return content or ""
    is_parts = isinstance(content, list) and all(at(p, "text|json") is not None for p in content)
    if is_parts:
        return "\n".join(words(at(part, "text|json")) for part in content)
    return jsonfile.dumps(content)


def _of_item(item: dict[str, Any]) -> Message:
    shape = _shape_of(item)
    message = Message("tool" if shape.meaning is Meaning.RESULT else "assistant")
    _add(message, shape, item)
    return message


def _shape_of(part: dict[str, Any]) -> PartShape:
    if shape := shapes.BY_TYPE.get(str(part["type"])):
        return shape
    raise InputError(f"a part of the type {part['type']!r} is not understood", _CURE)


def _holds_results(content: Any) -> bool:
    return at(content, "0.functionResponse|0.toolResult|0.tool_use_id") is not None


def _add_content(message: Message, content: Any) -> None:
    if isinstance(content, dict):
        cure = "Give text or a list of parts. A matcher goes beside it, as `reply`."
        raise InputError("its content is an object", cure)
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, str):
            message.parts.append({"type": "text", "text": part})
        elif isinstance(part, dict) and part.get("type"):
            _add(message, _shape_of(part), part)
        elif isinstance(part, dict):
            _add_keyed(message, part)
        elif part is not None:
            raise InputError(f"{jsonfile.dumps(part)[:60]} is no part of a message", _CURE)


def _add_keyed(message: Message, part: dict[str, Any]) -> None:
    for key, value in part.items():
        if value is None or (key == "text" and part.get("thought")):
            continue
        shape = shapes.BY_KEY.get(snake_case(key))
        if shape is None:
            raise InputError(f"a part with the key {key!r} is not understood", _CURE)
        _add(message, shape, {key: value} if shape.meaning is Meaning.MEDIA else value)


def _add(message: Message, shape: PartShape, part: Any) -> None:
    value = at(part, shape.value)
    match shape.meaning:
        case Meaning.TEXT if at(part, "type") == "text" and isinstance(value, str):
            message.parts.append(part)
        case Meaning.TEXT:
            message.parts.append({"type": "text", "text": words(value)})
        case Meaning.REFUSAL:
            message.refusal += words(value) or "refusal"
        case Meaning.CALL:
            message.calls.append(_call(shape, part))
            if shape.result:
                message.results.append((at(part, shape.id), words(at(part, shape.result))))
        case Meaning.BROKEN_CALL:
            cause = f"the call of {at(part, shape.name)} is invalid: {words(value)[:200]!r}"
            raise InputError(cause, "Ask the model again, or take it out.")
        case Meaning.RESULT:
            message.results.append((at(part, shape.id), words(value)))
        case Meaning.MEDIA if message.role == "assistant":
            kind = part.get("type") or next(iter(part))
            raise InputError(f"the model gave {kind!r}, which cannot be compared", _CURE)
        case Meaning.MEDIA:
            message.parts.append(part)


def _call(shape: PartShape, part: Any) -> dict[str, Any]:
    name = shape.tool or at(part, shape.name)
    if not (name and isinstance(name, str)):
        raise InputError("a call has no name", _CURE)
    value = at(part, shape.value)
    arguments = {shape.argument: value} if shape.argument else value
    return {"id": at(part, shape.id), "name": name, "arguments": arguments}


def _add_calls(message: Message, item: dict[str, Any]) -> None:
    """Those that stand beside the content."""
    for key, value in item.items():
        name = snake_case(key)
        if value and _LIKE_CALLS.fullmatch(name) and name not in _READ_CALLS:
            raise InputError(f"the key {key!r} of a message is not understood", _CURE)
    if item.get("invalid_tool_calls"):
        _add(message, shapes.BY_TYPE["invalid_tool_call"], at(item, "invalid_tool_calls.0"))
    listed = calls_in(at(item, shapes.CALLS) or at(item, shapes.LEGACY_CALL) or [])
    # LangChain lists the calls that the content holds, too.
    repeated = {str(call["id"]) for call in listed if call["id"]}
    message.calls = [call for call in message.calls if str(call["id"]) not in repeated] + listed
    message.refusal += words(at(item, shapes.REFUSAL))
