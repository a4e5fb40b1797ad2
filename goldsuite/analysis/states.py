"""The state of each case: right, worse, fixed, waived and so on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.diffs import CaseDiff, SuiteDiff
from goldsuite.model.scores import SuiteScore

BLAMED, UNCHANGED = "fails the gate", "unchanged"
RIGHT, WRONG, UNTESTED = "right", "wrong", "not tested"
FAILED, NOT_RUN, UNSTABLE = "no output", "not run", "unstable"
STATES = (
    *(BLAMED, "worse", "better", "same penalty", "broken", "fixed", "accepted", "added"),
    *(UNCHANGED, WRONG, RIGHT, UNTESTED, FAILED, NOT_RUN, UNSTABLE, "waived"),
)


@dataclass(frozen=True)
class CaseState:
    versions: Sequence[CaseScore | None]
    """Its score in each version shown; None where that has none to compare."""
    states: Sequence[str] = ()
    figure: float | None = None
    """Its penalty or, in a diff, the change in that; None where it has neither."""

    @property
    def last(self) -> CaseScore:
        return next(case for case in reversed(self.versions) if case)


def outcome(case: CaseScore) -> str:
    """Each case of a score has one of these states."""
    if not case.status.ran:
        return NOT_RUN
    return WRONG if case.penalty else UNTESTED if case.untested else RIGHT


def of_score(score: SuiteScore, blamed: Collection[str]) -> list[CaseState]:
    """Every case, worst first."""
    waived = score.waived
    ordered = sorted(score.cases, key=lambda case: (case.id not in blamed, -case.penalty))
    return [
        CaseState(
            [case],
            _states(case, blamed, waived, outcome(case)),
            case.penalty if case.status.ran else None,
        )
        for case in ordered
    ]


def of_diff(diff: SuiteDiff, blamed: Collection[str]) -> list[CaseState]:
    """The cases that changed or were added, and then those that are as wrong as they were."""
    waived = diff.new.waived
    found = [
        CaseState(
            [case.old, case.new], _states(case.new, blamed, waived, *_moves(case)), case.delta
        )
        for case in diff.cases
    ]
    found += (CaseState([None, c], _states(c, blamed, waived, "added")) for c in diff.added)
    for old, new in zip(diff.old.cases, diff.new.cases, strict=True):
        if not new.differs_from(old) and (new.id in blamed or new.divergences):
            found.append(CaseState([old, new], _states(new, blamed, waived, UNCHANGED), 0))
    return sorted(found, key=lambda case: BLAMED not in case.states)


def _moves(case: CaseDiff) -> list[str]:
    move = "worse" if case.delta > 0 else "better" if case.delta < 0 else "same penalty"
    whole = {"broken": case.broken, "fixed": case.fixed, "accepted": case.accepted}
    return [move, *(state for state, holds in whole.items() if holds)]


def _states(case: CaseScore, blamed: Collection[str], waived: set[str], *own: str) -> list[str]:
    holds = {
        BLAMED: case.id in blamed,
        FAILED: case.status is Status.FAILED,
        NOT_RUN: not case.status.ran,
        UNSTABLE: case.unstable,
        "waived": case.id in waived,
    }
    return [state for state in STATES if holds.get(state) or state in own]
