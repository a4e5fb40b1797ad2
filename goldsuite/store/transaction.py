"""Changing a user's files all together or not at all, and never over somebody else's edit.

The old contents go into a rollback record, the new ones into drafts, and then each draft is renamed
over its file. Deleting the record commits. Whoever finds a record, be it the failing command itself
or the next one, puts the old contents back.
"""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

import msgspec

from goldsuite.files import disk
from goldsuite.formats.editing.changes import FileChange, Packed, changed_meanwhile, content
from goldsuite.model.errors import InputError, some
from goldsuite.store.versions import Store

LOCK = "goldens"

_log = logging.getLogger(__name__)


class _Replaced(msgspec.Struct):
    path: str
    before: bytes | None
    after_digest: str | None


class _Rollback(msgspec.Struct):
    """Its paths start at the project, which may be moved or copied before it is used."""

    files: list[_Replaced]
    new_folders: list[str]


def save(root: Path, changes: Sequence[FileChange]) -> None:
    """Make all of the changes, or raise and make none."""
    with Store(root).locked(LOCK):
        _roll_back(root)
        for change in changes:
            _check(change)
        try:
            if len(changes) > 1:  # One rename needs no record.
                disk.write(_record(root), msgspec.json.encode(_way_back(root, changes)))
            for change in changes:
                _write_draft(change)
            for change in changes:
                _replace(change)
            _record(root).unlink(missing_ok=True)
        except BaseException:
            with suppress(InputError, OSError):  # The record stays for the next command.
                _roll_back(root)
            for change in changes:
                _drop_draft(change.path)
            raise


def recover(root: Path) -> None:
    """Undo a change that a killed command left half made. One that is under way is waited for."""
    if not _record(root).exists():
        return
    with Store(root).locked(LOCK):
        if restored := _roll_back(root):
            names = some(map(disk.shown, restored))
            _log.warning("a command was cut short, so its change to %s is undone", names)


def _record(root: Path) -> Path:
    return Store(root).private / "rollback.json"


def _digest(data: Packed | None) -> str | None:
    if data is None:
        return None
    digest = sha256()
    for piece in data:
        digest.update(piece)
    return digest.hexdigest()


def _digest_on_disk(path: Path) -> str | None:
    if not path.exists():
        return None
    with path.open("rb") as file:
        return file_digest(file, sha256).hexdigest()


def _way_back(root: Path, changes: Sequence[FileChange]) -> _Rollback:
    start = root.resolve()
    rollback = _Rollback(files=[], new_folders=[])
    for change in changes:
        path = change.path.resolve()
        name = os.path.relpath(path, start)
        rollback.files.append(_Replaced(name, change.before, _digest(change.new)))
        missing = (folder for folder in path.parents if not folder.exists())
        rollback.new_folders += (os.path.relpath(folder, start) for folder in missing)
    return rollback


def _roll_back(root: Path) -> list[Path]:
    """The files that it restored. One that somebody has edited since is theirs, and stays."""
    if not _record(root).exists():
        return []
    rollback = _read(_record(root))
    restored = []
    for replaced in rollback.files:
        path = root / replaced.path
        now = content(path)
        change = FileChange(path, old=Packed.of(now), new=Packed.of(replaced.before))
        if _digest(change.old) == replaced.after_digest:
            _write_draft(change)
            _replace(change)
            restored.append(path)
        elif now != replaced.before:
            _log.warning("%s was edited meanwhile, and stays as it is", disk.shown(path))
        _drop_draft(path)
    for folder in rollback.new_folders:
        with suppress(OSError):  # It is not empty, or was never made.
            (root / folder).rmdir()
    _record(root).unlink()
    return restored


def _read(record: Path) -> _Rollback:
    try:
        return msgspec.json.decode(record.read_bytes(), type=_Rollback)
    except msgspec.DecodeError:
        raise InputError(
            "a change to the goldens was cut short, and this record of it is damaged",
            "Check the goldens and corpora with `git diff`, then delete this file.",
            disk.shown(record),
        ) from None


def _check(change: FileChange) -> None:
    disk.check_writable(change.path)
    if _digest_on_disk(change.path) != _digest(change.old):
        raise changed_meanwhile(change.path)


def _draft(path: Path) -> Path:
    """Always the same name, so that what a killed command left can be found."""
    target = path.resolve()
    mark = sha256(os.fsencode(target.name)).hexdigest()[:8]
    return disk.draft_of(target, mark)


def _drop_draft(path: Path) -> None:
    with suppress(OSError):
        _draft(path).unlink()


def _write_draft(change: FileChange) -> None:
    _drop_draft(change.path)
    if change.new is not None:
        with (
            disk.writing_to(change.path),
            disk.drafting(_draft(change.path), change.path) as file,
        ):
            file.writelines(change.new)


def _replace(change: FileChange) -> None:
    draft = _draft(change.path)
    target = change.path.resolve()
    with disk.writing_to(change.path):
        _check(change)  # Last of all: people edit while thousands of drafts are written.
        if change.new is None:
            target.unlink()
        else:
            draft.replace(target)
