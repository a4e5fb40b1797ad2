"""One sentence of a dialect: its words, where their values stand, and its `<S>`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lxml import etree

from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line
from goldsuite.tasks.parse.formats import etap
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET
from goldsuite.tasks.parse.xml_trees.dialect import (
    ANNOTATION,
    XmlDialect,
    XmlValue,
    selected,
    values,
)
from goldsuite.tasks.parse.xml_trees.parsing import Element, check_length, local

_OF_A_WORD = ("id", "form", *ANNOTATION, "empty", "order", "before", "after")
RESERVED = frozenset(
    "ID DOM LINK FEAT XPOS LEMMA KSNAME NODETYPE TAGS COREF LFARG LFVAL LFPREP".split()
)
"""The attributes that mean something in an `<S>`, so that a dialect's own may not pass for them."""
_ROOT = re.compile(r"0|-1|_?root|top|.*\D0", re.IGNORECASE)
_BLANK = ("", UNSET, "-", "nil", "none", "null")
_MOST_VALUES = 1000
_FALSE = ("", UNSET, "0", "false", "no", "n")


@dataclass
class DialectWord:
    element: Element
    link: Element | None
    """Where its head and relation are stated: itself, or else its edge, if it has one."""
    found: dict[str, list[XmlValue]]
    """By the name of the dialect's field."""

    def text(self, field: str) -> str:
        found = self.found[field]
        return found[0].text.strip() if found else ""

    @property
    def is_empty(self) -> bool:
        """Whether it is an empty node. An element such as `<elided/>` says so by being there."""
        return not self.text("form") or any(
            mark.text.strip().lower() not in _FALSE or not (mark.attribute or mark.text)
            for mark in self.found["empty"]
        )


