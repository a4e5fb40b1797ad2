"""A project: `goldsuite.toml`, found, read and checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from goldsuite import formats, systems, tasks
from goldsuite.files import shown
from goldsuite.files.settings import Encoding, Names, Settings, SettingsFile
from goldsuite.files.source import Source
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.names import check_name
from goldsuite.model.system import System
from goldsuite.model.task import Task
from goldsuite.store import transaction

FILE_NAME = "goldsuite.toml"

Filled = Annotated[str, Field(min_length=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Points = Annotated[float, Field(ge=0)]


class GateSettings(Settings):
    baseline: str | None = None
    max_delta: float = 0
    max_broken: Annotated[int, Field(ge=0)] | None = None
    significance: Annotated[float, Field(gt=0.0001, le=1)] | None = None
    max_new_penalty: Points | None = None
    min_compared: Share = 0.5
    max_label_drop: Share | None = None
    max_drop: dict[str, Points] = Field(default_factory=dict)
    max_latency: Annotated[float, Field(gt=0)] | None = None
    min: dict[str, float] = Field(default_factory=dict)
    max: dict[str, float] = Field(default_factory=dict)

    @property
    def needs_baseline(self) -> bool:
        """Whether any limit that was set is one against a baseline."""
        relative = {"max_delta", "max_broken", "significance", "max_new_penalty"}
        relative |= {"min_compared", "max_label_drop", "max_drop"}
        return not relative.isdisjoint(self.model_fields_set)


def _day(value: object) -> object:
    return date.fromisoformat(value) if isinstance(value, str) else value


class Waiver(Settings):
    case: Annotated[str, BeforeValidator(lambda id: str(id) if type(id) is int else id)]
    reason: Filled
    until: Annotated[date, BeforeValidator(_day)] | None = None
    max_penalty: Points | None = None


class SuiteSettings(Settings):
    task: str
    mode: Literal["snapshot", "regression", "evaluation"] = "evaluation"
    system: str | None = None
    golden: Filled | None = None
    corpus: Filled | None = None
    rules: str | None = None
    format: str | None = None
    encoding: Encoding | None = None
    columns: Names = Field(default_factory=list)
    fields: dict[str, Any] = Field(default_factory=dict)
    language: Filled = "en"
    gate: GateSettings = GateSettings()
    waive: list[Waiver] = Field(default_factory=list)


class _TopLevel(Settings):
    systems: dict[str, dict[str, Any]] = Field(default_factory=dict)
    suites: dict[str, dict[str, Any]] = Field(default_factory=dict)


class _AnySystem(Settings):
    build: list[str] = Field(default_factory=list)
    rebuild: bool = False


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

    def create(self, task: Task, root: Path) -> System:
        return self.kind(self.settings, task, root)


@dataclass(frozen=True)
class Suite:
    name: str
    settings: SuiteSettings
    task: Task
    system: SystemSpec | None
    """None for a suite whose outputs only ever come from files."""

    def golden_parts(self, path: Path) -> list[formats.Part]:
        """The files of its golden, which lies at `path`, read as the settings say."""
        settings = self.settings
        stated = settings.columns or settings.fields
        layout = formats.Layout(settings.columns, settings.fields) if stated else None
        return formats.parts(path, settings.format, settings.encoding, self.task.name, layout)


@dataclass(frozen=True)
class Project:
    root: Path
    file: SettingsFile
    suites: dict[str, Suite]

    def select(self, names: Sequence[str]) -> list[Suite]:
        """The named suites, or all where none is named."""
        for name in names:
            if name not in self.suites:
                raise InputError(f"there is no suite {name!r}", suggest(name, self.suites))
        return [self.suites[name] for name in dict.fromkeys(names or self.suites)]

    def inputs(self) -> list[Path]:
        """What no report or generated file may replace: settings, data and recorded versions."""
        suites = [suite.settings for suite in self.suites.values()]
        named = [name for s in suites for name in (s.golden, s.corpus, s.rules) if name]
        versions = [path.parent for path in self.root.glob("reports/*/manifest.json")]
        specs = [suite.system for suite in self.suites.values() if suite.system]
        named += [name for spec in specs for name in spec.kind.inputs(spec.settings)]
        of_tasks = [path for suite in self.suites.values() for path in suite.task.inputs()]
        return [self.root / FILE_NAME, *map(self.path, named), *of_tasks, *versions]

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
    suites = {name: _suite(file, root, name, table, top) for name, table in top.suites.items()}
    return Project(root, file, suites)


def read_system(
    file: SettingsFile, name: str, table: dict[str, Any], task: str | None = None
) -> SystemSpec:
    """A `[systems.NAME]` table, as it serves a task."""
    where, shared = ["systems", name], _AnySystem.model_fields
    common = file.validated(_AnySystem, {k: v for k, v in table.items() if k in shared}, where)
    own = {key: value for key, value in table.items() if key not in shared}
    with file.reading(where):
        kind = systems.chosen_by(own, task)
    settings = file.validated(kind.Settings, own, where)
    return SystemSpec(name, kind, settings, common.build, common.rebuild)


def _suite(
    file: SettingsFile, root: Path, name: str, table: dict[str, Any], top: _TopLevel
) -> Suite:
    where = ["suites", name]
    with file.reading(where):
        check_name(name, "suite")
    with file.reading([*where, "task"]):
        kind = tasks.named(table["task"]) if isinstance(table.get("task"), str) else None
    own = kind.option_names if kind else ()
    for key in table:
        if key not in (known := [*SuiteSettings.model_fields, *own]):
            cause = f"unknown setting {key!r} in suites.{name}"
            raise file.error([*where, key], cause, suggest(key, known))
    if kind and isinstance(gate := table.get("gate"), dict):
        limits = {key: gate[key] for key in kind.limit_names if key in gate}
        table = {**table, **limits, "gate": {k: v for k, v in gate.items() if k not in limits}}
    settings = file.validated(
        SuiteSettings, {k: v for k, v in table.items() if k not in own}, where
    )
    assert kind
    with file.reading(where):
        task = kind.configured({key: table[key] for key in own if key in table}, root)
    task.snapshot = settings.mode == "snapshot"
    if task.needs_golden and settings.golden is None:
        raise file.error(where, f"suites.{name} has no golden", 'Add `golden = "golden/FILE"`.')
    if not task.needs_golden and settings.golden is not None:
        raise file.error(
            [*where, "golden"], f"a {task.name} suite has no golden", "Remove the key."
        )
    if settings.system is None:
        return Suite(name, settings, task, None)
    if settings.system not in top.systems:
        cause = f"there is no system {settings.system!r}"
        raise file.error([*where, "system"], cause, suggest(settings.system, top.systems))
    spec = read_system(file, settings.system, top.systems[settings.system], task.name)
    return Suite(name, settings, task, spec)
