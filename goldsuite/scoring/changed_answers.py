"""Finding the answers that changed between two versions, by scoring each against the other."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from hashlib import blake2b

from msgspec import structs

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case, Status
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.divergences import NO_OUTPUT, Divergence
from goldsuite.model.errors import InputError
from goldsuite.model.pairwise import AnswerChange, ChangedAnswers, Contender
from goldsuite.model.text import TextIds
from goldsuite.scoring import differ, runs
from goldsuite.scoring.answers import Answers
from goldsuite.scoring.scorer import Scorer, check_golden
from goldsuite.scoring.suites import OpenSuite
from goldsuite.statistics import sequential
from goldsuite.suites.cases import Cases
from goldsuite.suites.spool import Spool


class _RunAsGolden:
    """One run of a version, whose answers stand for the golden where they can."""

    def __init__(self, suite: OpenSuite, answers: Answers, wanted: Iterable[int]) -> None:
        self._suite = suite
        self.answers = replace(answers, later=[])
        self.blocks = [b for b in answers.blocks for _ in range(b.first, b.stop)]
        self._goldens = {index: own for index in wanted if (own := self._as_golden(index))}

    def output(self, index: int) -> str:
        block = self.blocks[index]
        return self.answers.output(block) if block.status is Status.ANSWERED else ""

    def contender(self, index: int) -> Contender:
        if self.blocks[index].status is not Status.ANSWERED:
            return Contender("", "the system gave no output")
        if self._is_merged(index):
            return Contender("", "the system merged it with its neighbour")
        if index not in self._goldens:
            return Contender("", "the answer cannot be written as a golden")
        obstacle = "the answer holds a secret" if self.blocks[index].starred else ""
        output = self._suite.task.outputs.as_golden(self._bare(index), self.output(index))
        return Contender(self._goldens[index], obstacle, output)

    def scores(self, other: Answers) -> dict[int, CaseScore]:
        """Of another run, by the case's index."""
        try:
            return {case.index: case for case in self.scorer().score(other).cases}
        except InputError:
            cases = self._cases()
            self._goldens = {i: own for i, own in self._goldens.items() if self._is_sound(cases, i)}
            return {case.index: case for case in self.scorer().score(other).cases}

    def scorer(self) -> Scorer:
        return Scorer(self._suite.name, self._suite.task, self._cases(), self._suite.rules)

    def _cases(self) -> Cases:
        cases = copy(self._suite.cases)
        cases.goldens, cases.alternatives, cases.warnings = Spool(), {}, []
        for index in range(len(cases)):
            cases.goldens.add(self._goldens.get(index, ""))
        cases.without_golden = set(range(len(cases))).difference(self._goldens)
        return cases

    def _is_sound(self, cases: Cases, index: int) -> bool:
        try:
            check_golden(self._suite.task, cases, index)
        except InputError:
            return False
        return True

    def _is_merged(self, index: int) -> bool:
        block = self.blocks[index]
        return block.stop - block.first > 1 or bool(block.before or block.after)

    def _bare(self, index: int) -> Case:
        cases = self._suite.cases
        return Case(cases.ids[index], cases.texts[index], context=cases.contexts.get(index, ""))

    def _as_golden(self, index: int) -> str:
        if self._is_merged(index) or not (output := self.output(index)):
            return ""
        case, task = self._bare(index), self._suite.task
        try:
            return task.judging.whole(case, task.outputs.as_golden(case, output))
        except InputError:
            return ""


@dataclass(frozen=True)
class _Disagreement:
    """Between the old version's first run and one other run, on one case."""

    run: _RunAsGolden
    is_new: bool
    divergences: list[Divergence]
    distance: float
    had_answer: bool
    has_answer: bool


def find(suite: OpenSuite, old: Answers, new: Answers) -> ChangedAnswers:
    """The order is that of the whole corpus, of which a selection only leaves some out."""
    first = _RunAsGolden(suite, old, range(len(suite.cases)))
    now = [block.status.ran for block in new.blocks for _ in range(block.first, block.stop)]
    common = [i for i, block in enumerate(first.blocks) if block.status.ran and now[i]]
    found: dict[int, list[_Disagreement]] = {}
    for run in (new, *new.later, *old.later):
        is_new = not any(run is own for own in old.later)
        for index, one in _disagreements(suite, first, run, common, is_new):
            found.setdefault(index, []).append(one)
    sizes = len(old.later) + 1, len(new.later) + 1
    changes = [_change(suite, first, index, own, sizes) for index, own in sorted(found.items())]
    planned = set(suite.planned)

    def against_old() -> SuiteDiff:
        scorer = first.scorer()
        before = scorer.score(first.answers)
        after = runs.merged([scorer.score(run) for run in (new, *new.later)])
        return differ.diff(before.only_at(planned), after.only_at(planned))

    order = [change for change in _shuffled(suite, changes) if change.index in planned]
    return ChangedAnswers(order, len(planned.intersection(common)), against_old)


