"""Pricing divergences, or ignoring them. A rule is a mask over a batch's columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from goldsuite.model.batches import GOLD, TEST, Comparisons
from goldsuite.model.columns import Coded, Mask, Numbers, bounds_of, marked
from goldsuite.model.divergences import NO_OUTPUT, Comparison, Divergence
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

    @property
    def is_flat(self) -> bool:
        """Whether it goes by kinds and tags alone."""
        return not (self.gold or self.test or self.among or self.same_base)

    def matching(self, found: Comparisons, rows: Numbers, tags: Sequence[Sequence[str]]) -> Numbers:
        """Those of some divergences that it applies to. `tags` are those of each case."""
        columns = found.divergences
        rows = rows[columns.kind[rows].where(self.kinds.__contains__)]
        if self.tags:
            tagged = np.array([not self.tags.isdisjoint(own) for own in tags], bool)
            rows = rows[tagged[columns.case[rows]]]
        if self.among or self.same_base:
            labels = Coded.zipped([columns.gold_label[rows], columns.test_label[rows]])
            rows = rows[labels.where(self._fits_labels)]
        fits = _fitting(found, rows, self.gold, self.test)
        if self.both_ways:
            fits |= _fitting(found, rows, self.test, self.gold)
        return rows[fits]

    def _fits_labels(self, labels: tuple[str, str]) -> bool:
        if self.among and not any(group.issuperset(labels) for group in self.among):
            return False
        return not self.same_base or labels[0].partition(":")[0] == labels[1].partition(":")[0]


def _fitting(found: Comparisons, rows: Numbers, gold: Pattern, test: Pattern) -> Mask:
    fits = np.ones(len(rows), bool)
    for side, pattern in ((GOLD, gold), (TEST, test)):
        for trait, wanted in pattern.items():
            values = found.traits(found.divergences, rows[fits], side, trait)
            fits[fits] = values.where(partial(_fits, wanted))
    return fits


def _fits(wanted: Sequence[str], value: str | frozenset[str] | None) -> bool:
    if isinstance(value, frozenset):
        return any(value.issuperset(one.replace("|", " ").split()) for one in wanted)
    return value in wanted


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
        self._rules = rules.rules
        self._flat_rules = [rule for rule in rules.rules if rule.is_flat]
        self._naming_kinds = {rule.name for rule in rules.rules if rule.kinds != set(task.kinds)}

    def price(self, comparison: Comparison, tags: Sequence[str]) -> list[Divergence]:
        """One case's divergences that count, with `penalty` and `rule` set."""
        if not comparison.divergences:
            return []
        rows, prices = self.price_batch(Comparisons.of([comparison], ()), [tags])
        priced = [comparison.divergences[row] for row in rows.tolist()]
        for divergence, price in zip(priced, prices.tolist(), strict=True):
            divergence.penalty, divergence.rule, divergence.ignored = price
        return priced

    def price_batch(
        self, found: Comparisons, tags: Sequence[Sequence[str]]
    ) -> tuple[Numbers, Coded]:
        """The rows of the divergences that count, and the (penalty, rule, ignored) of each.

        The first rule that matches decides.
        """
        prices = self._listed(found).map(lambda points: (points, None, False))
        undecided = np.ones(len(prices), bool)
        for rule in self._rules:
            rows = rule.matching(found, np.flatnonzero(undecided), tags)
            price = rule.penalty or 0, rule.name, rule.penalty is None
            prices = prices.replaced(rows, Coded.repeated(price, len(rows)))
            undecided[rows] = False
        if found.stands_for and self._flat_rules:
            prices = self._at_least_their_parts(prices, found, tags)
        if found.shares:
            prices = _shared(prices, found)
        if found.scales:
            prices = _scaled(prices, found)
        rows = _unmasked(found.divergences.masked, prices.where(lambda price: price[2]))
        return rows, prices[rows]

    def _at_least_their_parts(
        self, prices: Coded, found: Comparisons, tags: Sequence[Sequence[str]]
    ) -> Coded:
        """A rule that prices each mistake must not make no output the cheaper answer."""
        if NO_OUTPUT in self._set:
            return prices
        columns = found.divergences
        rows = np.flatnonzero(columns.kind.where(NO_OUTPUT.__eq__))
        raised = []
        for case, price in zip(columns.case[rows].tolist(), prices[rows].tolist(), strict=True):
            penalty, rule, ignored = price
            # A rule that names `no-output` among its kinds means its price.
            if not ignored and rule not in self._naming_kinds:
                parts = found.stands_for.get(case, {}).items()
                whole = sum(self._flat_price(kind, tags[case]) * number for kind, number in parts)
                penalty = max(penalty, whole)
            raised.append((penalty, rule, ignored))
        return prices.replaced(rows, Coded.of(raised))

    def _flat_price(self, kind: str, tags: Sequence[str]) -> float:
        """That of the first flat rule for the kind and tags, or else the kind's own."""
        for rule in self._flat_rules:
            if kind in rule.kinds and (not rule.tags or not rule.tags.isdisjoint(tags)):
                return rule.penalty or 0
        return self._points[kind]

    def _listed(self, found: Comparisons) -> Coded:
        """Each divergence's points where no rule matches."""
        columns = found.divergences
        points = columns.kind.map(self._points.__getitem__)
        standing_in = marked(np.fromiter(found.stands_for, np.int64), found.size)[columns.case]
        standing_in &= columns.kind.where(lambda kind: kind not in self._set)
        parts = (found.stands_for[case].items() for case in columns.case[standing_in].tolist())
        sums = Coded.of(sum(self._points[kind] * number for kind, number in one) for one in parts)
        return points.replaced(standing_in, sums)


def _shared(prices: Coded, found: Comparisons) -> Coded:
    """The prices of the kinds that come in degrees, scaled."""
    columns = found.divergences
    each = zip(columns.case.tolist(), columns.kind.tolist(), prices.tolist(), strict=True)
    return Coded.of(
        (penalty * found.shares.get(case, {}).get(kind, 1), rule, ignored)
        for case, kind, (penalty, rule, ignored) in each
    )


def _scaled(prices: Coded, found: Comparisons) -> Coded:
    """The prices under each place's `Scale`. An ignored divergence takes no other's turn."""
    columns = found.divergences
    places = list(zip(columns.case.tolist(), columns.place.tolist(), strict=True))
    scaled = prices.tolist()
    seen: Counter[tuple[int, int]] = Counter()
    for row in sorted(range(len(scaled)), key=lambda row: -scaled[row][0]):
        case, place = places[row]
        if scale := found.scales.get(case, {}).get(place):
            seen[case, place] += 1
            penalty, rule, ignored = scaled[row]
            is_charged = seen[case, place] <= scale.most
            scaled[row] = penalty * scale.times if is_charged else 0, rule, ignored
    return Coded.of(scaled)


def _unmasked(masked: Mask, ignored: Mask) -> Numbers:
    """A masked divergence counts only if all before it are ignored, back to one that is not."""
    counted_before = bounds_of(~ignored)[:-1]
    at_last_unmasked = np.maximum.accumulate(np.where(masked, 0, counted_before))
    return np.flatnonzero(counted_before == at_last_unmasked)
