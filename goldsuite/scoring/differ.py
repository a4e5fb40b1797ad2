"""Comparing two scores of the same cases."""

from collections.abc import Sequence

from goldsuite.model.case_scores import why_absent
from goldsuite.model.cases import Status
from goldsuite.model.diffs import CaseDiff, Significance, SuiteDiff
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.scores import SuiteScore, total
from goldsuite.scoring import runs
from goldsuite.statistics import resampling, welch


def diff(old: SuiteScore, new: SuiteScore, retired: Sequence[str] = ()) -> SuiteDiff:
    """`retired` names the cases that `old` ran and that are no longer in the suite."""
    uneven = [
        (was, now)
        for was, now in zip(old.cases, new.cases, strict=True)
        if not (was.status.ran and now.status.ran)
    ]
    if len(uneven) == len(new.cases):
        raise InputError(
            f"{old.version} and {new.version} have no case of {new.name} in common"
            + why_absent([*old.cases, *new.cases]),
            "Record both on today's cases, or pick another version to compare with.",
        )
    left_out = {now.index for _, now in uneven}
    old_common, new_common = (_without(score, left_out) for score in (old, new))
    changed = changed_cases(old_common, new_common)
    warnings = list(dict.fromkeys(old.warnings + new.warnings))
    if neither := [now.id for was, now in uneven if was.status is now.status is Status.ABSENT]:
        warnings.append(f"neither version has {counted(len(neither), 'case')}: {some(neither)}")
    dropped = [was.id for was, now in uneven if was.status.ran and now.status is Status.ABSENT]
    return SuiteDiff(
        old_common,
        new_common,
        changed,
        significance(old_common, new_common, changed),
        added=[now for was, now in uneven if now.status.ran and not was.status.ran],
        removed=[*dropped, *retired],
        not_run=[now for _, now in uneven if now.status is Status.NOT_RUN],
        warnings=tuple(warnings),
    )


def _without(score: SuiteScore, indices: set[int]) -> SuiteScore:
    return score.only([c for c in score.cases if c.index not in indices]) if indices else score


def changed_cases(old: SuiteScore, new: SuiteScore) -> list[CaseDiff]:
    """Of two scores of the same cases, those whose scored output changed, worst first."""
    changed = []
    for was, now in zip(old.cases, new.cases, strict=True):
        if now is was or not now.differs_from(was):
            continue
        delta = total((now.penalty, -was.penalty))
        # Among several runs, show the two that tell the versions apart.
        if delta > 0:
            was = runs.as_in_best_run(was)
        elif delta < 0:
            now = runs.as_in_best_run(now)
        changed.append(CaseDiff(was, now, delta))
    return sorted(changed, key=lambda case: (-case.delta, -case.new.penalty))


def significance(old: SuiteScore, new: SuiteScore, changed: Sequence[CaseDiff]) -> Significance:
    """A test over the runs where they differ, and otherwise one over the cases."""
    if old.varies or new.varies:
        return welch.test(old.runs, new.runs)
    changes = [case.delta for case in changed] + [0] * (len(new.cases) - len(changed))
    return Significance(resampling.p_value(changes), resampling.interval(changes))
