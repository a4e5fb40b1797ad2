"""A project's tests as a baseline had them, read from git."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from goldsuite.files.settings import SettingsFile
from goldsuite.files.source import Source
from goldsuite.git.repository import GitError, Repository
from goldsuite.model.errors import InputError
from goldsuite.runner import worktrees
from goldsuite.runner.revisions import Revision
from goldsuite.scoring.suites import OpenSuite, open_suite
from goldsuite.store import manifest
from goldsuite.store.manifest import Provenance, StoredSuite
from goldsuite.store.versions import Version
from goldsuite.suites import config, known, leaks

Tables = dict[str, dict[str, Any]]
"""The `[suites.NAME]` tables of a `goldsuite.toml`."""

_FILE_KEYS = ("golden", "corpus", "each")
_MOST_COMMITS = 20
"""How far back a manifest's history is searched for one suite's recording."""


@dataclass(frozen=True)
class Earlier:
    """All that is known of one suite at a baseline."""

    name: str
    """The baseline's."""
    suite: OpenSuite | None
    """The suite itself where its cases have not changed; None where they cannot be had."""
    commit: str | None = None
    """Where its settings are, if git has them."""
    table: str | None = None
    """Its table's name there; None if it had none."""
    rules: str | None = None
    """The digest of its rules."""
    remarks: list[str] = field(default_factory=list)
    """What cannot be known, and what became of the baseline itself."""


