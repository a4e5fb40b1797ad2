"""Text parked in a temporary file, so that memory holds only where each piece is."""

import os
import tempfile
import weakref
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from goldsuite.files.disk import writing_to
from goldsuite.model.limits import MEGABYTE

_IN_MEMORY = 4 * MEGABYTE
_WINDOW = 1 << 16
_SPARSE = 4
"""Pieces are read one by one where they span this many times their own size."""


class Spool:
    """Numbered pieces of text."""

    def __init__(self) -> None:
        self._offsets = array("q", [0])
        self._tail = bytearray()
        self._written = 0
        self._window = (0, b"")
        self._file: BinaryIO | None = None

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def add(self, text: str) -> None:
        """One more piece."""
        data = text.encode("utf-8", "replace")
        self._offsets.append(self._offsets[-1] + len(data))
        self._append(data)

    def extend(self, data: bytes, sizes: Sequence[int]) -> None:
        """More pieces, which are in UTF-8 and end to end."""
        self._offsets.frombytes((np.cumsum(sizes, dtype=np.int64) + self._offsets[-1]).tobytes())
        self._append(data)

    def read(self, first: int, stop: int) -> str:
        """The pieces from `first` up to `stop`, joined."""
        start, end = self._offsets[first], self._offsets[stop]
        at, window = self._window
        if start < at or end > at + len(window):
            # Pieces are mostly read in order, so one call to the system serves many.
            at, window = self._window = start, self._bytes(start, max(end, start + _WINDOW))
        return window[start - at : end - at].decode()

    def encoded(self, firsts: Sequence[int], stops: Sequence[int]) -> list[bytes]:
        """What `read` gives for each first and stop, but in UTF-8."""
        offsets = np.frombuffer(self._offsets, np.int64)
        starts, ends = (offsets[np.fromiter(one, np.int64)] for one in (firsts, stops))
        low, high = int(starts.min()), int(ends.max())
        if high - low > _SPARSE * (ends - starts).sum():
            return list(map(self._bytes, starts.tolist(), ends.tolist()))
        data = self._bytes(low, high)
        spans = zip((starts - low).tolist(), (ends - low).tolist(), strict=True)
        return [data[start:end] for start, end in spans]

    def chunks(self) -> Iterator[bytes]:
        """All of it in UTF-8, cut anywhere."""
        for start in range(0, self._offsets[-1], MEGABYTE):
            yield self._bytes(start, start + MEGABYTE)

    def mean_size(self) -> int:
        """Of a piece, in bytes."""
        return self._offsets[-1] // max(len(self), 1)

    def _bytes(self, start: int, end: int) -> bytes:
        held = self._tail[max(start - self._written, 0) : max(end - self._written, 0)]
        if self._file is None or start >= min(end, self._written):
            return bytes(held)
        stored = os.pread(self._file.fileno(), min(end, self._written) - start, start)
        return stored + held if held else stored

    def _append(self, data: bytes) -> None:
        # Once there is a file, a small tail stays in the processor's cache.
        room = _WINDOW if self._file else _IN_MEMORY
        if len(self._tail) + len(data) <= room or not hasattr(os, "pread"):
            self._tail += data
            return
        with writing_to(Path(tempfile.gettempdir())):
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._file.writelines((self._tail, data))
            self._file.flush()
        self._written += len(self._tail) + len(data)
        self._tail.clear()
