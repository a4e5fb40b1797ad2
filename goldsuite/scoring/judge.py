"""The gate's decision on one suite whose cases have all been accounted for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from math import inf

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.diffs import Breach, CaseDiff, SuiteDiff, SuiteVerdict, blame
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.scores import SuiteScore, Waived
from goldsuite.model.views import Note
from goldsuite.scoring.limits import Limited, newly_answered
from goldsuite.suites.settings import GateSettings, Limits, SuiteSettings, Waiver


def judge(
    settings: SuiteSettings, score: SuiteScore, diff: SuiteDiff | None, latency: float | None
) -> SuiteVerdict:
    """`latency` is the version's 95th percentile, in seconds.

    Raises `InputError` if too few cases can be compared for the limits to mean anything.
    """
    waived = {waiver.case for waiver in score.waivers if waiver.state == "applied"}
    judged = [case for case in score.cases if case.id not in waived]
    breaches = [
        *_by_mode(settings.mode, judged),
        *_lost_answers(score, diff, waived),
        *_shortfalls(score, diff, waived),
    ]
    bounds = [*_bounds(settings.gate, score), *_slowness(settings.gate, latency)]
    tag_notes = []
    for tag, limits in settings.gate.tags.items():
        if any(tag in case.tags for case in score.cases):
            found = _of_tag(settings.mode, tag, limits, score, diff, waived)
            bounds += (Breach(f"tag {tag}: {breach.reason}", breach.cases) for breach in found)
        else:
            tag_notes.append(f"No case here has the tag {tag}, so its limits were not applied")
    if diff is None:
        cases = len(score.cases)
        note = f"Compared {counted(cases, 'case')} with the golden, and none with a baseline"
        return SuiteVerdict(
            settings.mode,
            score,
            None,
            breaches + bounds,
            cases,
            [note, *tag_notes],
            [*score.warnings, *_warnings(score.remarks)],
        )
    limited = Limited.of(settings.gate, diff, waived)
    compared = len(diff.new.cases) - len(newly_answered(diff))
    if settings.mode == "evaluation":
        breaches += limited.penalty_breaches()
        breaches += _uncompared(settings.gate, score, diff, compared, waived)
    breaches += limited.drop_breaches()
    warnings = [*diff.warnings, *_warnings(diff.remarks), *limited.warnings()]
    if diff.removed:
        warnings.append(
            f"{diff.old.version} has {counted(len(diff.removed), 'case')} that today's suite "
            f"lacks: {some(diff.removed)}"
        )
    notes = [*_notes(score, diff, limited, compared), *tag_notes]
    return SuiteVerdict(settings.mode, score, diff, breaches + bounds, compared, notes, warnings)


def _of_tag(
    mode: str, tag: str, limits: Limits, score: SuiteScore, diff: SuiteDiff | None, waived: set[str]
) -> Iterator[Breach]:
    """The breaches of the limits that a tag's table states, on the cases that have the tag."""

    def tagged(whole: SuiteScore) -> SuiteScore:
        return whole.only([case for case in whole.cases if tag in case.tags])

    own = replace(tagged(score), name=f"{score.name} with the tag {tag}")
    yield from _bounds(limits, own)
    if diff is None or not limits.needs_baseline:
        return
    own_diff = replace(
        diff,
        old=tagged(diff.old),
        new=tagged(diff.new),
        cases=[case for case in diff.cases if tag in case.new.tags],
        added=[case for case in diff.added if tag in case.tags],
    )
    if "max_delta" not in limits.model_fields_set:
        limits = limits.model_copy(update={"max_delta": inf})
    limited = Limited.of(limits, own_diff, waived)
    if mode == "evaluation":
        compared = len(own_diff.new.cases) - len(newly_answered(own_diff))
        yield from limited.penalty_breaches()
        yield from _uncompared(limits, own, own_diff, compared, waived)
    yield from limited.drop_breaches()


def _warnings(remarks: Sequence[Note]) -> list[str]:
    return [note.text for note in remarks if note.is_warning]


def standing(waiver: Waiver, case: CaseScore | None, today: date) -> Waived:
    """What a waiver does for its case in one version."""
    if case is None:
        state = "stale"
    elif waiver.until and waiver.until < today:
        state = "expired"
    elif waiver.max_penalty is not None and case.penalty > waiver.max_penalty:
        state = "exceeded"
    else:
        state = "applied" if case.diverges or not case.has_answer else "unused"
    return Waived(waiver.case, waiver.reason, waiver.until, state)


