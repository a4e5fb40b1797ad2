"""The suites that a group had in an earlier version, and whose files are gone today."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from goldsuite.git.repository import GitError, Repository
from goldsuite.model.errors import some
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store.versions import Store
from goldsuite.suites import groups


def check(opened: Sequence[OpenSuite], names: Sequence[str], baseline: str | None) -> None:
    """A group must not shrink unseen: the file that is gone may be the one that would fail."""
    for suite in whole_groups(opened, names):
        name = suite.settings.gate.baseline if baseline is None else baseline
        if name is not None and (gone := suites(suite, name)):
            raise suite.error(
                "each",
                f"the baseline {name} has {some(gone)}, which `each` no longer finds",
                "Restore the file, take a baseline without it, or name the rest with --suite.",
            )


def whole_groups(opened: Sequence[OpenSuite], names: Sequence[str]) -> list[OpenSuite]:
    """One suite of each group that a command takes whole, given the names on its command line."""
    by_group = {suite.declared.group: suite for suite in opened if suite.declared.group}
    return [suite for group, suite in by_group.items() if not names or group in names]


def suites(member: OpenSuite, version: str) -> list[str]:
    """Those of the member's group. `version` may be a git revision."""
    project = member.project
    group = member.declared.group
    store = Store(project.root)
    if store.has(version):
        recorded = store.version(version).suites()
        had = (name for name, entry in recorded.items() if entry.run.group == group)
        return [name for name in had if name not in project.suites]
    today = {suite.stem for suite in project.select([group])}
    return sorted(_stems_at(member, version) - today)


def _stems_at(member: OpenSuite, revision: str) -> set[str]:
    """What today's pattern finds in a commit. A name that is no revision is reported elsewhere."""
    try:
        repository = Repository.around(member.project.root)
    except GitError:
        return set()
    commit = repository.resolve(revision)
    if commit is None:
        return set()
    folder = PurePosixPath(repository.relative(member.project.root))
    pattern = str(folder / (member.settings.each or "").replace("\\", "/"))
    files = map(PurePosixPath, repository.files(commit, str(folder)))
    paths = {path for file in files for path in (file, *file.parents)}
    wanted = PurePosixPath(pattern).parts
    return {groups.stem_of(str(path)) for path in paths if _is_match(path.parts, wanted)}


def _is_match(path: Sequence[str], pattern: Sequence[str]) -> bool:
    """As `glob` matches, part by part: `**` is any folders, and no wildcard finds a hidden name."""
    if not path or not pattern:
        return not path and not pattern
    if path[0].startswith(".") and not pattern[0].startswith("."):
        return False
    if pattern[0] == "**":
        return _is_match(path, pattern[1:]) or _is_match(path[1:], pattern)
    return fnmatchcase(path[0], pattern[0]) and _is_match(path[1:], pattern[1:])
