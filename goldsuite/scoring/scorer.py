"""Scoring one version of one suite: compare each case, price it, and keep it packed."""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from itertools import repeat
from operator import attrgetter
from struct import Struct
from typing import Any

from msgspec import msgpack

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case, Status
from goldsuite.model.divergences import Comparison, Divergence
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.scores import SuiteScore, count_divergences, total
from goldsuite.model.task import Task, Unrecorded
from goldsuite.model.views import Figure, Remark
from goldsuite.scoring import parallel
from goldsuite.scoring.answers import Answers, Block, malformed
from goldsuite.scoring.rules import Pricing, Rules
from goldsuite.suites.cases import Cases

_BATCH = 1000
_LACKING = {Status.NOT_RUN: "not run", Status.ABSENT: "not in this version"}
_pack = msgpack.Encoder().encode
_unpack = msgpack.Decoder(list[CaseScore]).decode


def score(name: str, task: Task, cases: Cases, answers: Answers, rules: Rules) -> SuiteScore:
    """Cases that have no golden are left out."""
    scorer = _Scorer(task, cases, answers, rules)
    scores: list[CaseScore] = []
    warned: defaultdict[str, list[str]] = defaultdict(list)
    divergence_counts: Counter[Any] = Counter()
    batches: deque[bytes] = deque()
    for packed, said, tally in parallel.mapped(scorer.batch, -(-len(answers.blocks) // _BATCH)):
        batches.append(packed)
        divergence_counts.update(tally)
        for index, warning in said:
            warned[warning].append(cases.ids[index])
    # Not sooner: while workers share this process's pages, each that it touches is copied.
    while batches:
        scores += _unpack(batches.popleft())
    for case in scores:
        index = case.index
        case.id, case.text, case.tags = cases.ids[index], cases.texts[index], cases.tags[index]
    warnings = [*cases.warnings, *answers.warnings]
    warnings += (in_cases(warning, ids) for warning, ids in warned.items())
    return SuiteScore(
        name,
        answers.name,
        scores,
        task,
        scorer,
        rules.name,
        tuple(warnings),
        divergence_counts=divergence_counts,
        has_golden=cases.has_golden,
        usage=answers.usage,
    )


def warnings_of(comparison: Comparison) -> Sequence[str]:
    """What is to be said of a case, each worded for `in_cases`."""
    if comparison.warning:
        return (f"the golden is {comparison.warning}", *comparison.notes)
    return comparison.notes


def in_cases(warning: str, ids: Sequence[str]) -> str:
    """A warning, with the cases that it is about."""
    return f"{warning} in {counted(len(ids), 'case')}: {some(ids)}"


def check_golden(task: Task, cases: Cases, index: int) -> Comparison:
    """What a case costs unanswered. Raises, with its file and line, if its golden is malformed."""
    try:
        return task.unanswered(cases[index])
    except InputError as error:
        raise error.at(*cases.place(index)) from None


class _Scorer:
    def __init__(self, task: Task, cases: Cases, answers: Answers, rules: Rules) -> None:
        self.task, self.cases, self.answers = task, cases, answers
        self.pricing, self.ignored = Pricing(rules, task), rules.ignore_features
        self._pack_counts = Struct(f"{len(task.counts)}d").pack

    def batch(self, number: int) -> tuple[bytes, list[tuple[int, str]], Counter[Any]]:
        """Some cases, packed to cross processes; their goldens' warnings; and their tally."""
        found: list[CaseScore] = []
        said: list[tuple[int, str]] = []
        priced: list[Divergence] = []
        for block in self.answers.blocks[number * _BATCH : (number + 1) * _BATCH]:
            status, reason, comparisons = self._compare(block)
            for index in range(block.first, block.stop):
                if index in self.cases.without_golden:
                    continue
                scored = CaseScore(index, "", "", (), status, reason, block.unstable)
                if comparisons:
                    comparison = comparisons[index - block.first]
                else:
                    comparison = check_golden(self.task, self.cases, index)
                if comparisons or status.ran:
                    priced += self._fill(scored, comparison)
                for warning in warnings_of(comparison):
                    said.append((index, warning))
                found.append(scored)
        return _pack(found), said, count_divergences(priced)

    def _covered(self, block: Block) -> tuple[list[Case], int]:
        covered, first = self.answers.covered(block, self.cases, self.task)
        if self.cases.without_golden and len(covered) > 1:
            covered = [case if case.golden else self.task.stand_in(case.text) for case in covered]
        return covered, first

    def _compare(self, block: Block) -> tuple[Status, str, Sequence[Comparison]]:
        lacking = self.cases.without_golden
        unscored = lacking and lacking.issuperset(range(block.first, block.stop))
        if unscored or block.status is not Status.ANSWERED:
            return block.status, block.reason, ()
        covered, first = self._covered(block)
        try:
            comparisons = self.task.compare(covered, self.answers.output(block), self.ignored)
        except InputError as error:
            # If the golden is the malformed one, `check_golden` says so next.
            return Status.FAILED, malformed(error), ()
        except Unrecorded as error:
            return Status.ABSENT, str(error), ()
        return block.status, block.reason, comparisons[first:] if first else comparisons

    def _fill(self, scored: CaseScore, comparison: Comparison) -> Sequence[Divergence]:
        names = self.task.counts
        scored.empty = comparison.empty
        scored.untested = comparison.untested
        scored.packed_counts = self._pack_counts(*map(comparison.counts.get, names, repeat(0)))
        if comparison.facts is not None:
            scored.packed_facts = _pack(comparison.facts)
        if not comparison.divergences:
            return ()
        priced = self.pricing.price(comparison, self.cases.tags[scored.index])
        scored.penalty = total([divergence.penalty for divergence in priced])
        scored.packed_divergences = _pack(priced)
        return priced

    def _block_of(self, case: CaseScore) -> Block:
        blocks = self.answers.blocks
        return blocks[bisect_right(blocks, case.index, key=attrgetter("first")) - 1]

    def case(self, case: CaseScore) -> Case:
        return self.cases[case.index]

    def bodies(self, case: CaseScore) -> tuple[str, str]:
        output = self.answers.output(self._block_of(case)) if case.status is Status.ANSWERED else ""
        return self.cases[case.index].golden, output

    def all_cases(self) -> Cases:
        return self.cases

    def covered(self, case: CaseScore) -> tuple[Sequence[Case], int]:
        block = self._block_of(case)
        covered, first = self._covered(block)
        return covered, first + case.index - block.first

    def figures(self, case: CaseScore) -> tuple[Figure | None, Figure]:
        covered, index = self.covered(case)
        gold, test = self.task.figures(covered, index, self.bodies(case)[1], case.divergences)
        lacking = _LACKING.get(case.status, "no output")
        return gold, test or Remark(f"{lacking}: {case.reason}" if case.reason else lacking)
