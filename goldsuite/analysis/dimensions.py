"""Which rows a divergence counts in. Every table, list, finding and filter asks here."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from goldsuite.analysis.stages import STAGE, FirstStages
from goldsuite.model.case_scores import CaseScore, Versions
from goldsuite.model.cases import Case
from goldsuite.model.columns import Coded, Mask
from goldsuite.model.divergences import NO_OUTPUT, Sort
from goldsuite.model.scores import SuiteScore, ignoring_rule
from goldsuite.model.slices import WORD, Answered, CaseSlice, Metadata, PartSlice
from goldsuite.model.table import DivergenceTable
from goldsuite.model.text import composed, printable

NONE = "(none)"
TAG, KIND, LABEL, CONFUSION, ANSWER, RULE = "tag", "kind", "label", "confusion", "answer", "rule"
SQUARE = "square"
WORSE, BETTER = "worse", "better"

_METADATA = "meta::"
_KEPT_CASES = 8000
_WORD = re.compile(r"[^\s.,;:!?\"“”«»()\[\]{}]+")


class Row(NamedTuple):
    """`Row("distance", "7+")`. Its dimension is a slice, or something that every divergence has."""

    dimension: str
    name: str

    def __str__(self) -> str:
        return f"{self.dimension}={self.name}"


@dataclass(frozen=True)
class Dimension:
    """One way to sort divergences into rows. One may be in several rows, or in none."""

    rows: Callable[[DivergenceTable], Coded]
    """A tuple of rows for each divergence of a table."""
    of_sort: Callable[[Sort], str | None] | None = None
    """The same, where a divergence's sort decides: its totals then need no table of their own."""
    has_ignored: bool = False
    """Whether its rows hold the divergences that a rule ignores, too."""

    @classmethod
    def by_sort(
        cls, row_of: Callable[[Sort], str | None], has_ignored: bool = False
    ) -> "Dimension":
        def rows(table: DivergenceTable) -> Coded:
            return table.sorts.map(lambda sort: (row,) if (row := row_of(sort)) else ())

        def of_sort(sort: Sort) -> str | None:
            return (row_of(sort) or None) if has_ignored or not sort.ignored else None

        return cls(rows, of_sort, has_ignored)

    def counted(self, table: DivergenceTable) -> Mask:
        """The divergences that its rows may hold."""
        return table.charged | self.has_ignored


