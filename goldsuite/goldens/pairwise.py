"""The review of a pairwise suite: its changed answers in their order, two at a time and blind."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from goldsuite.gating import pairwise, sides
from goldsuite.goldens.decisions import Decision, Decisions
from goldsuite.goldens.queue import Review
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.model.pairwise import AnswerChange, Contender, Estimate
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import versions
from goldsuite.scoring import changed_answers, estimates
from goldsuite.scoring.answers import Answers, CaseSpan
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.cases import Cases

LEFT, RIGHT, BOTH, NEITHER = "left", "right", "both", "neither"


def sides_of(change: AnswerChange) -> tuple[Contender, Contender]:
    """The answer on the left, and that on the right."""
    return (change.new, change.old) if change.is_swapped else (change.old, change.new)


class PairReview(Review):
    """A text that the corpus repeats is asked about once, at its first place in the order."""

    def __init__(
        self, suite: OpenSuite, version: str, baseline: str | None, progress: Progress = SILENT
    ) -> None:
        self.suite = suite
        side = sides.baseline_of(suite, baseline)
        assert side
        old = versions.of_each([suite], side, progress)[suite.name].answers
        new = versions.required(suite, version, progress).answers
        diff = estimates.unlabelled_diff(suite, old, new, suite.score(new), ())
        self._runs = [(run, _blocks(run)) for run in (old, *old.later, new, *new.later)]
        self._old_runs = 1 + len(old.later)
        self._order = diff.answers.order
        self._deltas = estimates.judged_deltas(self._order, diff)
        self._allows_for_luck = pairwise.allows_for_luck(suite.settings.gate, diff)
        self._decisions = Decisions(suite)
        self._repeats: defaultdict[str, list[AnswerChange]] = defaultdict(list)
        for change in diff.answers.queue:
            self._repeats[self._identity(change)].append(change)
        self.changes = [repeats[0] for repeats in self._repeats.values()]
        super().__init__(suite.project, list(map(_likeness, self.changes)))
        self.estimate = self._estimated()

    @property
    def outlook(self) -> str:
        """`passes` or `fails` once the change in penalty is settled, and until then nothing."""
        limit = self.suite.settings.gate.max_delta
        if self.estimate.high <= limit:
            return "passes"
        return "fails" if self.estimate.low > limit and not self._allows_for_luck else ""

    def case(self, place: int) -> Case:
        """With what has been decided of it before, if anything."""
        return self._decisions.case(self.changes[place])

    def choose(self, places: Sequence[int], verdict: str) -> None:
        """The side is that of the first case. In the others, the same version is right."""
        first = self.changes[places[0]]
        is_new = (verdict == LEFT) == first.is_swapped
        decisions = []
        for change in map(self.changes.__getitem__, places):
            right = sides_of(change) if verdict == BOTH else [change.new if is_new else change.old]
            for obstacle in filter(None, (one.obstacle for one in right)):
                raise InputError(obstacle, "Choose the other side, or neither.")
            decisions.append(Decision(change, right))
        self._save(places, verdict, decisions)

    def draft(self, place: int) -> tuple[str, str]:
        """The text to edit where neither is right, and a suffix for its file."""
        change = self.changes[place]
        if not (usable := [one.answer for one in sides_of(change) if not one.obstacle]):
            raise InputError(change.new.obstacle, "Write this case into the golden by hand.")
        return self._decisions.draft(change, usable[0])

    def edit(self, place: int, draft: str) -> None:
        self._save([place], NEITHER, [Decision(self.changes[place], draft=draft)])

    def undo(self) -> int:
        before = set(self.decided)
        cases = super().undo()
        self._decisions.forget()
        self._rescore(sorted(before.difference(self.decided)))
        return cases

    def _save(self, places: Sequence[int], verdict: str, decisions: Sequence[Decision]) -> None:
        self._remember(dict.fromkeys(places, verdict), self._decisions.save(decisions))
        self._rescore(places)

    def _identity(self, change: AnswerChange) -> str:
        context = self.suite.cases.contexts.get(change.index, "")
        return self.suite.task.inputs.identity(change.text, context)

    def _rescore(self, places: Sequence[int]) -> None:
        """Against the golden as it was read back, at the cost of these cases alone."""
        for place in places:
            case = self.case(place)
            for change in self._repeats[self._identity(self.changes[place])]:
                self._deltas.pop(change.index, None)
                if changed_answers.settles(self.suite, case, change.old, change.new):
                    self._deltas[change.index] = self._delta(change, case)
        self.estimate = self._estimated()

    def _delta(self, change: AnswerChange, case: Case) -> float:
        cases = Cases()
        cases.add(case, None, *self.suite.cases.place(change.index))
        cases.tags[0] += change.tags
        alone = replace(self.suite, cases=cases, planned=[0])
        penalties = [
            alone.score(_alone(run, blocks[change.index], change.index, self.suite.cases)).penalty
            for run, blocks in self._runs
        ]
        old, new = penalties[: self._old_runs], penalties[self._old_runs :]
        return sum(new) / len(new) - sum(old) / len(old)

    def _estimated(self) -> Estimate:
        order = [change for change in self._order if not change.is_first_answer]
        return estimates.estimated(order, self._deltas)


def _blocks(run: Answers) -> list[CaseSpan]:
    return [block for block in run.blocks for _ in range(block.first, block.stop)]


def _alone(run: Answers, block: CaseSpan, index: int, cases: Cases) -> Answers:
    """A run's answer to one case, as if that were all of the suite."""
    before = " ".join([block.before, *cases.texts[block.first : index]]).strip()
    after = " ".join([*cases.texts[index + 1 : block.stop], block.after]).strip()
    own = CaseSpan(0, 1, block.output_first, block.output_stop, block.status)
    own.before, own.after = before, after
    return Answers(run.name, [own], run.outputs)


def _likeness(change: AnswerChange) -> Hashable:
    found = change.divergences
    if not found or change.old.obstacle or change.new.obstacle:
        return change.index
    return frozenset((d.kind, d.gold, d.test, d.gold_label, d.test_label) for d in found)
