"""Reading rules from a TOML file or a preset."""

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from goldsuite.files.settings import Key, Names, Settings, SettingsFile, Text, refusal
from goldsuite.files.source import Source
from goldsuite.model.errors import InputError, some, suggest
from goldsuite.model.task import Task
from goldsuite.scoring.rules import Rule, Rules

_TASKS = Path(__file__).parents[1] / "tasks"

Points = Annotated[float, Field(ge=0, le=1e9)]
Values = Annotated[Names, Field(min_length=1)]


class _RuleTable(Settings):
    name: str | None = None
    kind: Values | None = None
    gold: dict[str, Values] = Field(default_factory=dict)
    test: dict[str, Values] = Field(default_factory=dict)
    both_ways: bool = False
    among: Annotated[list[list[Text]], Field(min_length=1)] | None = None
    same_base: bool = False
    tag: Values | None = None
    ignore: bool = False
    penalty: Points | None = None

    @model_validator(mode="after")
    def _one_effect(self) -> Self:
        if self.ignore == (self.penalty is not None):
            raise refusal(
                "a rule needs exactly one effect", "Give it either `ignore = true` or `penalty`."
            )
        if not (self.kind or self.gold or self.test or self.among or self.same_base or self.tag):
            raise refusal("a rule matches every divergence", "Give it a `kind` or a condition.")
        return self


class _RuleFile(Settings):
    extends: str | None = None
    ignore_features: Names = Field(default_factory=list)
    penalty: dict[str, Points] = Field(default_factory=dict)
    rule: list[_RuleTable] = Field(default_factory=list)


def load(name: str, folder: Path, task: Task, within: Sequence[Path] = ()) -> Rules:
    """The preset of that name, or else the file at that path from `folder`."""
    presets = {path.stem: path for path in _TASKS.glob("*/presets/*.toml")}
    path = presets.get(name, folder / name)
    if name in presets and (owner := path.parents[1].name) != task.name:
        cause = f"the preset {name!r} is for the {owner} task"
        raise InputError(cause, "Name a TOML file of rules instead.")
    if not path.exists():
        cure = f"Name a TOML file or a preset: {some(sorted(presets))}."
        raise InputError(f"there are no rules named {name!r}", cure)
    if path.resolve() in within:
        raise InputError(f"the rules {name!r} extend themselves", "Remove one `extends`.")
    file = SettingsFile(Source(path))
    table = file.validated(_RuleFile, file.data)
    _check_names(file, table, task)
    with file.reading(["extends"]):
        chain = [*within, path.resolve()]
        base = load(table.extends, path.parent, task, chain) if table.extends else Rules()
    meaning = json.dumps([base.digest, table.model_dump(exclude_defaults=True)], sort_keys=True)
    return Rules(
        name,
        {**base.points, **{kind: _whole(points) for kind, points in table.penalty.items()}},
        [*(_rule(rule, number, task) for number, rule in enumerate(table.rule, 1)), *base.rules],
        base.ignore_features.union(table.ignore_features),
        sha256(meaning.encode()).hexdigest(),
    )


def _whole(points: float) -> float:
    return int(points) if points == int(points) else points


def _check_names(file: SettingsFile, table: _RuleFile, task: Task) -> None:
    def check(names: Iterable[str], known: Iterable[str], what: str, *where: Key) -> None:
        for name in names:
            if name not in known:
                cause = f"the {task.name} task has no {what} {name!r}"
                raise file.error([*where, name], cause, suggest(name, known))

    check(table.penalty, task.kinds, "kind", "penalty")
    for index, rule in enumerate(table.rule):
        check(rule.kind or (), task.kinds, "kind", "rule", index, "kind")
        check(rule.gold, task.traits, "trait", "rule", index, "gold")
        check(rule.test, task.traits, "trait", "rule", index, "test")


def _rule(table: _RuleTable, number: int, task: Task) -> Rule:
    return Rule(
        table.name or f"rule {number}",
        frozenset(table.kind or task.kinds),
        None if table.penalty is None else _whole(table.penalty),
        table.gold,
        table.test,
        table.both_ways,
        [frozenset(group) for group in table.among or ()],
        table.same_base,
        frozenset(table.tag or ()),
    )
