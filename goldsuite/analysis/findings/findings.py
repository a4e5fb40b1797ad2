"""The few things that really changed between two versions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress

import numpy as np

from goldsuite.analysis.dimensions import (
    ANSWER,
    BETTER,
    CONFUSION,
    KIND,
    LABEL,
    WORSE,
    Dimensions,
    Row,
)
from goldsuite.analysis.findings.even_shares import EvenShares
from goldsuite.analysis.findings.search import LEVEL, FindingSearch
from goldsuite.analysis.stages import STAGE, FirstStages
from goldsuite.model.case_scores import Versions
from goldsuite.model.diffs import CaseDiff, SuiteDiff
from goldsuite.model.divergences import Divergence
from goldsuite.model.scores import total
from goldsuite.model.slices import KnockOn
from goldsuite.model.table import DivergenceTable
from goldsuite.model.task import Task
from goldsuite.scoring.runs import shown_run

MOST = 5
MOST_SEARCHED = 4000
"""Of more changed cases, a random sample is searched. A finding's figures are of them all."""
MOST_UNCHANGED = 20_000
"""With more unchanged cases, the counts of a finding about a slice leave those out."""

_FEWEST_CASES = 6
_EXAMPLES = 2


@dataclass(frozen=True)
class Example:
    case: CaseDiff
    divergence: Divergence
    """The one that came or, in a finding for the better, went."""
    has_gone: bool


@dataclass(frozen=True)
class Finding:
    """A change in the divergences that are in all of `rows`."""

    name: str
    rows: Sequence[Row]
    p_value: float
    delta: float
    """In points."""
    old: float
    """How many such divergences the old version has."""
    new: float
    is_whole: bool
    """Whether the two counts take in the cases that did not change."""
    unit: str
    """What one of them stands for, such as a word."""
    cases: Sequence[CaseDiff]
    """Those that went the finding's way within its rows, in the diff's order."""
    examples: Sequence[Example]

    @property
    def direction(self) -> str:
        return WORSE if self.delta > 0 else BETTER


@dataclass
class _Account:
    """The exact figures of some rows, as they add up over the cases."""

    rows: Sequence[Row]
    p_value: float
    stage: str
    old: float = 0
    new: float = 0
    is_whole: bool = True
    kinds: set[str] = field(default_factory=set)
    changes: dict[int, float] = field(default_factory=dict)
    """By the index of each case whose points in the rows changed."""

    def add(self, table: DivergenceTable, dimensions: Dimensions) -> None:
        held = dimensions.held(table, self.rows)
        self.old += float(table.shares(0)[held].sum())
        self.new += float(table.shares(1)[held].sum())
        sorts = table.sorts
        self.kinds.update(sorts.values[code].kind for code in set(sorts.codes[held].tolist()))
        changes = table.by_case(table.changes * held)
        indices = (table.versions[place][-1].index for place in np.flatnonzero(changes).tolist())
        self.changes.update(zip(indices, changes[changes != 0].tolist(), strict=True))


def of(diff: SuiteDiff, silent: Sequence[Row] = ()) -> list[Finding]:
    """At most `MOST`, strongest first. The `silent` kinds are not named."""
    if len(diff.cases) < _FEWEST_CASES:
        return []
    runs = [diff.old.run_count, diff.new.run_count]
    sample, others = _divided(diff)
    stages = FirstStages([diff.old, diff.new])
    dimensions = Dimensions(diff.new, [new for _, new in sample], stages, diff.old)
    searched = dimensions.table(sample, runs)
    search = FindingSearch(
        searched, dimensions, diff.old.varies or diff.new.varies, EvenShares(diff, dimensions)
    )
    picks = search.picks(MOST, silent=[*silent, *_just_the_total(diff)])
    accounts = [_Account(*pick) for pick in picks]
    if not accounts:
        return []
    for table in chain([searched], dimensions.tables(others, runs)):
        for account in accounts:
            account.add(table, dimensions)
    _add_unchanged(diff, dimensions, accounts)
    found: list[Finding] = []
    for account in accounts:
        shown = {example.case.text for finding in found for example in finding.examples}
        found.append(_finding(diff, dimensions, account, shown))
    return [finding for finding in found if finding.delta]


def has_moved(diff: SuiteDiff) -> bool:
    """Whether the total changed by more than luck, at the level that a finding must reach."""
    return diff.p_value <= LEVEL


def knock_on(diff: SuiteDiff, dimensions: Dimensions) -> KnockOn | None:
    """Between the runs that the cases show. Of very many changed cases, a sample stands for all."""
    if (count := diff.new.task.slicing.knock_on) is None:
        return None
    cases = [case for case in diff.cases if case.old.has_answer and case.new.has_answer]
    if not cases:
        return KnockOn()
    drawn = np.random.default_rng(0).permutation(len(cases))[:MOST_SEARCHED].tolist()
    pairs = [(shown_run(cases[place].old), shown_run(cases[place].new)) for place in sorted(drawn)]
    found = count(dimensions.table(pairs, [1, 1]), dimensions.answered)
    return KnockOn(*(round(number * len(cases) / len(pairs)) for number in found))


