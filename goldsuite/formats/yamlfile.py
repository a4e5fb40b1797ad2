"""YAML as nodes that know their line. Every scalar is text, so the intent `no` is not False."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from goldsuite.files.source import Source
from goldsuite.model import limits
from goldsuite.model.errors import InputError

_ALIASED = 8 * limits.MEGABYTE
"""How much aliases may repeat, in characters."""
_NODE_SIZE = 16
# YAML 1.1 breaks lines at these, which in an utterance are ordinary characters.
_BREAKS, _STAND_INS = "\x85\u2028\u2029", "\ufdd0\ufdd1\ufdd2"
_HIDE, _RESTORE = str.maketrans(_BREAKS, _STAND_INS), str.maketrans(_STAND_INS, _BREAKS)


@dataclass(frozen=True)
class YamlNode:
    value: "str | list[YamlNode] | dict[str, YamlNode]"
    line: int
    size: int
    """Roughly its characters, with aliases spelled out."""
    literal: bool = False
    """A `|` block, whose lines are the file's own from the next one on."""


def documents(source: Source) -> list[YamlNode]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    text = source.text().translate(_HIDE)
    try:
        return _Composer(YAML(typ="base", pure=True).parse(text)).documents()
    except InputError as error:
        raise error.at(source.name) from None
    except (YAMLError, ValueError, AssertionError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        cure = "Indent with spaces, not tabs, and begin a list of examples with `examples: |`."
        raise source.error(f"not valid YAML: {problem}", cure, line + 1) from None


class _Composer:
    """Builds from the parser's events, so that limits apply before anything is expanded."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, YamlNode] = {}
        self._aliased = 0

    def documents(self) -> list[YamlNode]:
        starts = (event for event in self._events if _kind(event) == "DocumentStart")
        return [self._node(next(self._events), 0) for _ in starts]

    def _node(self, event: Any, depth: int) -> YamlNode:
        kind, line = _kind(event), event.start_mark.line + 1
        if depth > limits.NESTING:
            cause = f"the YAML is nested beyond the limit of {limits.NESTING} levels"
            raise InputError(cause, "Flatten it.", line=line)
        if kind == "Alias":
            return self._alias(event.anchor, line)
        if kind == "Scalar":
            text = event.value.translate(_RESTORE)
            node = YamlNode(text, line, _NODE_SIZE + len(text), event.style == "|")
        else:
            children = []
            while not _kind(child := next(self._events)).endswith("End"):
                children.append(self._node(child, depth + 1))
            size = _NODE_SIZE + sum(child.size for child in children)
            node = YamlNode(children if kind == "SequenceStart" else _mapping(children), line, size)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _alias(self, name: str, line: int) -> YamlNode:
        if name not in self._anchors:
            raise InputError(f"the alias *{name} has no anchor", "Quote the text.", line=line)
        self._aliased += self._anchors[name].size
        if self._aliased > _ALIASED:
            cause = f"aliases expand beyond the limit of {_ALIASED:,} characters"
            raise InputError(cause, "Write the values out.", line=line)
        return self._anchors[name]


def _kind(event: object) -> str:
    return type(event).__name__.removesuffix("Event")


def _mapping(children: list[YamlNode]) -> dict[str, YamlNode]:
    found: dict[str, YamlNode] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key.value, str):
            raise InputError("a key is not text", "Quote it.", line=key.line)
        if key.value in found:
            cause = f"the key {key.value!r} is given twice"
            raise InputError(cause, "Merge the two, or begin a new item with `- `.", line=key.line)
        found[key.value] = value
    return found
