"""Failures grouped by cause, and how often each cause strikes when nothing steers toward it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from math import sqrt

from goldsuite.dialtest.variants import VariantTrial

ESTABLISHED = 3
"""How many seeds a weakness must break to be more than an accident."""
_Z = 1.96


@dataclass(frozen=True)
class Weakness:
    """An operator, a kind of edit and a kind of mistake, with the failures that they caused."""

    name: str
    failures: Sequence[VariantTrial]
    sample: Sequence[VariantTrial]
    """The unguided variants with this kind of edit."""

    @property
    def seeds(self) -> int:
        """How many seeds it breaks."""
        return len({trial.variant.seed.id for trial in self.failures})

    @property
    def example(self) -> VariantTrial:
        """Its shortest failure."""
        return min(self.failures, key=lambda trial: len(trial.variant.wording.text))

    @property
    def struck(self) -> int:
        """How many of the sample fail with this mistake."""
        return sum(trial.weakness == self.name for trial in self.sample)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of the sample's failure rate."""
        size = len(self.sample)
        spread = self.struck * (size - self.struck) / size if size else 0
        centre = (self.struck + _Z**2 / 2) / (size + _Z**2)
        margin = _Z * sqrt(spread + _Z**2 / 4) / (size + _Z**2)
        return max(centre - margin, 0), min(centre + margin, 1)


def found(trials: Iterable[VariantTrial]) -> list[Weakness]:
    """The weaknesses that the trials show, those that break most seeds first."""
    failures = defaultdict(list)
    drawn: defaultdict[str, dict[int, VariantTrial]] = defaultdict(dict)
    for trial in trials:
        if trial.weakness:
            failures[trial.weakness].append(trial)
        if trial.variant.draw is not None:
            drawn[trial.variant.cause][trial.variant.draw] = trial
    weaknesses = [
        Weakness(name, own, _sample(drawn[own[0].variant.cause])) for name, own in failures.items()
    ]
    return sorted(weaknesses, key=lambda weakness: (-weakness.seeds, weakness.name))


def _sample(drawn: dict[int, VariantTrial]) -> list[VariantTrial]:
    """The draws up to the first that was not sent: any after it were sent by guidance's choice."""
    return [drawn[number] for number in takewhile(drawn.__contains__, count())]
