"""A change to one file: its bytes before and after, its diff, and the way back from it."""

import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from goldsuite.files import disk
from goldsuite.formats.editing._hunks import Stretch, hunks
from goldsuite.model.errors import InputError


@dataclass(frozen=True)
class Packed:
    """A file's bytes, compressed in pieces, since a change holds a large golden twice."""

    pieces: Sequence[bytes]

    @classmethod
    def of(cls, data: bytes | None) -> "Packed | None":
        return None if data is None else cls([pack(data)])

    def __iter__(self) -> Iterator[bytes]:
        return map(zlib.decompress, self.pieces)


def pack(data: bytes) -> bytes:
    """One piece of a `Packed`."""
    return zlib.compress(data, zlib.Z_BEST_SPEED)


@dataclass(frozen=True)
class FileChange:
    path: Path
    old: Packed | None
    """None where the file does not exist."""
    new: Packed | None
    codec: str = "utf-8"
    edited: Sequence[Stretch] = ()
    """The lines that may differ."""

    @property
    def before(self) -> bytes | None:
        return None if self.old is None else b"".join(self.old)

    @property
    def after(self) -> bytes | None:
        return None if self.new is None else b"".join(self.new)

    def diff(self, name: str) -> Iterator[str]:
        """A unified diff, as lines without their ends."""
        old, new = (self._lines(data) for data in (self.before, self.after))
        yield "--- /dev/null" if self.old is None else f"--- a/{name}"
        yield "+++ /dev/null" if self.new is None else f"+++ b/{name}"
        yield from hunks(old, new, self.edited)

    def _lines(self, data: bytes | None) -> list[str]:
        text = (data or b"").decode(self.codec).lstrip("\ufeff")
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        return lines if lines[-1] else lines[:-1]


class Undo:
    """The way back from a change. It keeps only the bytes that differ, since goldens are large."""

    def __init__(self, change: FileChange) -> None:
        self.path = change.path
        self._change = replace(change, old=None, new=None, edited=())
        self._existed = change.old is not None
        old, new = memoryview(change.before or b""), change.after or b""
        lengths = range(1, min(len(old), len(new)) + 1)
        self._head = bisect_left(lengths, True, key=lambda n: not new.startswith(old[:n]))
        lengths = lengths[: len(lengths) - self._head]
        self._tail = bisect_left(lengths, True, key=lambda n: not new.endswith(old[-n:]))
        self._middle = bytes(old[self._head : len(old) - self._tail])
        self._digest = sha256(new).digest()

    def change(self) -> FileChange:
        """Raises if anything else has changed the file since."""
        now = content(self.path)
        if now is None or sha256(now).digest() != self._digest:
            raise changed_meanwhile(self.path)
        old = now[: self._head] + self._middle + now[len(now) - self._tail :]
        return replace(
            self._change, old=Packed.of(now), new=Packed.of(old if self._existed else None)
        )


def content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def changed_meanwhile(path: Path) -> InputError:
    return InputError(
        "the file has changed since it was read, so nothing was written",
        "Let the other program finish, then try again.",
        disk.shown(path),
    )
