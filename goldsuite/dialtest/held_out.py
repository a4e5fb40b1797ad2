"""Whether retraining helped on a test set, by the test that the gate puts to a retrained model."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from goldsuite.dialtest.utterances import as_case
from goldsuite.gating.noise import Noise
from goldsuite.model.cases import Outcome
from goldsuite.model.scores import SuiteScore
from goldsuite.scoring import answers, runs
from goldsuite.scoring.rules import Rules
from goldsuite.scoring.scorer import Scorer
from goldsuite.suites.cases import Cases
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.task import NluTask
from goldsuite.tasks.nlu.utterance import Utterance

Side = Literal["before", "after"]


@dataclass(frozen=True)
class Effect:
    """One test set's scores without the variants and with them. Each run is a seed."""

    name: str
    before: SuiteScore
    after: SuiteScore

    @property
    def luck(self) -> float | None:
        """How far the penalty may move by chance. One run a side does not tell."""
        if self.after.run_count == 1:
            return None
        return Noise(self.before, self.after.run_count).of_penalty()

    @property
    def verdict(self) -> str:
        change = self.after.penalty - self.before.penalty
        if self.luck is None or abs(change) <= self.luck:
            return "no clear change"
        return "better" if change < 0 else "worse"


def errors(score: SuiteScore) -> float:
    """How many cases a run gets wrong, on average."""
    return fmean(sum(case.penalty > 0 for case in run) for run in score.by_run)


class HeldOut:
    """A test set, and the score of each model that has been tried on it."""

    def __init__(self, name: str, utterances: Sequence[Utterance]) -> None:
        self._name = name
        self._utterances = utterances
        self._cases = Cases()
        for place, utterance in enumerate(utterances):
            self._cases.add(as_case(utterance, place), None, name, place + 1)
        self._task = NluTask().bind(cases=self._cases)
        self._scores: dict[Side, list[SuiteScore]] = {"before": [], "after": []}

    def record(self, side: Side, predict: Callable[[Sequence[str]], list[Utterance]]) -> None:
        """Add one model's run."""
        cases = self._cases
        if not cases:
            return
        said = zip(cases, predict(cases.texts), strict=True)
        outcomes = (Outcome.answered(case, jsonl.body(answer)) for case, answer in said)
        run = answers.from_outcomes(side, outcomes, cases, self._task)
        self._scores[side].append(Scorer(self._name, self._task, cases, Rules()).score(run))

    def always_right(self) -> set[int]:
        """The places of the cases that every model gets right."""
        scores = (*self._scores["before"], *self._scores["after"])
        wrong = {case.index for score in scores for case in score.cases if case.penalty}
        return set(range(len(self._cases))) - wrong

    def effect(self, seeds: Collection[int] | None = None) -> Effect | None:
        """On all cases, or on the variants of some seeds. None if that leaves no case."""
        places = [
            place
            for place, own in enumerate(self._utterances)
            if seeds is None or (own.origin or {}).get("seed") in seeds
        ]
        if not places:
            return None
        before, after = (runs.merged(own).only_at(places) for own in self._scores.values())
        return Effect(self._name, before, after)