class DialectSentence:
    """Raises `InputError`, with a line that counts from the sentence's, for what is no tree."""

    def __init__(self, element: Element, dialect: XmlDialect) -> None:
        self.element = element
        self.dialect = dialect
        nodes = selected(dialect.words, element)
        check_length(len(nodes))
        self.words = self._in_order([self._word(node) for node in nodes])
        self.ids = [word.text("id") or str(number) for number, word in enumerate(self.words, 1)]
        self._add_links()

    @cached_property
    def id(self) -> str:
        found = values(self.dialect.sentence_id, self.element)
        return one_line(found[0].text) if found else ""

    @cached_property
    def heads(self) -> list[int]:
        """As a `Sentence` has them."""
        if self.dialect.is_nested:
            return self._nested_heads()
        numbers: dict[str, int] = {}
        for number, (id, word) in enumerate(zip(self.ids, self.words, strict=True), 1):
            if numbers.setdefault(id, number) != number:
                cure = "Give each word of a sentence its own id."
                raise self._error(word, f"two words have the id {id!r}", cure)
        heads = [self._head(word, numbers) for word in self.words]
        return heads if 0 in heads else self._with_unmarked_roots(heads)

    def tag(self, word: DialectWord) -> tuple[str, list[str]]:
        """A word's part of speech and features, none with a space in it."""
        pos = word.text("pos")
        if self.dialect.positions:
            tag = word.text("features")
            letters = zip(self.dialect.names_of_positions(tag), tag, strict=False)
            named = {name: letter for name, letter in letters if letter not in "-_"}
            pos = named.pop("pos", pos)
            features = [f"{name}={letter}" for name, letter in named.items()]
        else:
            features = list(self._features(word))
        return "_".join(pos.split()) or UNSET, ["_".join(f.split()) for f in features]

    def as_etap(self) -> Element:
        """The `<S>`, which also has what the dialect states and nothing scores."""
        if not self.words:
            cause = f"the sentence has no words at {self.dialect.words!r}"
            raise InputError(cause, "Add them, or remove it; or correct `words` in `fields`.")
        sentence = self._bare_sentence()
        rows = zip(sentence, self.words, self.heads, strict=True)
        for number, (node, word, head) in enumerate(rows, 1):
            node.set("ID", str(number))
            if head != NO_HEAD:
                node.set("DOM", str(head or etap.LABELLED_ROOT))
            pos, features = self.tag(word)
            stated = {
                "LINK": word.text("relation"),
                "LEMMA": word.text("lemma"),
                "FEAT": " ".join([pos, *features]) if features or pos != UNSET else "",
                "XPOS": word.text("xpos"),
                "NODETYPE": "FANTOM" if word.is_empty else "",
            }
            for name, value in (stated | self.unscored(word)).items():
                if value:
                    node.set(name, value)
        return sentence

    @cached_property
    def metadata(self) -> dict[str, str]:
        """The sentence's own attributes, but for its id and tags."""
        if self.element in self._elements:
            return {}
        taken = {found.attribute for found in values(self.dialect.sentence_id, self.element)}
        stated = ((local(name), value) for name, value in self.element.items() if name not in taken)
        return {name: value for name, value in stated if name not in RESERVED | {"tags"}}

    def _bare_sentence(self) -> Element:
        heading = {"ID": self.id, "TAGS": self.element.get("tags") or self.element.get("TAGS")}
        stated = {name: value for name, value in heading.items() if value}
        sentence = etree.Element("S", stated | self.metadata)
        for word, gap in zip(self.words, self.gaps[1:], strict=True):
            node = etree.SubElement(sentence, "W")
            node.text = None if word.is_empty else word.text("form")
            node.tail = gap
        sentence.text = self.gaps[0]
        return sentence

    @cached_property
    def gaps(self) -> list[str]:
        """The text before each word, and after the last."""
        if not (self.dialect.before or self.dialect.after):
            return ["", *[" "] * len(self.words)]
        gaps = [""]
        for word in self.words:
            gaps[-1] += "".join(found.text for found in word.found["before"])
            gaps.append("".join(found.text for found in word.found["after"]))
        return gaps

    @property
    def text(self) -> str:
        forms = ["" if word.is_empty else word.text("form") for word in self.words]
        return one_line("".join(map("".join, zip(self.gaps, [*forms, ""], strict=True))))

    def unscored(self, word: DialectWord) -> dict[str, str]:
        """The other values of a word, under their paths: `cite`, or `slash.relation`."""
        taken = {(f.element, f.attribute) for found in word.found.values() for f in found}
        others: defaultdict[str, list[str]] = defaultdict(list)
        waiting = [(word.element, "")]
        for element, path in waiting:
            stated: list[tuple[str | None, str]] = list(element.items())
            if path and not len(element):
                stated.append((None, (element.text or "").strip()))
            for attribute, value in stated:
                name = f"{path}{local(attribute)}" if attribute else path[:-1]
                if value and (element, attribute) not in taken and name not in RESERVED:
                    others[name].append(value)
            inner = (c for c in element if isinstance(c.tag, str) and c not in self._elements)
            waiting += ((child, f"{path}{child.tag!s}.") for child in inner)
        if len(others) > _MOST_VALUES:
            cause = f"the word is over the limit of {_MOST_VALUES:,} values"
            raise self._error(word, cause, "Check that `words` gives no more than words.")
        return {name: " ".join(texts) for name, texts in others.items()}

    @cached_property
    def _elements(self) -> dict[Element, int]:
        """The number of each word, by its element."""
        return {word.element: number for number, word in enumerate(self.words, 1)}

    def _word(self, node: Element) -> DialectWord:
        found = {field: values(getattr(self.dialect, field), node) for field in _OF_A_WORD}
        if self.dialect.is_nested and self.dialect.form == ".":  # Not its dependents' text too.
            own = (node.text, *(child.tail for child in node))
            found["form"] = [XmlValue("".join(filter(None, own)), node)]
        return DialectWord(node, node, found)

    def _in_order(self, words: list[DialectWord]) -> list[DialectWord]:
        """Nesting does not show the order of the text, so ids that only count stand for it."""
        if self.dialect.order:
            try:
                return sorted(words, key=lambda word: float(word.text("order")))
            except ValueError:
                cause = f"a word has no number at {self.dialect.order!r}"
                raise InputError(cause, "Number it, or correct `order` in `fields`.") from None
        ids = [word.text("id") for word in words]
        if self.dialect.is_nested and len({re.sub(r"[0-9]+", "0", id) for id in ids}) == 1:
            return sorted(words, key=lambda word: _counted(word.text("id")))
        return words

    def _add_links(self) -> None:
        dialect = self.dialect
        links: dict[str, Element] = {}
        for link in selected(dialect.links, self.element) if dialect.links else ():
            for dependent in values(dialect.dependent, link):
                links.setdefault(dependent.text.strip().removeprefix("#"), link)
        for id, word in zip(self.ids, self.words, strict=True):
            start = word.link = links.get(id) if dialect.links else word.element
            head = "" if dialect.is_nested else dialect.head
            word.found["head"] = [] if start is None else values(head, start)
            word.found["relation"] = [] if start is None else values(dialect.relation, start)

    def _nested_heads(self) -> list[int]:
        numbers = self._elements
        return [
            next((numbers[above] for above in word.element.iterancestors() if above in numbers), 0)
            for word in self.words
        ]

    def _head(self, word: DialectWord, numbers: dict[str, int]) -> int:
        host = word.text("head")
        if number := numbers.get(host) or numbers.get(host.removeprefix("#")):
            return number
        if host.lower() in _BLANK:
            return NO_HEAD
        if _ROOT.fullmatch(host) or host.removeprefix("#") == self.id:
            return 0
        cure = "Use the id of a word in the same sentence, or 0 for a root."
        raise self._error(word, f"the head {host!r} is out of range", cure)

    def _with_unmarked_roots(self, heads: list[int]) -> list[int]:
        """Where no head says `root`, a root has none, or is its own. A tagger's words stay open."""
        is_parsed = any(head != NO_HEAD for head in heads)
        is_alone = heads.count(NO_HEAD) == 1 and is_parsed
        marked = []
        for number, (word, head) in enumerate(zip(self.words, heads, strict=True), 1):
            relation = word.text("relation")
            lacks_one = head == NO_HEAD and (is_alone or relation not in ("", UNSET))
            is_own = head == number and relation.lower() == "root"
            marked.append(0 if lacks_one or is_own else head)
        return marked

    def _features(self, word: DialectWord) -> Iterator[str]:
        """One list, or else a feature for each attribute or element that the path gives."""
        is_spread = "|" in self.dialect.features or "*" in self.dialect.features
        for text, element, attribute in word.found["features"]:
            if not text.strip():
                pair = element.values() if element is not None and not attribute else []
                yield from ["=".join(pair)] if pair else ()
            elif is_spread and element is not None:
                yield f"{local(attribute or element.tag)}={text.strip()}"
            else:
                listed = text.split("|" if "|" in text else None)
                yield from (item for item in listed if item.strip() not in ("", UNSET))

    def _error(self, word: DialectWord, cause: str, cure: str) -> InputError:
        line = (word.element.sourceline or 1) - (self.element.sourceline or 1) + 1
        return InputError(cause, cure, line=line)


def _counted(id: str) -> list[tuple[int, str]]:
    """The numbers in an id, so that `w9` sorts before `w10`."""
    numbers = (digits.lstrip("0") for digits in re.findall("[0-9]+", id))
    return [(len(digits), digits) for digits in numbers]
