"""A project's systems as they were at a git revision, in a temporary worktree."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout

from goldsuite.files.settings import SettingsFile
from goldsuite.files.source import Source
from goldsuite.git import contents
from goldsuite.git.repository import GitError, Repository, outside_hooks
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import completeness
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites import config, groups
from goldsuite.systems.process import checkout
from goldsuite.systems.process.hook.trees import Trees
from goldsuite.systems.process.isolation import check_build

SHALLOW_CURE = "This is a shallow clone: get the rest of its history with `git fetch --unshallow`."

_INHERITED = ("build", "rebuild", "start", "ready", "env")
"""They bring a system up from a bare checkout, a need that often shows only after the commit."""


def commit_of(repository: Repository, revision: str) -> str:
    if commit := repository.resolve(revision):
        return commit
    cure = SHALLOW_CURE if repository.shallow else suggest(revision, repository.names())
    raise InputError(f"there is no git revision {revision!r}", cure)


def as_at(
    suites: Sequence[OpenSuite], revision: str, progress: Progress = SILENT
) -> list[OpenSuite]:
    """Today's suites, each with the system's settings of the revision, where that has any.

    Otherwise a change of model made in the settings would be compared with itself.
    """
    root = suites[0].project.root
    repository = Repository.around(root)
    commit = commit_of(repository, revision)
    path = str(PurePosixPath(repository.relative(root), config.FILE_NAME))
    content = repository.content(commit, path) if repository.entry(commit, path) else b""
    file = SettingsFile(Source(Path(f"{revision}:{path}"), content=content))
    return [_with_system(suite, file, progress) for suite in suites]


def _table(file: SettingsFile, group: str, name: str) -> dict[str, Any]:
    tables = file.data.get(group)
    table = tables.get(name) if isinstance(tables, dict) else None
    return table if isinstance(table, dict) else {}


def _with_system(suite: OpenSuite, then: SettingsFile, progress: Progress) -> OpenSuite:
    if (today := suite.declared.system) is None:
        return suite
    name = str(_table(then, "suites", suite.declared.table).get("system", today.name))
    if not (table := _table(then, "systems", name)):
        progress.note(f"{then.source.name} has no system {name}, so today's settings apply.")
        return suite
    table = groups.filled(table, suite.declared.stem)
    spec = config.read_system(then, name, table, suite.task.name)
    if (name, spec.kind) == (today.name, today.kind):
        current = groups.filled(_table(suite.project.file, "systems", name), suite.declared.stem)
        inherited = {key: current[key] for key in _INHERITED if key in current}
        spec = config.read_system(then, name, inherited | table, suite.task.name)
    return replace(suite, declared=replace(suite.declared, system=spec))


@contextmanager
def checked_out(suites: Sequence[OpenSuite], revision: str) -> Iterator[Path]:
    """The project's folder at a revision, where no suite's system would answer as today's does."""
    today = suites[0].project.root
    repository = Repository.around(today)
    commit, folder = commit_of(repository, revision), repository.relative(today)
    with outside_hooks(), _worktree(repository, commit) as top:
        trees = _completed(repository, top, commit)
        root = top / folder
        # The project may be younger than the system that it tests.
        root.mkdir(parents=True, exist_ok=True)
        for suite in suites:
            if spec := suite.declared.system:
                with (
                    closing(spec.create(suite.task, root)) as system,
                    suite.project.file.reading(["systems", spec.name]),
                ):
                    system.check_isolated(today)
                    if spec.build:
                        check_build(spec.build, root, trees)
        yield root


def _completed(repository: Repository, top: Path, commit: str) -> Trees:
    """Give a new worktree its submodules and LFS files, and put its code before today's."""
    filled = contents.fill(repository, top, commit)
    trees = checkout.prepare(repository.top, repository.working_files(), top, filled.files)
    # The clone that goldsuite is installed from is no part of the system.
    holes = [
        h for h in filled.holes if not (trees.today / h.path / "goldsuite/__main__.py").exists()
    ]
    completeness.keep(holes, trees)
    return trees


@contextmanager
def _worktree(repository: Repository, commit: str) -> Iterator[Path]:
    _remove_stale(repository)
    # Outside the project, so that nothing finds today's files by looking in parent folders.
    with TemporaryDirectory(prefix=checkout.HOLDER_PREFIX, ignore_cleanup_errors=True) as holder:
        top = Path(holder).resolve() / "tree"
        with _lock(top):
            try:
                repository.add_worktree(top, commit)
                yield top
            finally:
                _remove(repository, top)


def _lock(top: Path) -> FileLock:
    """Held while a worktree is in use. The system frees it if its holder is killed."""
    return FileLock(top.with_name("lock"), timeout=0)


def _remove(repository: Repository, top: Path) -> None:
    shutil.rmtree(top, ignore_errors=True)
    with suppress(GitError):
        repository.remove_worktree(top)


def _remove_stale(repository: Repository) -> None:
    """Not `git worktree prune`, which would also forget the user's own on an unmounted disk."""
    for top in repository.worktrees():
        if top.name == "tree" and top.parent.name.startswith(checkout.HOLDER_PREFIX):
            with suppress(Timeout, OSError), _lock(top):
                _remove(repository, top)
                shutil.rmtree(top.parent, ignore_errors=True)
