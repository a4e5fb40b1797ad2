"""Guarding a release: gather the evidence on each suite, and have the four proofs of it."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from goldsuite.analysis import coverage
from goldsuite.gating import best, known, pairwise, readiness, result, sides, trial, vanished
from goldsuite.gating.changes import Since, with_sentences
from goldsuite.gating.past import Past
from goldsuite.gating.removed import Departed, Retried
from goldsuite.model.diffs import Breach, Proof, Proofs, SuiteVerdict, Verdict
from goldsuite.model.names import LATEST
from goldsuite.model.pairwise import UnlabelledDiff
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import versions
from goldsuite.runner.passes import Workload
from goldsuite.runner.recording import RunOptions, record
from goldsuite.runner.revisions import Revision
from goldsuite.runner.versions import Recorded
from goldsuite.scoring import unscored
from goldsuite.scoring.suites import OpenSuite, narrowed, open_suites
from goldsuite.store.versions import Version
from goldsuite.suites.config import Project
from goldsuite.suites.known import KnownFailure
from goldsuite.suites.known import read as read_known
from goldsuite.suites.selection import ALL, Selection


@dataclass
class _Hearing:
    """One suite, and what is known of it before anything runs."""

    suite: OpenSuite
    baseline: Version | Revision | None
    uncovered: list[Breach]
    known_failures: dict[int, KnownFailure]
    since: Since | None = None
    departed: Departed = field(default_factory=Departed)


def _to_run(hearings: Sequence[_Hearing]) -> list[OpenSuite]:
    return [suite for hearing in hearings for suite in (hearing.suite, *hearing.departed.suites)]


def gate(
    project: Project,
    version: str | None = None,
    baseline: str | None = None,
    suites: Sequence[str] = (),
    selection: Selection = ALL,
    progress: Progress = SILENT,
    jobs: int = 1,
    repeat: int = 1,
    *,
    in_turn: bool = False,
) -> Verdict:
    """Judge a recorded version, or else run the systems and judge that.

    A caller that judges all of a project's suites `in_turn` says so, since one of them must then
    answer for the suites that have gone.
    """
    whole = open_suites(project, suites)
    opened = narrowed(whole, selection)
    for suite in opened:
        readiness.check_gate(suite)
    readiness.check_tags(whole)
    hearings = [_hearing(suite, baseline) for suite in opened]
    vanished.check(opened, () if in_turn else suites, baseline)
    is_first = in_turn and opened[0].name == next(iter(project.suites))
    with closing(Past(project)) as past:
        _look_back(hearings, whole, past, for_all=is_first or not suites)
        # Before the run: it may be long, and it replaces `latest`, which may be the baseline.
        old = _baselines(hearings, progress)
        if version is None:
            following = [h for h in hearings if sides.follows_latest(h.suite, baseline)]
            sides.set_apart(_to_run(following))
        new = _judged(hearings, version, Workload(jobs=jobs, repeat=repeat), progress)
        verdicts = [_verdict(hearing, old, new) for hearing in hearings]
    if version in (None, LATEST):
        passed = [h for h, verdict in zip(hearings, verdicts, strict=True) if verdict.passed]
        sides.release(_to_run([hearing for hearing in passed if not hearing.suite.is_partial]))
    pairwise.check_decided(verdicts)
    return Verdict(verdicts)


def _hearing(suite: OpenSuite, baseline: str | None) -> _Hearing:
    uncovered = list(coverage.breaches(suite))
    failures = known.by_place(suite, read_known(suite.project.root))
    return _Hearing(suite, sides.baseline_of(suite, baseline), uncovered, failures)


def _look_back(
    hearings: Sequence[_Hearing], whole: Sequence[OpenSuite], past: Past, *, for_all: bool
) -> None:
    """Find what has left each suite. The first with a baseline takes what belongs to none."""
    for hearing in hearings:
        if hearing.baseline and (earlier := past.of(hearing.suite, hearing.baseline)):
            hearing.since = Since(hearing.suite, earlier, past)
            hearing.departed.add_cases(hearing.since)
    first = next((hearing for hearing in hearings if hearing.since), None)
    if not (first and first.since and first.baseline):
        return
    heard = {hearing.suite.name for hearing in hearings}
    for suite in whole:  # The selection may have left it nothing, which it did not before.
        unselected = replace(suite, planned=(), selection=first.suite.selection)
        if suite.name not in heard and (earlier := past.of(unselected, first.baseline)):
            first.departed.add_cases(Since(unselected, earlier, past))
    if for_all:
        first.departed.add_suites(first.since, past)


def _baselines(hearings: Sequence[_Hearing], progress: Progress) -> dict[str, Recorded]:
    """By suite. The suites that share a revision are run together, so that it is built once."""
    at_revision: dict[Revision, list[OpenSuite]] = {}
    found: dict[str, Recorded] = {}
    for hearing in hearings:
        if isinstance(hearing.baseline, Revision):
            at_revision.setdefault(hearing.baseline, []).extend(_to_run([hearing]))
        elif hearing.baseline:
            found |= versions.of_each(_to_run([hearing]), hearing.baseline)
            sides.check_asked(hearing.suite, found[hearing.suite.name])
    for revision, suites in at_revision.items():
        found |= versions.of_each(suites, revision, progress)
    return found


def _judged(
    hearings: Sequence[_Hearing], version: str | None, workload: Workload, progress: Progress
) -> dict[str, Recorded]:
    suites = _to_run(hearings)
    if version is None:
        recordings = record(suites, RunOptions(workload=workload), progress)
        return {suite.name: versions.fresh(suite, recordings[suite.name]) for suite in suites}
    side = versions.locate(suites[0].project.root, version)
    found = versions.of_each(suites, side, progress)
    for hearing in hearings:
        if hearing.suite.name not in found:
            raise versions.lacking(hearing.suite, side)
    return found


def _verdict(hearing: _Hearing, old: dict[str, Recorded], new: dict[str, Recorded]) -> SuiteVerdict:
    suite, settings = hearing.suite, hearing.suite.settings
    baseline, judged = old.get(suite.name), new[suite.name]
    score = suite.score(judged.answers)
    trial.account_for_all(unscored.with_blanks(score, suite, judged.answers))
    of_sides = sides.proof(suite, hearing.baseline, baseline, judged)
    diff = None
    of_tests = Proof()
    removed = []
    if baseline and hearing.since:
        diff = hearing.since.diff(baseline.answers, judged.answers, score)
        diff = with_sentences(diff, hearing.departed.sentences)
        retried = Retried(hearing.since, hearing.departed, old, new)
        score = replace(score, waivers=retried.waivers(score, diff.tests.removed))
        of_tests = retried.proof(diff, score.waived)
        removed = retried.diffs
    excuses = known.Excuses(hearing.known_failures, score, diff)
    latency = _latency(suite, judged)
    if isinstance(diff, UnlabelledDiff):
        of_trial = pairwise.of_trial(suite, score, judged.answers, diff)
        of_result = pairwise.of_result(suite, score, diff, latency)
    else:
        of_trial = trial.proof(suite, score, diff, excuses.excused)
        of_result = result.proof(settings, score, diff, latency, excuses.excused)
    of_result = excuses.added_to(of_result)
    of_best = best.proof(suite, score, diff)
    of_result = replace(
        of_result,
        breaches=[*of_result.breaches, *of_best.breaches, *hearing.uncovered],
        notes=[*of_result.notes, *of_best.notes],
        warnings=[*of_result.warnings, *of_best.warnings],
    )
    proofs = Proofs(of_sides, of_trial, of_result, of_tests)
    compared = result.compared(diff) if diff else len(score.cases)
    verdict = SuiteVerdict(settings.mode, score, diff, proofs, compared, removed)
    if verdict.passed:  # A check that has failed is evidence enough.
        trial.check_tested(score)
    return verdict


def _latency(suite: OpenSuite, judged: Recorded) -> float | None:
    latency = judged.provenance.latency
    if suite.settings.gate.max_latency is not None and latency is None:
        cause = f"{judged.answers.name} has no latency for {suite.name}, so it cannot be limited"
        raise suite.error("gate.max_latency", cause, "Run the system itself, or remove the limit.")
    return latency.p95 if latency else None
