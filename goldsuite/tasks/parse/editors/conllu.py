"""Editing CoNLL-U and CoNLL-X cell by cell."""

import re
from collections.abc import Collection, Sequence
from functools import cache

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
from goldsuite.tasks.parse.editors._snapshots import followed_rows, followed_words, losses
from goldsuite.tasks.parse.editors._trees import Match, TreeEditor, changed_text, check_whole
from goldsuite.tasks.parse.formats.conllu import surface
from goldsuite.tasks.parse.formats.rows import as_one
from goldsuite.tasks.parse.same_words import SameWords, same_words


class ConlluEditor(TreeEditor):
    suffix = ".conllu"
    boundary = re.compile(rb"\n\d[^\n]*\n\r?\n(?=[#\d])")  # A row, a blank line, a sentence.

    def span(self, index: int) -> tuple[int, int]:
        record = self.records[index]
        return self.lines(record.line, record.body.count("\n") - 1)

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        record, (start, stop) = self.records[index], self.span(index)
        was = self.text[start:stop]
        if same := _only_cells_change(was, output, edit_rules):
            text, may_lose = followed_words(same, edit_rules.ignore_features)
            notes, is_same_text = [], True
        else:
            text, match = _revised(record, was, output, edit_rules)
            may_lose = edit_rules.snapshot
            notes, is_same_text = match.notes(), match.same_text
        if _comment(text, "text") is None:
            respelled = edit_rules.snapshot and one_line(surface(text)) != one_line(record.text)
            if respelled or not is_same_text:
                text = _commented(text, "text", record.text)
        lost = losses(record.body, text + "\n") if may_lose else []
        return RevisedRecord([Splice(start, stop, text)], notes + lost)

    def check_valid(self, before: str, after: str) -> None:
        validity.check_valid(before, after)

    def append(self, records: Sequence[Record]) -> list[Splice]:
        parted = not self.text.strip() or self.text.endswith("\n\n")
        return self.at_end("\n" * (not parted) + "".join(map(_block, records)))

    def remove(self, indices: Collection[int]) -> list[Splice]:
        return deletions(cutting.of_lines(self.text, map(self.span, indices)))


def _only_cells_change(was: str, output: str, edit_rules: EditRules) -> SameWords | None:
    """In a snapshot that takes them all and needs no note, as one with several roots does."""
    if not edit_rules.snapshot or edit_rules.spared or output.count("\t0\t") > 1:
        return None
    return same_words(was, output)


def _revised(record: Record, was: str, output: str, edit_rules: EditRules) -> tuple[str, Match]:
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
        return _noted(followed_rows(was, match, output), notes), match
    block = SentenceLines(was, match, "" if is_xml(output) else output)
    return block.revised() if match.same_words else block.retokenised(), match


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
    return _comment_of(name).search(block)


@cache
def _comment_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"^#[ \t]*{name}[ \t]*=(.*)\n", re.MULTILINE)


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
