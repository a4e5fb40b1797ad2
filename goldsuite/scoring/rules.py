"""Pricing divergences, or ignoring them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from goldsuite.model.divergences import Comparison, Divergence, Side
from goldsuite.model.task import Task

Pattern = Mapping[str, Sequence[str]]
"""For each trait, the values that match."""


@dataclass(frozen=True)
class Rule:
    name: str
    kinds: frozenset[str]
    penalty: float | None
    """None ignores the divergence."""
    gold: Pattern = field(default_factory=dict)
    test: Pattern = field(default_factory=dict)
    both_ways: bool = False
    among: Sequence[frozenset[str]] = ()
    same_base: bool = False
    tags: frozenset[str] = frozenset()

    def matches(self, divergence: Divergence, comparison: Comparison, tags: Sequence[str]) -> bool:
        labels = divergence.gold_label, divergence.test_label
        if self.tags and self.tags.isdisjoint(tags):
            return False
        if self.among and not any(group.issuperset(labels) for group in self.among):
            return False
        if self.same_base and labels[0].partition(":")[0] != labels[1].partition(":")[0]:
            return False
        if not (self.gold or self.test):
            return True
        gold, test = comparison.sides(divergence)
        return (_fits(self.gold, gold) and _fits(self.test, test)) or (
            self.both_ways and _fits(self.gold, test) and _fits(self.test, gold)
        )


def _fits(pattern: Pattern, side: Side) -> bool:
    for trait, wanted in pattern.items():
        found = side.get(trait)
        if isinstance(found, frozenset):
            if not any(found.issuperset(value.replace("|", " ").split()) for value in wanted):
                return False
        elif found not in wanted:
            return False
    return True


@dataclass(frozen=True)
class Rules:
    name: str = ""
    points: Mapping[str, float] = field(default_factory=dict)
    rules: Sequence[Rule] = ()
    ignore_features: frozenset[str] = frozenset()
    digest: str = ""
    """Changes when the rules' meaning does, and not when only their comments do."""


class Pricing:
    """Rules applied to one task's kinds."""

    def __init__(self, rules: Rules, task: Task) -> None:
        self._set = rules.points
        self._points = {name: rules.points.get(name, k.points) for name, k in task.kinds.items()}
        self._rules = {name: [r for r in rules.rules if name in r.kinds] for name in task.kinds}

    def price(self, comparison: Comparison, tags: Sequence[str]) -> list[Divergence]:
        """The divergences that count, with `penalty` and `rule` set. The first rule decides."""
        priced: list[Divergence] = []
        for divergence in comparison.divergences:
            if divergence.masked and not priced[-1].ignored:
                continue
            priced.append(divergence)
            kind = divergence.kind
            divergence.penalty = self._points[kind]
            if comparison.stands_for and kind not in self._set:
                parts = comparison.stands_for.items()
                divergence.penalty = sum(self._points[part] * number for part, number in parts)
            for rule in self._rules[kind]:
                if rule.matches(divergence, comparison, tags):
                    divergence.rule, divergence.ignored = rule.name, rule.penalty is None
                    divergence.penalty = rule.penalty or 0
                    break
            if comparison.shares and kind in comparison.shares:
                divergence.penalty *= comparison.shares[kind]
        return priced
