"""Stopping an operator, or the seeds of an intent, once the answers show that it yields little."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from goldsuite.dialtest.rates import FailureRate
from goldsuite.dialtest.variants import SAMPLE, Variant, VariantTrial
from goldsuite.dialtest.weaknesses import ESTABLISHED

_FEWEST_WITH_A_LEAD = 100
"""What has a failure or two gets this many variants, since those may yet prove a weakness."""
_LITTLE = 0.05
_COMMON = 3
"""A kind of edit with so many variants waiting is tried before its operator is given up."""


@dataclass(frozen=True)
class Stopped:
    """What is sent no more, with the evidence on each."""

    operators: dict[str, FailureRate] = field(default_factory=dict)
    intents: dict[str, FailureRate] = field(default_factory=dict)
    tried: frozenset[str] = frozenset()
    """The kinds of edit that have been sent."""

    @classmethod
    def after(cls, trials: Sequence[VariantTrial]) -> "Stopped":
        """It is judged afresh after each batch, so new evidence can lift a stop."""
        return cls(
            _barren(trials, lambda variant: variant.operators[-1]),
            _barren(trials, _intent),
            frozenset(trial.variant.kind for trial in trials),
        )

    def allows_seed(self, variant: Variant) -> bool:
        return _intent(variant) not in self.intents

    def worth_sending(self, pool: Iterable[Variant]) -> list[Variant]:
        """Of a stopped operator, only one variant of each common kind that it has never sent."""
        open_seeds = list(filter(self.allows_seed, pool))
        waiting: Counter[str] = Counter()
        found = []
        for variant in open_seeds:
            waiting[variant.kind] += 1
            is_untried = len(variant.parts) == 1 and variant.kind not in self.tried
            is_probe = is_untried and waiting[variant.kind] == _COMMON
            if is_probe or variant.operators[-1] not in self.operators:
                found.append(variant)
        return found


def _intent(variant: Variant) -> str:
    return variant.seed.wording.intent or ""


def _barren(
    trials: Sequence[VariantTrial], group_of: Callable[[Variant], str]
) -> dict[str, FailureRate]:
    """The groups that seldom fail, and clearly less often than the rest do."""
    groups = defaultdict(list)
    for trial in trials:
        groups[group_of(trial.variant)].append(trial)
    # Guidance turns from a weakness once it is known, so the sample may show the better yield.
    wholes = _rates(trials)
    barren = {}
    for name, own in groups.items():
        rates = _rates(own)
        rest = max(whole.without(part).share for whole, part in zip(wholes, rates, strict=True))
        rate = rates[0]
        fewest = _FEWEST_WITH_A_LEAD if 0 < rate.failed < ESTABLISHED else SAMPLE
        if rate.tried >= fewest and rate.share < _LITTLE and rate.interval[1] < rest:
            barren[name] = rate
    return barren


def _rates(trials: Sequence[VariantTrial]) -> tuple[FailureRate, FailureRate]:
    """Of all, and of those in the unguided sample."""
    sampled = (trial.failed for trial in trials if trial.variant.turn < SAMPLE)
    return FailureRate.of(trial.failed for trial in trials), FailureRate.of(sampled)
