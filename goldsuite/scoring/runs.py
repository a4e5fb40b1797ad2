"""Reducing the scores of a version's several runs to one score, that of their mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import fsum

from msgspec import structs

from goldsuite.model.batches import Batch
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case, Status
from goldsuite.model.scores import Evidence, SuiteScore
from goldsuite.model.views import Figure


def merged(scores: Sequence[SuiteScore]) -> SuiteScore:
    """One score for runs of the same cases.

    A case on which they differ costs its mean penalty, and otherwise looks as in its worst run.
    """
    if len(scores) == 1:
        return scores[0]
    rows = zip(*(score.cases for score in scores), strict=True)
    return replace(
        scores[0],
        cases=[_merged_case(row) for row in rows],
        evidence=_EvidenceByRun([score.evidence for score in scores]),
        warnings=tuple(dict.fromkeys(warning for score in scores for warning in score.warnings)),
        run_count=len(scores),
    )


def as_in_best_run(case: CaseScore) -> CaseScore:
    """The case with the divergences of its best run, to set beside a version that is worse."""
    return as_in(case, min(case.runs, key=_badness)) if case.runs else case


def as_in(case: CaseScore, run: CaseScore) -> CaseScore:
    """The case with the divergences of one of its runs."""
    return structs.replace(run, penalty=case.penalty, runs=case.runs, unstable=True)


def shown_run(case: CaseScore) -> CaseScore:
    """The one run whose divergences the case shows."""
    return structs.replace(case, runs=()) if case.runs else case


def without_failures(case: CaseScore) -> CaseScore:
    """The case as if each run that gave no output had given the worst answer of the others."""
    answered = [run for run in case.runs if run.status is Status.ANSWERED]
    if not answered:
        return case
    worst = max(answered, key=_badness)
    return _mean([run if run.status is Status.ANSWERED else worst for run in case.runs])


def _merged_case(runs: Sequence[CaseScore]) -> CaseScore:
    if all(run == runs[0] for run in runs):
        return runs[0]
    return _mean([structs.replace(run, run=number) for number, run in enumerate(runs)])


def _mean(runs: Sequence[CaseScore]) -> CaseScore:
    mean = fsum(run.penalty for run in runs) / len(runs)
    return structs.replace(
        max(runs, key=_badness),
        penalty=int(mean) if mean.is_integer() else mean,
        runs=tuple(runs),
        unstable=any(run.unstable or run.differs_from(runs[0]) for run in runs),
    )


def _badness(case: CaseScore) -> tuple[bool, bool, bool, float, bool]:
    failed = case.status is Status.FAILED
    return not case.status.ran, failed, not case.has_answer, case.penalty, case.diverges


@dataclass(frozen=True)
class _EvidenceByRun:
    """Each case's evidence, from the run that the case looks like."""

    runs: Sequence[Evidence]

    def case(self, case: CaseScore) -> Case:
        return self.runs[0].case(case)

    def case_at(self, index: int) -> Case:
        return self.runs[0].case_at(index)

    def covered(self, case: CaseScore) -> tuple[Sequence[Case], int]:
        return self.runs[case.run].covered(case)

    def batches(self, cases: Sequence[CaseScore]) -> Iterator[tuple[Batch, list[int | None]]]:
        for number, run in enumerate(self.runs):
            yield from run.batches([case for case in cases if case.run == number])

    def figures(self, case: CaseScore) -> tuple[Figure | None, Figure]:
        return self.runs[case.run].figures(case)

    def bodies(self, case: CaseScore) -> tuple[str, str]:
        return self.runs[case.run].bodies(case)

    def stages(self, case: CaseScore) -> dict[str, str]:
        return self.runs[case.run].stages(case)
