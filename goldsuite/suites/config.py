"""A project: `goldsuite.toml`, found, read and checked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from goldsuite.files.disk import shown
from goldsuite.files.settings import Key, Settings, SettingsFile, refusal
from goldsuite.files.source import Source
from goldsuite.formats import recognition
from goldsuite.formats.format import Layout, Part
from goldsuite.model.errors import InputError, some, suggest
from goldsuite.model.names import check_name
from goldsuite.model.system import System
from goldsuite.model.task import Task
from goldsuite.store import transaction
from goldsuite.suites import groups, known
from goldsuite.suites.selection import unmatched
from goldsuite.suites.settings import GateSettings as GateSettings
from goldsuite.suites.settings import SuiteSettings
from goldsuite.suites.settings import Waiver as Waiver
from goldsuite.systems.lookup import chosen_by
from goldsuite.tasks.lookup import task_named

FILE_NAME = "goldsuite.toml"


class _TopLevel(Settings):
    systems: dict[str, dict[str, Any]] = Field(default_factory=dict)
    suites: dict[str, dict[str, Any]] = Field(default_factory=dict)


def _variable_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        # It is not quoted, as it may hold a value.
        raise refusal("not a variable's name", 'Give names with no values: env = ["MODEL"].')
    return name


class _AnySystem(Settings):
    build: list[str] = Field(default_factory=list)
    rebuild: bool = False
    env: list[Annotated[str, AfterValidator(_variable_name)]] | None = None


@dataclass(frozen=True)
class SystemSpec:
    """What it takes to make a system, here or in another process."""

    name: str
    kind: type[System]
    settings: BaseModel
    build: Sequence[str] = ()
    """A command to run before the system is."""
    rebuild: bool = False
    """Whether `build` runs again for each of several runs."""
    env: Sequence[str] | None = None
    """The names of the variables that go with it to a cluster. None where it does not say."""

    def create(self, task: Task, root: Path) -> System:
        return self.kind(
            self.settings, task if root == task.binding.root else task.bind(root=root), root
        )


@dataclass(frozen=True)
class Suite:
    name: str
    settings: SuiteSettings
    task: Task
    system: SystemSpec | None
    """None for a suite whose outputs only ever come from files."""
    group: str = ""
    """The table whose `each` made it, if one did."""
    stem: str = ""
    """What `{name}` then stands for."""

    @property
    def table(self) -> str:
        """The name of the `[suites.NAME]` table that holds its settings."""
        return self.group or self.name

    @property
    def waivers(self) -> list[Waiver]:
        """Those of its table that are not meant for another suite of its group."""
        return [waiver for waiver in self.settings.waive if waiver.suite in (None, self.name)]

    def golden_parts(self, path: Path) -> list[Part]:
        """The files of its golden, which lies at `path`, read as the settings say."""
        settings = self.settings
        stated = settings.columns or settings.fields
        layout = Layout(settings.columns, settings.fields) if stated else None
        return recognition.parts(path, settings.format, settings.encoding, self.task.name, layout)


@dataclass(frozen=True)
class Project:
    root: Path
    file: SettingsFile
    suites: dict[str, Suite]

    def select(self, names: Sequence[str]) -> list[Suite]:
        """The named suites, or all where none is named. A group's name stands for its suites."""
        chosen: dict[str, Suite] = {}
        for name in names:
            if name not in self.names():
                raise InputError(f"there is no suite {name!r}", suggest(name, self.names()))
            chosen |= {s.name: s for s in self.suites.values() if name in (s.name, s.table)}
        return list((chosen or self.suites).values())

    def one(self, name: str) -> Suite:
        """The named suite, for a command that cannot take a whole group."""
        first, *others = chosen = self.select([name])
        if others:
            listed = some(suite.name for suite in chosen)
            raise InputError(f"{name} is a group of suites", f"Name one of them: {listed}.")
        return first

    def names(self) -> list[str]:
        """Those of its suites, and of their groups."""
        return list(dict.fromkeys([*self.suites, *(s.table for s in self.suites.values())]))

    def inputs(self) -> list[Path]:
        """What no report or generated file may replace: settings, data and recorded versions."""
        suites = [suite.settings for suite in self.suites.values()]
        paths = [(s.golden, s.corpus, s.rules, s.inventory, s.training) for s in suites]
        named = [name for own in paths for name in own if name]
        versions = [path.parent for path in self.root.glob("reports/*/manifest.json")]
        specs = [suite.system for suite in self.suites.values() if suite.system]
        named += [name for spec in specs for name in spec.kind.inputs(spec.settings)]
        of_tasks = [path for suite in self.suites.values() for path in suite.task.inputs.files]
        own = [self.root / FILE_NAME, self.root / known.FILE_NAME]
        return [*own, *map(self.path, named), *of_tasks, *versions]

    def path(self, setting: str) -> Path:
        """A path from the settings, which may have been typed on Windows."""
        return self.root / setting.replace("\\", "/")


