"""Text parked in a temporary file, so that memory holds only where each piece is."""

import os
import tempfile
import weakref
from array import array
from pathlib import Path
from typing import BinaryIO

from goldsuite.files import writing_to
from goldsuite.model.limits import MEGABYTE

_IN_MEMORY = 4 * MEGABYTE


class Spool:
    """Numbered pieces of text. Forked processes may read it at the same time."""

    def __init__(self) -> None:
        self._offsets = array("q", [0])
        self._tail = bytearray()
        self._written = 0
        self._file: BinaryIO | None = None

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def add(self, text: str) -> None:
        self._tail += text.encode(errors="replace")
        self._offsets.append(self._written + len(self._tail))
        if len(self._tail) > _IN_MEMORY and hasattr(os, "pread"):
            self._spill()

    def read(self, first: int, stop: int) -> str:
        """The pieces from `first` up to `stop`, joined."""
        start, end = self._offsets[first], self._offsets[stop]
        data = b""
        if self._file and start < self._written:
            data = os.pread(self._file.fileno(), min(end, self._written) - start, start)
        if end > self._written:
            data += self._tail[max(start - self._written, 0) : end - self._written]
        return data.decode()

    def _spill(self) -> None:
        with writing_to(Path(tempfile.gettempdir())):
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._file.write(self._tail)
            self._file.flush()
        self._written += len(self._tail)
        self._tail.clear()
