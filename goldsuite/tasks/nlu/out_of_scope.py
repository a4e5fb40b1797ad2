"""How well a system tells that an utterance is none of its business, at each threshold."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Self

from goldsuite.model.batches import Comparisons
from goldsuite.model.case_scores import CaseScore, Runs, mean_facts
from goldsuite.model.columns import Coded
from goldsuite.model.errors import counted, suggest
from goldsuite.model.metrics import Metric
from goldsuite.model.views import Cell, Note, Table
from goldsuite.tasks.nlu.compare import UtteranceFacts

THRESHOLDS = tuple(step / 10 for step in range(10))

_COLUMNS = ("threshold", "accuracy", "in-scope accuracy", "precision", "recall")


class Share(Metric, frozen=True):
    """`correct` out of `total`."""

    value: float
    correct: float
    total: float

    @classmethod
    def of(cls, correct: float, total: float) -> Self:
        return cls(correct / total if total else 0.0, correct, total)

    @property
    def detail(self) -> str:
        return f"{round(self.correct, 1):,} of {round(self.total, 1):,}"

    @property
    def applies(self) -> bool:
        return self.total > 0


@dataclass(frozen=True)
class OutOfScope:
    """The figures of a suite that has `out_of_scope`."""

    label: str

    counts = ("gold_out_of_scope", "test_out_of_scope", "out_of_scope")

    def count(self, found: Comparisons) -> None:
        """Add its counts to those of a batch."""
        facts: Iterable[Any] = found.facts.values()
        intents = Coded.of((gold, test) for gold, test, *_ in facts)
        own = Coded([self._counts(*both) for both in intents.values], intents.codes)
        found.counts = {**found.counts, **{n: own.array(itemgetter(n)) for n in self.counts}}

    def _counts(self, gold: str | None, test: str | None) -> dict[str, int]:
        return {
            "gold_out_of_scope": gold == self.label,
            "test_out_of_scope": test == self.label,
            "out_of_scope": gold == test == self.label,
        }

    def metrics(self, counts: Mapping[str, float]) -> dict[str, Metric]:
        """Its precision and recall."""
        return {
            "OutOfScopePrecision": Share.of(counts["out_of_scope"], counts["test_out_of_scope"]),
            "OutOfScopeRecall": Share.of(counts["out_of_scope"], counts["gold_out_of_scope"]),
        }

    def glossary(self) -> dict[str, str]:
        """What the two mean."""
        return {
            "OutOfScopePrecision": f"of the answers {self.label}, those that are right",
            "OutOfScopeRecall": f"of the golden's {self.label}, those that are answered so",
        }

    def tables(self, runs: Runs) -> list[Table]:
        """The figures if each answer under a threshold of confidence were out of scope."""
        scored = _scored(runs)
        if all(facts.confidence is None for facts, _ in scored):
            return []
        rows = [self._row(scored, threshold) for threshold in THRESHOLDS]
        title = f"Answering {self.label} under a confidence threshold"
        return [Table("thresholds", title, _COLUMNS, rows, "curve")]

    def diff_tables(self, old: Runs, new: Runs) -> list[Table]:
        """Both versions' accuracy and recall at each threshold, if both have confidences."""
        columns = ("threshold", "old accuracy", "new accuracy", "old recall", "new recall")
        found = []
        for was, now in zip(self.tables(old), self.tables(new), strict=False):
            pairs = zip(was.rows, now.rows, strict=True)
            rows: list[tuple[Cell, ...]] = [(a[0], a[1], b[1], a[-1], b[-1]) for a, b in pairs]
            found.append(Table(now.key, now.title, columns, rows, now.shape))
        return found

    def _row(
        self, scored: Sequence[tuple[UtteranceFacts, float]], threshold: float
    ) -> tuple[Cell, ...]:
        sums: defaultdict[str, float] = defaultdict(float)
        for facts, number in scored:
            is_unsure = facts.confidence is not None and facts.confidence < threshold
            test = self.label if is_unsure else facts.test_intent
            own = self._counts(facts.gold_intent, test)
            for name, count in {"all": 1, "right": test == facts.gold_intent, **own}.items():
                sums[name] += count * number
        shares = (
            Share.of(sums["right"], sums["all"]),
            Share.of(sums["right"] - sums["out_of_scope"], sums["all"] - sums["gold_out_of_scope"]),
            *self.metrics(sums).values(),
        )
        return threshold, *(share.value if share.applies else None for share in shares)

    def remarks(self, cases: Sequence[CaseScore], intents: Collection[str]) -> list[Note]:
        """What makes the figures say less than they seem to."""
        notes = []
        if self.label not in intents:
            text = f"out_of_scope = {self.label!r} is the intent of no golden case."
            notes.append(Note(f"{text} {suggest(self.label, intents)}", is_warning=True))
        answered = [(facts, n) for facts, n in _scored([cases]) if facts.test_intent is not None]
        unknown = sum(
            n for f, n in answered if f.confidence is None and f.test_intent != self.label
        )
        if all(facts.confidence is None for facts, _ in answered):
            notes.append(Note("No answer has a confidence, so there is no table of thresholds."))
        elif unknown:
            notes.append(
                Note(
                    f"No threshold applies to {counted(int(unknown), 'answer')} with no confidence."
                )
            )
        return notes


def _scored(runs: Runs) -> list[tuple[UtteranceFacts, float]]:
    found = ((UtteranceFacts(*facts), number) for facts, number in mean_facts(runs))
    return [(facts, number) for facts, number in found if facts.gold_intent is not None]
