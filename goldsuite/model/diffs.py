"""The difference between two versions, and a gate's verdict on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum, sqrt
from typing import NamedTuple

from msgspec import Struct

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.changes import SuiteChanges
from goldsuite.model.errors import counted, some
from goldsuite.model.leaks import without_seen
from goldsuite.model.scores import Score, SuiteScore, total
from goldsuite.model.views import Note

_READABLE = range(20, 101)
"""The characters of a text that shows its fault in context, and is taken in at a glance."""


class CaseDiff(Struct, frozen=True, gc=False):
    old: CaseScore
    new: CaseScore
    delta: float
    accepted: bool = False
    """Its penalty fell because the golden was edited to follow the output."""

    @property
    def id(self) -> str:
        return self.new.id

    @property
    def text(self) -> str:
        return self.new.text

    @property
    def broken(self) -> bool:
        """Right in every old run, and wrong in every new one."""
        return self.old.penalty == 0 and all(run.penalty for run in self.new.each_run)

    @property
    def fixed(self) -> bool:
        """Wrong in every old run, and right in every new one, with no help from the golden."""
        if self.accepted:
            return False
        return self.new.penalty == 0 and all(run.penalty for run in self.old.each_run)


def _difficulty(case: CaseDiff) -> tuple[bool, bool, int]:
    is_mixed = bool(case.old.penalty) == bool(case.new.penalty)
    size = len(case.new.text)
    return is_mixed, size not in _READABLE, size


class Significance(Struct, frozen=True):
    """Whether a change in penalty is more than luck."""

    p_value: float
    interval: tuple[float, float]
    """For the change, at 95%."""
    detectable: float | None = None
    """Where the test is over runs: the rise that such runs would show four times in five."""


@dataclass(frozen=True)
class SuiteDiff:
    """`old` and `new` hold only the cases that both versions ran on the same text."""

    old: SuiteScore
    new: SuiteScore
    cases: Sequence[CaseDiff] = field(repr=False)
    """The cases whose output changed, worst first."""
    significance: Significance
    added: Sequence[CaseScore] = ()
    """Cases that only the new version ran."""
    removed: Sequence[str] = ()
    """The ids of cases that only the old version ran."""
    not_run: Sequence[CaseScore] = ()
    """Cases for which the new version's system could not be asked."""
    warnings: tuple[str, ...] = ()
    tests: SuiteChanges = field(default_factory=SuiteChanges)
    """What happened to the tests since the old version."""

    @property
    def name(self) -> str:
        return self.new.name

    @property
    def is_mean(self) -> bool:
        return self.old.is_mean or self.new.is_mean

    @cached_property
    def remarks(self) -> list[Note]:
        """The task's own, on each side's first run."""
        own = self.new.task.remarks(self.old.in_run(0).cases, self.new.in_run(0).cases)
        return [*without_seen(self.old, self.new), *own]

    @cached_property
    def easiest_first(self) -> list[CaseDiff]:
        """The changed cases. Short ones that went from right to wrong, or back, lead."""
        return sorted(self.cases, key=_difficulty)

    @property
    def lacked(self) -> list[CaseScore]:
        """The cases that are new since the old version, though a revision is run on them too."""
        added = set(self.tests.added)
        return [*self.added, *(case for case in self.new.cases if case.id in added)]

    @property
    def p_value(self) -> float:
        return self.significance.p_value

    @property
    def interval(self) -> tuple[float, float]:
        return self.significance.interval

    @cached_property
    def changes(self) -> list[float]:
        """The change in penalty of every case, zeros included."""
        changed = [case.delta for case in self.cases]
        return changed + [0] * (len(self.new.cases) - len(changed))

    @property
    def delta(self) -> float:
        return total([self.new.penalty, -self.old.penalty])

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

    @property
    def accepted(self) -> int:
        return sum(case.accepted for case in self.cases)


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
    removed_cases: tuple[str, ...] = ()
    """Those to blame that have left the suite. Today's cases may have taken their ids."""


