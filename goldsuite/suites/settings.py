"""What a `[suites.NAME]` table may hold."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from goldsuite.files.settings import Encoding, Names, Settings, Text

Filled = Annotated[str, Field(min_length=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Points = Annotated[float, Field(ge=0)]


class Limits(Settings):
    """What the gate holds a suite to, or the cases of one tag."""

    max_delta: float = 0
    max_broken: Annotated[int, Field(ge=0)] | None = None
    significance: Annotated[float, Field(gt=0.0001, le=1)] | None = None
    max_new_penalty: Points | None = None
    min_compared: Share = 0.5
    max_label_drop: Share | None = None
    max_drop: dict[str, Points] = Field(default_factory=dict)
    min: dict[str, float] = Field(default_factory=dict)
    max: dict[str, float] = Field(default_factory=dict)

    @property
    def needs_baseline(self) -> bool:
        """Whether any limit that was set is one against a baseline."""
        relative = {"max_delta", "max_broken", "significance", "max_new_penalty"}
        relative |= {"min_compared", "max_label_drop", "max_drop"}
        return not relative.isdisjoint(self.model_fields_set)


def _implied(table: object) -> object:
    """A tag's table that sets no limit of its own means that the penalty may not rise."""
    if isinstance(table, dict) and table.keys() <= {"significance", "min_compared"}:
        return {**table, "max_delta": 0}
    return table


class GateSettings(Limits):
    baseline: str | None = None
    max_latency: Annotated[float, Field(gt=0)] | None = None
    min_coverage: Share | None = None
    max_removed: Share = 0.05
    max_drop_from_best: dict[str, Points] = Field(default_factory=dict)
    tags: dict[Text, Annotated[Limits, BeforeValidator(_implied)]] = Field(default_factory=dict)

    @property
    def metric_names(self) -> frozenset[str]:
        """The metrics that have a limit, on the suite or on a tag."""
        tables = [self, *self.tags.values()]
        names = (name for own in tables for name in (*own.min, *own.max, *own.max_drop))
        return frozenset([*names, *self.max_drop_from_best])

    @property
    def does_without_baseline(self) -> bool:
        """Whether there are floors or ceilings, on the suite or on a tag, and no other limits."""
        tables = [self, *self.tags.values()]
        has_bounds = any(limits.min or limits.max for limits in tables)
        return has_bounds and not any(limits.needs_baseline for limits in tables)


def _day(value: object) -> object:
    return date.fromisoformat(value) if isinstance(value, str) else value


class Waiver(Settings):
    case: Annotated[str, BeforeValidator(lambda id: str(id) if type(id) is int else id)]
    reason: Filled
    until: Annotated[date, BeforeValidator(_day)] | None = None
    max_penalty: Points | None = None
    suite: str | None = None
    """Under `each`, the one suite whose case it is."""


class SuiteSettings(Settings):
    task: str
    mode: Literal["snapshot", "regression", "evaluation", "pairwise"] = "evaluation"
    system: str | None = None
    golden: Filled | None = None
    each: Filled | None = None
    corpus: Filled | None = None
    training: Filled | None = None
    rules: str | None = None
    inventory: Filled | None = None
    format: str | None = None
    encoding: Encoding | None = None
    columns: Names = Field(default_factory=list)
    fields: dict[str, Any] = Field(default_factory=dict)
    language: Filled = "en"
    slices: dict[Text, str] = Field(default_factory=dict)
    gate: GateSettings = GateSettings()
    waive: list[Waiver] = Field(default_factory=list)