def _just_the_total(diff: SuiteDiff) -> list[Row]:
    """Where all that goes wrong is of one kind, as with intents alone, that kind says nothing."""
    kinds = diff.old.kinds.keys()
    is_sole = len(kinds) == 1 and kinds == diff.new.kinds.keys()
    return [Row(KIND, kind) for kind in kinds if is_sole]


def _divided(diff: SuiteDiff) -> tuple[list[Versions], list[Versions]]:
    """Of the cases whose runs are not all alike, those to search and the others.

    Which way a case went must not decide.
    """
    moving = {case.new.index: (case.old, case.new) for case in diff.cases}
    if diff.new.run_count > 1:
        pairs = zip(diff.old.cases, diff.new.cases, strict=True)
        moving |= {new.index: (old, new) for old, new in pairs if new.runs}
    in_order: list[Versions] = [moving[index] for index in sorted(moving)]
    is_drawn = np.random.default_rng(0).permutation(len(moving)) < MOST_SEARCHED
    return list(compress(in_order, is_drawn.tolist())), list(compress(in_order, ~is_drawn))


def _add_unchanged(diff: SuiteDiff, dimensions: Dimensions, accounts: Sequence[_Account]) -> None:
    """They add to both counts alike. A slice needs their goldens, which are slow to go through."""
    if len(diff.new.cases) - len(diff.cases) > MOST_UNCHANGED:
        for account in accounts:
            account.is_whole = not any(row.dimension in dimensions.slices for row in account.rows)
    if not (whole := [account for account in accounts if account.is_whole]):
        return
    changed = {case.new.index for case in diff.cases}
    wrong = (case for case in diff.new.cases if case.penalty and not case.runs)
    unchanged = ((case, case) for case in wrong if case.index not in changed)
    for table in dimensions.tables(unchanged, [1, 1]):
        for account in whole:
            account.add(table, dimensions)


def _finding(
    diff: SuiteDiff, dimensions: Dimensions, account: _Account, shown: set[str]
) -> Finding:
    """`shown` has the texts that are examples already."""
    task = dimensions.task
    delta = total(account.changes.values())
    cases = [case for case in diff.cases if account.changes.get(case.new.index, 0) * delta > 0]
    groups = {task.kinds[kind].group for kind in account.kinds}
    unit = task.slicing.units.get(groups.pop()) if len(groups) == 1 else None
    examples = _easiest(diff, {case.new.index for case in cases}, shown)
    named = [*account.rows, Row(STAGE, account.stage)] if account.stage else account.rows
    return Finding(
        _name(task, named, account.kinds),
        account.rows,
        account.p_value,
        delta,
        total([account.old]),
        total([account.new]),
        account.is_whole,
        unit or "divergence",
        cases,
        [_example(diff, dimensions, account.rows, case, delta > 0) for case in examples],
    )


def _easiest(diff: SuiteDiff, indices: set[int], shown: set[str]) -> list[CaseDiff]:
    """The cases at those indices that are easiest to read: new texts, if there are enough."""
    fresh: dict[str, CaseDiff] = {}
    repeated = []
    for case in diff.easiest_first:
        if case.new.index not in indices:
            continue
        if case.text in shown:
            repeated.append(case)
        else:
            fresh.setdefault(case.text, case)
        if len(fresh) == _EXAMPLES:
            break
    return [*fresh.values(), *repeated][:_EXAMPLES]


def _example(
    diff: SuiteDiff, dimensions: Dimensions, rows: Sequence[Row], case: CaseDiff, is_worse: bool
) -> Example:
    table = dimensions.table([(case.old, case.new)], [diff.old.run_count, diff.new.run_count])
    moved = dimensions.held(table, rows) & (table.changes > 0 if is_worse else table.changes < 0)
    known = {(d.kind, d.place) for d in (case.old if is_worse else case.new).divergences}
    held = compress(table.divergences, moved)
    return Example(case, min(held, key=lambda d: (d.kind, d.place) in known), not is_worse)


def _name(task: Task, rows: Sequence[Row], kinds: Collection[str]) -> str:
    """`nsubj:pass taken for nsubj`, `genre email`, `head errors in distance 7+`."""
    sorts = {task.kinds[kind].misses for kind in kinds} - {""}
    label = sorts.pop() if len(sorts) == 1 else task.wording.label
    patterns = {
        KIND: "{} errors",
        CONFUSION: "{}",
        ANSWER: f"other {label}s taken for {{}}",
        LABEL: f"{label} {{}}",
    }
    names = [
        patterns[dimension].format(name) if dimension in patterns else f"{dimension} {name}"
        for dimension, name in rows
    ]
    return " in ".join(names)
