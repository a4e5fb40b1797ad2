"""The tools that a provider's request or a data set offers, as OpenAI's chat has them."""

import re
from collections.abc import Iterator
from typing import Any

from goldsuite.model.errors import InputError
from goldsuite.systems.web.messages import at, snake_case

_JSON_TYPES = {
    **dict.fromkeys(("dict", "object"), "object"),
    **dict.fromkeys(("list", "tuple", "set", "array"), "array"),
    **dict.fromkeys(("str", "any", "string"), "string"),
    **dict.fromkeys(("float", "number"), "number"),
    **dict.fromkeys(("int", "integer"), "integer"),
    **dict.fromkeys(("bool", "boolean"), "boolean"),
    "null": "null",
}
_SCHEMA = "parameters|parametersJsonSchema|inputSchema.json|inputSchema"
_MODES = {"auto": "auto", "none": "none", "any": "required", "required": "required"}
_CHOICE = (
    "tool_choice|toolConfig.toolChoice|toolConfig.functionCallingConfig"
    "|config.toolConfig.functionCallingConfig"
)


def declared(listed: list[Any]) -> Iterator[Any]:
    """Each tool by itself. Gemini groups its functions, and Bedrock wraps each."""
    for tool in listed:
        if not isinstance(tool, dict) or tool.keys() & {"type", "name", "function"}:
            yield tool
            continue
        for key, inner in tool.items():
            kind = snake_case(key)
            if kind == "function_declarations" and isinstance(inner, list):
                yield from map(_function, inner)
            elif kind == "tool_spec":
                yield _function(inner)
            elif not isinstance(inner, dict | None):
                yield tool
            elif inner is not None and kind != "cache_point":
                yield {"type": at(inner, "name") or kind}


def _function(declaration: Any) -> dict[str, Any]:
    fields = {key: at(declaration, key) for key in ("name", "description")}
    fields["parameters"] = json_schema(at(declaration, _SCHEMA))
    return {key: value for key, value in fields.items() if value is not None}


def of_data_set(tool: Any) -> Any:
    """xLAM lists the parameters with no schema around them, and has Python's types."""
    parameters = at(tool, "parameters")
    if not (parameters and isinstance(parameters, dict)):
        return tool
    if not all(isinstance(at(inner, "type"), str) for inner in parameters.values()):
        return tool | {"parameters": json_schema(parameters)}
    properties = {}
    for name, inner in parameters.items():
        kind = _JSON_TYPES.get(re.split(r"\W", inner["type"])[0].lower())
        untyped = {key: value for key, value in inner.items() if key != "type"}
        properties[name] = ({"type": kind} if kind else {}) | untyped
    return tool | {"parameters": {"type": "object", "properties": properties}}


def json_schema(schema: Any) -> Any:
    """A schema with JSON's names in place of Python's types, or of Gemini's capitals."""
    if not isinstance(schema, dict):
        return schema
    converted = dict(schema)
    if isinstance(kind := schema.get("type"), str):
        converted["type"] = _JSON_TYPES.get(kind.lower(), kind)
    if "items" in schema:
        converted["items"] = json_schema(schema["items"])
    if isinstance(options := schema.get("anyOf"), list):
        converted["anyOf"] = list(map(json_schema, options))
    if isinstance(properties := schema.get("properties"), dict):
        converted["properties"] = {key: json_schema(inner) for key, inner in properties.items()}
    return converted


def tool_choice(request: dict[str, Any]) -> Any:
    """`"auto"`, `"none"`, `"required"`, or an object that names tools. None if it has none."""
    choice = at(request, _CHOICE)
    if choice is None or at(choice, "allowed_tools") or at(choice, "custom"):
        return choice
    names = at(choice, "allowedFunctionNames") or at(choice, "tools") or []
    if name := at(choice, "function.name|tool.name|name"):
        return _named(name)
    mode = at(choice, "mode|type") or choice
    if isinstance(mode, dict) and len(mode) == 1:  # Bedrock's is the one key.
        (mode,) = mode
    if not isinstance(mode, str) or (isinstance(choice, str) and mode not in _MODES):
        cure = 'Write "auto", "none", "required" or {"type": "function", "function": {"name": …}}.'
        raise InputError(f"the tool_choice {choice!r} is not understood", cure)
    mode = _MODES.get(mode.lower(), "auto" if at(choice, "mode") else "required")
    if not (names and isinstance(names, list)):
        return mode
    allowed = [_named(at(name, "name") or name) for name in names]
    if len(allowed) == 1 and mode == "required":
        return allowed[0]
    return {"type": "allowed_tools", "allowed_tools": {"mode": mode, "tools": allowed}}


def _named(name: Any) -> dict[str, Any]:
    return {"type": "function", "function": {"name": name}}
