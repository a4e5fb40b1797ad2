"""All that a sentence in either format states, free of the way that its file spells it."""

import json
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from lxml import etree

from goldsuite.model.text import composed, one_line
from goldsuite.tasks.parse.bodies import is_xml, sentences
from goldsuite.tasks.parse.formats import conllu, etap, rows
from goldsuite.tasks.parse.sentence import UNSET, Sentence

Column = tuple[str, ...]
"""A value's name, from the general to the particular: `("MISC", "SpaceAfter")` or `("XPOS",)`."""
Values = dict[Column, str]
"""What is stated of one word or other part. What is unset has no entry."""

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
SENTENCE = "S"
_ITEMISED = (rows.FEATS, rows.MISC)
_COMMENT = ("COMMENT",)
"""In XML, an attribute that is the user's unless the system gives it."""


@dataclass
class Statements:
    """One sentence's values. Other parts than words go by their sort and name."""

    sentence: Sentence
    parts: dict[tuple[str, str], Values] = field(default_factory=dict)
    word_rows: list[rows.Cells] = field(default_factory=list)
    """In CoNLL-U, where most words' values are never asked for."""

    @cached_property
    def words(self) -> list[Values]:
        return list(map(row_values, self.word_rows))

    def differing(self, place: int, other: "Statements", other_place: int) -> tuple[Values, Values]:
        """The values of a word and of another sentence's, less some that are the same in both."""
        if self.word_rows and other.word_rows:
            return differing_values(self.word_rows[place], other.word_rows[other_place])
        return self.words[place], other.words[other_place]

    def stated_columns(self) -> set[Column]:
        """Those in which some word or other part has a value."""
        found = {column for values in self.parts.values() for column in values}
        if not self.word_rows:
            return found.union(*self.words)
        for column, cells in list(enumerate(zip(*self.word_rows, strict=True)))[rows.FORM :]:
            filled = set(cells) - {UNSET}
            if column in _ITEMISED:
                found.update(*(_cell_values(column, cell) for cell in filled))
            elif filled:
                found.add((COLUMNS[column],))
        return found


def statements(body: str) -> Statements:
    """Those of a body that holds one sentence."""
    found = Statements(sentences(body)[0])
    if is_xml(body):
        _add_xml(found, etap.elements(body)[0])
        return found
    for _, cells in conllu.numbered_rows(composed(body)):
        if rows.is_word(cells):
            found.word_rows.append(cells)
        else:
            sort = "empty-node" if "." in cells[rows.ID] else "multiword"
            found.parts[sort, cells[rows.ID]] = row_values(cells)
    return found


def row_values(cells: rows.Cells) -> Values:
    """A CoNLL-U row's. The order of features, edges and MISC items says nothing."""
    values: Values = {}
    for column in range(rows.FORM, len(COLUMNS)):
        values |= _cell_values(column, cells[column])
    return values


def differing_values(
    ours: rows.Cells, theirs: rows.Cells, but: Container[str] = ()
) -> tuple[Values, Values]:
    """Two rows' values, in the cells that are not spelled alike. `but` leaves out columns."""
    our_values: Values = {}
    their_values: Values = {}
    for column in range(rows.FORM, len(COLUMNS)) if ours != theirs else ():
        if ours[column] != theirs[column] and COLUMNS[column] not in but:
            our_values |= _cell_values(column, ours[column])
            their_values |= _cell_values(column, theirs[column])
    return our_values, their_values


def is_changed(column: int, ours: str, theirs: str) -> bool:
    """Whether two cells state other things."""
    if column in _ITEMISED or column == rows.DEPS:
        return _cell_values(column, ours) != _cell_values(column, theirs)
    return composed(ours) != composed(theirs)


@lru_cache(maxsize=4096)
def _cell_values(column: int, cell: str) -> Values:
    cell = composed(cell)
    if column in _ITEMISED:
        return _items(COLUMNS[column], rows.listed(cell))
    if column == rows.DEPS:
        cell = "|".join(sorted(cell.split("|")))
    return {} if cell == UNSET else {(COLUMNS[column],): cell}


def _items(column: str, items: Iterable[str]) -> Values:
    values: Values = {}
    for item in sorted(items):
        name = column, item.partition("=")[0]
        values[name] = f"{values[name]}|{item}" if name in values else item
    return values


def _add_xml(found: Statements, element: etap.Element) -> None:
    for place, node in enumerate(filter(etap.is_word, element)):
        values = _attributes(node, ("ID", "DOM", "FEAT")) | _children(node)
        values |= _items("FEAT", composed(node.get("FEAT", "")).split())
        values[("FORM",)] = one_line(found.sentence.forms[place])
        values[("DOM",)] = found.sentence.stated_head(place)
        found.words.append(values)
    found.parts[SENTENCE, ""] = _attributes(element, ("ID", "TAGS")) | _children(element)


def _attributes(element: etap.Element, but: Iterable[str] = ()) -> Values:
    stated = ((str(name), composed(str(value))) for name, value in element.attrib.items())
    return {
        (_local(name),): value
        for name, value in stated
        if value not in ("", UNSET) and name not in but
    }


def _children(element: etap.Element) -> Values:
    """The elements within it, words aside, by their name."""
    by_name = defaultdict(list)
    for child in element:
        if isinstance(child.tag, str) and not etap.is_word(child):
            by_name[_local(child.tag)].append(_written(child))
    return {(name, f"<{name}>"): " ".join(sorted(found)) for name, found in by_name.items()}


def _written(element: etap.Element) -> str:
    """An element in one spelling: attributes in order, no comments, and single spaces."""
    stated = sorted(_attributes(element).items())
    tag = [_local(str(element.tag))]
    tag += (f"{name}={json.dumps(value, ensure_ascii=False)}" for (name,), value in stated)
    content = element.text or ""
    for child in element:
        content += (_written(child) if isinstance(child.tag, str) else "") + (child.tail or "")
    content = one_line(composed(content)).replace("> <", "><")
    return f"<{' '.join(tag)}>{content}</{tag[0]}>" if content else f"<{' '.join(tag)}/>"


def _local(name: str) -> str:
    return etree.QName(name).localname


def changed(ours: Values, theirs: Values, ignored: frozenset[str]) -> list[Column]:
    """The columns in which a golden's word or part differs from an output's.

    `ignored` names columns, their items (`Case`), or items with a value (`Case=Gen`).
    """
    if ours == theirs:
        return []
    return [
        column
        for column in ours | theirs
        if _heeded(ours, column, ignored) != _heeded(theirs, column, ignored)
        and ignored.isdisjoint(column)
        and (column != _COMMENT or column in theirs)
    ]


def _heeded(values: Values, column: Column, ignored: frozenset[str]) -> str:
    value = values.get(column, "")
    return "" if len(column) > 1 and value in ignored else value
