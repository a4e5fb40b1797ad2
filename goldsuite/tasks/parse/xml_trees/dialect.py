"""Where a dialect of XML keeps each part of a tree, as XPath."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self

from lxml import etree

from goldsuite.model.errors import InputError, some, suggest
from goldsuite.tasks.parse.xml_trees.parsing import Element

EXAMPLE = {
    "records": "//sentence",
    "words": "word",
    "id": "@id",
    "form": "@form",
    "head": "@head",
    "relation": "@relation",
}
ANNOTATION = ("lemma", "pos", "xpos", "features")
_REQUIRED = ("records", "words", "form", "head", "relation")
_FIELDS = (
    *EXAMPLE,
    *ANNOTATION,
    *("sentence_id", "empty", "order", "before", "after", "links", "dependent"),
)
_NAME = r"[^\W\d][\w.-]*"
_PLAIN_ATTRIBUTE = re.compile(f"@{_NAME}")
_PARENT = re.compile(rf"(?:\.\./)*(?:\.\.|parent::(?:\*|{_NAME}))(?:/@(?:xml:)?{_NAME})?")
_PREFIXED = re.compile(rf"""("[^"]*"|'[^']*')|(@?)(?<![\w.-])(?!xml:){_NAME}:({_NAME}|\*)""")
_POSITIONAL = re.compile(r"\[\s*\d+\s*]|position\(|last\(|preceding|following")


class XmlValue(NamedTuple):
    """A value, and where it stands. One that XPath computed stands nowhere."""

    text: str
    element: Element | None = None
    attribute: str | None = None
    """None for the element's text."""


@dataclass(frozen=True)
class XmlDialect:
    """`words`, `links` and `sentence_id` start from a sentence, and the rest from a word."""

    records: str
    words: str
    form: str
    head: str
    relation: str
    id: str = ""
    """With none, words count from 1 in each sentence."""
    lemma: str = ""
    pos: str = ""
    xpos: str = ""
    features: str = ""
    sentence_id: str = "@id | @xml:id"
    empty: str = ""
    order: str = ""
    before: str = ""
    after: str = ""
    """The spaces and punctuation beside a word. With neither, a space parts the words."""
    links: str = ""
    """Edges that stand apart from their words. `dependent`, `head` and `relation` start there."""
    dependent: str = ""
    positions: tuple[str, ...] = ()
    """What each character of `features` says, in a positional tag. `pos` may be one of them."""
    root: str | None = "0"
    """A root's head, unless the file shows another. None: it has no such value."""
    several_roots: bool | None = None
    """Whether the scheme allows them. None leaves that to the golden."""

    @classmethod
    def stated(cls, fields: Mapping[str, Any]) -> Self:
        """That of a suite's `fields`. Raises `InputError` for what could not be read by it."""
        for name in fields:
            if name not in _FIELDS:
                raise InputError(f"unknown key {name!r} in `fields`", suggest(name, _FIELDS))
        needed = [
            *_REQUIRED,
            *(("links", "dependent") if {"links", "dependent"} & {*fields} else ()),
        ]
        if lacking := [name for name in needed if name not in fields]:
            raise InputError(f"`fields` lacks {some(lacking)}", f"Write, say, {setting(EXAMPLE)}")
        paths: dict[str, Any] = {name: _checked(name, path) for name, path in fields.items()}
        if re.match(rf"{_NAME}(?![\w.(:-])", paths["records"]):
            paths["records"] = f"//{paths['records']}"
        if _PARENT.fullmatch(paths["head"]) and re.fullmatch(_NAME, paths["words"]):
            paths["words"] = f".//{paths['words']}"
        return cls(**paths)

    @property
    def is_nested(self) -> bool:
        """Whether a word's head is the word that it stands in."""
        return not self.links and bool(_PARENT.fullmatch(self.head))

    def names_of_positions(self, tag: str) -> list[str]:
        """`positions`, and a name for each further character of a tag that is longer."""
        further = range(len(self.positions) + 1, len(tag) + 1)
        return [*self.positions, *(f"position{number}" for number in further)]

    @property
    def streams(self) -> bool:
        """Whether a sentence can be told without those around it."""
        return not _POSITIONAL.search(self.records)

    @property
    def record_tag(self) -> str:
        """The name of a sentence's element, where that name alone marks one."""
        found = re.fullmatch(rf"//({_NAME})(?:\[{_NAME}])?", self.records)
        return found[1] if found and found[1] not in re.findall(_NAME, self.words) else ""


def setting(fields: Mapping[str, str]) -> str:
    """The line of a suite that states them."""
    return "fields = { " + ", ".join(f'{name} = "{path}"' for name, path in fields.items()) + " }"


def _checked(name: str, path: object) -> str:
    """The path with no namespace, as the tree will have none, and kept within its sentence."""
    cure = f'Write it as XPath 1.0, such as {name} = "{EXAMPLE.get(name, f"@{name}")}".'
    if not isinstance(path, str) or not path.strip():
        raise InputError(f"`fields.{name}` is no path", cure)
    plain = _PREFIXED.sub(_unprefixed, path.strip())
    if name != "records":
        plain = re.sub(r"(^|[|(]\s*)//", r"\1.//", plain)
    try:
        result = _compiled(plain)(etree.Element("sentence"))
    except (etree.XPathError, ValueError) as error:
        raise InputError(f"`fields.{name}` is not valid XPath: {error}", cure) from None
    if name in ("records", "words", "links") and not isinstance(result, list):
        raise InputError(f"`fields.{name}` gives a value, and must give elements", cure)
    return plain


def _unprefixed(found: re.Match[str]) -> str:
    literal, at, name = found.groups()
    return literal or (f"@*[local-name()='{name}']" if at else name)


@lru_cache(maxsize=256)
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path, regexp=False)


def _evaluated(path: str, start: Element) -> Any:
    try:
        return _compiled(path)(start)
    except etree.XPathError as error:
        cure = "Correct it in `fields`. It must be XPath 1.0."
        raise InputError(f"the path {path!r} cannot be followed: {error}", cure) from None


def selected(path: str, start: Element) -> list[Element]:
    """The elements that a path gives, in the file's order."""
    nodes = _evaluated(path, start)
    return [node for node in nodes if isinstance(node, Element) and isinstance(node.tag, str)]


@lru_cache(maxsize=256)
def attribute_of(path: str) -> str | None:
    """The attribute that a path names, if that is all that it does."""
    return path[1:] if _PLAIN_ATTRIBUTE.fullmatch(path) else None


def values(path: str, start: Element) -> list[XmlValue]:
    """All that a path gives. An empty path, and one that is false, give nothing."""
    if not path:
        return []
    if name := attribute_of(path):
        value = start.get(name)
        return [] if value is None else [XmlValue(value, start, name)]
    result = _evaluated(path, start)
    if isinstance(result, list):
        return [_found(node) for node in result]
    if isinstance(result, bool):
        return [XmlValue("true")] if result else []
    if isinstance(result, float):
        return [XmlValue(f"{result:.15g}")] if result == result else []  # NaN is no number.
    return [XmlValue(str(result))] if result else []


def _found(node: Any) -> XmlValue:
    if isinstance(node, Element):
        return XmlValue("".join(map(str, node.itertext())), node)
    if getattr(node, "is_attribute", False):
        return XmlValue(str(node), node.getparent(), node.attrname)
    return XmlValue(str(node), node.getparent() if getattr(node, "is_text", False) else None)
