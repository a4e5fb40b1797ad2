"""The files that git has left in conflict, and its three versions of each."""

from contextlib import suppress
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from goldsuite.git.repository import GitError, Repository, _bytes, _git, _literal


class MergeSide(IntEnum):
    """Each has the number of its stage in git's index."""

    BASE = 1
    OURS = 2
    THEIRS = 3


class Conflicts:
    """Those of a merge, a rebase, a cherry-pick or a revert. Paths are absolute."""

    def __init__(self, folder: Path) -> None:
        self._repository = Repository.around(folder)
        self.top = self._repository.top
        self.sides: dict[Path, set[MergeSide]] = {}
        """For each file in conflict, the sides that have it."""
        for entry in _git(self.top, "ls-files", "-z", "--unmerged").split("\0")[:-1]:
            facts, _, name = entry.partition("\t")
            self.sides.setdefault(self.top / name, set()).add(MergeSide(int(facts.split()[2])))

    def content(self, path: Path, side: MergeSide) -> bytes | None:
        """A file as one side has it, if it does. It need not be in conflict itself."""
        name = path.relative_to(self.top).as_posix()
        if path in self.sides:
            is_there = side in self.sides[path]
            return self._repository.content(f":{side.value}", name) if is_there else None
        commit = self._commits[side]
        is_there = self._repository.entry(commit, name) is not None
        return self._repository.content(commit, name) if is_there else None

    @cached_property
    def _commits(self) -> dict[MergeSide, str]:
        resolve = self._repository.resolve
        ours = resolve("HEAD")
        if theirs := resolve("MERGE_HEAD"):
            base = ours and self._repository.merge_base(ours, theirs)
        elif base := resolve("REVERT_HEAD"):
            theirs = resolve(f"{base}^")
        else:
            theirs = resolve("CHERRY_PICK_HEAD") or resolve("REBASE_HEAD")
            base = theirs and resolve(f"{theirs}^")
        if not (base and ours and theirs):
            raise GitError("git does not tell which commits are being merged", "Merge it by hand.")
        return {MergeSide.BASE: base, MergeSide.OURS: ours, MergeSide.THEIRS: theirs}

    def mark_resolved(self, paths: list[Path]) -> None:
        if paths:
            names = (_literal(path.relative_to(self.top).as_posix()) for path in paths)
            _git(self.top, "add", "--", *names)


def merged_lines(base: str, ours: str, theirs: str) -> str:
    """A merge line by line. Where both sides changed the same lines, it has those of both."""
    return _merge_file(base, ours, theirs, "--union")


def with_markers(ours: str, theirs: str) -> str:
    """One text, with conflict markers round the lines in which the two differ."""
    return _merge_file("", ours, theirs) if ours and theirs else ours


def _merge_file(base: str, ours: str, theirs: str, *flags: str) -> str:
    with TemporaryDirectory(prefix="goldsuite-") as name:
        folder = Path(name)
        texts = {"ours": ours, "base": base, "theirs": theirs}
        for side, text in texts.items():
            (folder / side).write_bytes(text.encode())
        with suppress(GitError):  # Its exit code is the number of conflicts.
            _bytes(folder, "merge-file", *flags, *texts, config=["merge.conflictStyle=merge"])
        return (folder / "ours").read_bytes().decode()
