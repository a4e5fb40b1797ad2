"""Two versions on text that has no golden: the answers that changed, and what they come to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum, sqrt

from msgspec import Struct

from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import counted
from goldsuite.model.views import Note

AGAINST_BASELINE = ("evaluation", "pairwise")
"""The modes in which a case may be wrong, so long as the suite is no worse than its baseline."""
FEWEST_SAMPLED = 10
"""A shorter front gives no estimate: a few cases alike may be all that somebody chose to judge."""


class Contender(Struct, frozen=True, gc=False):
    """One of the two answers to a case."""

    answer: str
    """As a golden would have it. Empty where there is none for this case alone."""
    obstacle: str = ""
    """Why it cannot go into the golden, if it cannot."""
    output: str = ""
    """As `accept` would take it."""


class AnswerChange(Struct, frozen=True, gc=False):
    """A case that two versions answer differently. It is neither better nor worse for that."""

    index: int
    id: str
    text: str
    tags: tuple[str, ...]
    old: Contender
    new: Contender
    divergences: Sequence[Divergence]
    """Of the new answer from the old one, less those that rules ignore."""
    stake: float
    """The most that a golden could make its penalty rise or fall."""
    is_judged: bool
    """Whether the golden says what is right wherever the answers differ."""
    is_lost: bool
    is_first_answer: bool
    """The old version had no output in any run."""
    is_swapped: bool = False
    """Whether a review shows the new answer on the left."""


class Estimate(Struct, frozen=True):
    """The change in penalty over a whole corpus."""

    delta: float
    low: float
    high: float
    p_value: float
    front: int
    """How many cases are judged, from the start of the order up to the first that is not."""
    is_exact: bool

    def __str__(self) -> str:
        if self.is_exact:
            return f"exactly {_signed(self.delta)}"
        between = f"{_signed(self.low)} to {_signed(self.high)}"
        if self.front < FEWEST_SAMPLED:
            return f"anything from {between}"
        sample = f"from a random {counted(self.front, 'case')}"
        return f"about {_signed(self.delta)} ({between} at 95%, {sample})"


def _signed(points: float) -> str:
    return f"{points:+,.10g}" if points else "0"


@dataclass(frozen=True)
class ChangedAnswers:
    order: Sequence[AnswerChange] = field(repr=False)
    """All that changed, in the order of review."""
    common: int
    """How many cases both versions ran."""
    against_old: Callable[[], SuiteDiff] = field(repr=False)
    """The diff that there would be if the old answers were the golden."""

    @cached_property
    def queue(self) -> list[AnswerChange]:
        return [change for change in self.order if not change.is_judged]


@dataclass(frozen=True, kw_only=True)
class UnlabelledDiff(SuiteDiff):
    """Of a suite in which cases lack a golden. `old`, `new` and `cases` have only the judged."""

    answers: ChangedAnswers
    estimate: Estimate | None = None
    """In a pairwise suite."""

    @property
    def changed(self) -> int:
        return len(self.answers.order)

    @property
    def judged(self) -> int:
        return self.changed - len(self.answers.queue)

    @property
    def queue(self) -> list[str]:
        """The ids of the changed cases that are not judged, in the order of review."""
        return [change.id for change in self.answers.queue]

    @property
    def delta(self) -> float:
        return self.estimate.delta if self.estimate else super().delta

    @cached_property
    def changes(self) -> list[float]:
        """A case whose answer is the same has a change of 0, with or without a golden."""
        changed = [case.delta for case in self.cases]
        return changed + [0] * (self.answers.common - len(self.answers.queue) - len(changed))

    @cached_property
    def stdev(self) -> float:
        size = len(self.changes) or 1
        mean = fsum(self.changes) / size
        return sqrt(fsum((change - mean) ** 2 for change in self.changes) / size)

    @cached_property
    def remarks(self) -> list[Note]:
        text = f"{self.changed:,} of {counted(self.answers.common, 'answer')} changed"
        if self.changed:
            text += f": {self.judged:,} judged, {len(self.queue):,} waiting"
        counts = {"changed": self.changed, "judged": self.judged, "queue": self.queue}
        notes = [Note(text, fields=counts)]
        if self.estimate:
            said = f"over the whole corpus, the penalty changed by {self.estimate}"
            notes.append(Note(said if self.changed else "", fields={"front": self.estimate.front}))
        return [*notes, *(super().remarks if self.new.cases else ())]


def common_cases(diff: SuiteDiff) -> int:
    """How many cases both versions ran, with or without a golden."""
    return diff.answers.common if isinstance(diff, UnlabelledDiff) else len(diff.new.cases)
