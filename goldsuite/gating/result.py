"""The fourth proof: the result is no worse than the suite's mode and limits allow."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import inf

from goldsuite.gating.limits import Limited, newly_answered
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.diffs import Breach, Proof, SuiteDiff, blame
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.pairwise import UnlabelledDiff
from goldsuite.model.scores import SuiteScore
from goldsuite.model.views import Note
from goldsuite.suites.settings import GateSettings, Limits, SuiteSettings


def proof(
    settings: SuiteSettings,
    score: SuiteScore,
    diff: SuiteDiff | None,
    latency: float | None,
    known: Collection[str] = (),
) -> Proof:
    """`latency` is the version's 95th percentile, in seconds. `known` failures are excused from
    the mode's check, and from no limit.

    Raises `InputError` if too few cases can be compared for the limits to mean anything.
    """
    waived = score.waived
    excused = waived.union(known)
    breaches = list(_by_mode(settings.mode, [c for c in score.cases if c.id not in excused]))
    if diff is None:
        cases = counted(len(score.cases), "case")
        notes = [f"Compared {cases} with the golden, and none with a baseline"]
        warnings = [*score.warnings, *_warnings(score.remarks)]
    else:
        limited = Limited.of(settings.gate, diff, waived)
        breaches += _against_baseline(settings.mode, limited, score, diff, waived)
        notes = list(_notes(score, diff, limited))
        if settings.mode == "evaluation":
            notes += limited.notes()
        warnings = [*diff.warnings, *_warnings(diff.remarks), *limited.warnings()]
        if diff.removed:
            cases = counted(len(diff.removed), "case")
            lacking = f"{diff.old.version} has {cases} that today's suite lacks"
            warnings.append(f"{lacking}: {some(diff.removed)}")
    breaches += _bounds(settings.gate, score)
    breaches += slowness(settings.gate, latency)
    for tag, limits in settings.gate.tags.items():
        if any(tag in case.tags for case in score.cases):
            found = _of_tag(settings.mode, tag, limits, score, diff, waived)
            breaches += (Breach(f"tag {tag}: {breach.reason}", breach.cases) for breach in found)
        else:
            notes.append(f"No case here has the tag {tag}, so its limits were not applied")
    return Proof(breaches, notes, warnings)


def compared(diff: SuiteDiff) -> int:
    """How many cases the baseline has an outcome to compare with."""
    if isinstance(diff, UnlabelledDiff):
        return diff.answers.common - sum(change.is_first_answer for change in diff.answers.order)
    return len(diff.new.cases) - len(newly_answered(diff))


def _against_baseline(
    mode: str, limited: Limited, score: SuiteScore, diff: SuiteDiff, waived: set[str]
) -> Iterator[Breach]:
    if mode == "evaluation":
        yield from limited.penalty_breaches()
        yield from _uncompared(limited.gate, score, diff, waived)
    yield from limited.drop_breaches()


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
    yield from _against_baseline(mode, limited, own, own_diff, waived)


def _warnings(remarks: Sequence[Note]) -> list[str]:
    return [note.text for note in remarks if note.is_warning]


def _by_mode(mode: str, cases: Sequence[CaseScore]) -> Iterator[Breach]:
    if mode == "evaluation":
        return
    answered = [case for case in cases if case.status is Status.ANSWERED]
    if mode == "snapshot":
        yield from blame([c.id for c in answered if c.diverges], "no longer as in the snapshot")
    else:
        yield from blame([c.id for c in answered if c.penalty], "with a penalty")


def _uncompared(
    gate: Limits, score: SuiteScore, diff: SuiteDiff, waived: set[str]
) -> Iterator[Breach]:
    """Hold the cases that have no baseline to `max_new_penalty`, or else see that they are few."""
    matched = compared(diff)
    too_few = round(matched - gate.min_compared * len(score.cases), 9) < 0
    if gate.max_new_penalty is not None:
        rest = {
            c.id: c for c in (*diff.lacked, *(newly_answered(diff) if too_few else ()))
        }.values()
        costly = [c.id for c in rest if c.penalty > gate.max_new_penalty and c.id not in waived]
        yield from blame(costly, f"new and over max_new_penalty = {gate.max_new_penalty:g}")
    elif too_few:
        raise InputError(
            f"only {matched:,} of the {counted(len(score.cases), 'case')} of {score.name} can be "
            f"compared with {diff.old.version}, under min_compared = {gate.min_compared:g}",
            "Record a baseline on today's cases, or set `max_new_penalty` to judge the rest.",
        )


def _notes(score: SuiteScore, diff: SuiteDiff, limited: Limited) -> Iterator[str]:
    baseline = diff.old.version
    yield f"Compared {compared(diff):,} of {counted(len(score.cases), 'case')} with {baseline}"
    if left_out := [case.id for case in newly_answered(diff)]:
        yield (
            f"The limits apply to the cases that {baseline} answered, where the penalty changed "
            f"by {round(limited.delta, 3):+,}; it had no output for "
            f"{counted(len(left_out), 'case')}: {some(left_out)}"
        )
    if limited.delta != diff.delta and (diff.accepted or diff.tests.added):
        yield (
            "Accepted and added cases earn no credit: for the limits, the penalty changed by "
            f"{round(limited.delta, 3):+,}"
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


def slowness(gate: GateSettings, latency: float | None) -> Iterator[Breach]:
    if gate.max_latency is not None and latency is not None and latency > gate.max_latency:
        yield Breach(f"95% latency is {latency:.3g} s, over max_latency = {gate.max_latency:g}")
