"""A corpus of one input a line, as a format that can be edited."""

from collections.abc import Iterator

from goldsuite.files.source import Source
from goldsuite.formats.editing.records import RecordEditor
from goldsuite.formats.format import Format
from goldsuite.model.cases import Record


class _PlainLinesEditor(RecordEditor):
    def written(self, record: Record, output: str) -> str:
        return record.body


class PlainLines(Format):
    """Any text file is one, so it is never recognised and has no place in the index."""

    name = "lines"
    suffixes = (".txt",)
    editor = _PlainLinesEditor

    def __init__(self, task: str) -> None:
        self.task = task

    def recognises(self, source: Source) -> bool:
        return False

    def read(self, source: Source) -> Iterator[Record]:
        lines = ((number, line) for number, line in source.lines() if line.strip())
        return (Record(None, line, f"{line}\n", number) for number, line in lines)
