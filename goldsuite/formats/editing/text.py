"""Splicing a file's text while its encoding, byte-order marks and line ends stay as they are."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from goldsuite.files.source import Source
from goldsuite.formats.editing.changes import FileChange, Packed, content
from goldsuite.formats.editing.splices import Splice, line_starts, spliced

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)")
_MARK = "\ufeff"


class Text:
    """A file as it was read, or else empty. In `plain`, every line has LF and none has a mark.

    `data` stands for the file's bytes, where only a section of it is edited.
    """

    def __init__(self, path: Path, encoding: str | None = None, data: bytes | None = None) -> None:
        self._before = content(path) if data is None else data
        self.data = self._before or b""
        self.source = source = Source(path, encoding, self.data)
        try:
            raw = self.data.decode(source.codec)
            exact = raw.encode(source.codec) == self.data
        except UnicodeError:
            exact = False
        if not exact:
            raise source.error(
                f"the file would not come back byte for byte from {source.codec}",
                "Save it as UTF-8, by hand or with `goldsuite convert`.",
            )
        self._raw = raw
        self._unfinished = bool(raw) and not raw.endswith(("\r", "\n"))
        self._is_plain = not (self._unfinished or "\r" in raw or _MARK in raw)
        self.plain = raw if self._is_plain else "".join([f"{_bare(s)}\n" for s in self._lines])

    @cached_property
    def _lines(self) -> list[str]:
        lines: list[str] = _LINE.findall(self._raw + "\n" * self._unfinished)
        if self._unfinished and len(lines) > 1:
            lines[-1] = lines[-1][:-1] + _end(lines[-2])
        return lines

    def encoded(self, text: str, errors: str = "strict") -> bytes:
        try:
            return text.encode(self.source.codec, errors)
        except UnicodeEncodeError as error:
            raise self.source.error(
                f"{error.object[error.start]!r} cannot be written in {self.source.codec}",
                "Save the file as UTF-8, by hand or with `goldsuite convert`.",
            ) from None

    def change(self, splices: Sequence[Splice], errors: str = "strict") -> FileChange:
        """The file with splices of `plain` made."""
        starts = line_starts(self.plain)
        edited, texts = [], []
        gained = 0
        for first, stop, group in _by_lines(splices, starts):
            texts.append(spliced(self.plain[starts[first] : starts[stop]], group, starts[first]))
            count = texts[-1].count("\n")
            edited.append((range(first, stop), range(first + gained, first + gained + count)))
            gained += count - (stop - first)
        if self._is_plain:
            raw = spliced(self.plain, splices)
        else:
            keeps_end = all(splice.start < len(self.plain) for splice in splices)
            raw = self._as_it_was([old for old, _ in edited], texts, keeps_end)
        after = self.encoded(raw, errors)
        source = self.source
        return FileChange(
            source.path, Packed.of(self._before), Packed.of(after), source.codec, edited
        )

    def _as_it_was(self, replaced: list[range], texts: list[str], keeps_end: bool) -> str:
        """The file with those runs of lines replaced, and with its own line ends and marks."""
        lines: list[str] = []
        done = 0
        for old, text in zip(replaced, texts, strict=True):
            lines += self._lines[done : old.start]
            lines += self._dressed(old.start, old.stop, text.split("\n")[:-1])
            done = old.stop
        raw = "".join(lines + self._lines[done:])
        if self._unfinished and keeps_end:
            raw = raw.removesuffix("\n").removesuffix("\r")
        if self._lines and self._lines[0].startswith(_MARK):
            raw = _MARK + raw.removeprefix(_MARK)
        return raw

    def _dressed(self, first: int, stop: int, new: list[str]) -> Iterator[str]:
        """New lines with the ends and marks of the lines that they replace, or stand beside."""
        old = self._lines[first:stop]
        if len(ends := set(map(_end, old))) < 2 and not any(s.startswith(_MARK) for s in old):
            end = ends.pop() if ends else _end(self._lines[-1]) if self._lines else "\n"
            yield from (line + end for line in new)
            return
        matcher = SequenceMatcher(None, list(map(_bare, old)), new, autojunk=False)
        for _, i, i_stop, j, j_stop in matcher.get_opcodes():
            for at, line in enumerate(new[j:j_stop], i):
                model = old[at] if at < i_stop else old[max(i_stop - 1, 0)].lstrip(_MARK)
                marks = len(model) - len(model.lstrip(_MARK))
                # The file's own mark is put back at its very start, whichever line is there now.
                yield _MARK * (marks - (marks > 0 and first + at == 0)) + line + _end(model)


def _bare(line: str) -> str:
    return line.lstrip(_MARK).rstrip("\r\n")


def _end(line: str) -> str:
    return "\r\n" if line.endswith("\r\n") else line[-1]


def _by_lines(splices: Sequence[Splice], starts: list[int]) -> list[tuple[int, int, list[Splice]]]:
    """Runs of whole lines, each with the splices that fall in it."""
    runs: list[tuple[int, int, list[Splice]]] = []
    for splice in sorted(splices, key=lambda splice: (splice.start, splice.stop)):
        first = bisect_right(starts, splice.start) - 1
        stop = min(bisect_right(starts, splice.stop), len(starts) - 1)
        group: list[Splice] = []
        if runs and first < runs[-1][1]:
            first, _, group = runs.pop()
        group.append(splice)
        runs.append((first, stop, group))
    return runs
