"""Ranking variants by their chance of showing a weakness that is not yet established."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import fmean

from goldsuite.dialtest.forecast import Forecast, Traits, traits
from goldsuite.dialtest.variants import Variant, VariantTrial
from goldsuite.dialtest.weaknesses import ESTABLISHED

_EXHAUSTED = 12
"""A kind of edit that has broken this many seeds gets no more guidance."""


class Guidance:
    """What the answers so far say of where to look next."""

    def __init__(self) -> None:
        self._forecast = Forecast()
        self._seeds: dict[str, VariantTrial] = {}
        self._doubts: defaultdict[str, list[float]] = defaultdict(list)
        self._failures: Counter[str] = Counter()
        self._traits: dict[str, Traits] = {}
        self._broken: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
        """For each kind of edit and each mistake, the seeds broken."""

    def add(self, seed: VariantTrial) -> None:
        """Take note of a seed's own answer."""
        self._seeds[seed.variant.seed.id] = seed
        self._doubts[seed.variant.id].append(seed.gini or 0)

    def doubts(self) -> dict[str, float]:
        """For each seed, the mean impurity of it and its variants, where a failure counts as 1."""
        return {seed: fmean(own) for seed, own in self._doubts.items()}

    def learn(self, trial: VariantTrial) -> None:
        """Take note of a variant's answer."""
        variant = trial.variant
        doubt = 1 if trial.failed else trial.gini or 0  # A system is often sure, and wrong.
        self._doubts[variant.seed.id].append(doubt)
        self._forecast.learn(self._traits_of(variant), doubt)
        if trial.mistake:
            self._failures[variant.seed.id] += 1
            self._broken[variant.kind].setdefault(trial.mistake, set()).add(variant.seed.id)

    def ranked(self, pool: Sequence[Variant]) -> list[Variant]:
        """The most promising first, with kinds mixed."""
        novelty = {kind: self._novelty(kind) for kind in {variant.kind for variant in pool}}
        valued = [(self._chance(variant) * novelty[variant.kind], variant) for variant in pool]
        valued.sort(key=lambda entry: -entry[0])
        ahead: Counter[str] = Counter()
        ranks: list[tuple[float, int]] = []
        for value, variant in valued:
            ahead[variant.kind] += 1
            ranks.append((-value / ahead[variant.kind], len(ranks)))
        return [valued[index][1] for *_, index in sorted(ranks)]

    def _chance(self, variant: Variant) -> float:
        broken = self._broken[variant.kind].values()
        if sum(map(len, broken)) >= _EXHAUSTED:
            return 0
        if any(variant.seed.id in seeds for seeds in broken):
            return 0
        # A seed that any edit breaks says little of this edit, and a chain seldom recurs.
        discount = sqrt(1 + self._failures[variant.seed.id]) * len(variant.parts) ** 2
        return self._forecast.doubt(self._traits_of(variant)) / discount

    def _novelty(self, kind: str) -> float:
        """It rises with a kind's first few failures, and falls with each after them."""
        counts = [len(seeds) for seeds in self._broken[kind].values()]
        unsettled = sum(count for count in counts if count < ESTABLISHED)
        settled = sum(counts) - unsettled
        return (1 + unsettled) / (1 + settled) ** 2

    def _traits_of(self, variant: Variant) -> Traits:
        if variant.id not in self._traits:
            self._traits[variant.id] = traits(self._seeds[variant.seed.id], variant)
        return self._traits[variant.id]
