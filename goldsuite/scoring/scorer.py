"""Scoring a suite's versions: compare a batch of cases, price it, and keep it as a sheet."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count
from math import ceil
from operator import attrgetter, eq, ne, not_, or_

import numpy as np
from msgspec import msgpack

from goldsuite.model.batches import Batch, Comparisons
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.columns import Coded, Numbers
from goldsuite.model.divergences import Comparison
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.limits import MEGABYTE
from goldsuite.model.scores import SuiteScore, total
from goldsuite.model.sheets import Sheet
from goldsuite.model.task import Task
from goldsuite.scoring import parallel
from goldsuite.scoring.answers import Answers, Block, malformed
from goldsuite.scoring.evidence import Spooled
from goldsuite.scoring.rules import Pricing, Rules
from goldsuite.suites.cases import Cases

_BATCH_BYTES = 2 * MEGABYTE
_MOST_BLOCKS = 2000
_WORTH_A_BATCH = 500
_NO_BLOCK = Block(0, 0)
_ROWS = list(range(_MOST_BLOCKS))
"""So that a million cases need no million numbers for their rows."""
_state = attrgetter("first", "stop", "status", "reason", "unstable", "before", "after")


@dataclass
class _Scored:
    """A batch's result, as it crosses processes. Dictionaries and sets go by the sheet's rows."""

    indices: list[int | None]
    """Each row's case. None for a stand-in."""
    sheet: Sheet
    penalties: list[int | float]
    states: dict[int, tuple[Status, str, bool]]
    """The status, the reason and whether it is unstable, unless it is a plain answer."""
    facts: dict[int, bytes]
    empty: set[int]
    untested: set[int]
    warnings: dict[int, tuple[str, ...]]

    def fill(self, case: CaseScore) -> None:
        """Give a case what sets it apart from a plain answer."""
        if case.row in self.states:
            case.status, case.reason, case.unstable = self.states[case.row]
        if case.status.ran:
            case.packed_facts = self.facts.get(case.row, b"")
            case.empty = case.row in self.empty
            case.untested = case.row in self.untested
        else:
            case.sheet = None
            case.penalty = 0


class Scorer:
    """Scores one run after another. An output that the last run also gave is not compared again."""

    def __init__(self, name: str, task: Task, cases: Cases, rules: Rules) -> None:
        self._name = name
        self._task = task
        self._cases = cases
        self._rules = rules
        self._pricing = Pricing(rules, task)
        self._last = Answers("")
        self._scores: list[CaseScore | None] = [None] * len(cases)
        """Each case's, from the last run that had it."""
        self._warnings: dict[int, tuple[str, ...]] = {}

    def score(self, answers: Answers) -> SuiteScore:
        """The score of one run. Cases that have no golden are left out."""
        # If this fails halfway, the scores belong to neither run.
        last, self._last = self._last, Answers("")
        bytes_each = max(self._cases.goldens.mean_size(), answers.outputs.mean_size(), 1)
        size = min(ceil(_BATCH_BYTES / bytes_each), _MOST_BLOCKS)
        blocks = self._changed(answers, last, size)

        def batch(number: int) -> list[_Scored]:
            return self._scored(blocks[number * size : (number + 1) * size], answers)

        for scored in chain.from_iterable(parallel.mapped(batch, ceil(len(blocks) / size))):
            self._keep(scored)
        self._last = answers
        first = answers.blocks[0].first if answers.blocks else 0
        stop = answers.blocks[-1].stop if answers.blocks else 0
        warned = self._by_warning(i for i in sorted(self._warnings) if first <= i < stop)
        warnings = [in_cases(warning, ids) for warning, ids in warned.items()]
        return SuiteScore(
            self._name,
            answers.name,
            list(filter(None, self._scores[first:stop])),
            self._task,
            Spooled(self._task, self._cases, answers),
            self._rules.name,
            (*self._cases.warnings, *answers.warnings, *warnings),
            has_golden=self._cases.has_golden,
            usage=answers.usage,
        )

    def unanswered(self) -> SuiteScore:
        """The score of a system that gives nothing."""
        failed = [Block(i, i + 1, status=Status.FAILED) for i in range(len(self._cases))]
        return self.score(Answers("", failed))

    def golden_warnings(self) -> dict[str, list[str]]:
        """Raise if a golden is malformed. Otherwise give the warnings, with the cases' ids."""
        self.unanswered()
        return self._by_warning(sorted(self._warnings))

    def _by_warning(self, indices: Iterable[int]) -> dict[str, list[str]]:
        warned = defaultdict(list)
        for index in indices:
            for warning in self._warnings[index]:
                warned[warning].append(self._cases.ids[index])
        return warned

    def _changed(self, answers: Answers, last: Answers, size: int) -> Sequence[Block]:
        """The blocks to compare: those that the last run lacks, or answered otherwise."""
        blocks = answers.blocks
        if lacking := self._cases.without_golden:
            blocks = [b for b in blocks if not lacking.issuperset(range(b.first, b.stop))]
        if not last.blocks:
            return blocks
        earlier = {block.first: block for block in last.blocks[:]}
        changed: list[Block] = []
        for first in range(0, len(blocks), size):
            now = blocks[first : first + size]
            was = [earlier.get(block.first, _NO_BLOCK) for block in now]
            differs: Iterable[bool] = map(ne, answers.encoded(now), last.encoded(was))
            if now != was:
                differs = map(or_, differs, map(ne, map(_state, now), map(_state, was)))
            changed += compress(now, differs)
        return changed

    def _scored(self, blocks: Sequence[Block], answers: Answers) -> list[_Scored]:
        batch, indices = answers.batch(blocks, self._cases, self._task)
        # A task can skip the comparing where all of a batch's outputs are their goldens.
        is_golden = list(map(eq, batch.outputs, map(batch.goldens.__getitem__, batch.bounds)))
        if _WORTH_A_BATCH <= sum(is_golden) < len(blocks):
            parts = compress(blocks, is_golden), compress(blocks, map(not_, is_golden))
            return [scored for part in parts for scored in self._scored(list(part), answers)]
        return [self._priced(blocks, batch, indices)]

    def _priced(self, blocks: Sequence[Block], batch: Batch, indices: list[int | None]) -> _Scored:
        found = _compared(self._task, self._cases, batch, indices, self._rules.ignore_features)
        tags = [() if index is None else self._cases.tags[index] for index in indices]
        rows, prices = self._pricing.price_batch(found, tags)
        divergences = found.divergences[rows]
        counts = np.array([found.counts[name] for name in self._task.counts], float)
        return _Scored(
            indices,
            Sheet(counts.reshape(-1, found.size).T, divergences, prices),
            _penalties(divergences.case, prices, found.size),
            _states(blocks, batch, found),
            {row: msgpack.encode(facts) for row, facts in found.facts.items()},
            found.empty,
            found.untested,
            _warnings(found),
        )

    def _keep(self, scored: _Scored) -> None:
        ids, texts, tags = self._cases.ids, self._cases.texts, self._cases.tags
        sheet, answered = scored.sheet, Status.ANSWERED
        unusual = {*scored.states, *scored.facts, *scored.empty, *scored.untested}
        for row, index in zip(chain(_ROWS, count(len(_ROWS))), scored.indices, strict=False):
            if index is None:
                continue
            case = CaseScore(index, ids[index], texts[index], tags[index], answered, sheet, row)
            case.penalty = scored.penalties[row]
            if row in unusual:
                scored.fill(case)
            self._scores[index] = case
            if row in scored.warnings or index in self._warnings:
                self._warnings[index] = scored.warnings.get(row, ())


