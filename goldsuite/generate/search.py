"""DialTest's search: rewrite, ask, and rewrite again those variants that raised the impurity."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from math import ceil
from random import Random
from statistics import fmean

from goldsuite.generate import Plan
from goldsuite.generate.examiner import Examiner
from goldsuite.generate.forecast import Forecast, Traits, traits
from goldsuite.generate.guard import Guard
from goldsuite.generate.operators import Operator, shuffled
from goldsuite.generate.rewrites import Wording
from goldsuite.generate.variants import Trial, Variant
from goldsuite.model.progress import Progress
from goldsuite.model.text import composed, one_line

_SEED_SHARE = 3
"""Trying the seeds as they are takes one part in this many of the budget that is left."""
_SPREAD = 5
"""While others have rewrites left, no seed gets more than this many even shares."""
_CHOICES = 4
"""How many rewrites guidance makes for each that it sends."""
_POOL = 64
"""How many batches of rewrites may wait to be sent."""
_ROUNDS, _SMALLEST_ROUND, _LARGEST_ROUND = 20, 16, 1024
_PATIENCE = 500
"""Refusals in a row after which an operator, which may be endless, is done with an utterance."""


def _doubt(trial: Trial) -> float:
    """The impurity, except that a system is often sure of a wrong answer."""
    return 1 if trial.failed else trial.gini or 0


@dataclass(eq=False)
class _Parent:
    trial: Trial
    operators: list[str]
    """Those that may still have a rewrite for it."""
    rewrites: dict[str, Iterator[Wording]] = field(default_factory=dict)
    children: list[Trial] = field(default_factory=list)

    @property
    def promise(self) -> float:
        return fmean(map(_doubt, (self.trial, *self.children)))


@dataclass(eq=False)
class _Family:
    """A seed, and those of its variants that are rewritten in their turn."""

    seed: Trial
    parents: list[_Parent]
    sent: int = 0


@dataclass(eq=False)
class _Candidate:
    """A rewrite that has been made, and may be sent."""

    family: _Family
    parent: _Parent
    variant: Variant

    @cached_property
    def traits(self) -> Traits:
        return traits(self.parent.trial, self.variant)


class Search:
    def __init__(
        self,
        plan: Plan,
        operators: Mapping[str, Operator],
        guard: Guard,
        examiner: Examiner,
        progress: Progress,
    ) -> None:
        self.seeds: list[Trial] = []
        """Those that are rewritten."""
        self.trials: list[Trial] = []
        self.sent, self.guided = 0, plan.guided
        self._plan, self._operators, self._guard = plan, operators, guard
        self._examiner, self._progress = examiner, progress
        self._random = Random(plan.seed)
        self._seen: set[str] = set()
        self._forecast = Forecast()

    def rounds(self, seeds: Sequence[Variant]) -> Iterator[None]:
        """Pauses after each batch. However it ends, `trials` has all that was answered."""
        waiting = shuffled((seed for seed in seeds if self._is_new(seed.wording)), self._random)
        # More seeds are taken only if those before run out of rewrites.
        while waiting and (left := self._plan.budget - self.sent) > 1:
            count = ceil(left / _SEED_SHARE)
            if usable := self._screen(waiting[:count]):
                yield from self._explore(usable)
            del waiting[:count]

    def _explore(self, seeds: Sequence[Trial]) -> Iterator[None]:
        budget = self._plan.budget
        families = [_Family(seed, [_Parent(seed, list(self._operators))]) for seed in seeds]
        size = min(max(budget // _ROUNDS, _SMALLEST_ROUND), _LARGEST_ROUND)
        share = most = _SPREAD * ceil((budget - self.sent) / len(families))
        pool: list[_Candidate] = []
        while self.sent < budget and (pool or any(family.parents for family in families)):
            wanted = min(size, budget - self.sent)
            pool += self._candidates(families, wanted * (_CHOICES if self.guided else 1), most)
            batch, pool = self._chosen(pool, wanted, most)
            del pool[_POOL * size :]
            if batch:
                self._try(batch)
                yield
            else:
                most += share

    def _is_new(self, wording: Wording) -> bool:
        before = len(self._seen)
        self._seen.add(composed(one_line(wording.text)))
        return len(self._seen) > before

    def _screen(self, seeds: Sequence[Variant]) -> list[Trial]:
        """Try seeds as they are. A variant of one that fails would mostly repeat the failure."""
        by_id = {trial.variant.case.id: trial for trial in self._examiner.trials(seeds)}
        tried = [by_id[seed.case.id] for seed in seeds]
        usable = [trial for trial in tried if not trial.penalty]
        if not (usable or self.seeds):
            self._progress.note("The system gets every seed wrong: a variant fails if it is worse.")
            usable = tried
        self.sent += len(tried)
        self.seeds += usable
        if self.guided and all(trial.gini is None for trial in self.seeds):
            self._progress.note("The system gives no probabilities, so the guide is random.")
            self.guided = False
        return usable

    def _candidates(self, families: Sequence[_Family], count: int, most: int) -> list[_Candidate]:
        made: list[_Candidate] = []
        while len(made) < count and (live := [f for f in families if f.parents and f.sent < most]):
            drawn = self._draw(live, count - len(made))
            for name, operator in self._operators.items():
                operator.prepare([p.trial.variant.wording for _, p in drawn if name in p.operators])
            for family, parent in drawn:
                if variant := self._child(parent):
                    made.append(_Candidate(family, parent, variant))
                elif parent in family.parents:
                    family.parents.remove(parent)
        return made

    def _chosen(
        self, pool: list[_Candidate], count: int, most: int
    ) -> tuple[list[_Candidate], list[_Candidate]]:
        """Those to send, and those left. Guidance sends the ones forecast to raise most doubt."""
        if self.guided:
            pool = sorted(pool, key=lambda candidate: -self._forecast.doubt(candidate.traits))
        batch: list[_Candidate] = []
        left = []
        for candidate in pool:
            if len(batch) < count and candidate.family.sent < most:
                candidate.family.sent += 1
                batch.append(candidate)
            else:
                left.append(candidate)
        return batch, left

    def _draw(self, families: Sequence[_Family], count: int) -> list[tuple[_Family, _Parent]]:
        """A family, then a parent in it: evenly, or with guidance half by impurity."""

        def weight(parent: _Parent) -> float:
            return parent.promise if self.guided else 0

        tops = [max(map(weight, family.parents)) for family in families]
        floor = fmean(tops) or 1  # A system can be sure of a seed, and yet break on it.
        choose = self._random.choices
        return [
            (family, choose(family.parents, [weight(p) + floor for p in family.parents])[0])
            for family in choose(families, [top + floor for top in tops], k=count)
        ]

    def _child(self, parent: _Parent) -> Variant | None:
        source = parent.trial.variant.wording
        while parent.operators:
            name = self._random.choice(parent.operators)
            if name not in parent.rewrites:
                random = Random(f"{self._plan.seed} {name} {source.text}")
                parent.rewrites[name] = iter(self._operators[name].rewrites(source, random))
            for rewrite in islice(parent.rewrites[name], _PATIENCE):
                if self._admits(parent.trial.variant, rewrite):
                    return parent.trial.variant.then(name, rewrite)
            parent.operators.remove(name)
        return None

    def _admits(self, parent: Variant, rewrite: Wording) -> bool:
        return not (
            (rewrite.intent is None and rewrite.slots is None)
            or self._guard.objection(parent.wording, rewrite)
            or self._guard.strays(Variant.of(parent.seed).wording, rewrite)
        ) and self._is_new(rewrite)

    def _try(self, batch: Sequence[_Candidate]) -> None:
        answered: dict[str, Trial] = {}
        self.sent += len(batch)
        try:
            for trial in self._examiner.trials([candidate.variant for candidate in batch]):
                answered[trial.variant.case.id] = trial
        finally:
            for candidate in batch:
                if candidate.variant.case.id in answered:
                    self._file(answered[candidate.variant.case.id], candidate)

    def _file(self, trial: Trial, candidate: _Candidate) -> None:
        family, parent = candidate.family, candidate.parent
        failed = trial.penalty > family.seed.penalty
        rise = (trial.gini or 0) - (parent.trial.gini or 0)
        promising = not self.guided or (rise > 0 and rise >= self._plan.threshold)
        trial = replace(trial, failed=failed, kept=failed or promising)
        self.trials.append(trial)
        parent.children.append(trial)
        self._forecast.learn(candidate.traits, _doubt(trial))
        # A failure's own variants would fail for its reason, and without slots none are shielded.
        blind = trial.variant.wording.slots is None and trial.variant.seed.has_slots
        if promising and not (failed or blind) and len(trial.variant.operators) < self._plan.depth:
            family.parents.append(_Parent(trial, list(self._operators)))
