"""Marks on the recordings that a later run set out to replace, and has not.

A mark is made before the run can fail and removed once it has recorded, so it outlasts any end of
the process. It is an empty folder, `.goldsuite/attempts/VERSION/SUITE/ID`. The id is that of one
recording, so a mark says nothing about another that git has since put in its place.
"""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path

from goldsuite.model.errors import InputError
from goldsuite.model.names import LATEST
from goldsuite.store.manifest import StoredSuite
from goldsuite.store.versions import Store

_own: ContextVar[Sequence[Path]] = ContextVar("own marks", default=())
"""Those of the attempt under way, which may still read what it will replace, as its baseline."""


@contextmanager
def attempt(store: Store, versions: Iterable[str], suites: Sequence[str]) -> Iterator[None]:
    """Mark the named suites in the versions; all suites if none is named, or an unknown one."""
    made = [mark for name in versions for mark in _mark(store, name, suites)]
    token = _own.set([*_own.get(), *made])
    try:
        yield
    finally:
        _own.reset(token)


def _mark(store: Store, name: str, suites: Sequence[str]) -> list[Path]:
    try:
        entries = store.version(name).suites()
    except InputError:  # What cannot be read cannot pass a gate either.
        return []
    if suites and entries.keys() >= set(suites):
        entries = {suite: entries[suite] for suite in suites}
    marks = [_path(store, name, suite, entry) for suite, entry in entries.items()]
    marks = [mark for mark in marks if not mark.exists()]
    try:
        for mark in marks:
            store.prepare()
            mark.mkdir(parents=True, exist_ok=True)
    except OSError:
        if name == LATEST:  # Deleting works on a full disk too.
            shutil.rmtree(store.version(LATEST).folder, ignore_errors=True)
    return marks


def narrow(suites: Sequence[str]) -> None:
    """Take back this attempt's marks on other suites, now that it is known which will run."""
    for mark in _own.get():
        if mark.parent.name not in suites:
            with suppress(OSError):
                mark.rmdir()


def succeeded(store: Store, name: str, suites: Iterable[str]) -> None:
    """Remove the marks of suites that have just been recorded."""
    for suite in suites:
        shutil.rmtree(_folder(store, name, suite), ignore_errors=True)


def is_outdated(store: Store, name: str, suite: str, entry: StoredSuite) -> bool:
    """Whether another run set out to replace this recording, and has not."""
    mark = _path(store, name, suite, entry)
    return mark.exists() and mark not in _own.get()


def _folder(store: Store, name: str, suite: str) -> Path:
    return store.private / "attempts" / name / suite


def _path(store: Store, name: str, suite: str, entry: StoredSuite) -> Path:
    identity = sha256(f"{entry.run.recorded} {entry.checksum}".encode()).hexdigest()[:12]
    return _folder(store, name, suite) / identity
