"""The XML of the ETAP parser and the SynTagRus treebank."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from lxml import etree

from goldsuite.files.source import Source
from goldsuite.formats import Format, split_tags
from goldsuite.model import limits
from goldsuite.model.cases import Record, Records
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed, one_line
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET, Sentence

Element = etree._Element

ROOT = "_root"
HEAD = '<?xml version="1.0" encoding="utf-8"?>\n<text>\n<body>\n'
TAIL = "</body>\n</text>\n"

_START = re.compile(r"<S[\s>]")
_OTHER_END = re.compile(rb"</(?![WS]>)")
_FEED = 1 << 16
_RUN = 500


class Etap(Format):
    name = "etap"
    task = "parse"
    suffixes = (".tgt", ".xml")
    precedence = 60

    def recognises(self, source: Source) -> bool:
        head = source.head.lstrip()
        return head.startswith("<") and not head.startswith("<<") and "\n1\t" not in head

    def read(self, source: Source) -> Iterator[Record]:
        return (_record(element, line) for element, line in self._elements(source))

    def read_bulk(self, source: Source) -> Iterator[Record | Records]:
        run = _Run()
        for element, line in self._elements(source):
            is_plain = run.add(element, line)
            if run.ids and (len(run.ids) == _RUN or not is_plain):
                yield run.records()
                run = _Run()
            if not is_plain:
                yield _record(element, line)
        if run.ids:
            yield run.records()

    def _elements(self, source: Source) -> Iterator[tuple[Element, int]]:
        """Each `<S>` and its line. It is emptied when the next is asked for."""
        # `Source` has decoded the file already. Only entities declared inside it are resolved.
        parser = etree.XMLPullParser(
            ("end",), tag="{*}S", encoding="utf-8", resolve_entities="internal", no_network=True
        )
        skipped = source.head[: len(source.head) - len(source.head.lstrip())]
        offset, pending = skipped.count("\n"), 0
        try:
            for number, chunk in enumerate(source.chunks()):
                data = (chunk if number else chunk.lstrip()).encode()
                for start in range(0, len(data), _FEED):
                    parser.feed(data[start : start + _FEED])
                    pending += _FEED
                    for _, element in parser.read_events():
                        assert isinstance(element, Element)
                        yield element, _line(element) + offset
                        _forget(element)
                        pending = 0
                    if pending > limits.RECORD_CHARACTERS:
                        raise source.error(
                            f"no <S> ends within the limit of {limits.RECORD_CHARACTERS:,} bytes",
                            "Check that this is ETAP XML.",
                        )
            parser.close()
        except etree.XMLSyntaxError as error:
            raise _malformed(error).at(source.name, 1 + offset) from None

    def read_printed(self, text: str) -> Iterator[Record]:
        """Each `<S>` by itself: they may come bare, or in one document or many."""
        starts = [found.start() for found in _START.finditer(text)]
        for start, stop in zip(starts, [*starts[1:], len(text)], strict=False):
            piece, end, _ = text[start:stop].partition("</S>")
            try:
                yield _record(elements(piece + end)[0], 1)
            except InputError as error:
                plain = one_line(re.sub(r"<[^<>]*>?", "", piece))
                yield Record(None, plain, "\n", error=error)


@dataclass
class _Run:
    """Sentences that have no tags."""

    ids: list[str | None] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    bodies: list[bytes] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def add(self, element: Element, line: int) -> bool:
        """Take an `<S>`, unless it needs a record of its own."""
        if element.get("TAGS"):
            return False
        body = etree.tostring(element, encoding="utf-8", with_tail=False) + b"\n"
        # Where only real words have text, lxml can gather it without a call for each.
        if _OTHER_END.search(body) or b"FANTOM" in body:
            text = _spelled(element)
        else:
            text = etree.tostring(element, encoding="unicode", method="text", with_tail=False)
        self.ids.append(element.get("ID", "").strip() or None)
        self.texts.append(one_line(text))
        self.bodies.append(body)
        self.lines.append(line)
        return True

    def records(self) -> Records:
        sizes = list(map(len, self.bodies))
        return Records(self.ids, self.texts, b"".join(self.bodies), sizes, self.lines)


def _line(element: Element) -> int:
    return element.sourceline or 1


def _forget(element: Element) -> None:
    element.clear(keep_tail=True)
    parent = element.getparent()
    while parent is not None and element.getprevious() is not None:
        del parent[0]


def _record(element: Element, line: int) -> Record:
    return Record(
        element.get("ID", "").strip() or None,
        one_line(_spelled(element)),
        etree.tostring(element, encoding="unicode", with_tail=False) + "\n",
        line,
        split_tags(element.get("TAGS", "")),
    )


def _spelled(element: Element) -> str:
    forms, gaps = _text(element)
    return "".join(gap + form for gap, form in zip(gaps, [*forms, ""], strict=True))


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


def _malformed(error: etree.XMLSyntaxError) -> InputError:
    cause = re.sub(r", line \d+, column \d+.*", "", str(error.msg), flags=re.DOTALL)
    return InputError(
        f"malformed XML: {cause.strip()}",
        "Correct the markup; if the file was cut short, restore it. "
        "Entities must be declared in the file itself.",
        line=error.lineno or 1,
    )


def elements(body: str) -> list[Element]:
    """The `<S>` elements that one or more record bodies hold."""
    try:
        return list(etree.fromstring(f"<body>{body}</body>".encode(errors="replace")))
    except etree.XMLSyntaxError as error:
        raise _malformed(error) from None


def _composed(body: str) -> str:
    """In NFC, which would also join the > of a tag with a combining slash after it."""
    return ">".join(map(composed, body.split(">"))) if "\u0338" in body else composed(body)


def sentences(body: str) -> list[Sentence]:
    """The trees in one or more `<S>`. An error's line counts from the start of the body."""
    return [_sentence(element) for element in elements(_composed(body))]


def _sentence(element: Element) -> Sentence:
    nodes = [child for child in element if is_word(child)]
    if not nodes:
        raise InputError("the sentence has no analysis", "Add its <W> elements, or remove it.")
    if len(nodes) > limits.SENTENCE_WORDS:
        raise InputError(
            f"the sentence is over the limit of {limits.SENTENCE_WORDS:,} words", "Split it."
        )
    numbers = {ROOT: 0}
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
        xpos=unset,
        features=[features for _, features in feats],
        heads=heads,
        relations=[link if head else "root" for link, head in zip(links, heads, strict=True)],
        deps=unset,
        lexemes=[node.get("KSNAME", "") for node in nodes],
        gaps=gaps,
        links=links,
    )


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
