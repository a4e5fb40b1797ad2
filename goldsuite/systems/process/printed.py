"""Reading records from a command's output while it is still being written."""

import codecs
import io
import re

from goldsuite.formats.format import Format
from goldsuite.model.cases import Record

_LOOK_BACK = 4096


class Printed:
    """Gives only whole records, so that one which a crash cut short is never an answer."""

    def __init__(self, format: Format, encoding: str) -> None:
        self._format = format
        self._end = re.compile(format.record_end, re.MULTILINE) if format.record_end else None
        decoder = codecs.getincrementaldecoder(encoding)("replace")
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._held: list[str] = []
        self._recent = ""

    def feed(self, data: bytes) -> list[Record]:
        text = self._recent + self._decoder.decode(data)
        whole = ""
        if end := self._last_end(text, len(text) - _LOOK_BACK) or self._last_end(text, 0):
            whole = "".join([*self._held, text[:end]])
            text = text[end:]
            self._held.clear()
        self._held.append(text[:-_LOOK_BACK])
        self._recent = text[-_LOOK_BACK:]
        return list(self._format.read_printed(whole)) if whole else []

    def _last_end(self, text: str, start: int) -> int:
        ends = self._end.finditer(text, start) if self._end else ()
        return max((found.end() for found in ends), default=0)

    def rest(self) -> list[Record]:
        """What follows the last end of a record, for a command that has exited cleanly."""
        text = "".join([*self._held, self._recent, self._decoder.decode(b"", final=True)])
        return list(self._format.read_printed(text)) if text.strip() else []


class PrintedLines:
    """The lines that one start of a command printed, exactly, and how it ended."""

    def __init__(self, encoding: str, has_nuls: bool = False) -> None:
        """With `has_nuls`, each NUL is a line of its own."""
        self._has_nuls = has_nuls
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")
        self._unfinished: list[str] = []
        self.lines: list[str] = []
        self.answers = 0
        """About how many it has given."""
        self.fault = ""
        """Why it did not end well, if it did not."""
        self.stderr = ""
        self.seconds = 0.0

    def feed(self, data: bytes) -> list[str]:
        """The lines that this completes."""
        text = self._decoder.decode(data)
        *lines, rest = (text.replace("\0", "\n\0\n") if self._has_nuls else text).split("\n")
        if lines:
            lines[0] = "".join([*self._unfinished, lines[0]])
            self._unfinished.clear()
        if rest:
            self._unfinished.append(rest)
        self.lines += lines
        return lines

    def finish(self, stderr: str) -> None:
        """Take in a last line that has no end."""
        if last := "".join([*self._unfinished, self._decoder.decode(b"", final=True)]):
            self.lines.append(last)
        self.stderr = stderr
