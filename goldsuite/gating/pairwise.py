"""The proofs of a pairwise suite, whose result is known from a sample until all is judged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf

from goldsuite.gating import result, trial
from goldsuite.gating.limits import Limited
from goldsuite.model.diffs import Breach, Proof, SuiteDiff, SuiteVerdict, blame
from goldsuite.model.errors import InputError, NoVerdictError, counted
from goldsuite.model.pairwise import AnswerChange, Estimate, UnlabelledDiff
from goldsuite.model.scores import SuiteScore, total
from goldsuite.scoring import estimates, unscored
from goldsuite.scoring.answers import Answers
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.settings import Limits, SuiteSettings

_APPLICABLE = {
    *("baseline", "max_delta", "max_broken", "significance", "min_compared"),
    *("max_latency", "max_removed", "min_coverage", "tags"),
}


class Undecided(Breach, frozen=True):
    """Too little is judged to say whether a limit holds. Alone, it is no verdict."""


def check_limits(suite: OpenSuite) -> None:
    """The decided cases are those on which versions disagreed, so their metrics prove nothing."""
    gate = suite.settings.gate
    tables: dict[str, Limits] = {f"gate.tags.{tag}": own for tag, own in gate.tags.items()}
    for table, limits in {"gate": gate, **tables}.items():
        for key in sorted(limits.model_fields_set - _APPLICABLE):
            raise suite.error(
                f"{table}.{key}",
                f"`{key}` needs a golden for every case, and {suite.name} is a pairwise suite",
                "Limit it by `max_delta` and `max_broken`, and set this on an evaluation suite.",
            )


def check_decided(verdicts: Sequence[SuiteVerdict]) -> None:
    """Raise if cases wait for their verdict, unless something has failed without them."""
    breaches = [breach for verdict in verdicts for breach in verdict.breaches]
    if not breaches or not all(isinstance(breach, Undecided) for breach in breaches):
        return
    waiting = [verdict for verdict in verdicts if verdict.breaches]
    causes = [f"{verdict.name}: {'; '.join(verdict.reasons)}" for verdict in waiting]
    cure = "Judge them until the result is settled, and gate again: "
    raise NoVerdictError("\n".join(causes), cure + ", ".join(map(_review_command, waiting)))


def _review_command(verdict: SuiteVerdict) -> str:
    assert verdict.diff
    sides = f"--version {verdict.score.version} --baseline {verdict.diff.old.version}"
    return f"`goldsuite review {verdict.name} {sides}`"


def of_trial(suite: OpenSuite, score: SuiteScore, new: Answers, diff: UnlabelledDiff) -> Proof:
    """An evaluation suite's proof, in which a lost answer needs no golden."""
    tried = unscored.with_blanks(score, suite, new)
    declared = replace(suite.declared, settings=_as_evaluation(suite.settings))
    proof = trial.proof(replace(suite, declared=declared), tried, diff)
    lost = [change.id for change in diff.answers.queue if change.is_lost]
    breaches = blame(lost, f"answered in {diff.old.version} and not now")
    return replace(proof, breaches=[*proof.breaches, *breaches])


def _as_evaluation(settings: SuiteSettings) -> SuiteSettings:
    return settings.model_copy(update={"mode": "evaluation"})


def of_result(
    suite: OpenSuite, score: SuiteScore, diff: UnlabelledDiff, latency: float | None
) -> Proof:
    """Raises `InputError` if too few cases can be compared for the limits to mean anything."""
    gate, baseline = suite.settings.gate, diff.old.version
    part = f"{result.compared(diff):,} of {counted(len(suite.planned), 'case')}"
    if round(result.compared(diff) - gate.min_compared * len(suite.planned), 9) < 0:
        raise InputError(
            f"only {part} of {suite.name} can be compared with {baseline}, "
            f"under min_compared = {gate.min_compared:g}",
            "Record a baseline on today's corpus, or take a git revision as the baseline.",
        )
    breaches = [*_Standing(gate, diff, diff.answers.order, score.waived).breaches()]
    breaches += result.slowness(gate, latency)
    for tag, limits in gate.tags.items():
        found = _of_tag(suite, tag, limits, diff, score.waived)
        breaches += (type(one)(f"tag {tag}: {one.reason}", one.cases) for one in found)
    if not all(isinstance(breach, Undecided) for breach in breaches):
        breaches = [breach for breach in breaches if not isinstance(breach, Undecided)]
    return Proof(breaches, [f"Compared {part} with {baseline}"], diff.warnings)


