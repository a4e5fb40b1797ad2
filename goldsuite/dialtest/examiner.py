"""Putting variants to the system, and judging its answers as the suite would."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from goldsuite.dialtest.variants import Trial, Variant
from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.errors import NoVerdictError
from goldsuite.model.system import System
from goldsuite.scoring.rules import Pricing


@dataclass
class Examiner:
    system: System
    pricing: Pricing
    with_slots: bool
    step: Callable[[int], None]
    _has_answered: bool = False

    def trials(self, variants: Sequence[Variant]) -> Iterator[Trial]:
        """In the order that the answers come. One that could not be asked ends the search."""
        waiting = {variant.id: variant for variant in variants}
        reasons = []
        for outcome in self._outcomes([variant.case for variant in variants]):
            self.step(1)
            self._has_answered |= outcome.status is Status.ANSWERED
            reasons += [outcome.reason] if outcome.reason else []
            if outcome.status.ran:
                yield self._judged(waiting.pop(outcome.id), outcome)
        if waiting or not self._has_answered:
            raise NoVerdictError(
                f"the system did not answer: {reasons[-1] if reasons else 'it skipped a case'}",
                "Check that `goldsuite run` works for the suite.",
            )

    def _outcomes(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        """Variants are neighbours only by chance, so those that a parser merged go again, alone."""
        merged: set[str] = set()
        holds_others = False
        for outcome in self.system.answer(cases):
            if outcome.joined or holds_others:
                merged.add(outcome.id)
            else:
                yield outcome
            holds_others = outcome.joined
        for case in cases:
            if case.id in merged:
                yield from self.system.answer([case])

    def _judged(self, variant: Variant, outcome: Outcome) -> Trial:
        case, task = variant.case, self.system.task
        if outcome.status is Status.ANSWERED:
            (comparison,) = task.compare([case], outcome.output, frozenset())
            impurity = variant.seed.impurity(case, outcome.output, self.with_slots)
        else:
            comparison, impurity = task.unanswered(case), None
        priced = self.pricing.price(comparison, case.tags)
        return Trial(variant, tuple(d for d in variant.seed.blamed(priced) if d.penalty), impurity)