def find(start: Path | None = None) -> Project:
    """The project in this folder, or in the nearest one above it."""
    folder = (start or Path.cwd()).absolute()
    for candidate in (folder, *folder.parents) if folder.is_dir() else ():
        if (candidate / FILE_NAME).is_file():
            return load(candidate)
    raise InputError(
        f"there is no {FILE_NAME} in {folder} or above it",
        "Start a project with `goldsuite init`, or try `goldsuite init demo --demo`.",
    )


def load(root: Path) -> Project:
    transaction.recover(root)
    file = SettingsFile(Source(root / FILE_NAME))
    top = file.validated(_TopLevel, file.data)
    used = [table.get("system") for table in top.suites.values()]
    for name, table in top.systems.items():
        if name not in used:
            read_system(file, name, table)
    if not top.suites:
        raise InputError(
            "there are no suites", "Add a [suites.NAME] table.", shown(root / FILE_NAME), 1
        )
    return Project(root, file, {suite.name: suite for suite in _suites(file, root, top)})


def _suites(file: SettingsFile, root: Path, top: _TopLevel) -> Iterator[Suite]:
    """The suite of each table, or its several."""
    members: dict[str, dict[str, str]] = {}
    for name, table in top.suites.items():
        if table.get("each") and isinstance(table["each"], str):
            with file.reading(["suites", name, "each"]):
                members[name] = groups.members(root, table["each"])
    uses = Counter([*top.suites, *(stem for found in members.values() for stem in found)])
    ambiguous = {name for name, count in uses.items() if count > 1}
    for name, table in top.suites.items():
        own = [_suite(file, root, name, table, top)] if name not in members else []
        for stem, path in members.get(name, {}).items():
            suite = _suite(file, root, name, _of_member(file, name, table, stem, path), top, stem)
            own.append(replace(suite, name=groups.suite_name(name, stem, ambiguous), group=name))
        _check_waivers(file, own)
        yield from own


def _of_member(
    file: SettingsFile, group: str, table: dict[str, Any], stem: str, path: str
) -> dict[str, Any]:
    """A group's table as it is for one file: the golden, or else the corpus."""
    with file.reading(["suites", group, "task"]):
        kind = task_named(table["task"]) if isinstance(table.get("task"), str) else None
    has_own_golden = groups.PLACEHOLDER in str(table.get("golden"))
    does_without = kind and not kind().inputs.needs_golden and "corpus" not in table
    key = "corpus" if has_own_golden or does_without else "golden"
    if key in table:
        cause = f"suites.{group} has both `each` and `{key}`"
        raise file.error(["suites", group, key], cause, f"Remove one: each file is a {key}.")
    keys = ("golden", "corpus", "rules", "inventory", "training")
    paths = {name: table[name] for name in keys if name in table}
    return {**table, **groups.filled(paths, stem), key: path}


def _check_waivers(file: SettingsFile, suites: Sequence[Suite]) -> None:
    """`suites` are those of one table."""
    names = [suite.name for suite in suites]
    for number, waiver in enumerate(suites[0].settings.waive):
        if waiver.suite is not None and waiver.suite not in names:
            where: list[Key] = ["suites", suites[0].table, "waive", number, "suite"]
            cause = f"suites.{suites[0].table} makes no suite {waiver.suite!r}"
            raise file.error(where, cause, suggest(waiver.suite, names))


