"""Starring and unstarring sentences, and adding new ones."""

from collections.abc import Sequence

from goldsuite.formats.editing import EditRules, Revision, Splice
from goldsuite.formats.editing.records import RecordEditor
from goldsuite.model.cases import Record
from goldsuite.tasks.grammar.formats.sentences import listed
from goldsuite.tasks.grammar.judgement import Judgement


class SentencesEditor(RecordEditor):
    """A sentence gets the number of its readings only if it had one."""

    def written(self, record: Record, output: str) -> str:
        answer = Judgement.of(output)
        readings = answer.readings if Judgement.of(record.body).readings else None
        return Judgement(record.text, answer.is_accepted, readings).body

    def revise(self, index: int, output: str, edit_rules: EditRules) -> Revision:
        record = self.records[index]
        if Judgement.of(self.written(record, output)) == Judgement.of(record.body):
            return Revision([])
        return super().revise(index, output, edit_rules)

    def append(self, records: Sequence[Record]) -> list[Splice]:
        is_tagged = self.records and (self.records[-1].tags or records[0].tags)
        gap = "\n" if is_tagged and not self.text.endswith("\n\n") else ""
        return self.at_end(gap + listed(records))


PLUGIN = SentencesEditor
