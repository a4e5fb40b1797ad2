"""What a total can hide: a metric that falls, or a label that is no longer recognised."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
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


def of_labels(old: SuiteScore, new: SuiteScore) -> list[LabelDrop]:
    """The labels whose recall fell, furthest first. What a rule ignores is no miss."""
    missed_before = _misses(old)
    missed_now = _misses(new)
    worse = missed_now - missed_before
    if not worse:
        return []
    occurrences: Counter[Label] = Counter()
    cases: Counter[Label] = Counter()
    for case in new.cases:
        labels = list(new.task.labels(new.evidence.case(case)))
        occurrences.update(labels)
        cases.update(set(labels))
    drops = [
        LabelDrop(
            f"the recall of the {label[0]} {label[1]}",
            _recall(missed_before[label], occurrences[label]),
            _recall(missed_now[label], occurrences[label]),
            label,
            cases[label],
            occurrences[label],
        )
        for label in worse
        if occurrences[label]
    ]
    return sorted((d for d in drops if d.size), key=lambda d: (-d.size, -d.cases, d.label))


def cases_missing(label: Label, old: SuiteScore, new: SuiteScore) -> Iterator[str]:
    """The ids of the cases that miss the label more often than they did."""
    for was, now in zip(old.cases, new.cases, strict=True):
        if now.differs_from(was) and (
            _misses(new.only([now]))[label] > _misses(old.only([was]))[label]
        ):
            yield now.id


def times_missed(label: Label, score: SuiteScore, run: CaseScore) -> int:
    """How often one run of one case misses a label."""
    sort, name = label
    if run.status is Status.FAILED:
        return list(score.task.labels(score.evidence.case(run))).count(label)
    missed = (d for d in run.divergences if d.gold_label == name and not d.ignored)
    return sum(score.task.kinds[divergence.kind].misses == sort for divergence in missed)


def _recall(missed: float, occurrences: int) -> float:
    return max(round(1 - missed / occurrences, 8), 0)


def _misses(score: SuiteScore) -> Counter[Label]:
    """How often each golden label is missed, in the mean of the runs."""
    misses: Counter[Label] = Counter()
    for (kind, gold, _), number in score.tally.counts.items():
        if sort := score.task.kinds[kind].misses:
            misses[sort, gold] += number
    for case in score.cases:
        if rate := case.failure_rate:
            for label in score.task.labels(score.evidence.case(case)):
                misses[label] += rate  # type: ignore[assignment]
    return misses
