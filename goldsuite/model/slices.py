"""The ways in which a task lets its cases be cut up, for `--by`, `--list` and findings."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case
from goldsuite.model.metrics import F1, Metric

if TYPE_CHECKING:
    from goldsuite.model.batches import Batch
    from goldsuite.model.columns import Coded, Mask, Numbers
    from goldsuite.model.table import DivergenceTable

WORD = "word"
"""The unit of a divergence whose `place` is that of a golden word; and the slice by words."""
LEMMA = "lemma"
GRAMMAR_RULE = "grammar-rule"
"""The slice by the rule of the system's own grammar that is to blame."""

LENGTHS = ("1-10", "11-20", "21-30", "31-40", "41+")
_LONGEST = (10, 20, 30, 40)


def length_row(words: int) -> str:
    """The one of `LENGTHS` that holds a case of so many words."""
    return LENGTHS[bisect_left(_LONGEST, words)]


@dataclass(frozen=True)
class Answered:
    """A case with its output. `cases` has several where the system merged them."""

    score: CaseScore
    cases: Sequence[Case]
    index: int
    """The case's place in `cases`."""
    output: str
    """Empty where there is no answer."""


class Tally(NamedTuple):
    """Some parts of a batch's cases, each of which adds one to a count of its row."""

    name: str
    """Of the count."""
    rows: "Coded"
    cases: "Numbers"
    """The number of each part's case in the batch."""

    def where(self, parts: "Mask", name: str) -> "Tally":
        """Those of its parts that add to another count."""
        return Tally(name, self.rows[parts], self.cases[parts])


@dataclass(frozen=True)
class CaseSlice:
    """Sorts whole cases into rows, each of which has all the task's metrics."""

    rows: Callable[[Case], Sequence[str]]
    order: Sequence[str] = ()
    """Of the rows, where they have a natural one."""


@dataclass(frozen=True)
class PartSlice:
    """Sorts the parts of a case, such as words or slots, into rows."""

    rows: Callable[["DivergenceTable"], "Coded"] | None
    """For each of the divergences, a tuple of the rows that it is charged to."""
    counts: Callable[[Answered], Iterable[tuple[str, str]]] | None
    """A row and the name of a count, each time that the count grows by one."""
    metrics: Callable[[Mapping[str, float]], dict[str, Metric]]
    """A row's metrics from its counts, of which one that never grew is 0."""
    order: Sequence[str] = ()
    parts: Callable[["DivergenceTable"], "Coded"] | None = None
    """The row of each part of the goldens, so that no row is a finding just for being large."""
    by_output: Callable[[Answered], Sequence[tuple[str, ...]]] | None = None
    """In place of `rows`, where the output decides: the same for one case's divergences."""
    tallies: Callable[["Batch"], Iterable[Tally]] | None = None
    """In place of `counts`: the same for many cases at once."""


class KnockOn(NamedTuple):
    """The attachment errors that are new in a version."""

    errors: int = 0
    with_other_tags: int = 0
    """Those at words whose tag or tokens changed too."""


Metadata = Callable[[int], Mapping[str, str]]
"""What the golden says about the case at an index."""


@dataclass(frozen=True)
class Slicing:
    """What a task offers to slice by. Tags and `Case.metadata` serve every task besides."""

    slices: Mapping[str, CaseSlice | PartSlice] = field(default_factory=dict)
    metadata: Callable[[Callable[[int], Case]], Metadata] | None = None
    """Where goldens hold metadata. It is given the function that fetches any case by its index."""
    units: Mapping[str, str] = field(default_factory=dict)
    """What one divergence stands for, by its kind's group: `{"syntactic": "word"}`."""
    headline: Sequence[str] = ()
    """The metrics for a table of slices or suites, the main one last. Default: the first three."""
    square: Callable[[Any], tuple[str, str] | None] | None = None
    """Where the task has a matrix: from a case's facts to the square that counts it."""
    confusions: Callable[["DivergenceTable"], "Coded"] | None = None
    """For each divergence, a tuple of its confusions of anything but labels."""
    knock_on: Callable[["DivergenceTable", Callable[[CaseScore], Answered]], KnockOn] | None = None
    """Counts them in a table of two versions. It is given what fetches any score's output."""

    def headline_of(self, metrics: Mapping[str, Metric]) -> list[str]:
        """The few of some metrics that a narrow table shows."""
        applying = [name for name, metric in metrics.items() if metric.is_telling]
        return [name for name in self.headline if name in applying] or applying[:3]

    def main_of(self, metrics: Mapping[str, Metric]) -> str | None:
        """The one that stands for them all."""
        names = self.headline_of(metrics)
        return names[-1 if self.headline else 0] if names else None


class Recall(Metric, frozen=True):
    """The share of the golden's parts that the system got right."""

    correct: float
    gold: float
    recall: float

    @classmethod
    def of(cls, correct: float, gold: float) -> "Recall":
        return cls(correct, gold, correct / gold if gold else 0.0)

    @property
    def value(self) -> float:
        return self.recall

    @property
    def detail(self) -> str:
        return f"{round(self.correct, 1):,} of {self.gold:,}"

    @property
    def applies(self) -> bool:
        return self.gold > 0


class LabelF1(F1, frozen=True):
    """The F1 of one label, with the two shares that it is made of."""

    precision: float = 0.0
    recall: float = 0.0

    @classmethod
    def counted(cls, counts: Mapping[str, float]) -> "LabelF1":
        """From the counts `correct`, `gold` and `system`."""
        plain = F1.of(counts["correct"], counts["gold"], counts["system"])
        precision = plain.correct / plain.system if plain.system else 0.0
        recall = plain.correct / plain.gold if plain.gold else 0.0
        return cls(plain.correct, plain.gold, plain.system, plain.f1, precision, recall)
