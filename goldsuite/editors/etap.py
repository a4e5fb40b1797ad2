"""Editing ETAP XML attribute by attribute."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from goldsuite.editors import BY_HAND, CONVERT, Revision, Splice, Terms, spliced
from goldsuite.editors._markup import Element, attributes, elements, with_attributes
from goldsuite.editors._nodes import Nodes, as_one
from goldsuite.editors._rows import as_one as as_one_block
from goldsuite.editors._trees import Match, TreeEditor, changed_text, check_whole
from goldsuite.formats import etap, joined_tags, split_tags
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line, squeezed
from goldsuite.tasks.parse.task import is_xml, sentences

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

    def revise(self, index: int, output: str, terms: Terms) -> Revision:
        check_whole(output, terms)
        output = as_one(output) if is_xml(output) else as_one_block(output) + "\n"
        match = Match(sentences(self.records[index].body)[0], sentences(output)[0], terms)
        start, stop = self.span(index)
        nodes = Nodes(self.text[start:stop], match, output if is_xml(output) else "")
        if match.same_words:
            return Revision([Splice(start, stop, nodes.revised())])
        if not match.same_text:
            raise changed_text()
        for other, word in self._mentions(index):
            if nodes.ids.get(word) != word:
                cause = f"its words are renumbered, and the COREF of sentence {other} names one"
                raise InputError(cause, BY_HAND)
        return Revision([Splice(start, stop, nodes.retokenised())], match.notes())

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


def _sentence(record: Record) -> str:
    if not is_xml(record.body):
        raise InputError("it is CoNLL-U, and the golden is ETAP XML", CONVERT)
    text = as_one(record.body)
    if squeezed(next(etap.PLUGIN.read_printed(text)).text) != squeezed(record.text):
        raise changed_text()
    start_tag = text[: next(elements(text, 0, len(text))).inside]
    values = {"ID": one_line(record.id)} if record.id else {}
    if record.tags and split_tags(attributes(start_tag).get("TAGS", "")) != record.tags:
        values["TAGS"] = joined_tags(record.tags)
    return spliced(text, [Splice(0, len(start_tag), with_attributes(start_tag, values))]).strip()


PLUGIN = EtapEditor
