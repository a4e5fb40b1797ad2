"""Snapshots: each input above its output, with a blank line between cases."""

import re
from collections.abc import Iterator, Sequence

from goldsuite.files.source import Source
from goldsuite.formats.format import Format, Written
from goldsuite.formats.headings import RecordComments, heading_of
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.text.snapshot import INPUT, OUTPUT, Snapshot

# A case that has no output yet may come first.
_OPENING = re.compile(r"(?:(?:[#>].*|[ \t]*)\n)*>.*\n\|")


class TextFormat(Format):
    """A record's body is its lines of input and output."""

    name = "text"
    task = "text"
    suffixes = (".snap",)

    def recognises(self, source: Source) -> bool:
        if source.path.suffix.lower() in self.suffixes and source.head.lstrip()[:1] == INPUT:
            return True
        return bool(_OPENING.match(source.head))

    def read(self, source: Source) -> Iterator[Record]:
        heading = RecordComments()
        lines: list[str] = []
        first = 0
        for number, line in source.lines():
            is_between = not line.strip() or line.startswith("#")
            if lines and (is_between or (line[0] == INPUT and lines[-1][0] == OUTPUT)):
                yield _record(heading, lines, first)
                heading = RecordComments()
                lines = []
            if is_between:
                heading.read(line)
                continue
            if not lines:
                first = number
            lines.append(line)
        if lines:
            yield _record(heading, lines, first)

    def read_answer(self, answer: object) -> list[Record]:
        if not isinstance(answer, str):
            given = "None" if answer is None else f"of type {type(answer).__name__}"
            raise InputError(f"the answer is {given}, not a string")
        return [Record(None, "", Snapshot(None, answer).body)]

    def write(self, records: Sequence[Record]) -> Written:
        entries = (heading_of(record.id, record.tags, "#") + record.body for record in records)
        return Written({"": "\n".join(entries).encode()}, {})


def _record(heading: RecordComments, lines: Sequence[str], first: int) -> Record:
    record = Record(heading.id, "", "\n".join(lines) + "\n", first, heading.tags)
    record.metadata = heading.metadata
    try:
        text = Snapshot.of(record.body).input
        if text is None:
            cure = 'Put the input above it, after "> ". An empty line of output is a lone "|".'
            raise InputError("the output has no input", cure)
        record.text = text
    except InputError as error:
        record.error = error
    return record


PLUGIN = TextFormat()
