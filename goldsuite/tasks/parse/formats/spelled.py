"""An `<S>` as it is spelled, and everything in it that refers to a word by its id."""

import re
from collections.abc import Callable

from goldsuite.tasks.parse.formats.markup import Element, attributes, elements, with_attributes

_LF_WORDS = ("LFARG", "LFVAL", "LFPREP")
_MENTION = re.compile(r"(?<=[(,])\d+(?=:)")
"""In COREF, a word of the same sentence."""


class Spelled:
    """One `<S>` as it is spelled."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.element = next(elements(text, 0, len(text)))
        self.children = list(elements(text, self.element.inside, self.element.closing))
        self.words = [child for child in self.children if child.name == "W"]
        self.ids = [
            attributes(self.tag(word)).get("ID", str(number)).strip()
            for number, word in enumerate(self.words, 1)
        ]

    def tag(self, element: Element) -> str:
        return self.text[element.start : element.inside]

    def retagged(self, element: Element, values: dict[str, str | None]) -> str:
        rest = self.text[element.inside : element.stop]
        return with_attributes(self.tag(element), values) + rest

    def references(self, element: Element, renumber: Callable[[str], str]) -> dict[str, str | None]:
        """An element's attributes that name words, renumbered."""
        given = attributes(self.tag(element))
        found: dict[str, str | None] = {k: renumber(given[k]) for k in _LF_WORDS if k in given}
        if "COREF" in given:
            found["COREF"] = _MENTION.sub(lambda word: renumber(word[0]), given["COREF"])
        return found


def as_one(output: str) -> str:
    """The `<S>` elements into which a system split one case, as one with a root for each."""
    parts = [Spelled(output[s.start : s.stop]) for s in elements(output, 0, len(output))]
    if len(parts) == 1:
        return parts[0].text
    contents, words = [], 0
    for part in parts:
        contents.append(_content(part, {id: str(n) for n, id in enumerate(part.ids, words + 1)}))
        words += len(part.ids)
    first = parts[0]
    return first.tag(first.element) + " ".join(contents) + first.text[first.element.closing :]


def _content(part: Spelled, ids: dict[str, str]) -> str:
    pieces = []
    done = part.element.inside
    for child in part.children:
        values = part.references(child, lambda id: ids.get(id, id))
        given = attributes(part.tag(child)) if child.name == "W" else {}
        values |= {k: ids.get(given[k].strip(), given[k]) for k in ("ID", "DOM") if k in given}
        pieces += [part.text[done : child.start], part.retagged(child, values)]
        done = child.stop
    return "".join(pieces) + part.text[done : part.element.closing]