def _compared(
    task: Task, cases: Cases, batch: Batch, indices: Sequence[int | None], ignored: frozenset[str]
) -> Comparisons:
    """A batch of the cases at `indices`. Raises, with file and line, if a golden is malformed."""
    try:
        return task.compare_batch(batch, ignored)
    except InputError:
        for index in indices:
            if index is not None:
                check_golden(task, cases, index)
        raise


def check_golden(task: Task, cases: Cases, index: int) -> Comparison:
    """What a case costs unanswered. Raises, with its file and line, if its golden is malformed."""
    try:
        return task.unanswered(cases[index])
    except InputError as error:
        raise error.at(*cases.place(index)) from None


def _warnings(found: Comparisons) -> dict[int, tuple[str, ...]]:
    """What is to be said of each case, worded for `in_cases`."""
    said = {row: (f"the golden is {warning}",) for row, warning in found.warnings.items()}
    return said | {row: said.get(row, ()) + notes for row, notes in found.notes.items()}


def in_cases(warning: str, ids: Sequence[str]) -> str:
    """A warning, with the cases that it is about."""
    return f"{warning} in {counted(len(ids), 'case')}: {some(ids)}"


def _penalties(cases: Numbers, prices: Coded, size: int) -> list[int | float]:
    sums = np.bincount(cases, prices.array(lambda price: price[0], float), size)
    distinct, codes = np.unique(sums, return_inverse=True)
    return Coded([total([points]) for points in distinct.tolist()], codes).tolist()


def _states(
    blocks: Sequence[Block], batch: Batch, found: Comparisons
) -> dict[int, tuple[Status, str, bool]]:
    states: dict[int, tuple[Status, str, bool]] = {}
    answered = Status.ANSWERED
    for number, block in enumerate(blocks):
        if block.status is not answered or block.reason or block.unstable:
            states |= dict.fromkeys(
                batch.rows(number), (block.status, block.reason, block.unstable)
            )
    for row, failure in found.failures.items():
        unstable = row in states and states[row][2]
        if isinstance(failure, InputError):
            states[row] = Status.FAILED, malformed(failure), unstable
        else:
            states[row] = Status.ABSENT, str(failure), unstable
    return states
