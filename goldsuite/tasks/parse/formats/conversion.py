"""Trees from ETAP XML to CoNLL-U and back. No word is added or dropped, and no label mapped."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple
from urllib.parse import unquote

from goldsuite.files.source import Source
from goldsuite.formats import alternatives
from goldsuite.formats.format import Unwritable, Written
from goldsuite.formats.tags import joined_tags
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some
from goldsuite.model.progress import counting_cases
from goldsuite.model.text import composed, one_line, squeezed
from goldsuite.tasks.parse.formats import conllu, etap
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET, Sentence

_COLUMNS = ("ID", "DOM", "LINK", "LEMMA", "FEAT", "XPOS")
_PHANTOM = "FANTOM"
# ETAP's attributes are in capitals, and the keys of CoNLL-U are not, which tells them apart.
_ATTRIBUTE = re.compile(r"([A-Z][A-Z0-9_]*) ?= ?(.*)")
_READ_COMMENT = re.compile(r"(?:sent_id|text|tags|alternative_of)\s*=")
_NO_SPACE = "SpaceAfter=No"
_NOT_IN_XML = re.compile("[\0-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_VALUES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_IN_VALUES |= {space: f"&#{ord(space)};" for space in "\t\n\r"}
_SPECIAL = re.compile("|".join(_IN_VALUES))


class _Misc(NamedTuple):
    """What becomes of a word's MISC."""

    attributes: str
    is_phantom: bool
    space: str
    is_whole: bool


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
    content = io.BytesIO()
    content.write(head.encode())
    losses: Counter[str] = Counter()
    with counting_cases("converting", len(records)) as step:
        for index, record in enumerate(records):
            lost: set[str] = set()
            try:
                content.write(convert(record, lost).encode())
            except InputError as error:
                raise Unwritable(error.cause, error.cure, line=record.line).of(index) from None
            losses.update(sorted(lost))
            step(1)
    content.write(tail.encode())
    return Written({"": content.getvalue()}, losses)


def _escaped(value: str, special: str = "") -> str:
    return re.sub(rf"[%\t\n\r{special}]| $|^ ", lambda found: f"%{ord(found[0]):02X}", value)


def _block(record: Record, lost: set[str]) -> str:
    if not record.body.startswith("<"):
        return record.body
    (element,) = etap.elements(record.body)
    is_composed = composed(record.body) == record.body
    (sentence,) = [etap.sentence_of(element)] if is_composed else etap.sentences(record.body)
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
            sentence.forms[index],
            sentence.lemmas[index],
            sentence.pos[index],
            sentence.xpos[index],
            sentence.features[index],
            sentence.stated_head(index),
            sentence.relations[index],
            UNSET,
            "|".join(misc) or UNSET,
        ]
        lines.append("\t".join(_tidy(cells)))
    return "\n".join(lines) + "\n\n"


def _tidy(cells: list[str]) -> list[str]:
    is_plain = " ".join(cells).split() == cells
    return cells if is_plain else [one_line(cell) or UNSET for cell in cells]


def _element(record: Record, lost: set[str]) -> str:
    if record.body.startswith("<"):
        return record.body.replace(f' DOM="{etap.LABELLED_ROOT}"', f' DOM="{etap.ROOT}"')
    (sentence,) = conllu.sentences(record.body)
    rows = [cells for _, cells in conllu.numbered_rows(record.body)]
    miscs = [_misc(cells[9]) for cells in rows if cells[0].isdigit()]
    lost.update(_beyond_etap(sentence, rows))
    if not all(misc.is_whole for misc in miscs):
        lost.add("MISC")
    own = zip(sentence.forms, miscs, strict=True)
    forms = ["" if misc.is_phantom else form for form, misc in own]
    gaps = _gaps(composed(record.text), forms) or ["", *(misc.space for misc in miscs)]
    spelled = "".join(gap + form for gap, form in zip(gaps, [*forms, ""], strict=True))
    if spelled != record.text and squeezed(spelled) != squeezed(record.text):
        lost.add("a `# text` that the words do not spell")
    gaps[-1] += " "

    pieces = [f"<S{_attributes(_heading(record, lost))}>\n{_text(gaps[0])}"]
    for tag, misc, form, gap in zip(_tags(sentence), miscs, forms, gaps[1:], strict=True):
        content = f">{_text(form)}</W>" if form else "/>"
        pieces.append(f"<W{tag}{misc.attributes}{content}{_tail(gap)}")
    element = "".join(pieces) + "</S>\n"
    if _NOT_IN_XML.search(element):
        cause = f"XML cannot hold a control character: {record.text[:80]!r}"
        raise InputError(cause, "Remove it.")
    return element