def blame(ids: Sequence[str], what: str) -> Iterator[Breach]:
    """The breach "2 cases WHAT: 7, 9", if there are any cases."""
    if ids:
        yield Breach(f"{counted(len(ids), 'case')} {what}: {some(ids)}", tuple(ids))


@dataclass(frozen=True)
class Proof:
    """One of the four things that a pass rests on. It holds if it has no breach.

    Where the evidence for it cannot be had, there is no proof and an error is raised instead.
    """

    breaches: Sequence[Breach] = ()
    notes: Sequence[str] = ()
    """What it rests on, and what it leaves out."""
    warnings: Sequence[str] = ()
    excused: Sequence[str] = ()
    """The ids of the known failures that it leaves out."""


class Proofs(NamedTuple):
    """In the order in which a report gives their reasons."""

    sides: Proof
    """The two sides are the systems meant."""
    trial: Proof
    """Every case was really tried."""
    result: Proof
    """The result is no worse."""
    tests: Proof
    """The tests are the same, or their change is shown and hides nothing."""


@dataclass(frozen=True, repr=False)
class SuiteVerdict:
    mode: str
    score: SuiteScore
    """The judged version, on all of today's cases."""
    diff: SuiteDiff | None
    """Against the baseline, where there is one."""
    proofs: Proofs
    compared: int
    """How many of today's cases were compared with the baseline or, without one, the golden."""
    removed: Sequence[SuiteDiff] = ()
    """The removed cases that were tried all the same, against the baseline's goldens."""

    @property
    def breaches(self) -> list[Breach]:
        return [breach for proof in self.proofs for breach in proof.breaches]

    @property
    def notes(self) -> list[str]:
        return [note for proof in self.proofs for note in proof.notes]

    @property
    def warnings(self) -> list[str]:
        return [warning for proof in self.proofs for warning in proof.warnings]

    @property
    def name(self) -> str:
        return self.score.name

    @property
    def passed(self) -> bool:
        return not self.breaches

    @property
    def reasons(self) -> list[str]:
        return [breach.reason for breach in self.breaches]

    def __repr__(self) -> str:
        return (
            f"{self.name} failed: {'; '.join(self.reasons)}"
            if self.breaches
            else f"{self.name} passed"
        )

    @cached_property
    def blamed(self) -> set[str]:
        """The ids of the cases that any breach names."""
        return {id for breach in self.breaches for id in breach.cases}


@dataclass(frozen=True, repr=False)
class Verdict:
    suites: Sequence[SuiteVerdict]

    @property
    def passed(self) -> bool:
        return bool(self.suites) and all(suite.passed for suite in self.suites)

    def __bool__(self) -> bool:
        """So that `assert goldsuite.gate()` cannot pass by accident."""
        return self.passed

    def __repr__(self) -> str:
        """Its reasons, which a failed `assert` then shows."""
        failed = [suite for suite in self.suites if not suite.passed]
        return " | ".join(map(repr, failed or self.suites))


@dataclass(frozen=True)
class NoVerdict:
    """Why a gate could not judge. Its report stands in the place of a verdict's."""

    cause: str
    cure: str = ""

    @property
    def lines(self) -> list[str]:
        return f"{self.cause}\n{self.cure}".strip().split("\n")


@dataclass(frozen=True)
class Shown:
    """One case: its score in each version asked for, each a suite of that case alone."""

    scores: Sequence[SuiteScore]


Result = Score | Diff | Verdict | Shown
"""All that a report can be about."""


def warnings(result: Result) -> list[str]:
    """Each warning once, after the name of its suite."""
    parts: Sequence[SuiteDiff | SuiteScore | SuiteVerdict]
    parts = result.scores if isinstance(result, Shown) else result.suites
    return list(dict.fromkeys(f"{part.name}: {text}" for part in parts for text in part.warnings))
