"""A stand-in for a language model: it picks tools by the words of their descriptions.

Like a model, it knows a tool only from what it is told, so editing `corpora/tools.json` changes
its answers.
"""

import re
from typing import Any

_COMMON_WORDS = {"a", "an", "the", "to", "for", "in", "of", "or", "and", "is", "it", "on"}
_NEXT_REQUEST = re.compile(r",? and (?:then )?|; ")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_NAME = re.compile(r"(?<= )[A-Z]\w+(?: [A-Z]\w+)*")


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - _COMMON_WORDS


def _value(schema: dict[str, Any], text: str) -> Any:
    if "enum" in schema:
        return next((option for option in schema["enum"] if option in _words(text)), None)
    if schema["type"] == "string":
        name = _NAME.search(text)
        return name[0] if name else None
    number = _NUMBER.search(text)
    if number is None:
        return None
    return float(number[0]) if "." in number[0] else int(number[0])


def _call(request: str, earlier: str, functions: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The call that a request asks for. What it leaves unsaid comes from the earlier turns."""
    for text in (request, earlier):
        shared = [len(_words(text) & _words(function["description"])) for function in functions]
        if any(shared):
            break
    else:
        return None
    function = functions[shared.index(max(shared))]
    arguments = {}
    for name, schema in function["parameters"]["properties"].items():
        values = (_value(schema, text) for text in (request, earlier))
        if (value := next((v for v in values if v is not None), None)) is not None:
            arguments[name] = value
    return {"name": function["name"], "arguments": arguments}


def answer(
    texts: list[str], messages: list[list[dict[str, Any]]], tools: list[list[dict[str, Any]]]
) -> list[dict[str, Any]]:
    """The calls for each text, given its conversation and the tools on offer."""
    answers = []
    for text, turns, offered in zip(texts, messages, tools, strict=True):
        earlier = " ".join(turn["content"] for turn in turns[:-1] if turn["role"] == "user")
        functions = [tool["function"] for tool in offered]
        calls = (_call(request, earlier, functions) for request in _NEXT_REQUEST.split(text))
        answers.append({"calls": [call for call in calls if call]})
    return answers
