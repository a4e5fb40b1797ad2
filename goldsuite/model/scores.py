"""A version's score: its cases with their priced divergences, and the totals that follow."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import chain
from math import fsum
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from goldsuite.model.case_scores import CaseScore, Runs, check_all_ran, summed_counts
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.divergences import Sort
from goldsuite.model.leaks import without_seen
from goldsuite.model.metrics import Metric
from goldsuite.model.task import Task
from goldsuite.model.views import Figure, Note

if TYPE_CHECKING:  # It brings numpy.
    from goldsuite.model.batches import Batch

Key = TypeVar("Key")


def total(points: Iterable[float]) -> float:
    """A sum of points in which 0.1 + 0.2 equals 0.3, and a whole number is an int."""
    listed = list(points)
    if isinstance(exact := sum(listed), int):
        return exact
    result = round(fsum(listed), 9)
    return int(result) if result.is_integer() else result


class Evidence(Protocol):
    """The golden and the outputs behind a score, fetched only for the cases that are shown."""

    def case(self, case: CaseScore) -> Case:
        """The case itself, with its golden."""

    def case_at(self, index: int) -> Case:
        """Any case of the suite, selected or not."""

    def covered(self, case: CaseScore) -> tuple[Sequence[Case], int]:
        """The cases that the case's output answers, and its own place among them."""

    def batches(self, cases: Sequence[CaseScore]) -> Iterator[tuple["Batch", list[int | None]]]:
        """The cases as a task takes them, with the index of each. That of a neighbour is None."""

    def figures(self, case: CaseScore) -> tuple[Figure | None, Figure]:
        """The golden, where the task has one, and the output."""

    def bodies(self, case: CaseScore) -> tuple[str, str]:
        """The golden's record and the output, as text."""

    def stages(self, case: CaseScore) -> dict[str, str]:
        """What each stage of a pipeline printed, where the output does not hold that."""


class Waived(Struct, frozen=True):
    """A waiver, and what became of it: `applied`, `expired`, `exceeded`, `unused` or `stale`."""

    case: str
    reason: str
    until: date | None
    state: str


class Amount(NamedTuple):
    """What one row of a breakdown holds in one version. With several runs, both are means."""

    divergences: float = 0
    points: float = 0


def charged_kind(sort: Sort) -> str | None:
    return None if sort.ignored else sort.kind


def ignoring_rule(sort: Sort) -> str | None:
    return sort.rule if sort.ignored else None


@dataclass(frozen=True)
class SuiteScore:
    name: str
    version: str
    cases: Sequence[CaseScore] = field(repr=False)
    """Every case, in the golden's order."""
    task: Task = field(repr=False)
    evidence: Evidence = field(repr=False)
    rules: str = ""
    """The name of the preset or file that priced it."""
    warnings: tuple[str, ...] = ()
    waivers: Sequence[Waived] = ()
    has_golden: bool = True
    usage: Mapping[str, int] = field(default_factory=dict)
    """What recording the version took, such as tokens, over all its runs."""
    run_count: int = 1
    """With several runs, the penalty, the metrics and all counts are means."""
    notes: Sequence[Note] = ()
    """What there is to say of cases that are not scored."""
    unanswered: Sequence[Outcome] = ()
    """Those of them that got no answer."""

    @property
    def is_mean(self) -> bool:
        return self.run_count > 1

    def only(self, cases: Sequence[CaseScore]) -> "SuiteScore":
        """The score of some of the cases."""
        same = len(cases) == len(self.cases) and all(
            a is b for a, b in zip(cases, self.cases, strict=True)
        )
        return self if same else replace(self, cases=cases)

    def in_run(self, number: int) -> "SuiteScore":
        """The score of one run, counted from 0."""
        if self.run_count == 1:
            return self
        cases = [case.runs[number] if case.runs else case for case in self.cases]
        return replace(self, cases=cases, run_count=1)

    @cached_property
    def runs(self) -> list[float]:
        """The total penalty of each run."""
        each = map(self.in_run, range(self.run_count))
        return [total(case.penalty for case in run.cases) for run in each]

    @cached_property
    def varies(self) -> bool:
        """Whether the runs differ in the penalty of any case."""
        return any(run.penalty != case.runs[0].penalty for case in self.cases for run in case.runs)

    def only_at(self, indices: Iterable[int]) -> "SuiteScore":
        """The score of the cases at those places in the suite."""
        wanted = set(indices)
        return self.only([case for case in self.cases if case.index in wanted])

    @cached_property
    def remarks(self) -> list[Note]:
        """The notes, and the task's own remarks on the first run."""
        return [*self.notes, *without_seen(self), *self.task.remarks(None, self.in_run(0).cases)]

    @property
    def waived(self) -> set[str]:
        """The ids of the cases whose waivers apply."""
        return {waiver.case for waiver in self.waivers if waiver.state == "applied"}

    def check_complete(self) -> None:
        check_all_ran(self.name, self.version, [*self.cases, *self.unanswered])

    @cached_property
    def penalty(self) -> float:
        return total([fmean(self.runs)])

    @property
    def kinds(self) -> dict[str, float]:
        """How many divergences of each kind no rule ignored."""
        found = self.amounts(charged_kind)
        return {kind: found[kind].divergences for kind in self.task.kinds if kind in found}

    @property
    def ignored(self) -> dict[str, float]:
        """How many divergences each rule ignored, the most first."""
        counts = {rule: amount.divergences for rule, amount in self.amounts(ignoring_rule).items()}
        return dict(sorted(counts.items(), key=lambda row: -row[1]))

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        sums = summed_counts(chain.from_iterable(self.by_run))
        if not sums:
            return {}
        joint: Counter[str] = Counter()
        for run in self.by_run:
            joint.update(self.task.joint_counts(run))
        counts = dict(zip(self.task.counts, sums, strict=True)) | joint
        return self.task.metrics({name: self._mean(summed) for name, summed in counts.items()})

    @property
    def by_run(self) -> Runs:
        """Its cases, as each run scored them."""
        return [self.in_run(number).cases for number in range(self.run_count)]

    def _mean(self, summed: float) -> Any:
        """From a sum over all runs."""
        return total([summed / self.run_count])

    @cached_property
    def sorts(self) -> Counter[Sort]:
        """How many divergences of each sort there are, summed over the runs."""
        import numpy as np

        from goldsuite.model.table import DivergenceTable

        found: Counter[Sort] = Counter()
        cases = ((case,) for case in self.cases)
        for table in DivergenceTable.in_batches(cases, [self.run_count], self.evidence.case_at):
            counts = np.bincount(table.sorts.codes, table.times(0)).astype(int).tolist()
            found.update(dict(zip(table.sorts.values, counts, strict=True)))
        return found

    def amounts(self, row_of: Callable[[Sort], Key | None]) -> dict[Key, Amount]:
        """The mean count and penalty of the divergences in each row that a function sorts into."""
        counts: Counter[Key] = Counter()
        points: defaultdict[Key, list[float]] = defaultdict(list)
        for sort, count in self.sorts.items():
            if (row := row_of(sort)) is not None:
                counts[row] += count
                points[row].append(count * sort.penalty)
        return {
            row: Amount(self._mean(n), self._mean(fsum(points[row]))) for row, n in counts.items()
        }


@dataclass(frozen=True)
class Score:
    suites: Sequence[SuiteScore]

    @property
    def penalty(self) -> float:
        return total(suite.penalty for suite in self.suites)
