"""Foreseeing how much doubt a rewrite will raise, from how rewrites like it have fared.

Making a rewrite costs none of the budget, so guidance makes many and sends the likeliest.
"""

from collections import defaultdict
from collections.abc import Hashable
from itertools import compress, count
from math import floor, log10, sqrt, tanh
from operator import ne

from goldsuite.dialtest.variants import Variant, VariantTrial

Traits = tuple[Hashable, ...]

_STEP = 0.5
_CERTAIN = 1e-6
"""The least impurity that is told apart from none."""


def traits(parent: VariantTrial, variant: Variant) -> Traits:
    """What a rewrite has in common with others: its seed's impurity, its edit and its place."""
    source, seed = parent.variant.wording, variant.seed.id
    edits, operator = variant.kind, variant.operators[-1]
    before, is_last = _around_edit(source.text, variant.wording.text)
    slot = next((slot.label for slot in source.slots or () if slot.end == len(before)), None)
    place = slot is not None, is_last
    return (
        ("impurity", floor(log10(max(parent.gini or 0, _CERTAIN)))),
        ("edit", edits),
        ("edit in place", edits, place),
        ("place", operator, place),
        ("after slot", operator, slot, is_last),
        ("after word", seed, before.rpartition(" ")[2]),
        ("seed", seed),
    )


def _around_edit(old: str, new: str) -> tuple[str, bool]:
    """The text before the first word that differs, and whether that is all of the old text."""
    ours, theirs = old.split(" "), new.split(" ")
    same = next(compress(count(), map(ne, ours, theirs)), len(ours))
    return " ".join(ours[:same]), same == len(ours)


class Forecast:
    """Logistic regression on traits, learnt as the answers come, with AdaGrad's steps."""

    def __init__(self) -> None:
        self._weights: defaultdict[Hashable, float] = defaultdict(float)
        self._squared_errors: defaultdict[Hashable, float] = defaultdict(lambda: 0.1)

    def doubt(self, traits: Traits) -> float:
        """From 0 for a sure and right answer to 1 for a failure."""
        return (1 + tanh(sum(self._weights.get(trait, 0) for trait in traits) / 2)) / 2

    def learn(self, traits: Traits, doubt: float) -> None:
        error = doubt - self.doubt(traits)
        for trait in traits:
            self._squared_errors[trait] += error**2
            self._weights[trait] += _STEP * error / sqrt(self._squared_errors[trait])
