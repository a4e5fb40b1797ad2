"""The difference between two versions, and a gate's verdict on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum, sqrt

from msgspec import Struct

from goldsuite.model.scores import CaseScore, Score, SuiteScore, total


class CaseDiff(Struct, frozen=True, gc=False):
    old: CaseScore
    new: CaseScore
    delta: float

    @property
    def id(self) -> str:
        return self.new.id

    @property
    def text(self) -> str:
        return self.new.text

    @property
    def broken(self) -> bool:
        return self.old.penalty == 0 < self.new.penalty

    @property
    def fixed(self) -> bool:
        return self.new.penalty == 0 < self.old.penalty


@dataclass(frozen=True)
class SuiteDiff:
    """`old` and `new` hold only the cases that both versions ran on the same text."""

    old: SuiteScore
    new: SuiteScore
    cases: Sequence[CaseDiff] = field(repr=False)
    """The cases whose output changed, worst first."""
    p_value: float
    interval: tuple[float, float]
    added: Sequence[CaseScore] = ()
    """Cases that only the new version ran."""
    removed: Sequence[str] = ()
    """The ids of cases that only the old version ran."""
    not_run: Sequence[CaseScore] = ()
    """Cases for which the new version's system could not be asked."""
    warnings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.new.name

    @cached_property
    def changes(self) -> list[float]:
        """The change in penalty of every case, zeros included."""
        changed = [case.delta for case in self.cases]
        return changed + [0] * (len(self.new.cases) - len(changed))

    @property
    def delta(self) -> float:
        return total(self.changes)

    @cached_property
    def stdev(self) -> float:
        mean = self.delta / len(self.changes)
        return sqrt(fsum((change - mean) ** 2 for change in self.changes) / len(self.changes))

    @property
    def better(self) -> int:
        return sum(change < 0 for change in self.changes)

    @property
    def worse(self) -> int:
        return sum(change > 0 for change in self.changes)

    @property
    def same(self) -> int:
        return self.changes.count(0)

    @property
    def broken(self) -> int:
        return sum(case.broken for case in self.cases)

    @property
    def fixed(self) -> int:
        return sum(case.fixed for case in self.cases)


@dataclass(frozen=True)
class Diff:
    suites: Sequence[SuiteDiff]

    @property
    def delta(self) -> float:
        return total(suite.delta for suite in self.suites)


class Breach(Struct, frozen=True):
    """One reason for a gate to fail, and the ids of the cases to blame."""

    reason: str
    cases: tuple[str, ...] = ()


@dataclass(frozen=True)
class SuiteVerdict:
    mode: str
    score: SuiteScore
    """The judged version, on all of today's cases."""
    diff: SuiteDiff | None
    """Against the baseline, where there is one."""
    breaches: Sequence[Breach]

    @property
    def name(self) -> str:
        return self.score.name

    @property
    def passed(self) -> bool:
        return not self.breaches

    @property
    def reasons(self) -> list[str]:
        return [breach.reason for breach in self.breaches]


@dataclass(frozen=True)
class Verdict:
    suites: Sequence[SuiteVerdict]

    @property
    def passed(self) -> bool:
        return bool(self.suites) and all(suite.passed for suite in self.suites)

    def __bool__(self) -> bool:
        """So that `assert goldsuite.gate()` cannot pass by accident."""
        return self.passed


@dataclass(frozen=True)
class Shown:
    """One case: its score in each version asked for, each a suite of that case alone."""

    scores: Sequence[SuiteScore]


Result = Score | Diff | Verdict | Shown
"""All that a report can be about."""


def warnings(result: Result) -> list[str]:
    """Each warning once, after the name of its suite."""
    parts: Sequence[SuiteDiff | SuiteScore]
    if isinstance(result, Verdict):
        parts = [suite.diff or suite.score for suite in result.suites]
    else:
        parts = result.scores if isinstance(result, Shown) else result.suites
    return list(dict.fromkeys(f"{part.name}: {text}" for part in parts for text in part.warnings))