class Dimensions:
    """All the ways in which one suite can be cut up."""

    def __init__(
        self,
        score: SuiteScore,
        sample: Sequence[CaseScore] | None = None,
        stages: FirstStages | None = None,
        earlier: SuiteScore | None = None,
    ) -> None:
        """Given a `sample`, it knows only the metadata keys that those cases have.

        In a diff, `earlier` is the other version.
        """
        self.score = score
        self._earlier = earlier or score
        self._stages = stages
        self._cases = score.cases
        self._sample = score.cases if sample is None else sample
        self._known: dict[int, Mapping[str, str]] = {}
        self.task = score.task
        self.case_at = lru_cache(_KEPT_CASES)(score.evidence.case_at)
        groups = self.task.wording.label_groups
        self._labelled = {name for name, kind in self.task.kinds.items() if kind.group in groups}
        self._plain = {
            CONFUSION: Dimension(self._by_confusion),
            LABEL: Dimension.by_sort(self._label),
            TAG: Dimension(_by_tags),
            ANSWER: Dimension.by_sort(self._answer),
            KIND: Dimension.by_sort(lambda sort: sort.kind),
            RULE: Dimension.by_sort(ignoring_rule, has_ignored=True),
        }
        """Those that need no golden."""

    def __getitem__(self, name: str) -> Dimension:
        return self._plain.get(name) or self._of_task.get(name) or self.all[name]

    @cached_property
    def _task_slices(self) -> dict[str, CaseSlice | PartSlice]:
        """Those that are known without a look at every case's metadata."""
        found = {**self.task.slicing.slices, TAG: CaseSlice(lambda case: _tags(case.tags))}
        found.setdefault(WORD, CaseSlice(_words))
        if self._stages and self._stages.names:
            found[STAGE] = self._stages.slice(NONE)
        return found

    @cached_property
    def _metadata_slices(self) -> dict[str, CaseSlice]:
        """A key whose name is taken keeps its `meta::` in front."""
        taken = {*self._task_slices, *self._plain}
        keys = (key for case in self._sample for key in self._metadata(case.index))
        return {
            _METADATA + key if key in taken else key: CaseSlice(partial(self._value, key))
            for key in dict.fromkeys(keys)
        }

    @cached_property
    def slices(self) -> dict[str, CaseSlice | PartSlice]:
        """What `--by` takes."""
        return {**self._task_slices, **self._metadata_slices}

    @cached_property
    def _of_task(self) -> dict[str, Dimension]:
        found = {name: self._plain[name] for name in (CONFUSION, LABEL)}
        for name, own in self._task_slices.items():
            if isinstance(own, PartSlice):
                found[name] = Dimension(own.rows or partial(self._by_output, own))
        for name, own in self._task_slices.items():
            if isinstance(own, CaseSlice):
                found[name] = Dimension(partial(_by_cases, own))
        return found

    @cached_property
    def all(self) -> dict[str, Dimension]:
        """What `--list` takes, from the one that tells most about a fault to the least."""
        stated = self._metadata_slices.items()
        of_metadata = {name: Dimension(partial(_by_cases, own)) for name, own in stated}
        return self._of_task | of_metadata | self._plain

    def named(self, given: str) -> str | None:
        """The dimension that a user means by a name, if the suite has it."""
        if given in self._of_task or given in self._plain:
            return given
        spellings = (given, given.removeprefix(_METADATA))
        return next((name for name in spellings if name in self.all), None)

    def sliced(self, given: str) -> CaseSlice | PartSlice | None:
        """The same for a slice."""
        name = self.named(given) or ""
        return self._task_slices.get(name) or self._metadata_slices.get(name)

    def table(self, cases: Sequence[Versions], runs: Sequence[int]) -> DivergenceTable:
        return DivergenceTable(cases, runs, self.case_at)

    def tables(self, cases: Iterable[Versions], runs: Sequence[int]) -> Iterator[DivergenceTable]:
        return DivergenceTable.in_batches(cases, runs, self.case_at)

    def rows(self, table: DivergenceTable, name: str) -> Coded:
        """A tuple of each divergence's rows in one dimension."""
        return table.column(self[name].rows)

    def held(self, table: DivergenceTable, rows: Sequence[Row]) -> Mask:
        """The divergences that are in all of the rows."""
        found = table.charged | any(self[row.dimension].has_ignored for row in rows)
        for dimension, name in rows:
            found &= self.rows(table, dimension).where(partial(_is_among, name))
        return found

    def within(self, rows: Sequence[Row]) -> Dimension:
        """A dimension with one row, which has no name and is where all of those meet."""

        def where_they_meet(table: DivergenceTable) -> Coded:
            return Coded([(), ("",)], self.held(table, rows).astype(np.int64))

        return Dimension(where_they_meet, has_ignored=True)

    @cached_property
    def squares(self) -> Dimension:
        """The squares of the task's matrix that are off its diagonal. No rule touches them."""
        return Dimension(self._by_square, has_ignored=True)

    @cached_property
    def missed(self) -> Dimension:
        """The golden's labels that are missed, each after its sort. No output misses them all."""
        return Dimension(self._by_missed)

    def confused_labels(self, sort: Sort) -> tuple[str, str] | None:
        """The two labels of a confusion that no rule ignores, if it has both."""
        labels = sort.gold_label, sort.test_label
        return labels if all(labels) and self._answer(sort) and not sort.ignored else None

    def answered(self, case: CaseScore) -> Answered:
        """A case of either version, with the output that it is the score of."""
        runs = self._by_index[case.index].each_run
        is_last = any(run.batch is case.batch and run.row == case.row for run in runs)
        return answered_in(self.score if is_last else self._earlier, case)

    @cached_property
    def _by_index(self) -> dict[int, CaseScore]:
        return {case.index: case for case in self._cases}

    def _by_output(self, own: PartSlice, table: DivergenceTable) -> Coded:
        assert own.by_output
        wrong = (table.scores[place] for place in np.unique(table.score_of).tolist())
        return Coded.of(rows for case in wrong for rows in own.by_output(self.answered(case)))

    def _by_confusion(self, table: DivergenceTable) -> Coded:
        of_labels = table.sorts.map(lambda sort: tuple(filter(None, [self._confusion(sort)])))
        if not self.task.slicing.confusions:
            return of_labels
        both = Coded.zipped([of_labels, self.task.slicing.confusions(table)])
        return both.map(lambda pair: pair[0] + pair[1])

    def _by_square(self, table: DivergenceTable) -> Coded:
        def rows(score: CaseScore) -> tuple[tuple[str, str], ...]:
            square = self.task.slicing.square
            found = square(score.facts) if square and score.packed_facts else None
            return (found,) if found and found[0] != found[1] else ()

        return Coded.of(map(rows, table.scores))[table.score_of]

    def _by_missed(self, table: DivergenceTable) -> Coded:
        def rows(sort: Sort) -> tuple[tuple[str, str], ...]:
            misses = self.task.kinds[sort.kind].misses
            return ((misses, sort.gold_label),) if misses else ()

        failures = np.flatnonzero(table.sorts.where(lambda sort: sort.kind == NO_OUTPUT))
        failed = (table.versions[place][-1] for place in table.case_of[failures].tolist())
        labels = Coded.of(tuple(self.task.labels(self.case_at(case.index))) for case in failed)
        return table.sorts.map(rows).replaced(failures, labels)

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


def answered_in(score: SuiteScore, case: CaseScore) -> Answered:
    cases, index = score.evidence.covered(case)
    return Answered(case, cases, index, score.evidence.bodies(case)[1])


def of_cases(own: CaseSlice, cases: Sequence[Case]) -> Coded:
    """A tuple of each case's rows."""
    return Coded.of(tuple(own.rows(case)) for case in cases)


def _by_cases(own: CaseSlice, table: DivergenceTable) -> Coded:
    return of_cases(own, table.cases)[table.case_of]


def _words(case: Case) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_WORD.findall(composed(case.text).lower())))


def _tags(tags: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tags)) or (NONE,)


def _by_tags(table: DivergenceTable) -> Coded:
    return Coded.of(case[-1].tags for case in table.versions).map(_tags)[table.case_of]


def _is_among(name: str, rows: Sequence[str]) -> bool:
    """A row may be named as a report spells it, where its name has a control character."""
    return name in rows or ("\\" in name and name in map(printable, rows))
