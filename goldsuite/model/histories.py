"""A suite through time: its recorded versions, a golden's commits, and the commit to blame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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

    @classmethod
    def of(cls, score: SuiteScore) -> "Point":
        ran = sum(case.status.ran for case in score.cases)
        return cls(score.version, ran, score.penalty, score.metrics)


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
    def warnings(self) -> list[str]:
        listed = some(commit.short for commit in self.suspects)
        doubt = f"the cause may lie just before {self.commit.short}, in what will not run: {listed}"
        return [doubt] if self.suspects else []
