"""Running cases through a system, so that the outcomes do not depend on how they were batched."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, pairwise

from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.errors import NoVerdictError
from goldsuite.runner.workers import CaseBatch, Group, SystemRecipe, Workers

_FAILURES_TO_DOUBT = 3
_SAMPLE = 8


class NothingAnswered(NoVerdictError):
    """The system fails on every case that it was given."""


class _Outcomes:
    """The outcomes so far. Cases that the system merged come and go together."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.places = {case.id: place for place, case in enumerate(cases)}
        self.outcomes: list[Outcome | None] = [None] * len(cases)
        self.settled = self.answered = 0

    def add(self, group: Group) -> None:
        places = [self.places[outcome.id] for outcome in group]
        for place in places:
            self.remove(place)
        for place, outcome in zip(places, group, strict=True):
            self.outcomes[place] = outcome
        self.settled += len(group)
        self.answered += group[0].status is Status.ANSWERED

    def remove(self, place: int) -> None:
        if self.outcomes[place] is None:
            return
        first, stop = place, place + 1
        while self._is_joined(first):
            first -= 1
        while stop < len(self.outcomes) and self._is_joined(stop):
            stop += 1
        self.outcomes[first:stop] = [None] * (stop - first)
        self.settled -= stop - first

    def _is_joined(self, place: int) -> bool:
        return (outcome := self.outcomes[place]) is not None and outcome.joined

    def pending(self) -> list[int]:
        return [place for place, outcome in enumerate(self.outcomes) if outcome is None]


@dataclass
class Runner:
    """One pass over the cases."""

    recipe: SystemRecipe
    workers: Workers
    cases: Sequence[Case]
    journal: Callable[[Group], None]
    step: Callable[[int], None]

    def run(self, known: Iterable[Group] = ()) -> list[Outcome]:
        """One outcome for each case, in the cases' order. `known` is what need not be run."""
        so_far = _Outcomes(self.cases)
        for group in known:
            so_far.add(group)
        self.step(so_far.settled)
        # A server's client has its own idea of when to give up.
        trusted, cut = not self.recipe.spec.kind.replicable, True
        while pending := so_far.pending():
            seams = self._round(so_far, self._batches(pending, cut), trusted)
            if seams is None:
                self._sample(so_far)
                trusted = True
            elif seams:
                # A merge runs over the end of a batch: run both sides of it again, in one piece.
                for place in seams:
                    so_far.remove(place)
                cut = False
            else:
                break
        return [
            outcome or Outcome.not_run(case, "the system skipped it")
            for case, outcome in zip(self.cases, so_far.outcomes, strict=True)
        ]

    def _batches(self, pending: Sequence[int], cut: bool) -> list[CaseBatch]:
        with closing(self.recipe.spec.create(self.recipe.task, self.recipe.root)) as system:
            merges, cases = system.merges, self.cases
        count = min(self.workers.batches_for(len(pending)), len(pending)) if cut else 1
        borders = (len(pending) * number // count for number in range(count + 1))
        shares = [pending[start:stop] for start, stop in pairwise(borders)]
        if not merges:
            return [CaseBatch([cases[place] for place in share]) for share in shares]
        return [
            CaseBatch(
                cases[run.start : run.stop], cases[run.stop] if run.stop < len(cases) else None
            )
            for share in shares
            for run in _unbroken(share)
        ]

    def _round(
        self, so_far: _Outcomes, batches: Sequence[CaseBatch], trusted: bool
    ) -> list[int] | None:
        """The cases that were joined to a batch before theirs; None if all seems to fail."""
        seams, failures = [], 0
        with closing(self.workers.answer(batches)) as results:
            for batch, group in results:
                if batch.ahead and group[-1].id == batch.ahead.id:
                    seams.append(so_far.places[batch.ahead.id])
                    continue
                before = so_far.settled
                so_far.add(group)
                self.journal(group)
                self.step(so_far.settled - before)
                failures += group[0].status is Status.FAILED
                if failures >= _FAILURES_TO_DOUBT and not (trusted or so_far.answered or seams):
                    return None
        return seams

    def _sample(self, so_far: _Outcomes) -> None:
        """Give up, unless the system answers one of a few cases from all over the rest."""
        if not (pending := so_far.pending()):
            return
        spread = (pending[len(pending) * n // _SAMPLE - 1] for n in range(_SAMPLE, 0, -1))
        batches = [CaseBatch([self.cases[place]]) for place in dict.fromkeys(spread)]
        with closing(self.workers.answer(batches)) as results:
            if any(group[0].status is Status.ANSWERED for _, group in results):
                return
        tried = so_far.settled + len(batches)
        reason = next(outcome.reason for outcome in so_far.outcomes if outcome)
        raise NothingAnswered(
            f"the system answered no case of the {tried} that it was tried on: {reason}",
            f"Nothing was recorded. Try {self.recipe.spec.name} by hand, and check its settings.",
        )


def _unbroken(places: Sequence[int]) -> Iterator[range]:
    for _, run in groupby(enumerate(places), key=lambda pair: pair[1] - pair[0]):
        found = [place for _, place in run]
        yield range(found[0], found[-1] + 1)
