"""Comparing two scores of the same cases."""

from collections.abc import Sequence

from goldsuite.model.cases import Status
from goldsuite.model.diffs import CaseDiff, SuiteDiff
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.scores import SuiteScore, total, why_absent
from goldsuite.scoring import statistics


def diff(old: SuiteScore, new: SuiteScore, retired: Sequence[str] = ()) -> SuiteDiff:
    """`retired` names the cases that `old` ran and that are no longer in the suite."""
    both = list(zip(old.cases, new.cases, strict=True))
    common = [(was, now) for was, now in both if was.status.ran and now.status.ran]
    if not common:
        raise InputError(
            f"{old.version} and {new.version} have no case of {new.name} in common"
            + why_absent([*old.cases, *new.cases]),
            "Record both on today's cases, or pick another version to compare with.",
        )
    changed = [
        CaseDiff(was, now, total((now.penalty, -was.penalty)))
        for was, now in common
        if now.differs_from(was)
    ]
    changed.sort(key=lambda case: (-case.delta, -case.new.penalty))
    changes = [case.delta for case in changed] + [0] * (len(common) - len(changed))
    warnings = list(dict.fromkeys(old.warnings + new.warnings))
    if neither := [now.id for was, now in both if was.status is now.status is Status.ABSENT]:
        warnings.append(f"neither version has {counted(len(neither), 'case')}: {some(neither)}")
    dropped = [was.id for was, now in both if was.status.ran and now.status is Status.ABSENT]
    return SuiteDiff(
        old.only([was for was, _ in common]),
        new.only([now for _, now in common]),
        changed,
        statistics.p_value(changes),
        statistics.interval(changes),
        added=[now for was, now in both if now.status.ran and not was.status.ran],
        removed=[*dropped, *retired],
        not_run=[now for now in new.cases if now.status is Status.NOT_RUN],
        warnings=tuple(warnings),
    )
