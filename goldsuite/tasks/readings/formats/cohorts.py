"""What the tools print, with no inputs: cohorts, a case a paragraph, or a stream, a case a line."""

import re
from collections.abc import Iterator

from goldsuite.files.source import Source
from goldsuite.formats.format import Format
from goldsuite.formats.headings import RecordComments
from goldsuite.formats.snapshots import Snapshot
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.readings import cohorts

_COMMENTS = r"(?:(?:#.*|[ \t]*)\n)*"
_COHORTS = re.compile(rf'{_COMMENTS}"<.+>".*\n;?[ \t]+\S')
_STREAM = re.compile(rf"{_COMMENTS}[^\w\n^]*\^[^$\n]*(?:<\w+>|/\*)[^$\n]*\$")
_TEXT = re.compile(r"#\s*text\s*=(.*)")
_FLUSH = "<STREAMCMD:FLUSH>"


class CohortsFormat(Format):
    """A case's text is that of a comment `# text = ...`, or else its words."""

    name = "cohorts"
    task = "readings"
    suffixes = (".cg",)

    def recognises(self, source: Source) -> bool:
        return bool(_COHORTS.match(source.head) or _STREAM.match(source.head))

    def read(self, source: Source) -> Iterator[Record]:
        is_stream = bool(_STREAM.match(source.head))
        comments: list[str] = []
        lines: list[str] = []
        first = 0
        for number, line in source.lines():
            is_between = line.strip() in ("", _FLUSH) or line.startswith("#")
            if lines and (is_between or is_stream):
                yield _record(comments, lines, first)
                comments = []
                lines = []
            if is_between:
                comments.append(line)
                continue
            if not lines:
                first = number
            lines.append(line)
        if lines:
            yield _record(comments, lines, first)


def _record(comments: list[str], lines: list[str], first: int) -> Record:
    heading = RecordComments()
    text = ""
    for comment in comments:
        heading.read(comment)
        text = stated[1].strip() if (stated := _TEXT.fullmatch(comment)) else text
    record = Record(heading.id, text, "", first, heading.tags, metadata=heading.metadata)
    output = "\n".join(lines)
    try:
        words = cohorts.analysed(output).cohorts
        if not words:
            raise InputError("the case has no word", 'Write one as "<word>" or ^word/reading$.')
        record.text = text or " ".join(word.form for word in words)
    except InputError as error:
        record.error = error
    record.body = Snapshot(record.text, output).body
    return record


PLUGIN = CohortsFormat()