def _of_tag(
    suite: OpenSuite, tag: str, limits: Limits, diff: UnlabelledDiff, waived: set[str]
) -> Iterator[Breach]:
    if "max_delta" not in limits.model_fields_set:
        limits = limits.model_copy(update={"max_delta": inf})
    cases = suite.cases
    is_of_corpus = any(tag in cases.tags[index] for index in cases.without_golden)
    if diff.answers.queue and not is_of_corpus:
        waiting = counted(len(diff.answers.queue), "case")
        yield Undecided(f"only a golden can give this tag, so it waits for all {waiting}")
        return
    old, new = (s.only([c for c in s.cases if tag in c.tags]) for s in (diff.old, diff.new))
    own = replace(diff, old=old, new=new, cases=[c for c in diff.cases if tag in c.new.tags])
    order = [change for change in diff.answers.order if tag in change.tags]
    yield from _Standing(limits, own, order, waived).breaches()


def allows_for_luck(gate: Limits, diff: SuiteDiff) -> bool:
    """Whether a rise over `max_delta` may pass, which only all the judged cases can tell."""
    return gate.significance is not None or max(diff.old.run_count, diff.new.run_count) > 1


@dataclass(frozen=True)
class _Standing:
    """Some changed answers against their limits."""

    limits: Limits
    diff: SuiteDiff
    order: Sequence[AnswerChange]
    waived: set[str]

    def breaches(self) -> Iterator[Breach]:
        limited = Limited.of(self.limits, self.diff, self.waived)
        # No credit comes of a baseline's outage.
        order = [change for change in self.order if not change.is_first_answer]
        waiting = sum(not change.is_judged for change in order)
        if not waiting:
            yield from limited.penalty_breaches()
            return
        # What waivers forgive is taken off afterwards. Leaving those cases out would bias the rest.
        deltas = estimates.judged_deltas(order, self.diff)
        besides = total([limited.delta, -total(deltas.values())])
        yield from self._of_sample(estimates.estimated(order, deltas, besides), waiting)
        yield from self._of_broken(limited, waiting)

    def _of_sample(self, estimate: Estimate, waiting: int) -> Iterator[Breach]:
        limit = self.limits.max_delta
        change = f"the penalty changed by {estimate}"
        if estimate.low > limit and not allows_for_luck(self.limits, self.diff):
            worse = tuple(case.id for case in self.diff.cases if case.delta > 0)
            yield Breach(f"{change}, over max_delta = {limit:g}", worse)
        elif estimate.high > limit:
            yield Undecided(f"{_wait(waiting)}: {change}, and max_delta = {limit:g}")

    def _of_broken(self, limited: Limited, waiting: int) -> Iterator[Breach]:
        if (most := self.limits.max_broken) is None:
            return
        counting = {case.id for case in limited.new.cases}
        broken = [case.id for case in self.diff.cases if case.broken and case.id in counting]
        if len(broken) > most:
            yield from blame(broken, f"broken, over max_broken = {most}")
        elif len(broken) + waiting > most:
            yield Undecided(f"{_wait(waiting)}: more than max_broken = {most} may be broken")


def _wait(cases: int) -> str:
    return f"{counted(cases, 'case')} {'waits' if cases == 1 else 'wait'} for review"
