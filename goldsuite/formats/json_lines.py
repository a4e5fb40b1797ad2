"""JSON, a record a line, for any task. It is the format of a task that has none of its own."""

from collections.abc import Iterator, Sequence

import msgspec

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.editing.records import JsonLinesEditor
from goldsuite.formats.format import Format, Written
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError


class _RecordKeys(msgspec.Struct):
    id: str | int | None = None
    text: str = ""
    case_tags: tuple[str, ...] = ()


class JsonLines(Format):
    """Objects with `text`, and perhaps `id` and `case_tags`. A record's body is its whole line."""

    name = "jsonl"
    record_end = r"\}[ \t]*\n"
    suffixes = (".jsonl",)
    editor = JsonLinesEditor

    def __init__(self, task: str) -> None:
        self.task = task

    def recognises(self, source: Source) -> bool:
        return jsonfile.opens(source)

    def read(self, source: Source) -> Iterator[Record]:
        return (_record(line, number) for number, line in source.lines() if line.strip())

    def read_printed(self, text: str) -> Iterator[Record]:
        return (_record(line, number) for number, line in jsonfile.printed(text))

    def write(self, records: Sequence[Record]) -> Written:
        return Written({"": "".join(record.body for record in records).encode()}, {})


def _record(line: str, number: int) -> Record:
    try:
        heading = msgspec.json.decode(line, type=_RecordKeys)
    except (msgspec.DecodeError, RecursionError) as error:
        problem = InputError(f"not a record: {error}", "Write one JSON object a line.")
        return Record(None, "", "\n", number, error=problem)
    id = None if heading.id is None else str(heading.id)
    return Record(id, heading.text, line + "\n", number, heading.case_tags)
