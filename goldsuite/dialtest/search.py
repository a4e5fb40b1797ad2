"""DialTest's search: spending a budget of questions on as many different weaknesses as it can."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from math import ceil
from random import Random

from goldsuite.dialtest.examiner import Examiner
from goldsuite.dialtest.guard import Guard
from goldsuite.dialtest.guidance import Guidance
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.plan import Plan
from goldsuite.dialtest.stopping import Stopped
from goldsuite.dialtest.supply import Supply, spelling
from goldsuite.dialtest.variants import SeedEdit, Variant, VariantTrial
from goldsuite.model.progress import Progress

SEED_SHARE = 3
"""Trying the seeds as they are takes one part in this many of the budget that is left."""
_SPREAD = 5
"""While others have rewrites left, no seed gets more than this many even shares."""
_CHOICES = 2
"""For each variant that guidance sends, it makes this many evenly and as many by impurity."""
_POOL = 64
"""How many batches of each operator's rewrites may wait to be sent."""
_ROUNDS, _SMALLEST_ROUND, _LARGEST_ROUND = 20, 16, 1024


class VariantSearch:
    """One run of `generate`."""

    def __init__(
        self,
        plan: Plan,
        operators: Mapping[str, Operator],
        guard: Guard,
        examiner: Examiner,
        progress: Progress,
    ) -> None:
        self.seeds: dict[str, VariantTrial] = {}
        """Those that are rewritten, by id."""
        self.trials: list[VariantTrial] = []
        self.sent = 0
        self.guided = plan.guided
        self.stopped = Stopped()
        self._plan = plan
        self._examiner = examiner
        self._progress = progress
        self._random = Random(plan.seed)
        self._supply = Supply(operators, guard, plan.seed)
        self._guidance = Guidance()
        self._pool: list[Variant] = []
        self._answers: dict[str, VariantTrial] = {}
        self._harmless: defaultdict[str, list[SeedEdit]] = defaultdict(list)
        """For each seed, the edits that have passed alone."""
        self._by_operator: Counter[str] = Counter()
        self._by_seed: Counter[str] = Counter()

    def rounds(self, seeds: Sequence[Variant], asked: int = 0) -> Iterator[None]:
        """Pauses after each batch. However it ends, `trials` has all that was answered.

        `asked` is how many cases were sent to get these seeds, if their labels are its answers.
        """
        waiting = shuffled(filter(self._supply.is_new, seeds), self._random)
        self.sent = max(asked - len(waiting), 0)
        # More seeds are taken only if those before run out of rewrites.
        while waiting and (left := self._plan.budget - self.sent) > 1:
            count = asked or ceil(left / SEED_SHARE)
            usable = self._screen(waiting[:count])
            del waiting[:count]
            if usable:
                yield from self._explore(len(usable))
            waiting = list(filter(self.stopped.allows_seed, waiting))

    @property
    def _steered(self) -> bool:
        return self.guided and not self._plan.plain

    def _screen(self, seeds: Sequence[Variant]) -> list[VariantTrial]:
        """Try seeds as they are. A variant of one that fails would mostly repeat the failure."""
        by_id = {trial.variant.id: trial for trial in self._examiner.trials(seeds)}
        tried = [by_id[seed.id] for seed in seeds]
        usable = [own for own in tried if not (own.penalty and own.variant.seed.must_pass)]
        if not (usable or self.seeds):
            self._progress.note("The system gets every seed wrong: a variant fails if it is worse.")
            usable = tried
        self.sent += len(tried)
        self._answers.update((spelling(trial.variant), trial) for trial in tried)
        self._supply.add([trial.variant for trial in usable])
        for trial in usable:
            self.seeds[trial.variant.seed.id] = trial
            self._guidance.add(trial)
        if self.guided and all(trial.gini is None for trial in self.seeds.values()):
            self._progress.note("The system gives no probabilities, so the guide is random.")
            self.guided = False
        return usable

    def _explore(self, seeds: int) -> Iterator[None]:
        budget = self._plan.budget
        size = min(max(budget // _ROUNDS, _SMALLEST_ROUND), _LARGEST_ROUND)
        share = _SPREAD * ceil((budget - self.sent) / seeds)
        most = share
        while left := budget - self.sent:
            self._pool = [variant for variant in self._pool if self._can_afford(variant)]
            if not (allowances := self._allowances()):
                return
            self._stock(allowances, size)
            if batch := self._chosen(allowances, min(size, left), most):
                self._try(batch)
                if self._steered:
                    self.stopped = Stopped.after(self.trials)
                yield
            elif any(variant.operators[-1] in allowances for variant in self._offered()):
                most += share

    def _offered(self) -> list[Variant]:
        return self.stopped.worth_sending(self._pool)

    def _has_more(self, name: str) -> bool:
        """Whether an operator may still make rewrites."""
        seeds = self._supply.left[name]
        return name not in self.stopped.operators and any(map(self.stopped.allows_seed, seeds))

    def _can_afford(self, variant: Variant) -> bool:
        """Whether it is still to be sent, and the budget would do to shrink it too."""
        affordable = self._cost(variant) <= self._plan.budget - self.sent
        return affordable and spelling(variant) not in self._answers

    def _cost(self, variant: Variant) -> int:
        """The most questions that it can take: one for each choice of its edits not yet tried."""
        harmless = self._harmless[variant.seed.id]
        known = sum(edit in harmless for edit in variant.parts) if len(variant.parts) > 1 else 0
        return (1 << len(variant.parts)) - 1 - known

    def _allowances(self) -> dict[str, int]:
        """What each operator may still send: up to half of all, until the others run dry."""
        pooled = {variant.operators[-1] for variant in self._offered()}
        live = [name for name in self._supply.left if name in pooled or self._has_more(name)]
        half = ceil((self._plan.budget - self.sent + self._by_operator.total()) / 2)
        below = {name: half - self._by_operator[name] for name in live}
        below = {name: room for name, room in below.items() if room > 0}
        return below or dict.fromkeys(live, self._plan.budget)

    def _stock(self, allowances: Mapping[str, int], size: int) -> None:
        each = ceil(size / len(allowances))
        waiting = Counter(variant.operators[-1] for variant in self._offered())
        doubts = self._guidance.doubts()
        wanted = self.stopped.allows_seed
        for name in filter(self._has_more, allowances):
            if not self._steered:
                self._pool += self._supply.made(name, each - waiting[name])
            elif waiting[name] < _POOL * each:
                self._pool += self._supply.made(name, _CHOICES * each, None, wanted)
                self._pool += self._supply.made(name, _CHOICES * each, doubts, wanted)

    def _chosen(self, allowances: Mapping[str, int], count: int, most: int) -> list[Variant]:
        """Half of a batch goes evenly to the operators, samples first, and the rest to the best."""
        ranked = self._guidance.ranked(self._offered()) if self._steered else self._pool
        evenly = sorted(ranked, key=lambda variant: variant.turn) if self._steered else ranked
        batch: dict[str, Variant] = {}
        taken: Counter[str] = Counter()
        funds = self._plan.budget - self.sent
        for quota, order in ((max(count // (2 * len(allowances)), 1), evenly), (count, ranked)):
            for variant in order:
                name = variant.operators[-1]
                if len(batch) == count or taken[name] >= min(quota, allowances.get(name, 0)):
                    continue
                if variant.id in batch or self._by_seed[variant.seed.id] >= most:
                    continue
                if (cost := self._cost(variant)) <= funds:
                    funds -= cost
                    taken[name] += 1
                    self._by_seed[variant.seed.id] += 1
                    batch[variant.id] = variant
        self._pool = [variant for variant in self._pool if variant.id not in batch]
        return list(batch.values())

    def _try(self, batch: Sequence[Variant]) -> None:
        """Ask of the batch. Then try each failure with one edit, with two and so on."""
        first = len(self.trials)
        self._ask(batch)
        suspects = [i for i in range(first, len(self.trials)) if self.trials[i].failed]
        size = 1
        while suspects := [i for i in suspects if len(self.trials[i].variant.parts) > size]:
            shorter = {index: self._shorter(self.trials[index].variant, size) for index in suspects}
            self._ask([variant for own in shorter.values() for variant in own])
            for index, own in shorter.items():
                if any(self._answers[spelling(variant)].failed for variant in own):
                    self.trials[index] = replace(self.trials[index], shrunk=True, kept=False)
                    suspects.remove(index)
            size += 1
        for trial in self.trials[first:]:
            self._guidance.learn(trial)
            self._extend(trial)

    def _shorter(self, variant: Variant, size: int) -> list[Variant]:
        made = (self._supply.combined(variant, own) for own in combinations(variant.parts, size))
        return [own for own in made if own]

    def _ask(self, variants: Sequence[Variant]) -> None:
        fresh = {spelling(own): own for own in variants if spelling(own) not in self._answers}
        if not fresh:
            return
        self.sent += len(fresh)
        self._by_operator.update(variant.operators[-1] for variant in fresh.values())
        try:
            for trial in self._examiner.trials(list(fresh.values())):
                self._answers[spelling(trial.variant)] = self._judged(trial)
        finally:
            self.trials += [self._answers[text] for text in fresh if text in self._answers]

    def _judged(self, trial: VariantTrial) -> VariantTrial:
        seed = self.seeds[trial.variant.seed.id]
        parent = self._parent(trial.variant) or seed
        rise = (trial.gini or 0) - (parent.gini or 0)
        if trial.penalty > seed.penalty:
            return replace(trial, mistake=trial.mistake_beyond(seed), rise=rise, kept=True)
        kept = not self.guided or (rise > 0 and rise >= self._plan.threshold)
        return replace(trial, rise=rise, kept=kept)

    def _parent(self, variant: Variant) -> VariantTrial | None:
        """The answer to a chain without its last edit."""
        if len(variant.operators) == 1:
            return None
        before = self._supply.combined(variant, variant.parts[:-1])
        return self._answers.get(spelling(before)) if before else None

    def _extend(self, trial: VariantTrial) -> None:
        """Give a variant that passed and was kept one more edit, which has passed alone."""
        variant = trial.variant
        if trial.failed:
            return
        harmless = self._harmless[variant.seed.id]
        others = [edit for edit in harmless if edit not in variant.parts]
        if len(variant.parts) == 1:
            harmless += variant.parts
        if not trial.kept or len(variant.parts) >= self._plan.depth:
            return
        for edit in shuffled(others, self._random)[: _CHOICES if self._steered else 1]:
            longer = self._supply.combined(variant, [*variant.parts, edit])
            if longer and self._supply.is_new(longer):
                self._pool.append(longer)
