"""The functions that a model is offered, in OpenAI's shape."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError, suggest

FILE_SUFFIX = ".tools.json"

_SHAPE = (
    'Write it as {"type": "function", "function": {"name": "weather", "parameters": '
    '{"type": "object", "properties": {"city": {"type": "string"}}}}}.'
)
_KEYS = ("name", "description", "parameters", "strict")
_TYPES = "string, number, integer, boolean, array, object and null"


@dataclass(frozen=True)
class Tool:
    """One function."""

    function: dict[str, Any]
    """Its `name`, and perhaps `description` and `parameters`."""

    @property
    def name(self) -> str:
        return str(self.function["name"])

    @property
    def schema(self) -> dict[str, Any]:
        """The JSON Schema of its arguments."""
        return self.function.get("parameters") or {}

    @property
    def offered(self) -> dict[str, Any]:
        """As a request lists it."""
        return {"type": "function", "function": self.function}


def read(listed: Any) -> list[Tool]:
    """The tools of a record. Raises `InputError` for one of another shape."""
    if not isinstance(listed, list):
        raise InputError("`tools` is not a list", "List the tools in [brackets].")
    found: list[Tool] = []
    for value in listed:
        found.append(_next_tool(value, found))
    return found


def read_file(source: Source) -> list[Tool]:
    """The tools of a JSON file: a list, one a line, or the `tools` of a request."""
    found: list[Tool] = []
    for value in _listed(source):
        try:
            found.append(_next_tool(value, found))
            check(found[-1])
        except InputError as error:
            raise error.at(source.name, jsonfile.line_of(value)) from None
    if not found:
        raise source.error("the file holds no tools", "List them, or remove the `tools` setting.")
    return found


def _listed(source: Source) -> Iterator[Any]:
    for value in jsonfile.document(source):
        inner = value.get("tools", value) if isinstance(value, dict) else value
        yield from inner if isinstance(inner, list) else [inner]


def _next_tool(value: Any, earlier: list[Tool]) -> Tool:
    function = value.get("function", value) if isinstance(value, dict) else None
    name = function.get("name") if isinstance(function, dict) else None
    if not (function and name and isinstance(name, str)):
        raise InputError(f"tool {len(earlier) + 1} is not a function with a name", _SHAPE)
    if any(tool.name == name for tool in earlier):
        raise InputError(f"two tools are named {name!r}", "Remove or rename one.")
    function = {key: inner for key, inner in function.items() if key != "type"}
    if "input_schema" in function:  # Anthropic's word.
        function["parameters"] = function.pop("input_schema")
    if function.get("parameters") is None:
        for key in function.keys() - _KEYS:
            raise InputError(f"the tool {name} has {key!r} and no parameters", suggest(key, _KEYS))
    elif not isinstance(function["parameters"], dict):
        raise InputError(f"the parameters of the tool {name} are not a JSON Schema", _SHAPE)
    return Tool(function)


def check(tool: Tool) -> None:
    """Raise `InputError` unless the tool's parameters are a JSON Schema of an object."""
    if fault := _fault(json.dumps(tool.schema)):
        cause, cure = fault
        raise InputError(f"the schema of the tool {tool.name} is malformed: {cause}", cure)


@lru_cache(maxsize=4096)  # Logged requests repeat their tools, and checking one is slow.
def _fault(spelled: str) -> tuple[str, str] | None:
    from jsonschema import SchemaError

    schema = json.loads(spelled)
    try:
        validator_for(schema).check_schema(schema)
    except SchemaError as error:
        where = ".".join(map(str, ["parameters", *error.absolute_path]))
        if "type" in list(error.absolute_path)[-1:] and error.validator != "type":
            return f"{where} is {jsonfile.dumps(error.instance)}", f"The types are {_TYPES}."
        return f"at {where}, {error.message[:200]}", "Correct it as JSON Schema asks."
    is_about_an_object = schema.keys() & {"type", "properties", "$ref", "anyOf", "oneOf", "allOf"}
    if schema and not (is_about_an_object and "object" in schema.get("type", "object")):
        return "parameters is not the schema of an object", _SHAPE
    return None


def validator_for(schema: dict[str, Any]) -> Any:
    """The class that validates by the draft which the schema names, or else by the latest."""
    from jsonschema import Draft202012Validator, validators

    names_a_draft = isinstance(schema.get("$schema"), str)
    return validators.validator_for(schema if names_a_draft else {}, Draft202012Validator)
