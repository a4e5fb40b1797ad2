"""Writing outputs into a file of snapshots."""

from collections.abc import Sequence

from goldsuite.formats.editing.records import RecordEditor
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.headings import heading_of
from goldsuite.model.cases import Record
from goldsuite.tasks.text.snapshot import Snapshot


class TextEditor(RecordEditor):
    """Comments, and the other cases, stay as they are."""

    def written(self, record: Record, output: str) -> str:
        return Snapshot(record.text, Snapshot.of(output).output).body

    def append(self, records: Sequence[Record]) -> list[Splice]:
        entries = [
            heading_of(new.id, new.tags, "#") + self.written(new, new.body) for new in records
        ]
        gap = "\n" if self.text and not self.text.endswith("\n\n") else ""
        return self.at_end(gap + "\n".join(entries))


PLUGIN = TextEditor