def read_system(
    file: SettingsFile, name: str, table: dict[str, Any], task: str | None = None
) -> SystemSpec:
    """A `[systems.NAME]` table, as it serves a task."""
    where, shared = ["systems", name], _AnySystem.model_fields
    common = file.validated(_AnySystem, {k: v for k, v in table.items() if k in shared}, where)
    own = {key: value for key, value in table.items() if key not in shared}
    with file.reading(where):
        kind = chosen_by(own, task)
    for key in task_named(task).option_names if task else ():
        if key in own and key not in kind.Settings.model_fields:
            cause = f"`{key}` is a setting of the suite, not of the system"
            raise file.error([*where, key], cause, "Move it to the [suites.NAME] table.")
    settings = file.validated(kind.Settings, own, where)
    return SystemSpec(name, kind, settings, common.build, common.rebuild, common.env)


def _suite(
    file: SettingsFile, root: Path, name: str, table: dict[str, Any], top: _TopLevel, stem: str = ""
) -> Suite:
    where = ["suites", name]
    with file.reading(where):
        check_name(name, "suite")
    with file.reading([*where, "task"]):
        kind = task_named(table["task"]) if isinstance(table.get("task"), str) else None
    own = kind.option_names if kind else ()
    for key in table:
        if key not in (known := [*SuiteSettings.model_fields, *own]):
            if key in _system_keys(file, table, top, kind):
                cause = f"`{key}` is a setting of the system, not of the suite"
                raise file.error([*where, key], cause, f"Move it to [systems.{table['system']}].")
            cause = f"unknown setting {key!r} in suites.{name}"
            raise file.error([*where, key], cause, suggest(key, known))
    if kind and isinstance(gate := table.get("gate"), dict):
        limits = {key: gate[key] for key in kind().checks.limit_names if key in gate}
        table = {**table, **limits, "gate": {k: v for k, v in gate.items() if k not in limits}}
    settings = file.validated(
        SuiteSettings, {k: v for k, v in table.items() if k not in own}, where
    )
    assert kind
    with file.reading(where):
        task = kind.configured({key: table[key] for key in own if key in table}, root)
        is_snapshot = settings.mode == "snapshot"
        task = task.bind(snapshot=is_snapshot, has_golden=settings.golden is not None, root=root)
        task = task.bind(limited=settings.gate.metric_names)
    is_bare = settings.corpus is not None and not task.inputs.corpus  # `generate` can use it.
    if task.inputs.needs_golden and settings.golden is None and not is_bare:
        raise file.error(where, f"suites.{name} has no golden", 'Add `golden = "golden/FILE"`.')
    if settings.gate.min_coverage is not None and settings.inventory is None:
        cause = f"suites.{name} has `min_coverage`, but no inventory"
        cure = 'Add `inventory = "FILE"`, a file with the name of a rule on each line.'
        raise file.error([*where, "gate", "min_coverage"], cause, cure)
    for tag, request in settings.slices.items():
        with file.reading([*where, "slices", tag]):
            if task.inputs.query is None:
                raise unmatched(request, is_understood=False)
            task.inputs.query(request)
    if settings.system is None:
        return Suite(name, settings, task, None, stem=stem)
    if settings.system not in top.systems:
        cause = f"there is no system {settings.system!r}"
        raise file.error([*where, "system"], cause, suggest(settings.system, top.systems))
    system = groups.filled(top.systems[settings.system], stem)
    spec = read_system(file, settings.system, system, task.name)
    return Suite(name, settings, task, spec, stem=stem)


def _system_keys(
    file: SettingsFile, suite: dict[str, Any], top: _TopLevel, task: type[Task] | None
) -> list[str]:
    """The settings that the suite's system could have."""
    name = str(suite.get("system"))
    if not task or name not in top.systems:
        return []
    with file.reading(["systems", name]):
        return list(chosen_by(top.systems[name], task.name).Settings.model_fields)
