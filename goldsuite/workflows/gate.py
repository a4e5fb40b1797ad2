"""Guarding a release: account for every case, then judge."""

from collections.abc import Sequence
from dataclasses import replace

from goldsuite.model.case_scores import why_absent
from goldsuite.model.cases import Status
from goldsuite.model.diffs import Breach, SuiteVerdict, Verdict
from goldsuite.model.errors import NoVerdictError, counted, some
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import SuiteScore
from goldsuite.runner import inputs, vanished, versions
from goldsuite.runner.passes import Workload
from goldsuite.runner.recording import RunOptions, record
from goldsuite.runner.versions import Recorded
from goldsuite.scoring import coverage, differ
from goldsuite.scoring.judge import judge
from goldsuite.scoring.suites import OpenSuite, check_gate, check_tags, narrowed, open_suites
from goldsuite.suites.config import Project
from goldsuite.suites.selection import ALL, Selection


def gate(
    project: Project,
    version: str | None = None,
    baseline: str | None = None,
    suites: Sequence[str] = (),
    selection: Selection = ALL,
    progress: Progress = SILENT,
    jobs: int = 1,
    repeat: int = 1,
) -> Verdict:
    """Judge a recorded version, or else run the systems and judge that."""
    whole = open_suites(project, suites)
    opened = narrowed(whole, selection)
    for suite in opened:
        check_gate(suite)
    uncovered = [list(coverage.breaches(suite)) for suite in opened]
    check_tags(whole)
    # Before the run: it may be long, and it replaces `latest`, which may be the baseline.
    baselines = [_baseline(suite, baseline, progress) for suite in opened]
    _check_none_vanished(opened, suites, baseline)
    if version is None:
        recordings = record(
            opened, RunOptions(workload=Workload(jobs=jobs, repeat=repeat)), progress
        )
        judged = [versions.fresh(suite, recordings[suite.name]) for suite in opened]
    else:
        judged = [versions.required(suite, version, progress) for suite in opened]
    return Verdict(list(map(_verdict, opened, judged, baselines, uncovered)))


def _check_none_vanished(
    opened: Sequence[OpenSuite], names: Sequence[str], baseline: str | None
) -> None:
    """A group must not shrink unseen: the file that is gone may be the one that would fail."""
    for suite in vanished.whole_groups(opened, names):
        name = suite.suite.settings.gate.baseline if baseline is None else baseline
        if name is not None and (gone := vanished.suites(suite, name)):
            raise suite.error(
                "each",
                f"the baseline {name} has {some(gone)}, which `each` no longer finds",
                "Restore the file, take a baseline without it, or name the rest with --suite.",
            )


def _baseline(suite: OpenSuite, named: str | None, progress: Progress) -> Recorded | None:
    settings = suite.suite.settings
    name = settings.gate.baseline if named is None else named
    evaluation = settings.mode == "evaluation"
    if name is not None:
        find = versions.required if evaluation else versions.recorded
        if named is not None:
            return find(suite, name, progress)
        with suite.project.file.reading(["suites", suite.suite.table, "gate", "baseline"]):
            return find(suite, name, progress)
    table = f"[suites.{suite.suite.table}.gate]"
    if evaluation and not settings.gate.does_without_baseline:
        raise suite.error(
            "gate",
            f"the evaluation suite {suite.name} has no baseline to be judged against",
            f'Give --baseline, or set `baseline = "VERSION"` under {table}.',
        )
    return None


def _verdict(
    suite: OpenSuite, judged: Recorded, baseline: Recorded | None, uncovered: Sequence[Breach]
) -> SuiteVerdict:
    settings = suite.suite.settings
    score = suite.score(judged.answers)
    _account_for_all(score)
    diff = None
    if baseline:
        _check_same_input(suite, judged, baseline)
        retired = () if suite.selection else baseline.answers.retired
        diff = differ.diff(suite.score(baseline.answers), score, retired)
    latency = judged.provenance.latency
    if settings.gate.max_latency is not None and latency is None:
        cause = f"{score.version} has no latency for {suite.name}, so it cannot be limited"
        raise suite.error("gate.max_latency", cause, "Run the system itself, or remove the limit.")
    verdict = judge(settings, score, diff, latency.p95 if latency else None)
    verdict = replace(verdict, breaches=[*verdict.breaches, *uncovered])
    if not suite.is_partial:
        return verdict
    part = f"{len(suite.planned):,} of {counted(len(suite.cases), 'case')}"
    note = f"This verdict is on only part of the suite: {part}, by {suite.selection}"
    return replace(verdict, notes=[note, *verdict.notes])


def _check_same_input(suite: OpenSuite, judged: Recorded, baseline: Recorded) -> None:
    """A system that is given the golden's tokens has an easier task than one given raw text."""
    took_tokens = {inputs.took_tokens(version.provenance) for version in (judged, baseline)}
    if took_tokens == {True, False} and suite.suite.settings.mode == "evaluation":
        raise suite.error(
            "gate.baseline",
            f"{baseline.answers.name} and {judged.answers.name} did not get the same input: "
            "one had the golden's tokens, and the other raw text",
            "Record a baseline with today's `input`.",
        )


def _account_for_all(score: SuiteScore) -> None:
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
