"""JMESPath as `reply` speaks it: a path may lead on into JSON that a string holds."""

import re
from typing import Any

import jmespath
from jmespath.functions import Functions
from jmespath.visitor import TreeInterpreter

from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError, counted, suggest

_NULL = "\0null"
_STEPS = ("field", "index")
_OVER_ITEMS = ("flatten", "projection", "filter_projection", "value_projection")
_CURRENT = {"type": "current", "children": []}
# Language models like to put a Markdown fence round their JSON.
_FENCE = re.compile(r"\A```(?:json)?|```\Z", re.IGNORECASE)


def check(path: str) -> None:
    """Raise `InputError` if the path could not work on any reply."""
    try:
        nodes: list[Any] = [jmespath.compile(path).parsed]
    except (ValueError, RecursionError) as error:
        cure = str(error).partition("\n")[0].rstrip(":") + '. Put "quotes" round an unusual key.'
        raise InputError(f"{path!r} is not JMESPath", cure) from None
    for node in nodes:
        nodes += (child for child in node["children"] if isinstance(child, dict))
        if node["type"] == "function_expression":
            _check_call(node["value"], len(node["children"]))


def _check_call(name: str, given: int) -> None:
    known: dict[str, Any] = Functions.FUNCTION_TABLE
    if name not in known:
        raise InputError(f"JMESPath has no function {name}()", suggest(name, known))
    parameters = known[name]["signature"]
    variadic = parameters[-1].get("variadic")
    if given < len(parameters) or (given > len(parameters) and not variadic):
        takes = ("at least " if variadic else "") + counted(len(parameters), "argument")
        raise InputError(f"{name}() takes {takes}, not {given}", "Correct the call.")


def search(path: str, reply: Any) -> Any:
    """What the path finds. None is a null that the reply or the path spells out.

    Raises `InputError` for a path that leads nowhere, so that a typo cannot pass for "none".
    """
    tree: Any = jmespath.compile(path).parsed
    try:
        found = _Interpreter().visit(tree, reply)
        if found is None:
            lost = _NullMarker().visit(tree, _nulls_marked(reply)) != _NULL
        else:
            # A projection drops the items that lack its key, so a typo there gives [].
            projects = found == [] and tree["type"] == "projection"
            lost = projects and bool(opened(_Interpreter().visit(tree["children"][0], reply)))
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"does not fit ({type(error).__name__})") from None
    if lost:
        raise InputError("matches nothing")
    return found


def opened(value: Any) -> Any:
    """The table or list that a string holds as JSON. Any other value stays as it is."""
    if not isinstance(value, str):
        return value
    text = _FENCE.sub("", value.strip()).strip()
    if not text.startswith(("{", "[")):
        return value
    try:
        return jsonfile.loads(text)
    except InputError:
        raise InputError("leads into a string whose JSON is broken or cut short") from None


class _Interpreter(TreeInterpreter):
    """Opens a string wherever a path needs a table or a list."""

    def open(self, value: Any) -> Any:
        return opened(value)

    def visit(self, node: Any, value: Any) -> Any:
        if node["type"] in _STEPS:
            value = self.open(value)
        elif node["type"] in _OVER_ITEMS:
            items, *rest = node["children"]
            value = self.open(self.visit(items, value))
            node = node | {"children": [_CURRENT, *rest]}
        return super().visit(node, value)


class _NullMarker(_Interpreter):
    """Finds `_NULL` for a real null, where JMESPath gives the same None as for a missing key."""

    def open(self, value: Any) -> Any:
        return _nulls_marked(opened(value)) if isinstance(value, str) else value

    def visit_literal(self, node: Any, value: Any) -> Any:
        return _nulls_marked(node["value"])


def _nulls_marked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _nulls_marked(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_nulls_marked(inner) for inner in value]
    return _NULL if value is None else value
