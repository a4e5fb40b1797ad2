"""Putting variants to the system, and judging its answers as the suite would."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from goldsuite.dialtest.variants import Variant, VariantTrial
from goldsuite.model.batches import Batch
from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.errors import NoVerdictError
from goldsuite.model.system import System
from goldsuite.scoring.rules import Pricing
from goldsuite.systems.screening import screened_answers

_BATCH = 250
"""Comparing one case alone costs about as much as comparing fifty."""


@dataclass
class Examiner:
    system: System
    pricing: Pricing
    with_slots: bool
    step: Callable[[int], None]
    _has_answered: bool = False
    _known: dict[str, Outcome] = field(default_factory=dict)

    def trials(self, variants: Sequence[Variant]) -> Iterator[VariantTrial]:
        """In the order that the answers come. One that could not be asked ends the search."""
        by_id = {variant.id: variant for variant in variants}
        ran = []
        try:
            for outcome in self._ran([variant.case for variant in variants]):
                output = outcome.output if outcome.status is Status.ANSWERED else None
                ran.append((by_id[outcome.id], output))
        finally:  # An interrupted search keeps the answers that it has.
            for first in range(0, len(ran), _BATCH):
                yield from self._judged(ran[first : first + _BATCH])

    def answered(self, cases: Sequence[Case]) -> list[tuple[Case, str]]:
        """The cases that get an answer, each with it. `trials` will not ask of them again."""
        self._known |= {outcome.id: outcome for outcome in self._ran(cases)}
        pairs = ((case, self._known[case.id]) for case in cases)
        return [(case, own.output) for case, own in pairs if own.status is Status.ANSWERED]

    def _ran(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        """An outcome for each case, or else `NoVerdictError` after the last that there is."""
        yield from (self._known[case.id] for case in cases if case.id in self._known)
        fresh = [case for case in cases if case.id not in self._known]
        waiting = {case.id for case in fresh}
        reasons = []
        for outcome in self._outcomes(fresh) if fresh else ():
            self.step(1)
            self._has_answered |= outcome.status is Status.ANSWERED
            reasons += [outcome.reason] if outcome.reason else []
            if outcome.status.ran:
                waiting.remove(outcome.id)
                yield outcome
        if waiting or not self._has_answered:
            raise NoVerdictError(
                f"the system did not answer: {reasons[-1] if reasons else 'it skipped a case'}",
                "Check that `goldsuite run` works for the suite.",
            )

    def _outcomes(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        """Variants are neighbours only by chance, so those that a parser merged go again, alone."""
        merged: set[str] = set()
        holds_others = False
        for outcome in screened_answers(self.system, cases):
            if outcome.joined or holds_others:
                merged.add(outcome.id)
            else:
                yield outcome
            holds_others = outcome.joined
        for case in cases:
            if case.id in merged:
                yield from screened_answers(self.system, [case])

    def _judged(self, ran: Sequence[tuple[Variant, str | None]]) -> Iterator[VariantTrial]:
        task = self.system.task
        batch = Batch.of([([variant.case], output) for variant, output in ran])
        comparisons = task.compare_batch(batch, frozenset()).one_by_one(task.traits)
        for (variant, output), comparison in zip(ran, comparisons, strict=True):
            case, seed = variant.case, variant.seed
            impurity = None if output is None else seed.impurity(case, output, self.with_slots)
            priced = self.pricing.price(comparison, case.tags)
            yield VariantTrial(
                variant, tuple(d for d in seed.blamed(priced) if d.penalty), impurity
            )