def _by_mode(mode: str, cases: Sequence[CaseScore]) -> Iterator[Breach]:
    if mode == "evaluation":
        return
    # No rule can make a missing answer acceptable here.
    yield from blame([c.id for c in cases if c.status is Status.FAILED], "with no output")
    answered = [case for case in cases if case.status is Status.ANSWERED]
    if mode == "snapshot":
        yield from blame([c.id for c in answered if c.diverges], "no longer as in the snapshot")
    else:
        yield from blame([c.id for c in answered if c.penalty], "with a penalty")


def _lost_answers(score: SuiteScore, diff: SuiteDiff | None, waived: set[str]) -> Iterator[Breach]:
    if not any(case.has_answer for case in score.cases):
        yield Breach("no case has an answer with anything in it")
    if diff:
        lost = [case.id for case in diff.cases if _is_lost(case) and case.id not in waived]
        yield from blame(lost, f"answered in {diff.old.version} and not now")


def _is_lost(case: CaseDiff) -> bool:
    """Whether an answer that always came now fails at times, or one that came at times never."""
    before = [run.has_answer for run in case.old.each_run]
    now = [run.has_answer for run in case.new.each_run]
    return (all(before) and not all(now)) or (any(before) and not any(now))


def _shortfalls(score: SuiteScore, diff: SuiteDiff | None, waived: set[str]) -> list[Breach]:
    """The task's own reasons, from the first run that gives any."""

    def cases(side: SuiteScore, run: int) -> list[CaseScore]:
        return [case for case in side.in_run(run % side.run_count).cases if case.id not in waived]

    for run in range(score.run_count):
        old = cases(diff.old, run) if diff else None
        new = cases(diff.new if diff else score, run)
        if found := [Breach(*shortfall) for shortfall in score.task.shortfalls(old, new)]:
            return found
    return []


def _uncompared(
    gate: Limits, score: SuiteScore, diff: SuiteDiff, compared: int, waived: set[str]
) -> Iterator[Breach]:
    """Hold the cases that have no baseline to `max_new_penalty`, or else see that they are few."""
    too_few = round(compared - gate.min_compared * len(score.cases), 9) < 0
    if gate.max_new_penalty is not None:
        rest = [*diff.added, *(newly_answered(diff) if too_few else ())]
        costly = [c.id for c in rest if c.penalty > gate.max_new_penalty and c.id not in waived]
        yield from blame(costly, f"new and over max_new_penalty = {gate.max_new_penalty:g}")
    elif too_few:
        raise InputError(
            f"only {compared:,} of the {counted(len(score.cases), 'case')} of {score.name} can be "
            f"compared with {diff.old.version}, under min_compared = {gate.min_compared:g}",
            "Record a baseline on today's cases, or set `max_new_penalty` to judge the rest.",
        )


def _notes(score: SuiteScore, diff: SuiteDiff, limited: Limited, compared: int) -> Iterator[str]:
    baseline = diff.old.version
    yield f"Compared {compared:,} of {counted(len(score.cases), 'case')} with {baseline}"
    if left_out := [case.id for case in newly_answered(diff)]:
        yield (
            f"The limits apply to the cases that {baseline} answered, where the penalty changed "
            f"by {round(limited.delta, 3):+,}; it had no output for "
            f"{counted(len(left_out), 'case')}: {some(left_out)}"
        )


def _bounds(gate: Limits, score: SuiteScore) -> Iterator[Breach]:
    for name in {**gate.min, **gate.max}:
        metric = score.metrics.get(name)
        if metric is None or not metric.applies:
            yield Breach(f"{name} has a limit, but there was nothing to measure it on")
        elif metric.value < gate.min.get(name, -inf):
            yield Breach(f"{name} is {metric.value:.4f}, under the floor of {gate.min[name]:g}")
        elif metric.value > gate.max.get(name, inf):
            yield Breach(f"{name} is {metric.value:.4f}, over the ceiling of {gate.max[name]:g}")


def _slowness(gate: GateSettings, latency: float | None) -> Iterator[Breach]:
    if gate.max_latency is not None and latency is not None and latency > gate.max_latency:
        yield Breach(f"95% latency is {latency:.3g} s, over max_latency = {gate.max_latency:g}")
