"""Making the variants that the search chooses from. None of this costs any of the budget."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from statistics import fmean

from goldsuite.dialtest.guard import Guard
from goldsuite.dialtest.operator import Operator
from goldsuite.dialtest.rewrites import Wording
from goldsuite.dialtest.variants import SeedEdit, Variant
from goldsuite.model.text import composed, one_line

_PATIENCE = 500
"""Refusals in a row after which an operator, which may be endless, is done with a seed."""


def spelling(variant: Variant) -> str:
    """What two variants share if they are the same question to a system."""
    return composed(one_line(variant.wording.text)) + variant.seed.case.context


class Supply:
    """Rewrites of seeds that the guard passes. No text is given twice."""

    def __init__(self, operators: Mapping[str, Operator], guard: Guard, seed: int) -> None:
        self.left: dict[str, list[Variant]] = {name: [] for name in operators}
        """For each operator, the seeds for which it may still have a rewrite."""
        self._operators = operators
        self._guard = guard
        self._seed = seed
        self._random = Random(seed)
        self._streams: defaultdict[str, dict[str, Iterator[Wording]]] = defaultdict(dict)
        self._seen: set[str] = set()
        self._draws: Counter[str] = Counter()

    def is_new(self, variant: Variant) -> bool:
        """True only the first time that it is asked of a text."""
        before = len(self._seen)
        self._seen.add(spelling(variant))
        return len(self._seen) > before

    def add(self, seeds: Sequence[Variant]) -> None:
        """Offer seeds to each operator that can read them."""
        for name, operator in self._operators.items():
            self.left[name] += [seed for seed in seeds if operator.reads(seed.wording)]

    def made(
        self,
        name: str,
        count: int,
        doubts: Mapping[str, float] | None = None,
        wanted: Callable[[Variant], bool] = lambda seed: True,
    ) -> list[Variant]:
        """Rewrites by one operator: of seeds drawn by doubt, or else evenly and numbered."""
        made: list[Variant] = []
        while len(made) < count and (seeds := list(filter(wanted, self.left[name]))):
            weights = [doubts[seed.id] if doubts else 0 for seed in seeds]
            floor = fmean(weights) / 4 or 1  # A system can be sure of a seed, yet break on it.
            weights = [weight + floor for weight in weights]
            drawn = self._random.choices(seeds, weights, k=count - len(made))
            self._operators[name].prepare([seed.wording for seed in drawn])
            spent = set()
            for seed in drawn:
                if variant := self._next(name, seed):
                    made.append(variant if doubts else self._numbered(variant))
                else:
                    spent.add(seed.id)
            self.left[name] = [seed for seed in self.left[name] if seed.id not in spent]
        return made

    def combined(self, variant: Variant, edits: Sequence[SeedEdit]) -> Variant | None:
        """The variant's seed with just these edits, if the guard passes them all together."""
        seed = variant.seed
        whole = seed.merged([edit.wording for edit in edits])
        if whole is None or not self._admits(seed.wording, whole):
            return None
        return Variant(seed, whole, tuple(edit.operator for edit in edits), tuple(edits))

    def _next(self, name: str, seed: Variant) -> Variant | None:
        operator = self._operators[name]
        source = seed.wording
        streams = self._streams[name]
        if seed.id not in streams:
            random = Random(f"{self._seed} {name} {source.text}")
            streams[seed.id] = iter(operator.rewrites(source, random))
        for rewrite in islice(streams[seed.id], _PATIENCE):
            variant = Variant(seed.seed, rewrite, (name,))
            if self._admits(source, rewrite) and self.is_new(variant):
                parts = operator.parts(source, rewrite)
                return replace(variant, parts=tuple(self._edit(name, source, own) for own in parts))
        return None

    def _edit(self, name: str, source: Wording, part: Wording) -> SeedEdit:
        operator = self._operators[name]
        cause = operator.cause or name
        return SeedEdit(name, operator.kind(part), part, cause, operator.aspect(source, part))

    def _numbered(self, variant: Variant) -> Variant:
        (name,) = variant.operators
        self._draws[name] += 1
        return replace(variant, draw=self._draws[name] - 1)

    def _admits(self, seed: Wording, rewrite: Wording) -> bool:
        unlabelled = rewrite.intent is None and rewrite.slots is None
        guard = self._guard
        return not (unlabelled or guard.objection(seed, rewrite) or guard.strays(seed, rewrite))