class Past:
    """A commit is checked out only if its tests differ from today's, and stays until `close`."""

    def __init__(self, project: config.Project) -> None:
        self._project = project
        self._held = ExitStack()
        self._tables: dict[str, Tables] = {}
        self._changed: dict[str, list[Path]] = {}
        self._projects: dict[str, config.Project | InputError] = {}

    def close(self) -> None:
        self._held.close()

    def of(self, suite: OpenSuite, baseline: Version | Revision) -> Earlier | None:
        """None for a recorded version that lacks the suite."""
        if isinstance(baseline, Revision):
            if not self.tables(baseline.commit):
                new = f"{baseline.name} has no {config.FILE_NAME} here, so the suite counts as new"
                return Earlier(baseline.name, None, baseline.commit, remarks=[new])
            return self._at(suite, baseline.name, baseline.commit)
        if (entry := baseline.suites().get(suite.name)) is None:
            return None
        commits, remarks = self._commits(baseline, suite.name, entry)
        earlier = self._recorded(suite, baseline.name, entry.run, commits)
        return replace(
            earlier, rules=entry.run.hashes.get("rules"), remarks=[*remarks, *earlier.remarks]
        )

    def tables(self, commit: str) -> Tables:
        """None of them where the commit has no settings that can be read."""
        if commit not in self._tables:
            self._tables[commit] = {}
            with suppress(InputError):
                content = self._git.content(commit, self._in_git(config.FILE_NAME))
                found = SettingsFile(Source(Path(config.FILE_NAME), content=content)).data
                self._tables[commit] = _tables_in(found.get("suites"))
        return self._tables[commit]

    def known_failures(self, commit: str) -> list[known.KnownFailure]:
        """None of them where the commit has no such file that can be read."""
        with suppress(InputError):
            content = self._git.content(commit, self._in_git(known.FILE_NAME))
            return known.listed_in(Source(Path(known.FILE_NAME), content=content))
        return []

    def gone(self, commit: str) -> list[str]:
        """The commit's tables that today's settings have under no name."""
        today = self._project.file.data["suites"]
        return [
            name
            for name, table in self.tables(commit).items()
            if name not in today
            and not any(self._is_renamed(commit, table, other) for other in today)
        ]

    def regrouped(self, commit: str) -> list[str]:
        """The commit's tables that are still there, and whose `each` is another."""
        today = self._project.file.data["suites"]
        tables = self.tables(commit).items()
        return [n for n, then in tables if n in today and then.get("each") != today[n].get("each")]

    def has_changed(self, commit: str, path: Path) -> bool:
        """Whether git sees a change since the commit in a file or folder of today's."""
        spellings = {path.parent.resolve() / path.name, path.resolve()}  # It may be a link.
        return any(
            other.is_relative_to(own) or own.is_relative_to(other)
            for own in spellings
            for other in self._changed_since(commit)
        )

    def suites_of(self, table: str, commit: str, today: OpenSuite) -> list[OpenSuite]:
        """Those that a table made at a commit. Raises `InputError` if they cannot be read."""
        project = self._project_at(commit, today)
        return [open_suite(project, suite) for suite in project.select([table])]

    @cached_property
    def _git(self) -> Repository:
        return Repository.around(self._project.root)

    def _in_git(self, name: str) -> str:
        return str(PurePosixPath(self._git.relative(self._project.root), name))

    def _changed_since(self, commit: str) -> list[Path]:
        if commit not in self._changed:
            names = self._git.changed_since(commit)
            self._changed[commit] = [self._git.top / name for name in names]
        return self._changed[commit]

    def _recorded(
        self, suite: OpenSuite, name: str, run: Provenance, commits: list[str]
    ) -> Earlier:
        """A version may have been recorded before its commit, so the hashes decide between them."""
        if _is_as_recorded(suite, run):
            commit = commits[0] if commits else None
            return Earlier(name, suite, commit, commit and self._table_name(suite, commit))
        found = []
        for commit in commits:
            found.append(self._at(suite, name, commit))
            if found[-1].suite and _is_as_recorded(found[-1].suite, run):
                return found[-1]
        nearest = next((one for one in found if one.suite and one.suite is not suite), None)
        if nearest and nearest.commit:
            doubt = (
                f"git does not have the cases as {name} was recorded with them, "
                f"so their changes are those since the commit {nearest.commit[:10]}"
            )
            return replace(nearest, remarks=[doubt])
        unknown = (
            f"the cases have changed since {name} was recorded, and git does not have them as "
            "they were, so it cannot be known which goldens were edited"
        )
        return replace(found[0] if found else Earlier(name, None), suite=None, remarks=[unknown])

    def _at(self, suite: OpenSuite, name: str, commit: str) -> Earlier:
        table = self._table_name(suite, commit)
        if table is None:
            return Earlier(name, None, commit)
        if outside := self._outside_git(suite):
            unknown = f"{outside} is not in git, so what changed in it since {name} cannot be known"
            return Earlier(name, None, commit, table, remarks=[unknown])
        if not self._may_differ(suite, commit):
            return Earlier(name, suite, commit, table, suite.rules.digest)
        try:
            project = self._project_at(commit, suite)
            own = (s for s in project.select([table]) if s.stem == suite.declared.stem)
            if (then := next(own, None)) is None:
                return Earlier(name, None, commit)
            opened = open_suite(project, then)
        except InputError as error:
            unknown = f"the cases of {name} cannot be read, so their changes cannot be known"
            return Earlier(name, None, commit, table, remarks=[f"{unknown}: {error.cause}"])
        return Earlier(name, opened, commit, table, opened.rules.digest)

    def _table_name(self, suite: OpenSuite, commit: str) -> str | None:
        """The same as today, or else that of a table which has gone and had the same files."""
        tables = self.tables(commit)
        if suite.declared.table in tables:
            return suite.declared.table
        today = self._project.file.data["suites"]
        for name, table in tables.items():
            if name not in today and self._is_renamed(commit, table, suite.declared.table):
                return name
        return None

    def _is_renamed(self, commit: str, table: dict[str, Any], name: str) -> bool:
        """Whether today's table of that name is new, and has the files of one at the commit."""
        today = self._project.file.data["suites"][name]
        has_its_files = all(table.get(key) == today.get(key) for key in _FILE_KEYS)
        return has_its_files and name not in self.tables(commit)

    def _data(self, suite: OpenSuite) -> dict[str, Path]:
        settings = suite.settings
        return {
            name: self._project.path(name) for name in (settings.golden, settings.corpus) if name
        }

    def _outside_git(self, suite: OpenSuite) -> str | None:
        """The golden or the corpus, if no commit could hold it."""
        for name, path in self._data(suite).items():
            is_inside = path.resolve().is_relative_to(self._git.top)
            if not is_inside or self._git.ignores(self._git.relative(path)):
                return name
        return None

    def _may_differ(self, suite: OpenSuite, commit: str) -> bool:
        # Rules may extend others, so any TOML file may bear on a suite.
        if any(path.suffix == ".toml" for path in self._changed_since(commit)):
            return True
        paths = [*self._data(suite).values(), *suite.task.inputs.files]
        if (
            suite.settings.golden
            and (golden := self._project.path(suite.settings.golden)).is_file()
        ):
            source = Source(golden, suite.settings.encoding)
            if any(format.companions(source) for format in suite.task.binding.formats):
                paths.append(golden.parent)  # One of them may have been deleted.
        if suite.settings.rules:
            paths.append(self._project.path(suite.settings.rules))
        return any(self.has_changed(commit, path) for path in paths)

    def _project_at(self, commit: str, today: OpenSuite) -> config.Project:
        if commit not in self._projects:
            tests_alone = replace(today, declared=replace(today.declared, system=None))
            try:
                root = self._held.enter_context(worktrees.checked_out([tests_alone], commit))
                self._projects[commit] = leaks.as_trained_today(config.load(root), self._project)
            except InputError as error:
                self._projects[commit] = error
        if isinstance(found := self._projects[commit], InputError):
            raise found
        return found

    def _commits(
        self, version: Version, suite: str, entry: StoredSuite
    ) -> tuple[list[str], list[str]]:
        """Those that may hold a recording's tests, likeliest first; and news of the recording."""
        storing = None
        remarks = []
        try:
            own = entry.run.commit and self._git.resolve(entry.run.commit)
            for commit, stored in self._stored(version, suite):
                if stored.run.recorded == entry.run.recorded:
                    storing = commit
                    continue
                if stored.checksum != entry.checksum:
                    remarks.append(
                        f"the baseline {version.name} was recorded anew on "
                        f"{entry.run.recorded[:10]}, over the outputs that {commit[:10]} has"
                    )
                break
        except GitError:
            return [], []
        commits = [storing, own] if entry.run.dirty else [own, storing]
        return list(dict.fromkeys(filter(None, commits))), remarks

    def _stored(self, version: Version, suite: str) -> Iterator[tuple[str, StoredSuite]]:
        """The commits that changed a version's manifest, newest first, with the suite's entry."""
        path = self._in_git(f"reports/{version.name}/{manifest.FILE_NAME}")
        head = self._git.resolve("HEAD")
        for commit in self._git.touching(path, head)[:_MOST_COMMITS] if head else ():
            with suppress(GitError, ValueError, KeyError):  # It was deleted there, or damaged.
                content = self._git.content(commit.id, path)
                yield commit.id, msgspec.json.decode(content, type=manifest.Manifest).suites[suite]


def _tables_in(suites: object) -> Tables:
    named = suites.items() if isinstance(suites, dict) else ()
    return {name: table for name, table in named if isinstance(table, dict)}


def _is_as_recorded(suite: OpenSuite, run: Provenance) -> bool:
    return all(run.hashes.get(what) == suite.hashes[what] for what in ("corpus", "golden"))
