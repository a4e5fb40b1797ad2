"""Editing CoNLL-U and CoNLL-X cell by cell."""

import re
from collections.abc import Collection, Sequence

from goldsuite.formats.editing import cutting
from goldsuite.formats.editing.editor import CONVERT, EditRules, RevisedRecord
from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.formats.tags import joined_tags, split_tags
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line
from goldsuite.tasks.parse import shapes
from goldsuite.tasks.parse.bodies import is_xml, readings, sentences
from goldsuite.tasks.parse.editors import validity
from goldsuite.tasks.parse.editors._retokenising import SentenceLines
from goldsuite.tasks.parse.editors._snapshots import followed_rows, losses
from goldsuite.tasks.parse.editors._trees import Match, TreeEditor, changed_text, check_whole
from goldsuite.tasks.parse.formats.conllu import surface
from goldsuite.tasks.parse.formats.rows import as_one


class ConlluEditor(TreeEditor):
    suffix = ".conllu"
    boundary = re.compile(rb"\n\d[^\n]*\n\r?\n(?=[#\d])")  # A row, a blank line, a sentence.

    def span(self, index: int) -> tuple[int, int]:
        record = self.records[index]
        return self.lines(record.line, record.body.count("\n") - 1)

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        record, (start, stop) = self.records[index], self.span(index)
        notes = shapes.shape(output, record.text)
        output, _ = readings(output, record.text)
        check_whole(output, edit_rules)
        output = output if is_xml(output) else as_one(output)
        tests = sentences(output.rstrip("\n"))
        match = Match(sentences(record.body)[0], tests[0], edit_rules)
        if is_xml(output) and (len(tests) > 1 or not match.same_words):
            raise InputError("the output is XML, and has other words than the golden", CONVERT)
        if not (match.same_text or edit_rules.snapshot):
            raise changed_text()
        if edit_rules.snapshot and not is_xml(output):
            text = _noted(followed_rows(self.text[start:stop], match, output), notes)
        else:
            block = SentenceLines(self.text[start:stop], match, "" if is_xml(output) else output)
            text = block.revised() if match.same_words else block.retokenised()
        respelled = edit_rules.snapshot and one_line(surface(text)) != one_line(record.text)
        if (respelled or not match.same_text) and _comment(text, "text") is None:
            text = _commented(text, "text", record.text)
        lost = losses(record.body, text + "\n") if edit_rules.snapshot else []
        return RevisedRecord([Splice(start, stop, text)], match.notes() + lost)

    def check_valid(self, before: str, after: str) -> None:
        validity.check_valid(before, after)

    def append(self, records: Sequence[Record]) -> list[Splice]:
        parted = not self.text.strip() or self.text.endswith("\n\n")
        return self.at_end("\n" * (not parted) + "".join(map(_block, records)))

    def remove(self, indices: Collection[int]) -> list[Splice]:
        return deletions(cutting.of_lines(self.text, map(self.span, indices)))


def _block(record: Record) -> str:
    if is_xml(record.body):
        raise InputError("it is ETAP XML, and the golden is CoNLL-U", CONVERT)
    first, _ = readings(record.body, record.text)
    block = _noted(as_one(first), shapes.shape(record.body, record.text) | shapes.noted(first))
    if split_tags(_comment(block, "tags") or "") != record.tags and record.tags:
        block = _commented(block, "tags", joined_tags(record.tags))
    if one_line(_comment(block, "text") or "") != one_line(record.text):
        block = _commented(block, "text", one_line(record.text))
    if record.id and _comment(block, "sent_id") != record.id:
        block = _commented(block, "sent_id", one_line(record.id))
    return block + "\n"


def _noted(block: str, notes: dict[str, str]) -> str:
    """The block with these of a snapshot's notes, and no others."""
    for name in shapes.NAMES:
        if name in notes:
            block = _commented(block, name, notes[name])
        elif found := _field(block, name):
            block = block[: found.start()] + block[found.end() :]
    return block


def _field(block: str, name: str) -> re.Match[str] | None:
    return re.search(rf"^#[ \t]*{name}[ \t]*=(.*)\n", block, re.MULTILINE)


def _comment(block: str, name: str) -> str | None:
    return found[1].strip() if (found := _field(block, name)) else None


def _commented(block: str, name: str, value: str) -> str:
    """The block with a comment set. A new one follows the text or the id, or else comes first."""
    if found := _field(block, name):
        start, stop = found.span()
    else:
        after_text = name not in ("sent_id", "text") and _field(block, "text")
        before = after_text or _field(block, "sent_id")
        start = stop = before.end() if before else 0
    return f"{block[:start]}# {name} = {value}\n{block[stop:]}"


PLUGIN = ConlluEditor
