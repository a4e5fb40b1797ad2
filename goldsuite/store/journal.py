"""The outcomes of a run under way, written as they come, so that it can be resumed.

The first line says what is being run. Each further line holds outcomes that belong together, so
a line that a kill cut short loses only its own.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Struct

from goldsuite.files import disk
from goldsuite.model.cases import Outcome
from goldsuite.model.errors import InputError
from goldsuite.store.versions import Store

FORMAT = 1


class JournalStart(Struct, frozen=True):
    plan: Mapping[str, str]
    """A hash of each thing that must not change before a resume, under its name in messages."""
    commit: str | None
    format: int = FORMAT


class _JournalLine(Struct, array_like=True, gc=False):
    repeat: int
    outcomes: list[Outcome]


_decode = msgspec.json.Decoder(_JournalLine).decode
_encode = msgspec.json.Encoder().encode


class Journal:
    """One suite's, in a run under one name."""

    def __init__(self, store: Store, version: str, suite: str, heading: JournalStart) -> None:
        self._store, self._name, self.heading = store, f"{version}/{suite}", heading
        self.path = _folder(store) / version / f"{suite}.jsonl"
        self._file: BinaryIO | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep out another run of the same suite under the same name."""
        with self._store.locked(f"runs/{self._name}", patience=0):
            try:
                yield
            finally:
                if self._file:
                    with suppress(OSError):
                        self._file.close()

    def found(self) -> JournalStart | None:
        """The heading that an earlier run left, if it left one."""
        if not self.path.is_file():
            return None
        with self.path.open("rb") as file, suppress(ValueError):
            heading = msgspec.json.decode(file.readline(), type=JournalStart)
            if heading.format == FORMAT:
                return heading
        raise InputError(
            "the journal is damaged, or from another release of goldsuite",
            "Start again without --resume.",
            disk.shown(self.path),
        )

    def groups(self, repeat: int) -> Iterator[list[Outcome]]:
        """What one of the passes over the cases has settled."""
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            for text in file:
                try:
                    line = _decode(text)
                except ValueError:
                    continue
                if line.repeat == repeat:
                    yield line.outcomes

    def append(self, repeat: int, group: Sequence[Outcome]) -> None:
        if not group[0].status.ran:
            return
        with disk.writing_to(self.path):
            if not self._file:
                if not self.path.exists():
                    disk.write(self.path, _encode(self.heading))
                self._file = self.path.open("ab")
                self._file.write(b"\n")  # Ends the heading, or a line that was cut short.
            self._file.write(_encode(_JournalLine(repeat, list(group))) + b"\n")
            self._file.flush()

    def forget(self, repeat: int) -> None:
        """Drop one pass and those after it. The passes before it can still be resumed."""
        kept = [_JournalLine(n, group) for n in range(repeat) for group in self.groups(n)]
        if kept:
            lines = [self.found(), *kept]
            disk.write(self.path, b"".join(_encode(line) + b"\n" for line in lines))
        else:
            self.discard()

    def discard(self) -> None:
        with disk.writing_to(self.path):
            self.path.unlink(missing_ok=True)


def _folder(store: Store) -> Path:
    return store.private / "journals"


def unfinished(store: Store, suites: Sequence[str]) -> list[str]:
    """The names under which a run of any of the suites can be resumed."""
    paths = _folder(store).glob("*/*.jsonl")
    return sorted({path.parent.name for path in paths if path.stem in suites})
