"""What a total can hide: a metric that falls, or a label that is no longer recognised."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from goldsuite.analysis.breakdown import Breakdown
from goldsuite.analysis.dimensions import Dimensions
from goldsuite.model.scores import SuiteScore

FEWEST_CASES = 10
"""The recall of a rarer label jumps too much for a limit."""

Label = tuple[str, str]
"""Its sort and its name: `("intent", "PlayMusic")`."""


@dataclass(frozen=True)
class Drop:
    """A metric, or a label's recall, that got worse."""

    name: str
    old: float
    new: float

    @property
    def size(self) -> float:
        return round(abs(self.new - self.old), 9)

    def __str__(self) -> str:
        verb = "fell" if self.new < self.old else "rose"
        return f"{self.name} {verb} from {self.old:.4f} to {self.new:.4f}"


@dataclass(frozen=True)
class LabelDrop(Drop):
    label: Label
    cases: int
    """How many cases have the label."""
    occurrences: int


def of_metrics(old: SuiteScore, new: SuiteScore) -> dict[str, Drop]:
    """The metrics that got worse: for a rate of failures, that is a rise."""
    drops = {}
    for name, after in new.metrics.items():
        before = old.metrics.get(name, after)
        loss = before.value - after.value
        if round(-loss if after.lower_is_better else loss, 9) > 0 and before.applies:
            drops[name] = Drop(name, before.value, after.value)
    return drops


class LabelMisses:
    """How often two versions miss each golden label. What a rule ignores is no miss."""

    def __init__(self, old: SuiteScore, new: SuiteScore) -> None:
        self._new = new
        dimensions = Dimensions(new)
        self._breakdown = Breakdown([old, new], dimensions, dimensions.missed)

    @cached_property
    def drops(self) -> list[LabelDrop]:
        """The labels whose recall fell, furthest first."""
        before, now = (self._counts(version) for version in (0, 1))
        if not (worse := [label for label in now if now[label] > before.get(label, 0)]):
            return []
        occurrences: Counter[Label] = Counter()
        cases: Counter[Label] = Counter()
        for case in self._new.cases:
            labels = list(self._new.task.labels(self._new.evidence.case(case)))
            occurrences.update(labels)
            cases.update(set(labels))
        drops = [
            LabelDrop(
                f"the recall of the {label[0]} {label[1]}",
                _recall(before.get(label, 0), occurrences[label]),
                _recall(now[label], occurrences[label]),
                label,
                cases[label],
                occurrences[label],
            )
            for label in worse
            if occurrences[label]
        ]
        return sorted((d for d in drops if d.size), key=lambda d: (-d.size, -d.cases, d.label))

    def cases(self, label: Label) -> Iterator[str]:
        """The ids of those that miss the label more often than they did."""
        for member in self._breakdown.members(label):
            if fmean(member.counts[1]) > fmean(member.counts[0]):
                yield member.versions[-1].id

    def in_baseline(self, label: Label) -> list[Sequence[int]]:
        """How often each case misses it in each of the old version's runs."""
        return [member.counts[0] for member in self._breakdown.members(label)]

    def _counts(self, version: int) -> dict[Label, float]:
        amounts = self._breakdown.amounts(version)
        return {label: amount.divergences for label, amount in amounts.items()}


def _recall(missed: float, occurrences: int) -> float:
    return max(round(1 - missed / occurrences, 8), 0)
