"""One case's score in one version."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from msgspec import Struct, msgpack

from goldsuite.model.cases import Status
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import NoVerdictError, counted

_unpack = msgpack.Decoder(list[Divergence]).decode


class CaseScore(Struct, array_like=True, gc=False):
    """One case in one version. The bulk stays packed, since a suite may hold a million of these."""

    index: int
    id: str
    text: str
    tags: tuple[str, ...]
    status: Status
    reason: str = ""
    """Why there is no answer."""
    unstable: bool = False
    penalty: int | float = 0
    empty: bool = False
    untested: bool = False
    packed_divergences: bytes = b""
    packed_counts: bytes = b""
    packed_facts: bytes = b""
    runs: tuple["CaseScore", ...] = ()
    """Its score in each of a version's runs, where those differ. `penalty` is then their mean."""
    run: int = 0
    """The run whose status and divergences these are."""

    @property
    def each_run(self) -> Sequence["CaseScore"]:
        """Its score in each run; just one where all runs agree."""
        return self.runs or (self,)

    @property
    def failure_rate(self) -> float:
        """The share of the runs in which the system gave no output."""
        if not self.runs:
            return self.status is Status.FAILED
        return fmean(run.status is Status.FAILED for run in self.runs)

    @property
    def divergences(self) -> list[Divergence]:
        """All of them, ignored ones too."""
        return _unpack(self.packed_divergences) if self.packed_divergences else []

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
        if self.runs or other.runs:
            ours = {run._scored() for run in self.each_run}
            theirs = {run._scored() for run in other.each_run}
            return ours != theirs or self.penalty != other.penalty
        return self._scored() != other._scored()

    def _scored(self) -> tuple[Status, bool, bytes, bytes]:
        return self.status, self.empty, self.packed_divergences, self.packed_counts


def distinct_facts(cases: Iterable[CaseScore]) -> list[tuple[Any, int]]:
    """The cases' facts, each with the number of cases that have it."""
    counts = Counter(case.packed_facts for case in cases if case.packed_facts)
    return [(msgpack.decode(packed), number) for packed, number in counts.items()]


def check_all_ran(suite: str, version: str, cases: Iterable[CaseScore]) -> None:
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
