"""All that goldsuite asks of git. No other module uses GitPython."""

import os
from dataclasses import dataclass
from pathlib import Path

from goldsuite.model.errors import InputError


def _git(folder: Path, *arguments: str) -> str:
    # Without this, GitPython fails at import on a machine that has no git.
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
    from git import Git, GitCommandNotFound

    try:
        status, output, complaint = Git(folder).execute(
            ["git", "--no-optional-locks", *arguments],
            with_extended_output=True,
            with_exceptions=False,
            as_process=False,
            stdout_as_string=True,
        )
    except GitCommandNotFound:
        raise InputError("git is not installed", "Install git and put it on the PATH.") from None
    if status:
        raise InputError(f"git {arguments[0]} failed: {complaint.strip()}")
    return str(output)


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
    except InputError:
        return TreeState()
    return TreeState(commit, bool(changes))
