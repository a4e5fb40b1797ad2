"""Replacing a set of files so that a kill leaves all of the old ones or all of the new."""

import ctypes
import os
import secrets
import shutil
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from goldsuite import files
from goldsuite.editors import CONVERT
from goldsuite.editors._hunks import Stretch, hunks
from goldsuite.model.errors import InputError

_HERE, _EXCHANGE = -100, 2


@dataclass(frozen=True)
class FileChange:
    path: Path
    before: bytes | None
    """None where the file does not exist."""
    after: bytes | None
    codec: str = "utf-8"
    edited: Sequence[Stretch] = ()
    """The lines that may differ."""
    folder: Path | None = None
    """The golden that it is one file of."""
    coupled: bool = False
    """It makes no sense without the files beside it."""

    def diff(self, name: str) -> Iterator[str]:
        """A unified diff, as lines without their ends."""
        old, new = (self._lines(data) for data in (self.before, self.after))
        yield "--- /dev/null" if self.before is None else f"--- a/{name}"
        yield f"+++ b/{name}"
        yield from hunks(old, new, self.edited)

    def _lines(self, data: bytes | None) -> list[str]:
        text = (data or b"").decode(self.codec).lstrip("\ufeff")
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        return lines if lines[-1] else lines[:-1]


class Undo:
    """The way back from a change. It keeps only the bytes that differ, since goldens are large."""

    def __init__(self, change: FileChange) -> None:
        self.path = change.path
        self._change = replace(change, before=None, after=None, edited=())
        self._existed = change.before is not None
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
        return replace(self._change, before=now, after=old if self._existed else None)


def content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def changed_meanwhile(path: Path) -> InputError:
    return InputError(
        "the file has changed since it was read, so nothing was written",
        "Let the other program finish, then try again.",
        files.shown(path),
    )


def save(changes: Sequence[FileChange]) -> None:
    """Make the changes, unless a file is no longer as it was read."""
    by_folder: defaultdict[Path | None, list[FileChange]] = defaultdict(list)
    for change in changes:
        if content(change.path) != change.before:
            raise changed_meanwhile(change.path)
        with files.writing_to(change.path):
            home = next(folder for folder in change.path.resolve().parents if folder.exists())
            if not os.access(home, os.W_OK):
                raise PermissionError("its folder is read-only")
        by_folder[change.folder].append(change)
    for folder, inside in by_folder.items():
        if not (folder and len(inside) > 1 and _at_once(inside, folder.resolve())):
            _one_by_one(inside)


def _one_by_one(changes: Sequence[FileChange]) -> None:
    coupled = [change.path.parent for change in changes if change.coupled]
    if len(coupled) > len(set(coupled)):
        raise InputError(
            "several of the folder's files must change, and that cannot be done in one step here",
            CONVERT,
            files.shown(coupled[0]),
        )
    for change in changes:
        _write(change.path, change.after)


def _write(path: Path, data: bytes | None) -> None:
    if data is not None:
        files.write(path, data)
        return
    with files.writing_to(path):
        path.unlink()


def _at_once(changes: Sequence[FileChange], folder: Path) -> bool:
    """Swap their folder with a finished twin, where the system can."""
    paths = [change.path.resolve() for change in changes]
    if not all(path.is_relative_to(folder) for path in paths):
        return False
    twin = folder.with_name(f".{folder.name[:100]}.{secrets.token_hex(4)}.tmp")

    def fill_twin() -> None:
        for path, change in zip(paths, changes, strict=True):
            _write(twin / path.relative_to(folder), change.after)

    try:
        try:
            if folder.exists():
                shutil.copytree(folder, twin, symlinks=True, copy_function=os.link)
        except OSError:
            return False
        fill_twin()
        if not folder.exists():
            with files.writing_to(folder):
                twin.rename(folder)
            return True
        if not _exchange(folder, twin):
            return False
        # The golden is new now. Bring back the folder itself, in which a shell may stand.
        with suppress(InputError):
            fill_twin()
            _exchange(folder, twin)
        return True
    finally:
        shutil.rmtree(twin, ignore_errors=True)


def _exchange(one: Path, other: Path) -> bool:
    if os.name != "posix":
        return False
    system, left, right = ctypes.CDLL(None), os.fsencode(one), os.fsencode(other)
    if hasattr(system, "renameat2"):
        return not system.renameat2(_HERE, left, _HERE, right, _EXCHANGE)
    return hasattr(system, "renamex_np") and not system.renamex_np(left, right, _EXCHANGE)
