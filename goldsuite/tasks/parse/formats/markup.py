"""XML as it is spelled in its file. A parser would forget quotes, entities and white space."""

import re
from collections.abc import Container, Iterator, Mapping
from html import escape, unescape

from msgspec import Struct

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_TOKEN = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>"
    rf"""|<!(?:[^>\["']|{_QUOTED})*+[>\[]"""
    rf"""|<(/?)(?:[^\s/>:]+:)?([^\s/>]+)(?:[^>"']++|{_QUOTED})*+>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"\s+([^\s=]+)\s*=\s*({_QUOTED})")
_NAME = re.compile(r"<[^\s/>]+")


class Element(Struct, frozen=True, gc=False):
    """Its start tag runs from `start` to `inside`, and its end tag from `closing` to `stop`."""

    name: str
    start: int
    inside: int
    closing: int
    stop: int


def elements(text: str, start: int, stop: int, name: str | None = None) -> Iterator[Element]:
    """The elements of that name in well-formed text; with no name, the outermost ones."""
    opened: list[re.Match[str]] = []
    for tag in _TOKEN.finditer(text, start, stop):
        if not tag[2]:
            continue
        if not tag[1]:
            opened.append(tag)
        if tag[1] or tag[0].endswith("/>"):
            first = opened.pop()
            if tag[2] == name if name else not opened:
                yield _element(first, tag)


def numbered(
    text: str, start: int, stop: int, wanted: Container[int]
) -> Iterator[tuple[int, Element]]:
    """Some elements of well-formed text, by how many start before them. Each comes as it ends."""
    opened: list[tuple[int, re.Match[str]]] = []
    count = 0
    for tag in _TOKEN.finditer(text, start, stop):
        if tag[2] and not tag[1]:
            opened.append((count, tag))
            count += 1
        if tag[1] or (tag[2] and tag[0].endswith("/>")):
            number, first = opened.pop()
            if number in wanted:
                yield number, _element(first, tag)


def documents(text: str) -> Iterator[str]:
    """The outermost elements in what a program printed. The last may break off."""
    depth = start = 0
    for tag in _TOKEN.finditer(text):
        if not tag[2] or (tag[1] and not depth):
            continue
        start = start if depth else tag.start()
        depth += -1 if tag[1] else not tag[0].endswith("/>")
        if not depth:
            yield text[start : tag.end()]
    if depth:
        yield text[start:]


def _element(first: re.Match[str], last: re.Match[str]) -> Element:
    closing = max(last.start(), first.end())
    return Element(last[2], first.start(), first.end(), closing, last.end())


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """Character data as (spelling, characters): one character at a time, or a comment whole."""
    for found in re.finditer(r"<!--.*?-->|<\?.*?\?>|&[^;]*;|.", text, re.DOTALL):
        yield found[0], "" if len(found[0]) > 1 and found[0][0] == "<" else unescape(found[0])


def attributes(tag: str) -> dict[str, str]:
    return {found[1]: unescape(found[2][1:-1]) for found in _ATTRIBUTE.finditer(tag)}


def with_attributes(tag: str, values: Mapping[str, str | None]) -> str:
    """A start tag with attributes set, or removed by None. A new one goes in alphabetical place."""
    for name, value in values.items():
        present = list(_ATTRIBUTE.finditer(tag))
        if own := next((found for found in present if found[1] == name), None):
            if value is None:
                tag = tag[: own.start()] + tag[own.end() :]
            elif value != unescape(own[2][1:-1]):
                tag = tag[: own.start(2)] + _quoted(value, own[2][0]) + tag[own.end(2) :]
        elif value is not None:
            names = [found[1] for found in present]
            earlier = [found for found in present if found[1] < name or names != sorted(names)]
            at = (earlier or list(_NAME.finditer(tag)))[-1].end()
            quote = present[0][2][0] if present else '"'
            tag = f"{tag[:at]} {name}={_quoted(value, quote)}{tag[at:]}"
    return tag


def _quoted(value: str, quote: str) -> str:
    # A parser reads a line break or a tab that is written plainly as a space.
    entities = {quote: "&quot;" if quote == '"' else "&apos;", "\n": "&#xA;", "\t": "&#x9;"}
    return quote + escape(value, quote=False).translate(str.maketrans(entities)) + quote
