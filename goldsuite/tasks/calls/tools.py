"""The functions that a model is offered, in OpenAI's shape."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError, suggest
from goldsuite.tasks.calls import offers

FILE_SUFFIX = ".tools.json"

_SHAPE = (
    'Write it as {"type": "function", "function": {"name": "weather", "parameters": '
    '{"type": "object", "properties": {"city": {"type": "string"}}}}}.'
)
_KEYS = ("name", "description", "parameters", "strict", "cache_control", "defer_loading")
_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
_TYPES = "string, number, integer, boolean, array, object and null"


@dataclass(frozen=True)
class Tool:
    """One function, or another kind of tool."""

    function: dict[str, Any]
    """Its `name`, and perhaps `description` and `parameters`."""
    other: dict[str, Any] | None = None
    """A custom or built-in tool, as it is offered."""
    line: int = field(default=1, compare=False)
    """Where it stands in a tools file."""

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
        return self.other or {"type": "function", "function": self.function}

    @property
    def is_built_in(self) -> bool:
        """Whether it is a provider's own, which no other server has."""
        return self.offered["type"] not in ("function", "custom")

    @property
    def name_fault(self) -> InputError | None:
        """Why OpenAI's API would reject every request that offers it."""
        if self.is_built_in or _NAME.fullmatch(self.name):
            return None
        cure = "Rename it, with at most 64 of a-z, A-Z, 0-9, _ and -."
        return InputError(f"the API forbids the tool name {self.name!r}", cure)


def listed_in(value: Any) -> list[Any]:
    """The items of a record's `tools`, which data sets hold as a string of JSON."""
    if isinstance(value, str):
        try:
            value = jsonfile.loads(value.strip() or "[]")
        except InputError as error:
            raise InputError(f"`tools` is a string, and {error.cause}", error.cure) from None
    if not isinstance(value, list):
        raise InputError("`tools` is not a list", "List the tools in [brackets].")
    return list(offers.declared(value))


def read(listed: Any) -> list[Tool]:
    """The tools of a record. Raises `InputError` for one of another shape."""
    found: list[Tool] = []
    for value in listed_in(listed):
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
        yield from offers.declared(inner if isinstance(inner, list) else [inner])


def _next_tool(value: Any, earlier: list[Tool]) -> Tool:
    if other := _other_kind(value):
        return other
    function = value.get("function", value) if isinstance(value, dict) else None
    name = function.get("name") if isinstance(function, dict) else None
    if not (function and name and isinstance(name, str)):
        raise InputError(f"tool {len(earlier) + 1} is not a function with a name", _SHAPE)
    if any(tool.name == name for tool in earlier):
        raise InputError(f"two tools are named {name!r}", "Remove or rename one.")
    function = {key: inner for key, inner in function.items() if key != "type"}
    if "input_schema" in function:  # Anthropic's word.
        function["parameters"] = function.pop("input_schema")
    if "inputSchema" in function:  # MCP's.
        function["parameters"] = function.pop("inputSchema")
    if function.get("parameters") is None:
        for key in function.keys() - _KEYS:
            raise InputError(f"the tool {name} has {key!r} and no parameters", suggest(key, _KEYS))
    elif not isinstance(function["parameters"], dict):
        raise InputError(f"the parameters of the tool {name} are not a JSON Schema", _SHAPE)
    return Tool(function, line=jsonfile.line_of(value))


def _other_kind(value: Any) -> Tool | None:
    """A custom tool, whose one argument is free text, or a built-in one."""
    if not isinstance(value, dict) or value.keys() & {"function", "input_schema", "parameters"}:
        return None
    kind = value.get("type")
    if kind == "custom":
        custom = value.get("custom") or {key: v for key, v in value.items() if key != "type"}
        if not (isinstance(custom, dict) and isinstance(custom.get("name"), str)):
            return None
        parameters = {"type": "object", "properties": {"input": {"type": "string"}}}
        function = {"name": custom["name"], "parameters": parameters}
        return Tool(function, {"type": kind, "custom": custom})
    if not isinstance(kind, str) or kind == "function":
        return None
    # A remote server's entry may hold its key.
    public = {key: v for key, v in value.items() if not re.match("authorization|headers", key)}
    return Tool({"name": value.get("name", kind)}, public)


def check(tool: Tool) -> None:
    """Raise `InputError` unless the tool's parameters are a JSON Schema of an object."""
    if fault := schema_fault(json.dumps(tool.schema), "parameters"):
        cause = f"the schema of the tool {tool.name} is malformed: {fault.cause}"
        raise InputError(cause, fault.cure)


class SchemaFault(NamedTuple):
    cause: str
    cure: str
    path: tuple[str | int, ...] = ()


@lru_cache(maxsize=4096)  # Logged requests repeat their tools, and checking one is slow.
def schema_fault(spelled: str, called: str) -> SchemaFault | None:
    """Why some JSON is not the schema of an object. `called` is the name of its top."""
    from jsonschema import SchemaError

    schema = json.loads(spelled)
    try:
        validator_for(schema).check_schema(schema)
    except SchemaError as error:
        path = tuple(error.absolute_path)
        where = ".".join(map(str, [called, *path]))
        if "type" in path[-1:] and error.validator != "type":
            cause = f"{where} is {jsonfile.dumps(error.instance)}"
            return SchemaFault(cause, f"The types are {_TYPES}.", path)
        cause = f"at {where}, {error.message[:200]}"
        return SchemaFault(cause, "Correct it as JSON Schema asks.", path)
    is_about_an_object = schema.keys() & {"type", "properties", "$ref", "anyOf", "oneOf", "allOf"}
    if schema and not (is_about_an_object and "object" in schema.get("type", "object")):
        cure = 'Write it as {"type": "object", "properties": {"city": {"type": "string"}}}.'
        return SchemaFault(f"{called} is not the schema of an object", cure)
    return None


def validator_for(schema: dict[str, Any]) -> Any:
    """The class that validates by the draft which the schema names, or else by the latest."""
    from jsonschema import Draft202012Validator, validators

    names_a_draft = isinstance(schema.get("$schema"), str)
    return validators.validator_for(schema if names_a_draft else {}, Draft202012Validator)