def _disagreements(
    suite: OpenSuite, first: _RunAsGolden, answers: Answers, common: Sequence[int], is_new: bool
) -> Iterator[tuple[int, _Disagreement]]:
    """What one answer leaves unsaid is not scored against it, so each is the golden in turn."""
    plain = _RunAsGolden(suite, answers, ())
    differing = [index for index in common if first.output(index) != plain.output(index)]
    if not differing:
        return
    run = _RunAsGolden(suite, answers, differing)
    forwards, backwards = first.scores(run.answers), run.scores(first.answers)
    for index in differing:
        forward, backward = forwards.get(index), backwards.get(index)
        scores = [score for score in (forward, backward) if score]
        if scores and not any(score.diverges or not score.has_answer for score in scores):
            continue
        divergences = _heeded(forward) or list(map(_turned, _heeded(backward)))
        had = backward.has_answer if backward else bool(first.output(index))
        has = forward.has_answer if forward else bool(run.output(index))
        if scores and had == has and not divergences:
            continue
        # Where neither can be the golden, as between two merged parses, every word may be at stake.
        words = len(suite.cases.texts[index].split())
        distance = max((score.penalty for score in scores), default=2 * words)
        yield index, _Disagreement(run, is_new, divergences, distance, had, has)


def _heeded(score: CaseScore | None) -> list[Divergence]:
    return [
        structs.replace(found, gold="an answer", test="no output")
        if found.kind == NO_OUTPUT
        else found
        for found in (score.divergences if score else ())
        if not found.ignored
    ]


def _turned(found: Divergence) -> Divergence:
    return structs.replace(
        found,
        gold=found.test,
        test=found.gold,
        place=found.test_place,
        test_place=found.place,
        gold_label=found.test_label,
        test_label=found.gold_label,
    )


def _change(
    suite: OpenSuite,
    first: _RunAsGolden,
    index: int,
    found: Sequence[_Disagreement],
    sizes: tuple[int, int],
) -> AnswerChange:
    """`sizes` has the number of runs of each version. It shows a run that is still to be judged."""
    case, old = suite.cases[index], first.contender(index)
    unsettled = [one for one in found if not settles(suite, case, old, one.run.contender(index))]
    shown = (unsettled or found)[0]
    before, now = (_answered(found, is_new, sizes[is_new]) for is_new in (False, True))
    return AnswerChange(
        index,
        case.id,
        case.text,
        case.tags,
        old,
        shown.run.contender(index),
        shown.divergences,
        # Divergences that have no price still need a place in the order.
        stake=sum(one.distance / sizes[one.is_new] for one in found) or 1,
        is_judged=not unsettled,
        is_lost=(all(before) and not all(now)) or (any(before) and not any(now)),
        is_first_answer=any(now) and not any(before),
    )


def _answered(found: Sequence[_Disagreement], is_new: bool, size: int) -> list[bool]:
    """For each run of one version, whether it has an answer."""
    own = [one.has_answer for one in found if one.is_new == is_new]
    return own + [found[0].had_answer] * (size - len(own))


def settles(suite: OpenSuite, case: Case, old: Contender, new: Contender) -> bool:
    """Whether a case's golden says what is right wherever two answers differ."""
    is_enough = suite.task.judging.settles
    return bool(case.golden) and all(
        is_enough(golden, old.answer, new.answer) for golden in case.right_answers
    )


def _shuffled(suite: OpenSuite, changes: Sequence[AnswerChange]) -> list[AnswerChange]:
    """In an order that no name, golden or confidence bears on, and any other answer draws anew.

    Were it kept from one version to the next, mending the cases at its front would pass the gate.
    """
    naming, names = TextIds(), []
    for change in changes:
        context = suite.cases.contexts.get(change.index, "")
        what = [(d.kind, d.place, d.gold, d.test, d.test_label) for d in change.divergences]
        names.append(naming.unique(ascii((suite.task.inputs.identity(change.text, context), what))))
    seed = blake2b("\n".join(sorted(names)).encode()).digest()
    hashes = [blake2b(name.encode(), digest_size=7, key=seed).digest() for name in names]
    draws = [(int.from_bytes(own[:6]) + 0.5) / 2**48 for own in hashes]
    places = sequential.order(draws, [change.stake for change in changes])
    return [structs.replace(changes[p], is_swapped=bool(hashes[p][6] % 2)) for p in places]
