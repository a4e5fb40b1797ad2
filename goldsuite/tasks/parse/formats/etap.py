"""The XML of the ETAP parser and the SynTagRus treebank."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from lxml import etree

from goldsuite.files.source import Source
from goldsuite.formats.format import Format, Written
from goldsuite.formats.tags import split_tags
from goldsuite.model.cases import Record, Records
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed, one_line
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET, Sentence
from goldsuite.tasks.parse.xml_trees.parsing import Element, XmlStream, check_length, malformed
from goldsuite.tasks.parse.xml_trees.unknown import XmlSurvey

__all__ = ["Element"]

ROOT = "_root"
LABELLED_ROOT = "_top"
"""The head of a root whose `LINK` is its relation, as in dialects that are read into an `<S>`."""
HEAD = '<?xml version="1.0" encoding="utf-8"?>\n<text>\n<body>\n'
TAIL = "</body>\n</text>\n"

_BRACKETS = re.compile(r"(?:^|<S\b[^<>]*>)[ \t]*\(\s*+[A-Z]*\s*+\([A-Z]", re.MULTILINE)
_START = re.compile(r"<S[\s>]")


class Etap(Format):
    name = "etap"
    record_end = "</S>"
    task = "parse"
    suffixes = (".tgt", ".xml")
    takes_fields = True

    def recognises(self, source: Source) -> bool:
        head = source.head.lstrip()
        is_markup = head.startswith("<") and not head.startswith("<<")
        return is_markup and "\n1\t" not in head and not _has_brackets(head)

    def read(self, source: Source) -> Iterator[Record]:
        stream = XmlStream(source, "end", "{*}S")
        is_empty = True
        for ended in stream.pieces():
            for element in ended:
                is_empty = False
                yield record_of(element, stream.line(element))
                _forget(element)
                stream.let_go()
        if is_empty and not (survey := XmlSurvey(source)).is_empty:
            raise survey.error("the XML is in no known dialect of trees")

    def read_bulk(self, source: Source) -> Iterator[Record | Records]:
        from goldsuite.tasks.parse.formats import _etap_bulk  # It brings numpy.

        given = 0
        try:
            for found in _etap_bulk.cut(source.encoded_chunks(), _parsed):
                given += len(found.ids) if isinstance(found, Records) else 1
                yield found
        except _etap_bulk.Irregular:
            yield from islice(self.read(source), given, None)
        else:
            yield from () if given else self.read(source)  # It says what else the file holds.

    def unread(self, source: Source) -> list[str]:
        from goldsuite.tasks.parse.formats import conversion

        return conversion.outside_sentences(source)

    def write(self, records: Sequence[Record]) -> Written:
        from goldsuite.tasks.parse.formats import conversion

        return conversion.to_etap(records)

    def read_printed(self, text: str) -> Iterator[Record]:
        """Each `<S>` by itself: they may come bare, or in one document or many."""
        starts = [found.start() for found in _START.finditer(text)]
        for start, stop in zip(starts, [*starts[1:], len(text)], strict=False):
            piece, end, _ = text[start:stop].partition("</S>")
            try:
                yield record_of(elements(piece + end)[0], 1)
            except InputError as error:
                plain = one_line(re.sub(r"<[^<>]*>?", "", piece))
                yield Record(None, plain, "\n", error=error)


def _has_brackets(head: str) -> bool:
    """Whether it is SGML around constituency trees, as the Chinese Treebank has."""
    return "<W " not in head and bool(_BRACKETS.search(head))


def _parsed(spelling: str, line: int) -> Record:
    return record_of(elements(spelling)[0], line)


def _line(element: Element) -> int:
    return element.sourceline or 1


def _forget(element: Element) -> None:
    element.clear(keep_tail=True)
    parent = element.getparent()
    while parent is not None and element.getprevious() is not None:
        del parent[0]


def record_of(element: Element, line: int) -> Record:
    forms, gaps = _text(element)
    text = "".join(gap + form for gap, form in zip(gaps, [*forms, ""], strict=True))
    return Record(
        element.get("ID", "").strip() or None,
        one_line(text),
        etree.tostring(element, encoding="unicode", with_tail=False) + "\n",
        line,
        split_tags(element.get("TAGS", "")),
    )


def is_word(element: Element) -> bool:
    tag = element.tag
    return tag == "W" or (isinstance(tag, str) and tag.endswith("}W"))


def _text(sentence: Element) -> tuple[list[str], list[str]]:
    """The form of each word, and the text before each word and after the last."""
    forms, gaps = [], [sentence.text or ""]
    for child in sentence:
        if not is_word(child):
            gaps[-1] += child.tail or ""
            continue
        if child.get("NODETYPE") == "FANTOM":
            forms.append("")
        else:
            forms.append("".join(map(str, child.itertext())) if len(child) else child.text or "")
        gaps.append(child.tail or "")
    return forms, gaps


def elements(body: str) -> list[Element]:
    """The `<S>` elements that one or more record bodies hold."""
    try:
        return list(etree.fromstring(f"<body>{body}</body>".encode(errors="replace")))
    except etree.XMLSyntaxError as error:
        raise malformed(error) from None


def _composed(body: str) -> str:
    """In NFC, which would also join the > of a tag with a combining slash after it."""
    return ">".join(map(composed, body.split(">"))) if "\u0338" in body else composed(body)


def sentences(body: str) -> list[Sentence]:
    """The trees in one or more `<S>`. An error's line counts from the start of the body."""
    return [sentence_of(element) for element in elements(_composed(body))]


