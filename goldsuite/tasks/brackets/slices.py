"""What trees can be sliced by: their length, their phrases' labels and their words' tags."""

from collections.abc import Iterator, Mapping

from goldsuite.model.batches import Batch
from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence
from goldsuite.model.metrics import Metric
from goldsuite.model.slices import (
    LENGTHS,
    CaseSlice,
    LabelF1,
    PartSlice,
    Recall,
    Slicing,
    Tally,
    length_row,
)
from goldsuite.tasks.brackets.compare import TAG, OverlaidBatch, rightly_tagged
from goldsuite.tasks.brackets.spans import compared_as
from goldsuite.tasks.brackets.tree import PhraseTree

NONE = "(none)"


def _length(case: Case) -> list[str]:
    return [length_row(len(PhraseTree.read(case.golden).words))]


def _phrase_rows(d: Divergence) -> tuple[str, ...]:
    """A bracket that the golden lacks goes by the label that the system gave it."""
    is_bracket = d.kind.startswith("bracket-")
    return (compared_as(d.gold_label or d.test_label) or NONE,) if is_bracket else ()


def _phrase_tallies(batch: Batch) -> Iterator[Tally]:
    aligned = OverlaidBatch(batch)
    given, right = aligned.test_brackets, aligned.matched.gold
    for name, brackets in (
        ("gold", aligned.gold_brackets),
        ("system", given[aligned.answered[given.trees]]),
        ("correct", right[aligned.answered[right.trees]]),
    ):
        yield Tally(name, brackets.labels.map(lambda label: label or NONE), brackets.trees)


def _phrase_metrics(counts: Mapping[str, float]) -> dict[str, Metric]:
    return {"Brackets": LabelF1.counted(counts)}


def _tag_rows(d: Divergence) -> tuple[str, ...]:
    return (d.gold_label or NONE,) if d.kind == TAG else ()


def _tag_tallies(batch: Batch) -> Iterator[Tally]:
    aligned = OverlaidBatch(batch)
    gold = aligned.gold
    words = Tally("gold", gold.tags.map(lambda tag: tag or NONE), gold.tree_of_word)
    yield words.where(aligned.is_counted, "gold")
    yield words.where(rightly_tagged(aligned) & aligned.answered[words.cases], "correct")


def _tag_metrics(counts: Mapping[str, float]) -> dict[str, Metric]:
    return {"Tags": Recall.of(counts["correct"], counts["gold"])}


SLICING = Slicing(
    {
        "phrase": PartSlice(
            lambda found: found.each(_phrase_rows), None, _phrase_metrics, tallies=_phrase_tallies
        ),
        "pos": PartSlice(
            lambda found: found.each(_tag_rows), None, _tag_metrics, tallies=_tag_tallies
        ),
        "length": CaseSlice(_length, LENGTHS),
    },
    units={"bracket": "bracket", "tag": "tag"},
    headline=("Exact", "Tags", "Brackets"),
)
