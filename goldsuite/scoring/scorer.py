"""Scoring a suite's versions: compare a batch of cases, price it, and keep what was found."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter

import numpy as np
from msgspec import msgpack, structs

from goldsuite.model.batches import Batch, Comparisons
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.columns import Coded, Numbers
from goldsuite.model.divergences import Comparison
from goldsuite.model.errors import ExpressionTimeout, InputError, counted, some
from goldsuite.model.progress import counting_cases
from goldsuite.model.scored_batch import ScoredBatch
from goldsuite.model.scores import SuiteScore, total
from goldsuite.model.slices import WORD
from goldsuite.model.task import Task, compared
from goldsuite.scoring.answers import Answers, CaseSpan, malformed
from goldsuite.scoring.evidence import Spooled, with_chosen
from goldsuite.scoring.rules import Pricing, Rules
from goldsuite.suites.cases import Cases

_WORTH_A_BATCH = 500
_NO_BLOCK = CaseSpan(0, 0)
_state = attrgetter("first", "stop", "status", "reason", "unstable", "before", "after")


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
        self._chosen: dict[int, str] = {}
        """The golden that costs least, of each case that has alternatives."""

    def score(self, answers: Answers) -> SuiteScore:
        """The score of one run. Cases that have no golden are left out."""
        # If this fails halfway, the scores belong to neither run.
        last, self._last = self._last, Answers("")
        size = answers.batch_size(self._cases)
        blocks = self._changed(answers, last, size)
        what = f"scoring {answers.name}" if answers.name else f"checking {self._name}"
        with counting_cases(what, len(blocks)) as step:
            for start in range(0, len(blocks), size):
                some = blocks[start : start + size]
                if self._cases.alternatives:
                    self._choose(some, answers)
                self._score_batch(some, answers)
                step(len(some))
        self._last = answers
        first = answers.blocks[0].first if answers.blocks else 0
        stop = answers.blocks[-1].stop if answers.blocks else 0
        warned = self._by_warning(i for i in sorted(self._warnings) if first <= i < stop)
        warnings = [in_cases(warning, ids) for warning, ids in warned.items()]
        return SuiteScore(
            self._name,
            answers.name,
            [score for score in self._scores[first:stop] if score],
            self._task,
            Spooled(self._task, self._cases, answers, dict(self._chosen)),
            self._rules.name,
            (*self._cases.warnings, *answers.warnings, *warnings),
            has_golden=self._cases.has_golden,
            usage=answers.usage,
        )

    def unanswered(self) -> SuiteScore:
        """The score of a system that gives nothing."""
        failed = [CaseSpan(i, i + 1, status=Status.FAILED) for i in range(len(self._cases))]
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

    def _changed(self, answers: Answers, last: Answers, size: int) -> Sequence[CaseSpan]:
        """The blocks to compare: those that the last run lacks, or answered otherwise."""
        blocks = answers.blocks
        if lacking := self._cases.without_golden:
            blocks = [b for b in blocks if not lacking.issuperset(range(b.first, b.stop))]
        if not last.blocks:
            return blocks
        earlier = {block.first: block for block in last.blocks[:]}
        changed: list[CaseSpan] = []
        for first in range(0, len(blocks), size):
            now = blocks[first : first + size]
            was = [earlier.get(block.first, _NO_BLOCK) for block in now]
            outputs = zip(answers.encoded(now), last.encoded(was), strict=True)
            for block, before, (output, last_output) in zip(now, was, outputs, strict=True):
                if output != last_output or _state(block) != _state(before):
                    changed.append(block)
        return changed

    def _choose(self, blocks: Sequence[CaseSpan], answers: Answers) -> None:
        """Try each right answer of the cases that have several. Of equals, the first is taken."""
        cases = self._cases
        trials = [
            (block, index, golden)
            for block in blocks
            for index in range(block.first, block.stop)
            if index in cases.alternatives
            for golden in cases[index].right_answers
        ]
        if not trials:
            return
        batch, indices = answers.batch([block for block, _, _ in trials], cases, self._task)
        rows = [indices.index(index, batch.bounds[n]) for n, (_, index, _) in enumerate(trials)]
        goldens = {row: golden for row, (_, _, golden) in zip(rows, trials, strict=True)}
        batch = batch.with_goldens(goldens)
        found = _compared(self._task, cases, batch, indices, self._rules.ignore_features)
        scores = self._priced(found, indices)
        by_case = defaultdict(list)
        for row in rows:
            by_case[scores[row].index].append(row)
        for index, own in by_case.items():
            self._chosen[index] = goldens[min(own, key=lambda row: _cost(scores[row]))]

    def _score_batch(self, blocks: Sequence[CaseSpan], answers: Answers) -> None:
        batch, indices = answers.batch(blocks, self._cases, self._task)
        batch = with_chosen(batch, indices, self._chosen)
        # A task can skip the comparing where all of a batch's outputs are their goldens.
        is_golden = [
            output == batch.goldens[first]
            for output, first in zip(batch.outputs, batch.bounds, strict=False)
        ]
        if _WORTH_A_BATCH <= sum(is_golden) < len(blocks):
            for wanted in (True, False):
                part = [b for b, own in zip(blocks, is_golden, strict=True) if own is wanted]
                self._score_batch(part, answers)
            return
        found = _compared(self._task, self._cases, batch, indices, self._rules.ignore_features)
        scores = self._priced(found, indices)
        _note_states(scores, found, blocks, batch)
        warnings = _warnings(found)
        for row, index in enumerate(indices):
            if index is not None:
                self._scores[index] = scores[row]
                if row in warnings or index in self._warnings:
                    self._warnings[index] = warnings.get(row, ())

    def _priced(self, found: Comparisons, indices: Sequence[int | None]) -> list[CaseScore]:
        """Each row's score, as if it were answered. That of a stand-in is of no use."""
        cases = self._cases
        places = [index or 0 for index in indices]
        tags = [cases.tags[place] for place in places]
        kept, prices = self._pricing.price_batch(found, tags)
        divergences = found.divergences[kept]
        counts = np.array([found.counts[name] for name in self._task.counts], float)
        units = self._task.slicing.units
        of_words = {name for name, k in self._task.kinds.items() if units.get(k.group) == WORD}
        scored = ScoredBatch(counts.reshape(-1, found.size).T, divergences, prices, of_words)
        penalties = _penalties(divergences.case, prices, found.size)
        answered = Status.ANSWERED
        scores = []
        for row, place in enumerate(places):
            id, text = cases.ids[place], cases.texts[place]
            score = CaseScore(place, id, text, tags[row], answered, scored, row)
            score.penalty = penalties[row]
            scores.append(score)
        for row, facts in found.facts.items():
            scores[row].packed_facts = msgpack.encode(facts)
        for row in found.empty:
            scores[row].empty = True
        for row in found.untested:
            scores[row].untested = True
        return scores


