"""Editing ETAP XML attribute by attribute."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from goldsuite.formats.editing import cutting
from goldsuite.formats.editing.editor import BY_HAND, CONVERT, EditRules, RevisedRecord
from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.formats.tags import joined_tags, split_tags
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line, squeezed
from goldsuite.tasks.parse import shapes
from goldsuite.tasks.parse.bodies import as_one, is_xml, readings, sentences
from goldsuite.tasks.parse.editors._nodes import Nodes
from goldsuite.tasks.parse.editors._snapshots import followed_markup, losses
from goldsuite.tasks.parse.editors._trees import Match, TreeEditor, changed_text, check_whole
from goldsuite.tasks.parse.formats import etap
from goldsuite.tasks.parse.formats.markup import Element, attributes, elements, with_attributes

_ANTECEDENT = re.compile(r"(-?\d{1,9});(\d+):")
"""In COREF, a word of another sentence: `-2;1:` is word 1, two sentences back."""


class EtapEditor(TreeEditor):
    suffix = ".xml"
    unencodable = "xmlcharrefreplace"

    @cached_property
    def _sentences(self) -> list[Element]:
        found = list(elements(self.text, 0, len(self.text), "S"))
        if len(found) != len(self.records):
            raise InputError("some of the file's sentences are written as entities", CONVERT)
        return found

    def span(self, index: int) -> tuple[int, int]:
        return self._sentences[index].start, self._sentences[index].stop

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        record = self.records[index]
        notes = shapes.shape(output, record.text)
        output, _ = readings(output, record.text)
        check_whole(output, edit_rules)
        output = as_one(output) + "\n"
        match = Match(sentences(record.body)[0], sentences(output)[0], edit_rules)
        start, stop = self.span(index)
        nodes = Nodes(self.text[start:stop], match, output if is_xml(output) else "")
        text = nodes.revised() if match.same_words else self._retokenised(index, nodes)
        lost = []
        if nodes.follows:
            text = followed_markup(text, match, output)
            text = _with_values(text, dict.fromkeys(shapes.NAMES) | notes)
            lost = losses(record.body, text)
        return RevisedRecord([Splice(start, stop, text)], match.notes() + lost)

    def _retokenised(self, index: int, nodes: Nodes) -> str:
        if not nodes.match.same_text:
            raise changed_text()
        for other, word in self._mentions(index):
            if nodes.ids.get(word) != word and not nodes.follows:
                cause = f"its words are renumbered, and the COREF of sentence {other} names one"
                raise InputError(cause, BY_HAND)
        return nodes.retokenised()

    def _mentions(self, index: int) -> Iterator[tuple[str, str]]:
        """The ids of this sentence's words that other sentences refer to, after their own ids."""
        own = self.records[index].id or ""
        for place, id, distance, word in self._antecedents:
            by_id = own.isdecimal() and id.isdecimal() and int(id) + distance == int(own)
            if by_id or place + distance == index:
                yield id, word

    @cached_property
    def _antecedents(self) -> list[tuple[int, str, int, str]]:
        tags = (attributes(self.text[s.start : s.inside]) for s in self._sentences)
        return [
            (place, tag.get("ID", "").strip(), int(distance), word)
            for place, tag in enumerate(tags)
            for distance, word in _ANTECEDENT.findall(tag.get("COREF", ""))
        ]

    def append(self, records: Sequence[Record]) -> list[Splice]:
        written = [_sentence(record) for record in records]
        if not self._sentences:
            name = self.part.source.codec.replace("cp125", "windows-125")
            head = etap.HEAD.replace("utf-8", name)
            return self.at_end(head + "".join(f"{s}\n" for s in written) + etap.TAIL)
        last = self._sentences[-1]
        before = self.text[self.text.rfind("\n", 0, last.start) + 1 : last.start]
        indent = "" if before.strip() else before
        return [Splice(last.stop, last.stop, "".join(f"\n{indent}{s}" for s in written))]

    def remove(self, indices: Collection[int]) -> list[Splice]:
        return deletions(cutting.of_values(self.text, map(self.span, indices)))


def _sentence(record: Record) -> str:
    if not is_xml(record.body):
        raise InputError("it is CoNLL-U, and the golden is ETAP XML", CONVERT)
    first, _ = readings(record.body, record.text)
    text = as_one(first)
    if squeezed(next(etap.PLUGIN.read_printed(text)).text) != squeezed(record.text):
        raise changed_text()
    values = shapes.shape(record.body, record.text) | shapes.noted(text)
    if record.id:
        values["ID"] = one_line(record.id)
    if record.tags and split_tags(attributes(_start_tag(text)).get("TAGS", "")) != record.tags:
        values["TAGS"] = joined_tags(record.tags)
    return _with_values(text, values).strip()


def _start_tag(sentence: str) -> str:
    return sentence[: next(elements(sentence, 0, len(sentence))).inside]


def _with_values(sentence: str, values: Mapping[str, str | None]) -> str:
    tag = _start_tag(sentence)
    return with_attributes(tag, values) + sentence[len(tag) :]


PLUGIN = EtapEditor
