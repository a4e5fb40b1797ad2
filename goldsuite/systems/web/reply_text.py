"""What a model's words hold besides prose: reasoning, calls and a JSON object."""

import json
import re
from typing import Any

from goldsuite.model.errors import InputError
from goldsuite.systems.web import messages

_OPENING = re.compile(r'\{\s*["}]')
_TAG = "<tool_call>"
_CALL_MARKS = re.compile(
    r"<(?:tool_call|tool_calls|function_call|function_calls|functioncall|TOOLCALL)>(?=\s*[\[{<])"
    r"|</tool_call>|\[TOOL_CALLS\]|<function=|<\|python_tag\|>|<[|\uff5c]tool.calls?[^<>]{0,20}>"
)


def without_reasoning(text: str) -> str:
    """Many templates open `<think>` in the prompt, so that the reply has only its end."""
    if _is_json(text):
        return text
    _, end, said = text.partition("</think>")
    if end:
        return said.lstrip()
    return "" if text.lstrip().startswith("<think>") else text


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def call_mark(text: str) -> str:
    """The mark by which a model's template shows a call in the text, if there is one."""
    found = _CALL_MARKS.search(without_reasoning(text))
    return found[0].replace("</", "<") if found else ""


def tagged_calls(text: str) -> tuple[list[dict[str, Any]], str]:
    """The calls between `<tool_call>` tags, and the other words. Raises for any other mark."""
    if not call_mark(text):
        return [], text
    rest, *tagged = without_reasoning(text).split(_TAG)
    calls = []
    for piece in tagged:
        call, _, after = piece.partition("</tool_call>")
        calls += messages.calls_in(call)
        rest += after
    if mark := call_mark(rest):
        cure = f"Put the call in `tool_calls`, or as JSON between {_TAG} tags."
        raise InputError(f"a call in the text, marked {mark}, is not understood", cure)
    return calls, rest.strip()


def object_in(text: str) -> dict[str, Any]:
    """The JSON object of a reply, which may be fenced, or follow the model's reasoning."""
    said = without_reasoning(text)
    decoder = json.JSONDecoder(strict=False)
    found = []
    position = 0
    while opening := _OPENING.search(said, position):
        try:
            value, position = decoder.raw_decode(said, opening.start())
        except (ValueError, RecursionError):
            raise InputError(f"the reply's JSON is not valid: {said[:200]!r}") from None
        found.append(value)
    if not found:
        raise InputError(f"the reply holds no JSON object: {said[:200]!r}")
    if any(other != found[0] for other in found):
        raise InputError(f"the reply holds several answers: {said[:200]!r}")
    return dict(found[0])