def _cost(score: CaseScore) -> tuple[float, bool, int]:
    """A snapshot fails on a divergence that has no price, so those count too."""
    return score.penalty, score.diverges, len(score.divergences)


def _compared(
    task: Task, cases: Cases, batch: Batch, indices: Sequence[int | None], ignored: frozenset[str]
) -> Comparisons:
    """A batch of the cases at `indices`. Raises, with file and line, if a golden is malformed."""
    try:
        return task.compare_batch(batch, ignored)
    except ExpressionTimeout as error:
        if error.row is None or (index := indices[error.row]) is None:
            raise
        raise error.at(*cases.place(index)) from None
    except InputError:
        for index in indices:
            if index is not None:
                check_golden(task, cases, index)
        raise


def check_golden(task: Task, cases: Cases, index: int) -> Comparison:
    """What a case costs unanswered. Raises, with its file and line, if its golden is malformed."""
    case = cases[index]
    for other in case.alternatives:
        try:
            compared(task, [structs.replace(case, golden=other.golden)], None)
        except InputError as error:
            raise error.at(other.file, other.line) from None
    try:
        return compared(task, [case], None)[0]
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


def _note_states(
    scores: list[CaseScore], found: Comparisons, blocks: Sequence[CaseSpan], batch: Batch
) -> None:
    """Mark the scores that are not of a plain answer."""
    answered = Status.ANSWERED
    marked = list(found.failures)
    for number, block in enumerate(blocks):
        if block.status is not answered or block.reason or block.unstable:
            marked += batch.rows(number)
            for row in batch.rows(number):
                scores[row].status = block.status
                scores[row].reason = block.reason
                scores[row].unstable = block.unstable
    for row, failure in found.failures.items():
        if isinstance(failure, InputError):
            scores[row].status, scores[row].reason = Status.FAILED, malformed(failure)
        else:
            scores[row].status, scores[row].reason = Status.ABSENT, str(failure)
    for row in marked:
        if not (s := scores[row]).status.ran:
            blank = CaseScore(s.index, s.id, s.text, s.tags, s.status)
            blank.reason, blank.unstable = s.reason, s.unstable
            scores[row] = blank
