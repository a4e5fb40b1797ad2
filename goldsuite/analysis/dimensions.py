"""The rows that a case or a divergence belongs to."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import NamedTuple

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case
from goldsuite.model.charges import Charges, Sort
from goldsuite.model.columns import Coded
from goldsuite.model.scores import SuiteScore
from goldsuite.model.slices import CaseSlice, Metadata, PartSlice

NONE = "(none)"
TAG, KIND, LABEL, CONFUSION, ANSWER, RULE = "tag", "kind", "label", "confusion", "answer", "rule"
WORSE, BETTER = "worse", "better"
_METADATA = "meta::"
_KEPT_CASES = 8000

Sorter = Callable[[Charges], Coded]
"""Gives each divergence a tuple of the names of its rows."""


class Row(NamedTuple):
    """`Row("distance", "7+")`. Its aspect is a slice, or something that every divergence has."""

    aspect: str
    name: str

    def __str__(self) -> str:
        return f"{self.aspect}={self.name}"


class Slicer:
    """All the ways in which one suite can be cut up."""

    def __init__(self, score: SuiteScore, sample: Sequence[CaseScore] | None = None) -> None:
        """Given a `sample`, it knows only the metadata keys that those cases have."""
        self._cases = score.cases
        self._sample = score.cases if sample is None else sample
        self._known: dict[int, Mapping[str, str]] = {}
        self.task = score.task
        self.case_at = lru_cache(_KEPT_CASES)(score.evidence.case_at)
        groups = self.task.label_groups
        self._labelled = {name for name, kind in self.task.kinds.items() if kind.group in groups}

    @cached_property
    def slices(self) -> dict[str, CaseSlice | PartSlice]:
        """What `--by` takes. A metadata key whose name is taken keeps its `meta::` in front."""
        found = {**self.task.slicing.slices, TAG: CaseSlice(_tags)}
        taken = {*found, KIND, LABEL, CONFUSION, ANSWER, RULE}
        stated = (self._metadata(case.index) for case in self._sample)
        for key in dict.fromkeys(chain.from_iterable(stated)):
            name = _METADATA + key if key in taken else key
            found[name] = CaseSlice(partial(self._value, key))
        return found

    @cached_property
    def sorters(self) -> dict[str, Sorter]:
        """By aspect, from the one that tells most about a fault to the one that tells least."""
        found = {CONFUSION: _by_sort(self._confusion), LABEL: _by_sort(self._label)}
        for name, own in self.slices.items():
            if isinstance(own, PartSlice):
                found[name] = own.rows
        for name, own in self.slices.items():
            if isinstance(own, CaseSlice):
                found[name] = partial(_of_whole_cases, own)
        found[ANSWER] = _by_sort(self._answer)
        found[KIND] = _by_sort(lambda sort: sort.kind)
        found[RULE] = _by_sort(lambda sort: sort.rule)
        return found

    def aspect(self, given: str) -> str | None:
        """The aspect that a user means by a name, if the suite has it."""
        spellings = (given, given.removeprefix(_METADATA))
        return next((name for name in spellings if name in self.sorters), None)

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {case.id: case.index for case in self._cases}

    @cached_property
    def _stated(self) -> Metadata:
        reader = self.task.slicing.metadata
        return reader(self.case_at) if reader else lambda _: {}

    def _metadata(self, index: int) -> Mapping[str, str]:
        if index not in self._known:
            found = {**self._stated(index), **(self.case_at(index).metadata or {})}
            self._known[index] = {key.removeprefix(_METADATA): found[key] for key in found}
        return self._known[index]

    def _value(self, key: str, case: Case) -> Sequence[str]:
        return (self._metadata(self._indices[case.id]).get(key) or NONE,)

    def _label(self, sort: Sort) -> str | None:
        return (sort.gold_label or sort.test_label) if sort.kind in self._labelled else None

    def _answer(self, sort: Sort) -> str | None:
        is_confused = sort.gold_label != sort.test_label and sort.kind in self._labelled
        return (sort.test_label or NONE) if is_confused else None

    def _confusion(self, sort: Sort) -> str | None:
        answer = self._answer(sort)
        return answer and f"{sort.gold_label or NONE} taken for {answer}"


def _by_sort(row_of: Callable[[Sort], str | None]) -> Sorter:
    return lambda charges: charges.sorts.map(lambda sort: (row,) if (row := row_of(sort)) else ())


def _tags(case: Case) -> Sequence[str]:
    return tuple(dict.fromkeys(case.tags)) or (NONE,)


def of_cases(own: CaseSlice, cases: Sequence[Case]) -> Coded:
    """A tuple of each case's rows."""
    return Coded.of(map(tuple, map(own.rows, cases)))


def _of_whole_cases(own: CaseSlice, charges: Charges) -> Coded:
    return of_cases(own, charges.cases)[charges.case_of]
