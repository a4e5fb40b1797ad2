"""Editing a large file a section at a time, so that it is never in memory as text."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from goldsuite.files.source import Source
from goldsuite.formats.editing._hunks import Stretch
from goldsuite.formats.editing.changes import FileChange, Packed, content, pack
from goldsuite.formats.editing.editor import editor_of
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.format import Part

SECTION_BYTES = 1 << 19


class Sections:
    """A golden's file, cut at its editor's `boundary`. Most files are one section."""

    def __init__(self, part: Part, new: bool = False) -> None:
        self._part, self._new = part, new
        self._pieces: list[bytes] = []
        self.first_lines = [1]
        """The number of the line on which each section starts."""
        boundary, source = editor_of(part).boundary, part.source
        if boundary is None or new or "\n".encode(source.codec) != b"\n":
            return
        data = content(source.path) or b""
        start = 0
        while found := boundary.search(data, start + SECTION_BYTES):
            section = data[start : found.end()]
            self._pieces.append(pack(section))
            self.first_lines.append(self.first_lines[-1] + _count_lines(section))
            start = found.end()
        self._pieces.append(pack(data[start:]))

    def __len__(self) -> int:
        return len(self.first_lines)

    def holding(self, line: int) -> int:
        """The number of the section in which a line lies."""
        return bisect_right(self.first_lines, line, lo=1) - 1

    def open(self, number: int) -> GoldenFile:
        """One section, as if it were the whole file."""
        if len(self) == 1:
            return GoldenFile(self._part, self._new)
        whole = self._part.source
        (data,) = Packed([self._pieces[number]])
        return GoldenFile(replace(self._part, source=Source(whole.path, whole.codec, data)))

    def joined(self, changes: Iterable[tuple[int, FileChange]]) -> list[FileChange]:
        """The changes to the file, from those to its sections, which come in order."""
        if len(self) == 1:
            return [change for _, change in changes]
        pieces = self._pieces.copy()
        edited: list[Stretch] = []
        lines_gained = 0
        for number, change in changes:
            pieces[number] = pack(change.after or b"")
            above = self.first_lines[number] - 1
            for old, new in change.edited:
                edited.append((_moved(old, above), _moved(new, above + lines_gained)))
            lines_gained += sum(len(new) - len(old) for old, new in change.edited)
        if pieces == self._pieces:
            return []
        source = self._part.source
        return [FileChange(source.path, Packed(self._pieces), Packed(pieces), source.codec, edited)]


def _count_lines(data: bytes) -> int:
    return data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")


def _moved(lines: range, distance: int) -> range:
    return range(lines.start + distance, lines.stop + distance)
