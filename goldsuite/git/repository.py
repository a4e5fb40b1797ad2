"""Running git, and reading a repository."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from goldsuite.model.commits import Commit
from goldsuite.model.errors import InputError

# Git sets these for a hook. Heeded, they would point a worktree at the user's own index.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_CONFIG = (f"core.hooksPath={os.devnull}", "core.fsmonitor=false", "log.showSignature=false")
# A new worktree would take on today's sparse patterns, and fetch its submodules.
_WHOLE = ("core.sparseCheckout=false", "index.sparse=false", "submodule.recurse=false")
_HASH = re.compile(r"[0-9a-f]{40,64}")
# The one part of git's complaint that is the same in every language.
_TRUST_COMMAND = re.compile(r"git config --global --add safe\.directory .+")

_log = logging.getLogger(__name__)


class GitError(InputError):
    """Git is missing, or refused."""


class DubiousOwnership(GitError):
    """Git will not read a repository that belongs to another user."""


@contextmanager
def outside_hooks() -> Iterator[None]:
    """Make git find its repository by the folder alone, here and in child processes."""
    hidden = {name: os.environ.pop(name) for name in _HOOK_VARIABLES if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _bytes(folder: Path, *arguments: str, config: Sequence[str] = ()) -> bytes:
    # Without this, GitPython fails at import on a machine that has no git.
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
    from git import Git, GitCommandNotFound

    settings = [word for setting in (*_CONFIG, *config) for word in ("-c", setting)]
    command = ["git", "-C", str(folder), "--no-optional-locks", *settings, *arguments]
    try:
        with outside_hooks():
            started = Git().execute(command, as_process=True)
    except GitCommandNotFound:
        raise GitError("git is not installed", "Install git and put it on the PATH.") from None
    process = started.proc
    assert process
    try:
        output, complaint = process.communicate()
    except KeyboardInterrupt:
        process.communicate()  # Or it would go on writing a worktree that is being removed.
        raise
    if process.returncode:
        raise _failure(arguments[0], complaint.decode(errors="replace").strip())
    return bytes(output)


def _failure(action: str, complaint: str) -> GitError:
    if command := _TRUST_COMMAND.search(complaint):
        # The command is in the cause, which is all that a warning quotes.
        return DubiousOwnership(
            f"git refuses the repository for its dubious ownership, until you run `{command[0]}`",
            "Another user owns the folder, as is usual in a container. Run that if you trust them.",
        )
    return GitError(f"git {action} failed: {complaint}")


def _git(folder: Path, *arguments: str, config: Sequence[str] = ()) -> str:
    return os.fsdecode(_bytes(folder, *arguments, config=config)).removesuffix("\n")


def _literal(path: str) -> str:
    return f":(literal){path}"


def ignored(folder: Path, names: Sequence[str]) -> list[str]:
    """The files that git ignores among these entries of a folder, and within them."""
    if not folder.is_dir():
        return []
    try:
        listed = _git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
    except GitError:  # A link may have led out of the repository.
        return list(names)
    chosen = set(names)
    return [path for path in listed.split("\0")[:-1] if path.partition("/")[0] in chosen]


@dataclass(frozen=True)
class TreeState:
    commit: str | None = None
    dirty: bool | None = None


def tree_state(folder: Path) -> TreeState:
    """The commit checked out, and whether anything but recorded versions differs from it."""
    try:
        commit = _git(folder, "rev-parse", "--verify", "HEAD")
        # `status` sees untracked files, which GitPython's `is_dirty` misses.
        changes = _git(folder, "status", "--porcelain", "--", ":/", ":(exclude)reports")
    except GitError as error:
        if isinstance(error, DubiousOwnership):
            _log.warning("The commit is not recorded: %s.", error.cause)
        return TreeState()
    return TreeState(commit, bool(changes))


@dataclass(frozen=True)
class Repository:
    """Paths are relative to `top`, with forward slashes. Commits are full hashes."""

    top: Path
    shallow: bool

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        try:
            found = _git(folder, "rev-parse", "--is-shallow-repository", "--show-toplevel")
        except GitError as error:
            if "not a git repository" not in error.cause:
                raise
            cure = "Put it under git with `git init`, and commit it."
            raise GitError("the project is not in a git repository", cure) from None
        shallow, _, top = found.partition("\n")
        return cls(Path(top).resolve(), shallow == "true")

    def relative(self, path: Path) -> str:
        return path.resolve().relative_to(self.top).as_posix()

    def _object(self, name: str) -> str | None:
        try:
            found = _git(self.top, "rev-parse", "--verify", "--quiet", name)
        except GitError:
            return None
        return found if _HASH.fullmatch(found) else None

    def resolve(self, revision: str) -> str | None:
        """The commit that a user's words name. No other method is given any but hashes."""
        if revision.startswith("-") or "\0" in revision:
            return None
        found = self._object(revision)
        return found and self._object(f"{found}^{{commit}}")

    def names(self) -> list[str]:
        """Of the branches and tags."""
        return _git(self.top, "for-each-ref", "--format=%(refname:short)").splitlines()

    def commit(self, commit: str) -> Commit:
        return self._log("-1", commit, "--")[0]

    def between(self, old: str, new: str) -> list[Commit]:
        """The descendants of `old` that lead to `new`."""
        return self._log("--ancestry-path", f"{old}..{new}", "--")

    def touching(self, path: str, start: str) -> list[Commit]:
        """The commits that changed a file or a folder, newest first."""
        return self._log("--topo-order", "--no-follow", start, "--", _literal(path))

    def _log(self, *arguments: str) -> list[Commit]:
        layout = "--format=%H%n%P%n%aI%n%aN%n%s"
        log = _bytes(self.top, "log", "-z", "--encoding=UTF-8", layout, *arguments)
        entries = (entry.split("\n", 4) for entry in log.decode(errors="replace").split("\0")[:-1])
        return [Commit(id, tuple(parents.split()), *rest) for id, parents, *rest in entries]

    def merge_base(self, one: str, other: str) -> str | None:
        try:
            return _git(self.top, "merge-base", one, other)
        except GitError:
            return None

    def entry(self, commit: str, path: str) -> str | None:
        """The hash of a file's or a folder's content, if the commit has it."""
        return self._object(f"{commit}:{'' if path == '.' else path}")

    def content(self, commit: str, path: str) -> bytes:
        """A file as a checkout would write it."""
        return _bytes(self.top, "cat-file", "--filters", f"{commit}:{path}")

    def files(self, commit: str, path: str) -> list[str]:
        listed = _git(self.top, "ls-tree", "-rz", "--name-only", commit, "--", _literal(path))
        return listed.split("\0")[:-1]

    def working_files(self) -> list[str]:
        """Those of today's tree and its submodules that git does not ignore, committed or not."""
        tracked = _git(self.top, "ls-files", "-z", "--recurse-submodules")
        others = _git(self.top, "ls-files", "-z", "--others", "--exclude-standard")
        return (tracked + others).split("\0")[:-1]

    def changed_since(self, commit: str) -> list[str]:
        """The files and submodules in which the working tree differs from a commit."""
        tracked = _git(self.top, "diff", "-z", "--name-only", "--no-renames", commit, "--")
        new = _git(self.top, "ls-files", "-z", "--others", "--exclude-standard")
        return (tracked + new).split("\0")[:-1]

    def ignores(self, path: str) -> bool:
        """Whether a file or folder is kept out of git. One in a submodule is not."""
        try:
            return bool(_git(self.top, "check-ignore", "--", path))
        except GitError:
            return False

    def renamed_from(self, parent: str, commit: str, path: str) -> str | None:
        changes = "-r", "-z", "--find-renames", "--diff-filter=R", "--name-status"
        fields = _git(self.top, "diff-tree", *changes, parent, commit).split("\0")
        return dict(zip(fields[2::3], fields[1::3], strict=True)).get(path)

    def worktrees(self) -> list[Path]:
        lines = _git(self.top, "worktree", "list", "--porcelain").split("\n")
        return [Path(line.partition(" ")[2]) for line in lines if line.startswith("worktree ")]

    def add_worktree(self, folder: Path, commit: str) -> None:
        _git(self.top, "worktree", "add", "--quiet", "--detach", str(folder), commit, config=_WHOLE)

    def remove_worktree(self, folder: Path) -> None:
        # The second --force is for one that git left locked, killed halfway through adding it.
        _git(self.top, "worktree", "remove", "--force", "--force", str(folder))
