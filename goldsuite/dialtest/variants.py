"""A variant: a seed after some rewrites, and what the system made of it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from goldsuite.dialtest.rewrites import Wording
from goldsuite.dialtest.seeds import Origin, Seed
from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence

SAMPLE = 40
"""How many of an operator's variants are sent with no guidance, to measure it."""


@dataclass(frozen=True)
class SeedEdit:
    """One change to a seed, which can be made with others or alone."""

    operator: str
    kind: str
    """The word put in or replaced, or its class."""
    wording: Wording
    """The seed with this change alone."""
    cause: str = ""
    """What would have to be mended if it failed."""
    aspect: str = ""
    """The part of that cause, where its parts may need different cures."""


@dataclass(frozen=True)
class Variant:
    """With no operators, it is the seed itself."""

    seed: Seed
    wording: Wording
    operators: tuple[str, ...] = ()
    parts: tuple[SeedEdit, ...] = ()
    draw: int | None = None
    """Its place among its operator's variants that were made with no guidance, if it is one."""

    @classmethod
    def of(cls, seed: Seed) -> "Variant":
        """The seed as it is."""
        return cls(seed, seed.wording)

    @property
    def turn(self) -> int:
        """Its place in the unguided sample that measures its operator, or else `SAMPLE`."""
        return SAMPLE if self.draw is None else min(self.draw, SAMPLE)

    @cached_property
    def kind(self) -> str:
        """The operator and the kind of each edit, as in `filler: thanks`."""
        return " + ".join(sorted({f"{edit.operator}: {edit.kind}" for edit in self.parts}))

    @cached_property
    def id(self) -> str:
        """It depends on its seed and its text alone, so another run gives it the same one."""
        digest = blake2b(self.wording.text.encode(errors="replace"), digest_size=4).hexdigest()
        return f"{self.seed.id}+{digest}" if self.operators else self.seed.id

    @cached_property
    def case(self) -> Case:
        """As it is put to the system, and scored."""
        own = self.seed.case
        if not self.operators:
            return own
        body = self.seed.body(self.id, self.wording)
        return Case(self.id, self.wording.text, own.tags, body, own.context)


@dataclass(frozen=True)
class VariantTrial:
    variant: Variant
    divergences: tuple[Divergence, ...]
    """Those that cost something under the suite's rules."""
    gini: float | None
    mistake: str | None = None
    """The kind of divergence by which it costs more than its seed, if it does."""
    rise: float = 0
    """In impurity, over the same variant without its last edit."""
    kept: bool = False
    shrunk: bool = False
    """It failed, but so did fewer of its edits, and those are blamed."""

    @property
    def failed(self) -> bool:
        """Whether it costs more than its seed does."""
        return self.mistake is not None

    def mistake_beyond(self, seed: "VariantTrial") -> str:
        """The first kind of divergence that costs it more than the seed: the intent, if that is."""
        costs: defaultdict[str, float] = defaultdict(float)
        for divergence in self.divergences:
            costs[divergence.kind] += divergence.penalty
        for divergence in seed.divergences:
            costs[divergence.kind] -= divergence.penalty
        return max(costs, key=lambda kind: costs[kind] > 0)

    @property
    def penalty(self) -> float:
        return sum(divergence.penalty for divergence in self.divergences)

    def record(self, weakness: str | None, shared: Origin) -> str:
        """As the output has it. `shared` is what the origins of a whole run say."""
        variant = self.variant
        origin = {
            "seed": variant.seed.id,
            "operators": variant.operators,
            "gini": self.gini,
            "seed_text": variant.seed.wording.text,
            "edits": variant.wording.edits,
            "failed": self.failed,
            "weakness": weakness,
            **shared,
        }
        return variant.seed.body(variant.id, variant.wording, origin)
