"""The third proof: every case was really tried."""

from collections.abc import Collection, Iterator

from goldsuite.model.case_scores import CaseScore, why_absent
from goldsuite.model.cases import Status
from goldsuite.model.diffs import Breach, CaseDiff, Proof, SuiteDiff, blame
from goldsuite.model.errors import NoVerdictError, counted, some
from goldsuite.model.scores import SuiteScore
from goldsuite.scoring.suites import OpenSuite


def account_for_all(score: SuiteScore) -> None:
    """Raise unless the system was asked about each of today's cases, and answered some."""
    where = f"{score.name} in {score.version}"
    if absent := [case.id for case in score.cases if case.status is Status.ABSENT]:
        raise NoVerdictError(
            f"{where} lacks {counted(len(absent), 'case')} of today's: {some(absent)}"
            + why_absent(score.cases),
            "Run the system on today's cases: `goldsuite gate` with no version does.",
        )
    score.check_complete()
    if not any(case.status is Status.ANSWERED for case in score.cases):
        raise NoVerdictError(f"{where} has no answer to any case", "Check that the system runs.")


def check_tested(score: SuiteScore) -> None:
    """Raise if most answers had nothing to check, as with queries that find nothing."""
    for run in map(score.in_run, range(score.run_count)):
        untested = [case.id for case in run.cases if case.untested]
        if 2 * len(untested) > len(run.cases):
            raise NoVerdictError(
                f"only {len(run.cases) - len(untested):,} of the {counted(len(run.cases), 'case')} "
                f"of {score.name} were tested in {score.version}, and not {some(untested)}",
                "`goldsuite show CASE` says why. Mend the system, or take cases that it answers.",
            )


def proof(
    suite: OpenSuite, score: SuiteScore, diff: SuiteDiff | None, known: Collection[str] = ()
) -> Proof:
    """No rule can make a missing answer acceptable here: only a waiver, or its being `known`."""
    settings = suite.settings
    waived = score.waived
    excused = waived.union(known)
    failed = [case for case in score.cases if case.failure_rate and case.id not in excused]
    breaches: list[Breach] = []
    if settings.mode != "evaluation":
        breaches += blame([case.id for case in failed], "with no output")
    if not any(case.has_answer for case in score.cases):
        breaches.append(Breach("no case has an answer with anything in it"))
    if diff:
        lost = [case.id for case in diff.cases if is_lost(case) and case.id not in waived]
        breaches += blame(lost, f"answered in {diff.old.version} and not now")
    if diff and settings.mode == "evaluation" and settings.gate.max_new_penalty is None:
        added = {case.id for case in diff.lacked}
        new = [case.id for case in failed if case.id in added and case.id not in lost]
        breaches += blame(new, f"with no output, and not in {diff.old.version}")
    breaches += _shortfalls(score, diff)
    blamed = {id for breach in breaches for id in breach.cases}
    rest = [case.id for case in failed if case.id not in blamed]
    warnings = [f"the system gave no output for {counted(len(rest), 'case')}: {some(rest)}"]
    return Proof(breaches, list(_scope(suite)), warnings if rest else ())


def _scope(suite: OpenSuite) -> Iterator[str]:
    if suite.is_partial:
        part = f"{len(suite.planned):,} of {counted(len(suite.cases), 'case')}"
        yield f"This verdict is on only part of the suite: {part}, by {suite.selection}"


def is_lost(case: CaseDiff) -> bool:
    """Whether an answer that always came now fails at times, or one that came at times never."""
    before = [run.has_answer for run in case.old.each_run]
    now = [run.has_answer for run in case.new.each_run]
    return (all(before) and not all(now)) or (any(before) and not any(now))


def _shortfalls(score: SuiteScore, diff: SuiteDiff | None) -> list[Breach]:
    """The task's own reasons, from the first run that gives any."""
    waived = score.waived

    def cases(side: SuiteScore, run: int) -> list[CaseScore]:
        return [case for case in side.in_run(run % side.run_count).cases if case.id not in waived]

    for run in range(score.run_count):
        old = cases(diff.old, run) if diff else None
        new = cases(diff.new if diff else score, run)
        if found := [Breach(*shortfall) for shortfall in score.task.checks.shortfalls(old, new)]:
            return found
    return []
