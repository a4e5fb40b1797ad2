"""A variant: a seed after some rewrites, and what the system made of it."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from goldsuite.formats import jsonl
from goldsuite.generate.pairs import Pair
from goldsuite.generate.rewrites import Wording
from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence
from goldsuite.model.utterance import Utterance


@dataclass(frozen=True)
class Variant:
    """With no operators, it is the seed itself."""

    seed: Utterance
    wording: Wording
    operators: tuple[str, ...] = ()
    edits: tuple[Pair, ...] = ()

    @classmethod
    def of(cls, seed: Utterance) -> "Variant":
        slots = tuple(seed.spans()) if seed.has_slots else None
        return cls(seed, Wording(seed.text, seed.intent, slots))

    def then(self, operator: str, rewrite: Wording) -> "Variant":
        return Variant(self.seed, rewrite, (*self.operators, operator), self.edits + rewrite.edits)

    def utterance(self) -> Utterance:
        """Its id depends on its seed and its text alone, so another run gives it the same one."""
        text, slots = self.wording.text, self.wording.slots
        digest = blake2b(text.encode(errors="replace"), digest_size=4).hexdigest()
        return Utterance(
            id=f"{self.seed.id}+{digest}" if self.operators else self.seed.id,
            text=text,
            intent=self.wording.intent,
            slots=None if slots is None else list(slots),
            case_tags=self.seed.case_tags,
        )

    @cached_property
    def case(self) -> Case:
        own = self.utterance()
        return Case(own.id or "", own.text, tuple(own.case_tags or ()), jsonl.body(own))


@dataclass(frozen=True)
class Trial:
    variant: Variant
    divergences: tuple[Divergence, ...]
    """Those that cost something under the suite's rules."""
    gini: float | None
    failed: bool = False
    """It costs more than its seed does."""
    kept: bool = False

    @property
    def penalty(self) -> float:
        return sum(divergence.penalty for divergence in self.divergences)

    def record(self) -> Utterance:
        variant, record = self.variant, self.variant.utterance()
        record.origin = {
            "seed": variant.seed.id,
            "operators": variant.operators,
            "gini": self.gini,
            "seed_text": variant.seed.text,
            "edits": variant.edits,
            "failed": self.failed,
        }
        return record
