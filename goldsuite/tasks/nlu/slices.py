"""What utterances can be sliced by: their length, their intent and their slots."""

from collections.abc import Iterator, Mapping

from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence
from goldsuite.model.metrics import Metric
from goldsuite.model.slices import (
    LENGTHS,
    Answered,
    CaseSlice,
    LabelF1,
    PartSlice,
    Slicing,
    length_row,
)
from goldsuite.model.text import composed
from goldsuite.tasks.nlu.compare import UtteranceFacts
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.tables import NONE, square


def _length(case: Case) -> list[str]:
    return [length_row(len(case.text.split()))]


def _intent(case: Case) -> list[str]:
    return [composed(jsonl.utterance(case.golden).intent or NONE)]


def _slot_rows(d: Divergence) -> tuple[str, ...]:
    """A slot that the golden lacks goes by the label that the system gave it."""
    return (d.gold_label or d.test_label,) if d.kind.startswith("slot-") else ()


def _slot_counts(answered: Answered) -> Iterator[tuple[str, str]]:
    facts = UtteranceFacts(*answered.score.facts)
    yield from ((label, "gold") for label in facts.gold_labels)
    yield from ((label, "system") for label in facts.test_labels)
    yield from ((label, "correct") for label in facts.right_labels)


def _slot_metrics(counts: Mapping[str, float]) -> dict[str, Metric]:
    return {"Slots": LabelF1.counted(counts)}


SLICING = Slicing(
    {
        "intent": CaseSlice(_intent),
        "slot": PartSlice(lambda table: table.each(_slot_rows), _slot_counts, _slot_metrics),
        "length": CaseSlice(_length, LENGTHS),
    },
    units={"intent": "utterance", "slot": "slot"},
    headline=("Intent", "Slots", "Frames"),
    square=square,
)
