"""Many cases and outputs at once, and all that a task finds in them, as columns."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise, repeat
from typing import Any, Self

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from goldsuite.model.cases import Case
from goldsuite.model.columns import Coded, Mask, Numbers, Rows, owners, stacked
from goldsuite.model.divergences import Comparison, Divergence, Scale, Side

GOLD, TEST = 0, 1
"""The two sides of a divergence."""


@dataclass(frozen=True)
class Batch:
    """Outputs, and the cases that they answer. Both are numbered from 0, and are in UTF-8."""

    texts: Sequence[str]
    goldens: Sequence[bytes]
    outputs: Sequence[bytes | None]
    """None where the cases have no answer."""
    bounds: Sequence[int]
    """Each output's first case, and then the number of cases."""
    case: Callable[[int], Case]
    """A case as an object, which costs more than its golden does."""

    @classmethod
    def of(cls, answered: Sequence[tuple[Sequence[Case], str | None]]) -> Self:
        """The batch of some outputs, each after the cases that it answers."""
        cases: list[Case] = []
        bounds = [0]
        for own, _ in answered:
            cases += own
            bounds.append(len(cases))
        goldens = [case.golden.encode(errors="replace") for case in cases]
        outputs = [None if text is None else text.encode(errors="replace") for _, text in answered]
        return cls([case.text for case in cases], goldens, outputs, bounds, cases.__getitem__)

    def with_goldens(self, goldens: Mapping[int, str]) -> "Batch":
        """The batch with other goldens for some cases, by their numbers."""
        encoded = list(self.goldens)
        for row, golden in goldens.items():
            encoded[row] = golden.encode(errors="replace")

        def case(row: int) -> Case:
            own = self.case(row)
            return structs.replace(own, golden=goldens[row]) if row in goldens else own

        return Batch(self.texts, encoded, self.outputs, self.bounds, case)

    def rows(self, output: int) -> range:
        """The numbers of the cases that an output answers."""
        return range(self.bounds[output], self.bounds[output + 1])

    def cases(self, output: int) -> list[Case]:
        """The cases that an output answers."""
        return list(map(self.case, self.rows(output)))


@dataclass(frozen=True)
class Divergences:
    """The fields of `Divergence` that a task fills in, with a row for each divergence."""

    case: Numbers
    kind: Coded
    at: Coded
    gold: Coded
    test: Coded
    place: Numbers
    test_place: Numbers
    gold_label: Coded
    test_label: Coded
    masked: Mask

    @classmethod
    def of(cls, cases: Numbers, found: Sequence[Divergence]) -> Self:
        """The columns of some objects, given the case of each."""
        return cls(
            case=cases,
            kind=Coded.of([d.kind for d in found]),
            at=Coded.of([d.at for d in found]),
            gold=Coded.of([d.gold for d in found]),
            test=Coded.of([d.test for d in found]),
            place=np.array([d.place for d in found], np.int64),
            test_place=np.array([d.test_place for d in found], np.int64),
            gold_label=Coded.of([d.gold_label for d in found]),
            test_label=Coded.of([d.test_label for d in found]),
            masked=np.array([d.masked for d in found], bool),
        )

    @classmethod
    def plain(cls, kind: str, cases: Numbers, **stated: Any) -> Self:
        """One in each of the cases, with the defaults of `Divergence` but for those stated."""
        size = len(cases)
        empty, none, nowhere = (
            Coded.repeated("", size),
            Coded.repeated(None, size),
            np.full(size, -1),
        )
        columns = empty, none, none, nowhere, nowhere, empty, empty, np.zeros(size, bool)
        return replace(cls(cases, Coded.repeated(kind, size), *columns), **stated)

    @staticmethod
    def in_order(parts: Sequence["Divergences"]) -> "Divergences":
        """By case, and within a case as they are given."""
        found = stacked(parts)
        return found[np.argsort(found.case, kind="stable")]

    def __len__(self) -> int:
        return len(self.case)

    def __getitem__(self, rows: Rows) -> "Divergences":
        return Divergences(*(column[rows] for column in self._columns()))

    def tolist(self) -> list[Divergence]:
        """Each row as an object."""
        return list(map(Divergence, *(column.tolist() for column in self._columns()[1:])))

    def _columns(self) -> list[Any]:
        return [getattr(self, column.name) for column in fields(self)]