def _heading(record: Record, lost: set[str]) -> dict[str, str]:
    """The attributes of the `<S>`."""
    found = {"ID": record.id} if record.id else {}
    if record.tags:
        found["TAGS"] = joined_tags(record.tags)
    if (original := alternatives.original_of(record)) is not None:
        found[alternatives.KEY] = original
    comments = (line[1:].strip() for line in record.body.split("\n") if line.startswith("#"))
    stated, is_whole = _of_etap([line for line in comments if not _READ_COMMENT.match(line)])
    if not is_whole:
        lost.add("comments")
    return found | stated


def _tags(sentence: Sentence) -> Iterator[str]:
    """The attributes that each word has for its columns."""
    s = sentence
    columns = zip(s.heads, s.pos, s.features, s.lemmas, s.relations, strict=True)
    for number, (head, pos, features, lemma, relation) in enumerate(columns, 1):
        dom = "" if head == NO_HEAD else f' DOM="{head or etap.ROOT}"'
        link = _attribute("LINK", relation) if head else ""
        yield f'{dom}{_feat(pos, features)} ID="{number}"{_attribute("LEMMA", lemma)}{link}'


@lru_cache(maxsize=1 << 12)
def _feat(pos: str, features: str) -> str:
    return _attribute("FEAT", " ".join([pos, *(f for f in features.split("|") if f != UNSET)]))


@lru_cache(maxsize=1 << 12)
def _misc(cell: str) -> _Misc:
    items = cell.split("|")
    stated, is_whole = _of_etap([item for item in items if item not in (UNSET, _NO_SPACE)])
    space = "" if _NO_SPACE in items else " "
    return _Misc(_attributes(stated), stated.get("NODETYPE") == _PHANTOM, space, is_whole)


def _of_etap(pairs: Sequence[str]) -> tuple[dict[str, str], bool]:
    """Those of some pairs that are ETAP's attributes, and whether all are."""
    found = [own for own in map(_ATTRIBUTE.fullmatch, pairs) if own and own[1] not in _COLUMNS]
    return {own[1]: unquote(own[2]) for own in found}, len(found) == len(pairs)


# An element for each word would take three times as long, so these spell XML as lxml does.
@lru_cache(maxsize=1 << 14)
def _attribute(name: str, value: str) -> str:
    return "" if value == UNSET else _attributes({name: value})


def _attributes(values: dict[str, str]) -> str:
    escaped = (_SPECIAL.sub(lambda found: _IN_VALUES[found[0]], own) for own in values.values())
    return "".join(f' {name}="{value}"' for name, value in zip(values, escaped, strict=True))


@lru_cache(maxsize=1 << 14)
def _text(text: str) -> str:
    return escape(text, quote=False).replace("\r", _IN_VALUES["\r"])


@lru_cache(maxsize=1 << 8)
def _tail(gap: str) -> str:
    return _text(gap) + "\n" * gap.endswith(" ")


def _beyond_etap(sentence: Sentence, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    roots = {r for r, head in zip(sentence.relations, sentence.heads, strict=True) if not head}
    present = {
        "multiword tokens": sentence.multiwords,
        "empty nodes": "." in "".join([cells[0] for cells in rows]),
        "XPOS": set(sentence.xpos) - {UNSET},
        "enhanced dependencies": set(sentence.deps) - {UNSET},
        "the root's own relation": roots - {"root", UNSET},
        "a space in a tag or feature": " " in "".join(sentence.pos + sentence.features),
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
