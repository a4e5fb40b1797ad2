"""Reading records from a command's output while it is still being written."""

import codecs
import io
import re

from goldsuite.formats import Format
from goldsuite.model.cases import Record

# What ends a record. Output in any other format is read once the command has exited.
_ENDS = {
    "conllu": re.compile(r"^[^#\n].*\n[ \t]*\n", re.MULTILINE),
    "etap": re.compile("</S>"),
    "jsonl": re.compile(r"\}[ \t]*\n"),
}
_LOOK_BACK = 4096


class Printed:
    """Gives only whole records, so that one which a crash cut short is never an answer."""

    def __init__(self, format: Format, encoding: str) -> None:
        self._format, self._end = format, _ENDS.get(format.name)
        decoder = codecs.getincrementaldecoder(encoding)("replace")
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._held: list[str] = []
        self._recent = ""

    def feed(self, data: bytes) -> list[Record]:
        text = self._recent + self._decoder.decode(data)
        ends = [found.end() for found in self._end.finditer(text)] if self._end else []
        whole = ""
        if ends:
            whole, text = "".join([*self._held, text[: ends[-1]]]), text[ends[-1] :]
            self._held.clear()
        self._held.append(text[:-_LOOK_BACK])
        self._recent = text[-_LOOK_BACK:]
        return list(self._format.read_printed(whole)) if whole else []

    def rest(self) -> list[Record]:
        """What follows the last end of a record, for a command that has exited cleanly."""
        text = "".join([*self._held, self._recent, self._decoder.decode(b"", final=True)])
        return list(self._format.read_printed(text)) if text.strip() else []
