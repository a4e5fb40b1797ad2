"""One case's score in one version."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import fsum
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from msgspec import Struct, msgpack

from goldsuite.model.cases import Outcome, Status
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import NoVerdictError, counted

if TYPE_CHECKING:  # It brings numpy.
    from goldsuite.model.scored_batch import ScoredBatch

_plain_fields = attrgetter(
    *"index id text tags reason unstable penalty untested packed_facts runs run".split()
)


class CaseScore(Struct, eq=False, gc=False):
    """One case in one version. The bulk is in a shared batch, as a suite may hold a million."""

    index: int
    id: str
    text: str
    tags: tuple[str, ...]
    status: Status
    batch: "ScoredBatch | None" = None
    """It has the counts and the divergences, at `row`. None for a case that did not run."""
    row: int = 0
    reason: str = ""
    """Why there is no answer."""
    unstable: bool = False
    penalty: int | float = 0
    empty: bool = False
    untested: bool = False
    packed_facts: bytes = b""
    runs: tuple["CaseScore", ...] = ()
    """Its score in each of a version's runs, where those differ. `penalty` is then their mean."""
    run: int = 0
    """The run whose status and divergences these are."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CaseScore):
            return NotImplemented
        return self is other or (
            _plain_fields(self) == _plain_fields(other) and self._scored_as(other)
        )

    @property
    def each_run(self) -> Sequence["CaseScore"]:
        """Its score in each run; just one where all runs agree."""
        return self.runs or (self,)

    @property
    def failure_rate(self) -> float:
        """The share of the runs in which the system gave no output."""
        if not self.runs:
            return self.status is Status.FAILED
        return sum(run.status is Status.FAILED for run in self.runs) / len(self.runs)

    @property
    def divergences(self) -> list[Divergence]:
        """All of them, ignored ones too."""
        return self.batch.divergences(self.row) if self.batch else []

    @property
    def has_divergences(self) -> bool:
        """The same as a truth, for which none of them has to become an object."""
        return self.batch is not None and self.batch.has_divergences(self.row)

    @property
    def counts(self) -> list[float]:
        """In the order of `Task.counts`. A case that did not run has none."""
        return self.batch.counts(self.row) if self.batch else []

    @property
    def diverges(self) -> bool:
        """Whether it has a divergence that no rule ignores, even a free one."""
        return self.penalty > 0 or any(not d.ignored for d in self.divergences)

    @property
    def has_answer(self) -> bool:
        return self.status is Status.ANSWERED and not self.empty

    @property
    def facts(self) -> Any:
        """What the task kept for its tables, with tuples turned into lists."""
        return msgpack.decode(self.packed_facts) if self.packed_facts else None

    def differs_from(self, other: "CaseScore") -> bool:
        """Whether the two outputs differ in anything that is scored."""
        if self is other:
            return False
        if self.penalty != other.penalty:
            return True
        if not (self.runs or other.runs):
            return not self._scored_as(other)
        return not (self._runs_among(other) and other._runs_among(self))

    def _runs_among(self, other: "CaseScore") -> bool:
        return all(any(map(run._scored_as, other.each_run)) for run in self.each_run)

    def _scored_as(self, other: "CaseScore") -> bool:
        if (self.status, self.empty) != (other.status, other.empty):
            return False
        if self.batch is other.batch and self.row == other.row:
            return True
        return self.counts == other.counts and self.divergences == other.divergences


Versions = Sequence[CaseScore]
"""One case's score in each version."""
Runs = Sequence[Sequence[CaseScore]]
"""The scores of the same cases in each run of one version."""


def _by_batch(cases: Iterable[CaseScore]) -> dict["ScoredBatch", list[int]]:
    rows: defaultdict[Any, list[int]] = defaultdict(list)
    for case in cases:
        rows[case.batch].append(case.row)
    rows.pop(None, None)
    return rows


def summed_counts(cases: Iterable[CaseScore]) -> list[float]:
    """The sums of the cases' counts, in the order of `Task.counts`. Empty if none of them ran."""
    sums = [batch.summed_counts(rows) for batch, rows in _by_batch(cases).items()]
    return list(map(fsum, zip(*sums, strict=True)))


def mean_facts(runs: Runs) -> list[tuple[Any, float]]:
    """The cases' distinct facts, each with the mean number of cases that have it in a run."""
    counts = Counter(case.packed_facts for run in runs for case in run if case.packed_facts)
    return [(msgpack.decode(packed), mean(n, len(runs))) for packed, n in counts.items()]


def mean(summed: int, runs: int) -> float:
    """Of a count over some runs. A whole one is an int."""
    return summed / runs if summed % runs else summed // runs


def check_all_ran(suite: str, version: str, cases: Iterable[CaseScore | Outcome]) -> None:
    if not_run := [case for case in cases if case.status is Status.NOT_RUN]:
        raise NoVerdictError(
            f"{suite} is incomplete in {version}: {counted(len(not_run), 'case')} not run, "
            f"such as {not_run[0].id}: {not_run[0].reason}",
            "Finish it with `goldsuite run --resume`.",
        )


def why_absent(cases: Iterable[CaseScore]) -> str:
    """A reason in brackets, where a version lacks cases for more than their being new."""
    reasons = (case.reason for case in cases if case.status is Status.ABSENT and case.reason)
    return next((f" ({reason})" for reason in reasons), "")
