"""The gate's decision on one suite whose cases have all been accounted for."""

from collections.abc import Iterator, Sequence
from datetime import date

from goldsuite.config import GateSettings, SuiteSettings, Waiver
from goldsuite.model.cases import Status
from goldsuite.model.diffs import Breach, SuiteDiff, SuiteVerdict
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import CaseScore, SuiteScore, Waived, total
from goldsuite.scoring import statistics


def judge(
    settings: SuiteSettings, score: SuiteScore, diff: SuiteDiff | None, latency: float | None
) -> SuiteVerdict:
    """`latency` is the version's 95th percentile, in seconds."""
    waived = {waiver.case for waiver in score.waivers if waiver.state == "applied"}
    judged = [case for case in score.cases if case.id not in waived]
    breaches = [
        *_by_mode(settings.mode, judged),
        *_lost_answers(score, diff, waived),
        *_shortfalls(score, diff, waived),
        *(_limits(settings.gate, diff, waived) if diff and settings.mode == "evaluation" else ()),
        *_bounds(settings.gate, score, latency),
    ]
    return SuiteVerdict(settings.mode, score, diff, breaches)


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


def _blame(ids: Sequence[str], what: str) -> Iterator[Breach]:
    if ids:
        yield Breach(f"{counted(len(ids), 'case')} {what}: {some(ids)}", tuple(ids))


def _by_mode(mode: str, cases: Sequence[CaseScore]) -> Iterator[Breach]:
    if mode == "evaluation":
        return
    # No rule can make a missing answer acceptable here.
    yield from _blame([c.id for c in cases if c.status is Status.FAILED], "with no output")
    answered = [case for case in cases if case.status is Status.ANSWERED]
    if mode == "snapshot":
        yield from _blame([c.id for c in answered if c.diverges], "no longer as in the snapshot")
    else:
        yield from _blame([c.id for c in answered if c.penalty], "with a penalty")


def _lost_answers(score: SuiteScore, diff: SuiteDiff | None, waived: set[str]) -> Iterator[Breach]:
    if not any(case.has_answer for case in score.cases):
        yield Breach("no case has an answer with anything in it")
    if diff:
        lost = [c.id for c in diff.cases if c.old.has_answer and not c.new.has_answer]
        what = f"answered in {diff.old.version} and not now"
        yield from _blame([id for id in lost if id not in waived], what)


def _shortfalls(score: SuiteScore, diff: SuiteDiff | None, waived: set[str]) -> Iterator[Breach]:
    old = [case for case in diff.old.cases if case.id not in waived] if diff else None
    new = [case for case in (diff.new if diff else score).cases if case.id not in waived]
    return (Breach(*shortfall) for shortfall in score.task.shortfalls(old, new))


def _limits(gate: GateSettings, diff: SuiteDiff, waived: set[str]) -> Iterator[Breach]:
    # A waiver forgives a rise, and takes no improvement away.
    cases = [case for case in diff.cases if case.delta < 0 or case.id not in waived]
    changes = [case.delta for case in cases]
    if (delta := total(changes)) > gate.max_delta:
        reason = f"the penalty changed by {delta:+,}, over max_delta = {gate.max_delta:g}"
        worse = tuple(case.id for case in cases if case.delta > 0)
        if gate.significance is None:
            yield Breach(reason, worse)
        elif (p_value := statistics.p_value(changes)) < gate.significance:
            yield Breach(f"{reason} (p = {p_value:.2g})", worse)
    broken = [case.id for case in cases if case.broken]
    if gate.max_broken is not None and len(broken) > gate.max_broken:
        yield from _blame(broken, f"broken, over max_broken = {gate.max_broken}")
    if (most := gate.max_new_penalty) is not None:
        costly = [case.id for case in diff.added if case.penalty > most and case.id not in waived]
        yield from _blame(costly, f"new and over max_new_penalty = {most:g}")


def _bounds(gate: GateSettings, score: SuiteScore, latency: float | None) -> Iterator[Breach]:
    for name in {**gate.min, **gate.max}:
        metric = score.metrics[name]
        if not metric.applies:
            yield Breach(f"{name} has a limit, but there was nothing to measure it on")
        elif metric.value < gate.min.get(name, 0):
            yield Breach(f"{name} is {metric.value:.4f}, under the floor of {gate.min[name]:g}")
        elif metric.value > gate.max.get(name, 1):
            yield Breach(f"{name} is {metric.value:.4f}, over the ceiling of {gate.max[name]:g}")
    if gate.max_latency is not None and latency is not None and latency > gate.max_latency:
        yield Breach(f"95% latency is {latency:.3g} s, over max_latency = {gate.max_latency:g}")
