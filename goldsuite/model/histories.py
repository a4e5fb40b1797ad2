"""A suite through time: its recorded versions, a golden's commits, and the commit to blame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from goldsuite.model.commits import Commit
from goldsuite.model.errors import some
from goldsuite.model.metrics import Metric
from goldsuite.model.scores import SuiteScore
from goldsuite.model.views import Spot


@dataclass(frozen=True)
class Point:
    """One version, scored against today's golden and rules."""

    version: str
    cases: int
    """How many of today's cases it ran. The penalty and the metrics are theirs."""
    penalty: float
    metrics: Mapping[str, Metric]
    recorded: str | None = None
    commit: str | None = None
    dirty: bool | None = None
    broken: Sequence[str] = ()
    """The ids of the cases that are wrong here, and were right when they were last run."""
    slices: Mapping[str, Mapping[str, "Point"]] = field(default_factory=dict)
    """By slice and row."""
    is_mean: bool = False

    @classmethod
    def of(cls, score: SuiteScore) -> "Point":
        ran = sum(case.status.ran for case in score.cases)
        return cls(score.version, ran, score.penalty, score.metrics, is_mean=score.is_mean)


@dataclass(frozen=True)
class GoldenEdit:
    commit: Commit | None
    """None for an edit that is not committed yet."""
    what: Literal["added", "changed", "removed"]
    changes: Sequence[Spot] = ()
    """`gold` is the analysis after the edit, and the one entry of `tests` that before it."""


@dataclass(frozen=True)
class CaseHistory:
    id: str
    text: str
    edits: Sequence[GoldenEdit] | None
    """Oldest first. None where git cannot tell, or the task has no golden."""


@dataclass(frozen=True)
class SuiteHistory:
    name: str
    cases: int
    points: Sequence[Point]
    """In the order of recording."""
    case: CaseHistory | None = None
    warnings: tuple[str, ...] = ()
    main_metric: str | None = None

    def main(self, point: Point) -> Metric | None:
        """The main metric of a version, or of a row of one, where it applies."""
        metric = point.metrics.get(self.main_metric or "")
        return metric if metric and metric.applies else None

    def loss(self, before: Point, after: Point) -> float | None:
        """How much worse the main metric got. None unless both have it, on as many cases."""
        old, new = self.main(before), self.main(after)
        if not (old and new and before.cases == after.cases):
            return None
        return round((new.value - old.value) * (1 if new.lower_is_better else -1), 9) + 0

    @cached_property
    def best(self) -> Point | None:
        """By the main metric, among the versions that ran most cases. Of equals, the first."""
        most = max((point.cases for point in self.points), default=0)
        rivals = [point for point in self.points if point.cases == most and self.main(point)]
        return min(rivals, key=lambda point: self.loss(rivals[0], point) or 0, default=None)

    def from_best(self, point: Point) -> float | None:
        """How much worse than the best version's its main metric is."""
        return self.loss(self.best, point) if self.best else None


@dataclass(frozen=True)
class History:
    suites: Sequence[SuiteHistory]

    @property
    def warnings(self) -> list[str]:
        return [f"{suite.name}: {text}" for suite in self.suites for text in suite.warnings]


@dataclass(frozen=True)
class Bisection:
    commit: Commit
    """The first commit that runs, and at which the case is worse."""
    before: SuiteScore
    """The case alone, at the last commit before it that runs."""
    after: SuiteScore
    suspects: Sequence[Commit]
    """The commits between the two. They will not run, so any of them may be the real cause."""
    skipped: Sequence[Commit]
    """Every commit that was tried and would not run."""

    @property
    def is_worse(self) -> bool:
        """If not, it was asked where the output changed."""
        was, now = self.before.cases[0], self.after.cases[0]
        return now.penalty > was.penalty or (was.has_answer and not now.has_answer)

    @property
    def warnings(self) -> list[str]:
        listed = some(commit.short for commit in self.suspects)
        doubt = f"the cause may lie just before {self.commit.short}, in what will not run: {listed}"
        return [doubt] if self.suspects else []
