"""Editing a dialect of XML value by value."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from html import escape

from lxml import etree

from goldsuite.formats import alternatives
from goldsuite.formats.editing import cutting
from goldsuite.formats.editing.editor import BY_HAND, CONVERT, EditRules, RevisedRecord
from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.parse.bodies import as_one, is_xml, readings, sentences
from goldsuite.tasks.parse.editors._trees import Match, TreeEditor, check_whole
from goldsuite.tasks.parse.formats import etap, markup
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET
from goldsuite.tasks.parse.xml_trees.dialect import XmlDialect, attribute_of
from goldsuite.tasks.parse.xml_trees.format import XmlTrees
from goldsuite.tasks.parse.xml_trees.parsing import Element, local
from goldsuite.tasks.parse.xml_trees.reading import RESERVED, DialectSentence, DialectWord
from goldsuite.tasks.parse.xml_trees.records import located

Changes = dict[Element, dict[str | None, str | None]]
"""For each element, the new value of some attributes, and under None that of its text."""


class DialectEditor(TreeEditor):
    suffix = ".xml"
    unencodable = "xmlcharrefreplace"

    @cached_property
    def _dialect(self) -> XmlDialect:
        assert isinstance(self.part.format, XmlTrees)
        return self.part.format.dialect

    @cached_property
    def _sentences(self) -> list[tuple[markup.Element, bytes]]:
        """Where each stands in the text, and its XML as a parser has understood it."""
        parsed = {
            found.number: (found.element.tag, etree.tostring(found.element, with_tail=False))
            for found in located(self.part.source, self._dialect)
        }
        spelled = dict(markup.numbered(self.text, 0, len(self.text), parsed))
        if [own.name for own in spelled.values()] != [tag for tag, _ in parsed.values()]:
            raise _written_as_entities()
        return [(spelled[number], xml) for number, (_, xml) in parsed.items()]

    def span(self, index: int) -> tuple[int, int]:
        spelled, _ = self._sentences[index]
        return spelled.start, spelled.stop

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        record = self.records[index]
        output, _ = readings(output, record.text)
        check_whole(output, edit_rules)
        output = as_one(output)
        match = Match(sentences(record.body)[0], sentences(output.rstrip("\n"))[0], edit_rules)
        if not match.same_words:
            raise InputError("the output has other words or empty nodes than the golden", BY_HAND)
        sentence = self._sentence(index)
        changes: Changes = {}
        for place, word in enumerate(sentence.words):
            for field, value in self._new_values(sentence, match, place):
                self._note(changes, word, field, value)
        if edit_rules.snapshot and is_xml(output):
            _follow_attributes(changes, sentence, etap.elements(output)[0], edit_rules)
        return RevisedRecord(list(self._splices(index, sentence.element, changes)))

    def append(self, records: Sequence[Record]) -> list[Splice]:
        raise InputError("sentences cannot be added to this dialect of XML", CONVERT)

    def remove(self, indices: Collection[int]) -> list[Splice]:
        return deletions(cutting.of_values(self.text, map(self.span, indices)))

    def _sentence(self, index: int) -> DialectSentence:
        sentence = etree.fromstring(self._sentences[index][1])
        for element in sentence.iter(etree.Element):  # Writing it declared its namespace again.
            element.tag = local(element.tag)
        return DialectSentence(sentence, self._dialect)

    @cached_property
    def _root(self) -> str | None:
        """What the file's first root has for a head. None if it has no such value."""
        for sentence in map(self._sentence, range(len(self.records))):
            if 0 in sentence.heads:
                word = sentence.words[sentence.heads.index(0)]
                if not word.found["head"]:
                    return None
                is_general = word.text("head") not in (*sentence.ids, sentence.id)
                return word.text("head") if is_general else self._dialect.root
        return self._dialect.root

    def _new_values(
        self, sentence: DialectSentence, match: Match, place: int
    ) -> Iterator[tuple[str, str | None]]:
        """The dialect's fields in which a word changes."""
        head, taken = match.head(place), match.taken(place)
        if head != match.gold.heads[place]:
            if head == 0:
                yield "head", self._root
            else:
                pointer = "#" * any(word.text("head").startswith("#") for word in sentence.words)
                yield "head", None if head == NO_HEAD else pointer + sentence.ids[head - 1]
        if "relations" in taken:
            yield "relation", _value(match.test.stated_relation(place))
        if "lemmas" in taken:
            yield "lemma", _value(taken["lemmas"])
        if "xpos" in taken and self._dialect.xpos != self._dialect.pos:
            yield "xpos", _value(taken["xpos"])
        word = sentence.words[place]
        pos = taken.get("pos", match.gold.pos[place])
        features = taken.get("features", match.gold.features[place])
        is_in_tag = "pos" in self._dialect.positions
        if "pos" in taken and not is_in_tag:
            yield "pos", _value(pos)
        if "features" in taken or ("pos" in taken and is_in_tag):
            yield "features", self._written_features(word, pos, features)

    def _written_features(self, word: DialectWord, pos: str, features: str) -> str | None:
        was = word.text("features")
        if self._dialect.positions:
            positions = self._dialect.names_of_positions(was)
            pairs = (feature.partition("=") for feature in features.split("|"))
            letters = {name: letter for name, _, letter in pairs} | {"pos": _value(pos) or "-"}
            return "".join(letters.get(name, "-") for name in positions)
        is_spaced = " " in was and "|" not in was
        return _value(features.replace("|", " ") if is_spaced else features)

    def _note(self, changes: Changes, word: DialectWord, field: str, value: str | None) -> None:
        """Raises unless the value has one place, which says nothing else."""
        path = getattr(self._dialect, field)
        start = word.link if field in ("head", "relation") else word.element
        if field == "head" and self._dialect.is_nested:
            raise InputError("a head changes, and here a word stands inside its head", BY_HAND)
        if not path:
            raise InputError(f"the output has a {field}, and `fields` give it no place", BY_HAND)
        element, attribute = start, attribute_of(path)
        if not attribute:
            places = [(found.element, found.attribute) for found in word.found[field]]
            element, attribute = places[0] if len(places) == 1 else (None, None)
        if element is None or (attribute is None and len(element)):
            raise InputError(f"its {field} changes, and {path!r} is not one value there", BY_HAND)
        if field == "head" and attribute and element is not start and (element.text or "").strip():
            raise InputError(f"a head changes, and <{element.tag!s}> also spells it out", BY_HAND)
        changes.setdefault(element, {})[attribute] = value

    def _splices(self, index: int, sentence: Element, changes: Changes) -> Iterator[Splice]:
        inner = list(sentence.iter(etree.Element))
        spelled = dict(markup.numbered(self.text, *self.span(index), range(len(inner) + 1)))
        if len(spelled) != len(inner):
            raise _written_as_entities()
        for number, element in enumerate(inner):
            if element in changes:
                yield self._changed(spelled[number], changes[element])

    def _changed(self, spelled: markup.Element, values: dict[str | None, str | None]) -> Splice:
        tag = self.text[spelled.start : spelled.inside]
        as_spelled = {name.rpartition(":")[2]: name for name in markup.attributes(tag)}
        attributes = {
            as_spelled.get(local(name), name) if "}" in name else name: value
            for name, value in values.items()
            if name is not None
        }
        tag = markup.with_attributes(tag, attributes)
        if None not in values:
            return Splice(spelled.start, spelled.inside, tag)
        text = escape(values[None] or "", quote=False)
        if not tag.endswith("/>"):
            return Splice(spelled.start, spelled.closing, tag + text)
        name = tag[1:-2].split()[0]
        return Splice(spelled.start, spelled.stop, f"{tag[:-2]}>{text}</{name}>")


def _follow_attributes(
    changes: Changes, sentence: DialectSentence, output: Element, edit_rules: EditRules
) -> None:
    """A snapshot also takes the attributes that nothing scores."""
    nodes = zip(sentence.words, filter(etap.is_word, output), strict=True)
    parts = [(word.element, sentence.unscored(word), node) for word, node in nodes]
    for element, ours, node in [*parts, (sentence.element, sentence.metadata, output)]:
        theirs = [str(name) for name in node.attrib if name not in RESERVED]
        for name in dict.fromkeys([*ours, *theirs]):
            is_attribute = name in element.attrib or (name not in ours and "." not in name)
            is_heeded = name not in edit_rules.ignore_features and name.lower() != alternatives.KEY
            if is_attribute and is_heeded and ours.get(name) != node.get(name):
                changes.setdefault(element, {})[name] = node.get(name)


def _value(value: str) -> str | None:
    return None if value == UNSET else value


def _written_as_entities() -> InputError:
    return InputError("some of the file's elements are written as entities", CONVERT)
