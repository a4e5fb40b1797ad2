"""The recorded versions of a project. A version changes as a whole, or not at all."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from filelock import FileLock, Timeout

from goldsuite.files import disk
from goldsuite.model.cases import Outcome
from goldsuite.model.errors import InputError
from goldsuite.model.names import LATEST, check_name, is_name
from goldsuite.model.task import Task
from goldsuite.store import manifest, outputs
from goldsuite.store.manifest import Manifest, Provenance, StoredSuite

_PATIENCE = 60


@dataclass(frozen=True)
class Recording:
    """One suite's outcomes in each of its runs, ready to record."""

    task: Task
    runs: Sequence[Sequence[Outcome]]
    provenance: Provenance


class Version:
    """A folder with a manifest, and the outcomes of each suite that it lists."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder
        self._aside = folder.with_name(f".{folder.name}.old")
        self._draft = folder.with_name(f".{folder.name}.new")

    @property
    def _current(self) -> Path:
        """A write that was killed between its two renames leaves the old folder set aside."""
        return self._aside if self._aside.is_dir() and not self.folder.exists() else self.folder

    def exists(self) -> bool:
        return self._current.is_dir() and any(self._current.iterdir())

    def suites(self) -> dict[str, StoredSuite]:
        return manifest.read(self._current).suites if self.exists() else {}

    def runs(self, suite: str) -> list[outputs.StoredOutcomes]:
        """The outcomes of each of a suite's runs, read as they are used."""
        entry = self.suites()[suite]
        return [outputs.read(self._current, suite, entry, run) for run in range(len(entry.runs))]

    def outcomes(self, suite: str) -> Iterator[Outcome]:
        """The outcomes of all of a suite's runs, one run after another."""
        return chain.from_iterable(self.runs(suite))

    def write(self, recordings: Mapping[str, Recording | None]) -> None:
        """Add or replace suites, or drop those given as None. Hold the store's lock for this."""
        entries = self.suites()
        with disk.writing_to(self.folder):
            self.mend()
            try:
                self._fill_draft(entries, recordings)
                if self.folder.exists():
                    self.folder.rename(self._aside)
                if entries:
                    self._draft.rename(self.folder)
                else:
                    shutil.rmtree(self._draft)
                    with suppress(FileNotFoundError):
                        self._aside.rename(self._draft)
            finally:
                self.mend()

    def mend(self) -> None:
        """Undo a write that did not get to its last rename, and clear away what any write left."""
        if self._current != self.folder:
            self._aside.rename(self.folder)
        shutil.rmtree(self._draft, ignore_errors=True)
        if self._aside.exists():  # Renamed first, so that half of it is never taken for a version.
            self._aside.rename(self._draft)
            shutil.rmtree(self._draft, ignore_errors=True)

    def _fill_draft(
        self, entries: dict[str, StoredSuite], recordings: Mapping[str, Recording | None]
    ) -> None:
        if self.folder.exists():
            shutil.copytree(self.folder, self._draft, symlinks=True)
        for suite, new in recordings.items():
            if old := entries.pop(suite, None):
                outputs.remove(self._draft, suite, old)
            if new:
                entries[suite] = outputs.write(
                    self._draft, suite, new.task, new.runs, new.provenance
                )
        disk.write(self._draft / manifest.FILE_NAME, manifest.encode(Manifest(suites=entries)))


class Store:
    def __init__(self, root: Path) -> None:
        self.reports = root / "reports"
        self.private = root / ".goldsuite"
        """Ignored by git: the unnamed run, journals and caches."""
        self._mend()

    def _mend(self) -> None:
        """Put right the versions whose writer was killed. One that is alive holds the lock."""
        leftovers = (path for end in ("old", "new") for path in self.reports.glob(f".*.{end}"))
        ours = (p for p in leftovers if (p / "cases").is_dir() or (p / manifest.FILE_NAME).exists())
        names = {path.stem[1:] for path in ours}
        for name in filter(is_name, names):
            with suppress(InputError, OSError), self.locked(patience=0):
                self.version(name).mend()

    def version(self, name: str) -> Version:
        check_name(name, "version")
        return Version(name, (self.private if name == LATEST else self.reports) / name)

    def baseline(self) -> Version:
        """What `latest` was before the gates that have replaced it, and have not passed."""
        return Version(LATEST, self.private / "baseline")

    def has(self, name: str) -> bool:
        return is_name(name) and self.version(name).exists()

    def names(self) -> list[str]:
        """The named versions, in alphabetical order."""
        found = (path.parent.name for path in self.reports.glob(f"*/{manifest.FILE_NAME}"))
        return sorted(name for name in found if is_name(name) and name != LATEST)

    def prepare(self) -> Path:
        """The private folder, made so that git ignores it whatever the project's own rules say."""
        if not (self.private / ".gitignore").exists():
            disk.write(self.private / ".gitignore", "*\n")
        return self.private

    @contextmanager
    def locked(self, name: str = "store", patience: float = _PATIENCE) -> Iterator[None]:
        """Keep other goldsuite processes out. The system frees the lock if this one is killed."""
        path = self.prepare() / "locks" / f"{name}.lock"
        lock = FileLock(path, timeout=patience)
        with disk.writing_to(path):
            try:
                lock.acquire()
            except Timeout:
                raise InputError(
                    "another goldsuite is at work on this in the same project",
                    "Wait for it to finish, then try again.",
                    disk.shown(path),
                ) from None
        try:
            yield
        finally:
            lock.release()
