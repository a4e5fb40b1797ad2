"""Starring and unstarring sentences, and adding new ones."""

import re
from collections.abc import Collection, Sequence

from goldsuite.formats.editing.editor import EditRules, RevisedRecord
from goldsuite.formats.editing.records import RecordEditor
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.headings import RecordComments
from goldsuite.model.cases import Record
from goldsuite.tasks.grammar.formats.sentences import listed
from goldsuite.tasks.grammar.judgement import Judgement


class SentencesEditor(RecordEditor):
    """Outside a snapshot, a sentence gets the number of its readings only if it had one."""

    def written(self, record: Record, output: str) -> str:
        return _lines(record, output, with_readings=False)

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        record = self.records[index]
        lines = _lines(record, output, with_readings=edit_rules.snapshot)
        if Judgement.of(lines) == Judgement.of(record.body):
            return RevisedRecord([])
        return self.rewrite(index, lines)

    def append(self, records: Sequence[Record]) -> list[Splice]:
        is_tagged = self.records and (self.records[-1].tags or records[0].tags)
        gap = "\n" if is_tagged and not self.text.endswith("\n\n") else ""
        return self.at_end(gap + listed(records))

    def headings(self, indices: Collection[int]) -> list[re.Match[str]]:
        """A group's tags stay for as long as one of its sentences does."""
        leaving = []
        is_needed_below = False
        for index in reversed(range(len(self.records))):
            above = self.above(index)
            is_needed = is_needed_below or index not in indices
            if index in indices:
                own = (line for line in above if self.is_heading(line[1]))
                leaving += [line for line in own if not (is_needed and _gives_tags(line[1]))]
            opens_group = any(not line[1].strip() or _gives_tags(line[1]) for line in above)
            is_needed_below = is_needed and not opens_group
        return leaving


def _gives_tags(line: str) -> bool:
    heading = RecordComments()
    heading.read(line)
    return bool(heading.tags)


def _lines(record: Record, output: str, *, with_readings: bool) -> str:
    answer = Judgement.of(output)
    is_counted = with_readings or Judgement.of(record.body).readings
    return Judgement(record.text, answer.is_accepted, answer.readings if is_counted else None).body


PLUGIN = SentencesEditor
