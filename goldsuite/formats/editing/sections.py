"""Editing a large file a section at a time, so that it is never in memory as text."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from io import BytesIO

from goldsuite.files.source import Source
from goldsuite.formats import Part, editing
from goldsuite.formats.editing._hunks import Stretch
from goldsuite.formats.editing.changes import FileChange, content
from goldsuite.formats.editing.golden_file import GoldenFile

SECTION_BYTES = 1 << 20


class Sections:
    """A golden's file, cut at its editor's `boundary`. Most files are one section."""

    def __init__(self, part: Part, new: bool = False) -> None:
        self._part, self._new = part, new
        self._data = b""
        self._bounds = [0]
        self.first_lines = [1]
        """The number of the line on which each section starts."""
        boundary, source = editing.for_part(part).boundary, part.source
        if boundary is None or new or "\n".encode(source.codec) != b"\n":
            return
        self._data = data = content(source.path) or b""
        while found := boundary.search(data, self._bounds[-1] + SECTION_BYTES):
            lines = _count_lines(data[self._bounds[-1] : found.end()])
            self.first_lines.append(self.first_lines[-1] + lines)
            self._bounds.append(found.end())
        self._bounds.append(len(data))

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
        data = self._data[self._bounds[number] : self._bounds[number + 1]]
        return GoldenFile(replace(self._part, source=Source(whole.path, whole.codec, data)))

    def joined(self, changes: Iterable[tuple[int, FileChange]]) -> list[FileChange]:
        """The changes to the file, from those to its sections, which come in order."""
        if len(self) == 1:
            return [change for _, change in changes]
        before, after = memoryview(self._data), BytesIO()
        edited: list[Stretch] = []
        copied = lines_gained = 0
        for number, change in changes:
            after.write(before[copied : self._bounds[number]])
            after.write(change.after or b"")
            copied = self._bounds[number + 1]
            above = self.first_lines[number] - 1
            for old, new in change.edited:
                edited.append((_moved(old, above), _moved(new, above + lines_gained)))
            lines_gained += sum(len(new) - len(old) for old, new in change.edited)
        if not copied:
            return []
        after.write(before[copied:])
        source = self._part.source
        return [FileChange(source.path, self._data, after.getvalue(), source.codec, edited)]


def _count_lines(data: bytes) -> int:
    return data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")


def _moved(lines: range, distance: int) -> range:
    return range(lines.start + distance, lines.stop + distance)
