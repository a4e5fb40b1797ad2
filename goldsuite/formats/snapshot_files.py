"""Files of snapshots: each input above its output, with a blank line between cases."""

from collections.abc import Iterator, Sequence

from goldsuite.files.source import Source
from goldsuite.formats.editing.editor import EditRules, RevisedRecord
from goldsuite.formats.editing.records import RecordEditor
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.format import Format, Written
from goldsuite.formats.headings import RecordComments, heading_of
from goldsuite.formats.snapshots import INPUT, OUTPUT, Snapshot
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError


class SnapshotFormat(Format):
    """A record's body is its lines of input and output."""

    suffixes = (".snap",)

    def read(self, source: Source) -> Iterator[Record]:
        heading = RecordComments()
        lines: list[str] = []
        first = 0
        for number, line in source.lines():
            is_between = not line.strip() or line.startswith("#")
            if lines and (is_between or (line[0] == INPUT and lines[-1][0] == OUTPUT)):
                yield self._record(heading, lines, first)
                heading = RecordComments()
                lines = []
            if is_between:
                heading.read(line)
                continue
            if not lines:
                first = number
            lines.append(line)
        if lines:
            yield self._record(heading, lines, first)

    def _record(self, heading: RecordComments, lines: Sequence[str], first: int) -> Record:
        record = Record(heading.id, "", "\n".join(lines) + "\n", first, heading.tags)
        record.metadata = heading.metadata
        try:
            text = Snapshot.of(record.body).input
            if text is None:
                cure = 'Put the input above it, after "> ". An empty line of output is a lone "|".'
                raise InputError("the output has no input", cure)
            record.text = text
            self.check_outputs(record.body)
        except InputError as error:
            record.error = error
        return record

    def check_outputs(self, body: str) -> None:
        """Raise, with the record's line, for an output that the task cannot read."""

    def read_answer(self, answer: object) -> list[Record]:
        if not isinstance(answer, str):
            given = "None" if answer is None else f"of type {type(answer).__name__}"
            raise InputError(f"the answer is {given}, not a string")
        return [Record(None, "", Snapshot(None, answer).body)]

    def write(self, records: Sequence[Record]) -> Written:
        entries = (heading_of(record.id, record.tags, "#") + record.body for record in records)
        return Written({"": "\n".join(entries).encode()}, {})


class SnapshotEditor(RecordEditor):
    """Comments, and the other cases, stay as they are."""

    def written(self, record: Record, output: str) -> str:
        new = Snapshot.of(output)
        return Snapshot.staged(record.text, new.outputs, new.ideals).body

    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        return self.rewrite(index, self.draft(index, output, edit_rules)[0])

    def draft(self, index: int, output: str, edit_rules: EditRules) -> tuple[str, str]:
        if output:
            golden = Snapshot.of(self.records[index].body)
            output = golden.accepting(Snapshot.of(output), edit_rules.snapshot).body
        return super().draft(index, output, edit_rules)

    def append(self, records: Sequence[Record]) -> list[Splice]:
        entries = [
            heading_of(new.id, new.tags, "#") + self.written(new, new.body) for new in records
        ]
        gap = "\n" if self.text and not self.text.endswith("\n\n") else ""
        return self.at_end(gap + "\n".join(entries))
