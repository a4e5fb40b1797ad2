"""Text parked in a temporary file, so that memory holds only where each piece is."""

import os
import tempfile
import weakref
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from goldsuite.files import writing_to
from goldsuite.model.limits import MEGABYTE

_IN_MEMORY = MEGABYTE
_WINDOW = 1 << 16
_SPARSE = 4
"""Pieces are read one by one where they make up less than this fraction of what they span."""


class Spool:
    """Numbered pieces of text. Forked processes may read it at the same time."""

    def __init__(self) -> None:
        self._offsets = array("q", [0])
        self._tail = bytearray()
        self._written = 0
        self._window = (0, b"")
        self._file: BinaryIO | None = None

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def add(self, text: str) -> None:
        self._tail += text.encode("utf-8", "replace")
        self._offsets.append(self._written + (held := len(self._tail)))
        # Once there is a file, a small tail stays in the processor's cache.
        if held > (_WINDOW if self._file else _IN_MEMORY) and hasattr(os, "pread"):
            self.spill()

    def read(self, first: int, stop: int) -> str:
        """The pieces from `first` up to `stop`, joined."""
        return self._bytes(self._offsets[first], self._offsets[stop]).decode()

    def encoded(self, firsts: Sequence[int], stops: Sequence[int]) -> list[bytes]:
        """What `read` gives for each first and stop, but in UTF-8."""
        offsets = np.frombuffer(self._offsets, np.int64)
        starts, ends = offsets[firsts], offsets[stops]
        low, high = int(starts.min()), int(ends.max())
        if high - low > _SPARSE * (ends - starts).sum():
            return list(map(self._bytes, starts.tolist(), ends.tolist()))
        data = self._bytes(low, high)
        spans = zip((starts - low).tolist(), (ends - low).tolist(), strict=True)
        return [data[start:end] for start, end in spans]

    def mean_size(self) -> int:
        """Of a piece, in bytes."""
        return self._offsets[-1] // max(len(self), 1)

    def _bytes(self, start: int, end: int) -> bytes:
        if start >= self._written or start == end:
            return bytes(self._tail[start - self._written : end - self._written])
        at, window = self._window
        if start < at or end > at + len(window):
            assert self._file
            # Pieces are mostly read in order, so one call to the system serves many.
            window = os.pread(self._file.fileno(), max(end - start, _WINDOW), start)
            at, window = self._window = start, window + self._tail[: max(end - self._written, 0)]
        return window[start - at : end - at]

    def filled_elsewhere(self, offsets: "array[int]") -> None:
        """Take over what a forked process added. `spill` came before the fork, and last."""
        self._offsets, self._written = offsets, offsets[-1]

    def spill(self) -> "array[int]":
        """Put all on disk, and give the pieces' offsets."""
        with writing_to(Path(tempfile.gettempdir())):
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._file.write(self._tail)
            self._file.flush()
        self._written += len(self._tail)
        self._tail.clear()
        return self._offsets
