"""Trees from ETAP XML to CoNLL-U and back. No word is added or dropped, and no label mapped."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import unquote

from lxml import etree

from goldsuite.files.source import Source
from goldsuite.formats import alternatives
from goldsuite.formats.format import Unwritable, Written
from goldsuite.formats.tags import joined_tags
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some
from goldsuite.model.text import composed, one_line, squeezed
from goldsuite.tasks.parse.formats import conllu, etap
from goldsuite.tasks.parse.sentence import UNSET, Sentence

_COLUMNS = ("ID", "DOM", "LINK", "LEMMA", "FEAT", "XPOS")
_PHANTOM = "FANTOM"
# ETAP's attributes are in capitals, and the keys of CoNLL-U are not, which tells them apart.
_ATTRIBUTE = re.compile(r"([A-Z][A-Z0-9_]*) ?= ?(.*)")
_READ_COMMENT = re.compile(r"(?:sent_id|text|tags|alternative_of)\s*=")
_NO_SPACE = "SpaceAfter=No"


def to_conllu(records: Sequence[Record]) -> Written:
    return _written(records, _block, "", "")


def to_etap(records: Sequence[Record]) -> Written:
    return _written(records, _element, etap.HEAD, etap.TAIL)


def outside_sentences(source: Source) -> list[str]:
    """The markup of an XML file that belongs to no `<S>`."""
    found, inside = set(), False
    for chunk in source.chunks():
        for closing, name, rest in re.findall(r"<(/?)([\w:]+)([^<>]*)", chunk):
            if name == "S":
                inside = not closing and not rest.endswith("/")
            elif not inside and name not in ("text", "body"):
                found.add(f"<{name}>")
    return [f"the elements {some(sorted(found))}"] if found else []


def _written(
    records: Sequence[Record], convert: Callable[[Record, set[str]], str], head: str, tail: str
) -> Written:
    pieces: list[str] = []
    losses: Counter[str] = Counter()
    for index, record in enumerate(records):
        lost: set[str] = set()
        try:
            pieces.append(convert(record, lost))
        except ValueError:
            cause = f"XML cannot hold a control character: {record.text[:80]!r}"
            raise Unwritable(cause, "Remove it.", line=record.line).of(index) from None
        except InputError as error:
            raise Unwritable(error.cause, error.cure, line=record.line).of(index) from None
        losses.update(sorted(lost))
    return Written({"": (head + "".join(pieces) + tail).encode()}, losses)


def _escaped(value: str, special: str = "") -> str:
    return re.sub(rf"[%\t\n\r{special}]| $|^ ", lambda found: f"%{ord(found[0]):02X}", value)


def _block(record: Record, lost: set[str]) -> str:
    if not record.body.startswith("<"):
        return record.body
    (element,), (sentence,) = etap.elements(record.body), etap.sentences(record.body)
    nodes = [child for child in element if etap.is_word(child)]
    gaps = sentence.gaps or []
    lost |= {
        f"<{c.tag}> elements" for c in element if isinstance(c.tag, str) and not etap.is_word(c)
    }
    if any(not isinstance(child.tag, str) for child in element):
        lost.add("XML comments")
    if any(gap.strip() for gap in gaps):
        lost.add("punctuation between the words, except in `# text`")
    comments = {"sent_id": one_line(record.id or ""), "text": record.text}
    comments["tags"] = one_line(joined_tags(record.tags))
    comments |= {str(k): _escaped(v) for k, v in element.items() if k not in ("ID", "TAGS")}
    comments.pop(alternatives.KEY.upper(), None)
    comments[alternatives.KEY] = one_line(alternatives.original_of(record) or "")
    lines = [f"# {key} = {value}" for key, value in comments.items() if value]
    for index, node in enumerate(nodes):
        misc = [f"{k}={_escaped(v, '|=')}" for k, v in node.items() if k not in _COLUMNS]
        if not gaps[index + 1] and index + 1 < len(nodes):
            misc.append(_NO_SPACE)
        cells = [
            str(index + 1),
            *(column[index] for column in (sentence.forms, sentence.lemmas, sentence.pos)),
            sentence.xpos[index],
            sentence.features[index],
            sentence.stated_head(index),
            sentence.relations[index],
            UNSET,
            "|".join(misc),
        ]
        lines.append("\t".join(one_line(cell) or UNSET for cell in cells))
    return "\n".join(lines) + "\n\n"


def _element(record: Record, lost: set[str]) -> str:
    if record.body.startswith("<"):
        return record.body.replace(f' DOM="{etap.LABELLED_ROOT}"', f' DOM="{etap.ROOT}"')
    (sentence,) = conllu.sentences(record.body)
    rows = [cells for _, cells in conllu.numbered_rows(record.body)]
    words = [cells for cells in rows if cells[0].isdigit()]
    lost.update(_beyond_etap(sentence, rows))
    element = etree.Element("S", {"ID": record.id} if record.id else {})
    if record.tags:
        element.set("TAGS", joined_tags(record.tags))
    if (original := alternatives.original_of(record)) is not None:
        element.set(alternatives.KEY, original)
    comments = (line[1:].strip() for line in record.body.split("\n") if line.startswith("#"))
    if _set_attributes(element, [c for c in comments if not _READ_COMMENT.match(c)]):
        lost.add("comments")
    for index, cells in enumerate(words):
        node = _node(etree.SubElement(element, "W"), sentence, index)
        if _set_attributes(node, [m for m in cells[9].split("|") if m not in (UNSET, _NO_SPACE)]):
            lost.add("MISC")
        node.text = None if node.get("NODETYPE") == _PHANTOM else sentence.forms[index]
    forms = [node.text or "" for node in element]
    spacing = ["" if _NO_SPACE in cells[9].split("|") else " " for cells in words]
    gaps = _gaps(composed(record.text), forms) or ["", *spacing]
    if squeezed("".join(map("".join, zip(gaps, [*forms, ""], strict=True)))) != squeezed(
        record.text
    ):
        lost.add("a `# text` that the words do not spell")
    element.text = "\n" + gaps[0]
    for node, gap in zip(element, [*gaps[1:-1], gaps[-1] + " "], strict=True):
        node.tail = gap + "\n" if gap.endswith(" ") else gap
    return etree.tostring(element, encoding="unicode") + "\n"


def _node(node: etap.Element, sentence: Sentence, index: int) -> etap.Element:
    head, pos, features = sentence.heads[index], sentence.pos[index], sentence.features[index]
    if sentence.stated_head(index) != UNSET:
        node.set("DOM", str(head) if head else etap.ROOT)
    if (pos, features) != (UNSET, UNSET):
        node.set("FEAT", " ".join([pos, *(f for f in features.split("|") if f != UNSET)]))
    node.set("ID", str(index + 1))
    if sentence.lemmas[index] != UNSET:
        node.set("LEMMA", sentence.lemmas[index])
    if head and sentence.relations[index] != UNSET:
        node.set("LINK", sentence.relations[index])
    return node


def _set_attributes(element: etap.Element, given: Sequence[str]) -> bool:
    """Set those that are ETAP's, and say whether any other is left."""
    left = False
    for pair in given:
        if (found := _ATTRIBUTE.fullmatch(pair)) and found[1] not in _COLUMNS:
            element.set(found[1], unquote(found[2]))
        else:
            left = True
    return left


def _beyond_etap(sentence: Sentence, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    roots = {r for r, head in zip(sentence.relations, sentence.heads, strict=True) if not head}
    present = {
        "multiword tokens": sentence.multiwords,
        "empty nodes": any("." in cells[0] for cells in rows),
        "XPOS": set(sentence.xpos) - {UNSET},
        "enhanced dependencies": set(sentence.deps) - {UNSET},
        "the root's own relation": roots - {"root", UNSET},
        "a space in a tag or feature": any(" " in c for c in (*sentence.pos, *sentence.features)),
    }
    return (what for what, found in present.items() if found)


def _gaps(text: str, forms: Sequence[str]) -> list[str] | None:
    """What stands before each form in the text and after the last, if it is only punctuation."""
    gaps, position = [], 0
    for form in forms:
        start = text.find(form, position)
        if start < 0:
            return None
        gaps.append(text[position:start])
        position = start + len(form)
    gaps.append(text[position:])
    for index, form in enumerate(forms):
        if not form:  # A phantom stands just before the next word.
            gaps[index : index + 2] = gaps[index] + gaps[index + 1], ""
    return None if any(map(str.isalpha, "".join(gaps))) else gaps