def sentence_of(element: Element) -> Sentence:
    nodes = [child for child in element if is_word(child)]
    if not nodes:
        cure = "Add its <W> elements, or remove it. For another dialect of XML, state `fields`."
        raise InputError("the sentence has no analysis", cure)
    check_length(len(nodes))
    numbers = {ROOT: 0, LABELLED_ROOT: 0}
    for number, node in enumerate(nodes, 1):
        if numbers.setdefault(node.get("ID", str(number)).strip(), number) != number:
            raise InputError(
                f"two words have the ID {node.get('ID')!r}",
                "Give each word of a sentence its own ID.",
                line=_line(node),
            )
    heads = [_head(node, numbers) for node in nodes]
    feats = [described(node.get("FEAT", "")) for node in nodes]
    forms, gaps = _text(element)
    links = [node.get("LINK") or UNSET for node in nodes]
    unset = [UNSET] * len(nodes)
    return Sentence(
        forms=[form.strip() for form in forms],
        lemmas=[node.get("LEMMA") or UNSET for node in nodes],
        pos=[pos for pos, _ in feats],
        xpos=[node.get("XPOS") or UNSET for node in nodes],
        features=[features for _, features in feats],
        heads=heads,
        relations=[_relation(*word) for word in zip(nodes, heads, links, strict=True)],
        deps=unset,
        lexemes=[node.get("KSNAME", "") for node in nodes],
        gaps=gaps,
        links=links,
    )


def _relation(node: Element, head: int, link: str) -> str:
    is_labelled = head or (link != UNSET and node.get("DOM", "").strip() == LABELLED_ROOT)
    return link if is_labelled else "root"


@lru_cache(maxsize=1 << 14)
def described(feat: str) -> tuple[str, str]:
    """The part of speech, and the features with bars between them."""
    pos, *features = feat.split() or [UNSET]
    return pos, "|".join(features) or UNSET


def _head(node: Element, numbers: dict[str, int]) -> int:
    host = node.get("DOM", "").strip()
    if host in numbers:
        return numbers[host]
    if host in ("", UNSET):
        return NO_HEAD
    raise InputError(
        f"the head DOM={host!r} is out of range",
        f'Use DOM="{ROOT}" or the ID of a word in the same sentence.',
        line=_line(node),
    )


PLUGIN = Etap()
