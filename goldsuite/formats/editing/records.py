"""Editing by replacing whole records, which is all that most formats need."""

import re
from abc import abstractmethod
from collections.abc import Collection, Sequence

from goldsuite.formats import jsonfile
from goldsuite.formats.editing import cutting
from goldsuite.formats.editing.editor import Editor, EditRules, RevisedRecord
from goldsuite.formats.editing.splices import Splice, deletions
from goldsuite.formats.headings import RecordComments
from goldsuite.model.cases import Record

_LINE = re.compile(r"(.*)\n")


class RecordEditor(Editor):
    """For a format whose records are whole lines. A subclass supplies `written`."""

    @abstractmethod
    def written(self, record: Record, output: str) -> str:
        """The record's lines once it agrees with the output. A new record's body is the output."""

    def span(self, index: int) -> tuple[int, int]:
        """Where a record stands in the text: by default, on as many lines as its body has."""
        record = self.records[index]
        return self.lines(record.line, record.body.count("\n"))

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        return self.rewrite(index, self.written(self.records[index], output))

    def append(self, records: Sequence[Record]) -> list[Splice]:
        return self.at_end("".join(self.written(record, record.body) for record in records))

    def remove(self, indices: Collection[int]) -> list[Splice]:
        spans = [self.span(index) for index in indices]
        spans += (line.span() for line in self.headings(indices))
        return deletions(cutting.of_lines(self.text, spans))

    def headings(self, indices: Collection[int]) -> list[re.Match[str]]:
        """The comments that leave with these records, or else the next one would get them."""
        return [line for index in indices for line in self.above(index) if self.is_heading(line[1])]

    def is_heading(self, line: str) -> bool:
        return RecordComments.holds(line)

    def above(self, index: int) -> list[re.Match[str]]:
        """The lines between a record and the one before."""
        start = self.span(index - 1)[1] if index else 0
        return list(_LINE.finditer(self.text, start, self.span(index)[0]))

    def draft(self, index: int, output: str, edit_rules: EditRules) -> tuple[str, str]:
        start, stop = self.span(index)
        text = self.written(self.records[index], output) if output else self.text[start:stop]
        return text, self.part.format.suffixes[0]

    def rewrite(self, index: int, draft: str) -> RevisedRecord:
        return RevisedRecord([Splice(*self.span(index), draft.removesuffix("\n") + "\n")])


class JsonLinesEditor(RecordEditor):
    """The output's keys replace the record's. Its id, text, tags and other keys stay."""

    def written(self, record: Record, output: str) -> str:
        heading = {"id": record.id, "text": record.text, "case_tags": list(record.tags)}
        answer = {key: value for key, value in jsonfile.loads(output).items() if key not in heading}
        if record.body is output:
            known = {key: value for key, value in heading.items() if value}
        else:
            known = jsonfile.loads(record.body)
        return jsonfile.dumps(known | answer) + "\n"
