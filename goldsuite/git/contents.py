"""Filling in what a new worktree lacks, from this machine alone: submodules and LFS files.

The user's repositories are only read. A submodule becomes a new repository that borrows objects.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from goldsuite.git.repository import GitError, Repository, _git

_SUBMODULE, _LINK = "160000", "120000"
_POINTER = re.compile(
    rb"version https://git-lfs\S+\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\nsize \d+\n"
)
_POINTER_SIZES = range(100, 1024)
# A submodule has no remote to ask, and `_fill_pointer` does the filter's work.
_NO_LFS = ("filter.lfs.smudge=", "filter.lfs.process=", "filter.lfs.required=false")


@dataclass(frozen=True)
class Hole:
    """A submodule or an LFS file that could not be filled in."""

    path: str
    content: str
    """The commit, or the file's hash."""
    is_submodule: bool
    is_todays_too: bool
    """Whether today's tree lacks it as well, so that the system may have no use for it."""

    def is_open(self, top: Path) -> bool:
        """A `build` may have fetched it."""
        path = top / self.path
        if self.is_submodule:
            return not path.is_dir() or not any(path.iterdir())
        return _pointed_at(path) is not None


@dataclass
class Contents:
    """Of a worktree, with its submodules. Paths are relative to its top."""

    files: list[str] = field(default_factory=list)
    holes: list[Hole] = field(default_factory=list)


def fill(repository: Repository, top: Path, commit: str) -> Contents:
    """Complete the worktree of a commit."""
    filler = _Filler(repository.top, top)
    filler.fill(top, commit)
    return filler.contents


class _Filler:
    def __init__(self, today: Path, top: Path) -> None:
        self._today, self._top = today, top
        self._stores = list(dict.fromkeys(_stores(today)))
        self.contents = Contents()

    def fill(self, folder: Path, commit: str) -> None:
        for entry in _git(folder, "ls-tree", "-rz", "--long", commit).split("\0")[:-1]:
            facts, _, name = entry.partition("\t")
            mode, _, content, size = facts.split()
            path = (folder / name).relative_to(self._top).as_posix()
            if mode == _SUBMODULE:
                self._fill_submodule(path, content, folder)
                continue
            self.contents.files.append(path)
            if mode == _LINK:
                self._relink(path)
            elif int(size) in _POINTER_SIZES:
                self._fill_pointer(path)

    def _fill_submodule(self, path: str, commit: str, parent: Path) -> None:
        folder = self._top / path
        try:
            self._check_out(folder, commit)
        except GitError:
            shutil.rmtree(folder)
            folder.mkdir()
            todays_parent = self._today / parent.relative_to(self._top)
            is_unused = _is_left_out(self._today / path, commit, todays_parent)
            self.contents.holes.append(Hole(path, commit, True, is_unused))
        else:
            self.fill(folder, commit)

    def _check_out(self, folder: Path, commit: str) -> None:
        """From whichever clone has the commit, so it may have been moved or removed since."""
        folder.mkdir(parents=True, exist_ok=True)
        hashing = "sha1" if len(commit) == 40 else "sha256"
        _git(folder, "init", "--quiet", "--template=", f"--object-format={hashing}")
        borrowed = (os.fsencode(store / "objects") + b"\n" for store in self._stores)
        (folder / ".git/objects/info/alternates").write_bytes(b"".join(borrowed))
        ends = [store / "shallow" for store in self._stores if (store / "shallow").exists()]
        if ends:
            (folder / ".git/shallow").write_bytes(b"".join(end.read_bytes() for end in ends))
        _git(folder, "update-ref", "--no-deref", "HEAD", commit)
        _git(folder, "read-tree", "--reset", "-u", commit, config=_NO_LFS)

    def _relink(self, path: str) -> None:
        """A link out of the repository leads where it does from today's tree, and one into today's
        tree leads to the revision's file."""
        link = self._top / path
        if not link.is_symlink():
            return
        target = Path(os.path.normpath((self._today / path).parent / link.readlink()))
        if target.is_relative_to(self._today):
            target = self._top / target.relative_to(self._today)
        if Path(os.path.normpath(link.parent / link.readlink())) != target:
            link.unlink()
            link.symlink_to(target)

    def _fill_pointer(self, path: str) -> None:
        if not (content := _pointed_at(self._top / path)):
            return
        todays = self._today / path
        stored = Path("lfs", "objects", content[:2], content[2:4], content)
        for source in (*(store / stored for store in self._stores), todays):
            if source.is_file() and _hash(source) == content:
                shutil.copyfile(source, self._top / path)
                return
        self.contents.holes.append(Hole(path, content, False, _pointed_at(todays) is not None))


def _stores(checkout: Path) -> Iterator[Path]:
    """The git folders of a checkout and of all the submodules that it has, or has had."""
    for flag in ("--git-dir", "--git-common-dir"):
        yield from _with_modules((checkout / _git(checkout, "rev-parse", flag)).resolve())
    for path in _pins(checkout):
        if (checkout / path / ".git").exists():
            yield from _stores(checkout / path)


def _with_modules(folder: Path) -> Iterator[Path]:
    is_store = (folder / "HEAD").is_file()
    if is_store and (folder / "objects").is_dir():
        yield folder
    # A submodule's name may have slashes.
    for inner in folder.glob("modules/*" if is_store else "*"):
        if inner.is_dir():
            yield from _with_modules(inner)


def _pins(checkout: Path) -> dict[str, str]:
    """The commit of each submodule in the index, by path."""
    entries = (entry.partition("\t") for entry in _git(checkout, "ls-files", "-sz").split("\0"))
    return {path: facts.split()[1] for facts, _, path in entries if facts.startswith(_SUBMODULE)}


def _is_left_out(folder: Path, commit: str, parent: Path) -> bool:
    """Whether today's tree pins the submodule at the same commit, and has not initialised it."""
    if folder.is_dir() and any(folder.iterdir()):
        return False
    if not (parent / ".git").exists():
        return parent.is_dir() and not any(parent.iterdir())
    return _pins(parent).get(folder.relative_to(parent).as_posix()) == commit


def _pointed_at(path: Path) -> str | None:
    """The hash in a file that is an LFS pointer."""
    if not path.is_file() or path.stat().st_size not in _POINTER_SIZES:
        return None
    pointer = _POINTER.fullmatch(path.read_bytes())
    return pointer[1].decode() if pointer else None


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
