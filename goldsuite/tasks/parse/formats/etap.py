"""The XML of the ETAP parser and the SynTagRus treebank."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from lxml import etree

from goldsuite.files.source import Source
from goldsuite.formats.format import Format
from goldsuite.formats.tags import split_tags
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
_FEED = 1 << 16


class Etap(Format):
    name = "etap"
    record_end = "</S>"
    task = "parse"
    suffixes = (".tgt", ".xml")

    def recognises(self, source: Source) -> bool:
        head = source.head.lstrip()
        return head.startswith("<") and not head.startswith("<<") and "\n1\t" not in head

    def read(self, source: Source) -> Iterator[Record]:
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
                        yield _record(element, _line(element) + offset)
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

    def read_bulk(self, source: Source) -> Iterator[Record | Records]:
        from goldsuite.tasks.parse.formats import _etap_bulk  # It brings numpy.

        given = 0
        try:
            for found in _etap_bulk.cut(source.encoded_chunks(), _parsed):
                given += len(found.ids) if isinstance(found, Records) else 1
                yield found
        except _etap_bulk.Irregular:
            yield from islice(self.read(source), given, None)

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


def _parsed(spelling: str, line: int) -> Record:
    return _record(elements(spelling)[0], line)


def _line(element: Element) -> int:
    return element.sourceline or 1


def _forget(element: Element) -> None:
    element.clear(keep_tail=True)
    parent = element.getparent()
    while parent is not None and element.getprevious() is not None:
        del parent[0]


def _record(element: Element, line: int) -> Record:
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