@dataclass
class Comparisons:
    """What `Comparison` holds, for each case of a batch. Dictionaries go by a case's number."""

    size: int
    """How many cases there are."""
    divergences: Divergences
    """In the order of their cases."""
    counts: Mapping[str, NDArray[Any]]
    """A column for each name in `Task.counts`."""
    traits: Callable[[Divergences, Numbers, int, str], Coded]
    """From some rows of `divergences`, a side and a trait's name to their values, or to None."""
    failures: dict[int, Exception] = field(default_factory=dict)
    """The `InputError` or `Unrecorded` of a case's output. The case is then as if unanswered."""
    facts: dict[int, object] = field(default_factory=dict)
    stands_for: dict[int, Mapping[str, int]] = field(default_factory=dict)
    shares: dict[int, Mapping[str, float]] = field(default_factory=dict)
    scales: dict[int, Mapping[int, Scale]] = field(default_factory=dict)
    empty: set[int] = field(default_factory=set)
    untested: set[int] = field(default_factory=set)
    warnings: dict[int, str] = field(default_factory=dict)
    notes: defaultdict[int, tuple[str, ...]] = field(default_factory=lambda: defaultdict(tuple))

    @classmethod
    def of(cls, comparisons: Sequence[Comparison], names: Sequence[str]) -> Self:
        """The columns of cases that were compared one by one. `names` are those of the counts."""
        found = [d for comparison in comparisons for d in comparison.divergences]
        cases = owners([len(comparison.divergences) for comparison in comparisons])
        sides: dict[int, tuple[Side, Side]] = {}

        def traits(_: Divergences, rows: Numbers, side: int, name: str) -> Coded:
            for row in set(rows.tolist()).difference(sides):
                sides[row] = comparisons[cases[row]].sides(found[row])
            return Coded.of(sides[row][side].get(name) for row in rows.tolist())

        counted = [list(map(one.counts.get, names, repeat(0))) for one in comparisons]
        table = np.array(counted, float).reshape(len(comparisons), len(names))
        counts = dict(zip(names, table.T, strict=True))
        made = cls(len(comparisons), Divergences.of(cases, found), counts, traits)
        for case, comparison in enumerate(comparisons):
            made._note(case, comparison)
        return made

    def _note(self, case: int, comparison: Comparison) -> None:
        if comparison.facts is not None:
            self.facts[case] = comparison.facts
        if comparison.stands_for:
            self.stands_for[case] = comparison.stands_for
        if comparison.shares:
            self.shares[case] = comparison.shares
        if comparison.scales:
            self.scales[case] = comparison.scales
        if comparison.empty:
            self.empty.add(case)
        if comparison.untested:
            self.untested.add(case)
        if comparison.warning:
            self.warnings[case] = comparison.warning
        if comparison.notes:
            self.notes[case] = comparison.notes

    def one_by_one(self, trait_names: Sequence[str]) -> Iterator[Comparison]:
        """Each case's comparison as an object. Raises the first of the `failures`."""
        for failure in self.failures.values():
            raise failure
        found = self.divergences.tolist()

        def sides(divergence: Divergence) -> tuple[Side, Side]:
            row = np.flatnonzero([own is divergence for own in found])
            return self._side(GOLD, trait_names, row), self._side(TEST, trait_names, row)

        bounds = np.searchsorted(self.divergences.case, np.arange(self.size + 1)).tolist()
        for case, (first, stop) in enumerate(pairwise(bounds)):
            yield Comparison(
                found[first:stop],
                {name: column[case].item() for name, column in self.counts.items()},
                sides,
                facts=self.facts.get(case),
                stands_for=self.stands_for.get(case),
                shares=self.shares.get(case),
                scales=self.scales.get(case),
                empty=case in self.empty,
                untested=case in self.untested,
                warning=self.warnings.get(case, ""),
                notes=self.notes.get(case, ()),
            )

    def _side(self, side: int, names: Sequence[str], row: Numbers) -> Side:
        values = {
            name: self.traits(self.divergences, row, side, name).tolist()[0] for name in names
        }
        return {name: value for name, value in values.items() if value is not None}
