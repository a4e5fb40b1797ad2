"""What trees can be sliced by: their length, their phrases' labels and their words' tags."""

from collections.abc import Iterator, Mapping
from itertools import compress

from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence
from goldsuite.model.metrics import Metric
from goldsuite.model.slices import (
    LENGTHS,
    Answered,
    CaseSlice,
    LabelF1,
    PartSlice,
    Recall,
    Slicing,
    length_row,
)
from goldsuite.tasks.brackets.compare import TAG
from goldsuite.tasks.brackets.spans import Overlay, compared_as, counted_words, own_brackets
from goldsuite.tasks.brackets.tree import PhraseTree

NONE = "(none)"


def _length(case: Case) -> list[str]:
    return [length_row(len(PhraseTree.read(case.golden).words))]


def _phrase_rows(d: Divergence) -> tuple[str, ...]:
    """A bracket that the golden lacks goes by the label that the system gave it."""
    is_bracket = d.kind.startswith("bracket-")
    return (compared_as(d.gold_label or d.test_label) or NONE,) if is_bracket else ()


def _phrase_counts(answered: Answered) -> Iterator[tuple[str, str]]:
    gold = PhraseTree.read(answered.cases[answered.index].golden)
    yield from ((bracket.label or NONE, "gold") for bracket in own_brackets(gold))
    if answered.output:
        aligned = Overlay(gold, PhraseTree.read(answered.output))
        yield from ((bracket.label or NONE, "system") for bracket in aligned.test_brackets)
        yield from ((bracket.label or NONE, "correct") for bracket, _ in aligned.matched.pairs)


def _phrase_metrics(counts: Mapping[str, float]) -> dict[str, Metric]:
    return {"Brackets": LabelF1.counted(counts)}


def _tag_rows(d: Divergence) -> tuple[str, ...]:
    return (d.gold_label or NONE,) if d.kind == TAG else ()


def _tag_counts(answered: Answered) -> Iterator[tuple[str, str]]:
    gold = PhraseTree.read(answered.cases[answered.index].golden)
    wrong = {d.place for d in answered.score.divergences if d.kind == TAG}
    for place in compress(gold.leaves, counted_words(gold)):
        tag = gold.nodes[place].label or NONE
        yield tag, "gold"
        if answered.output and place not in wrong:
            yield tag, "correct"


def _tag_metrics(counts: Mapping[str, float]) -> dict[str, Metric]:
    return {"Tags": Recall.of(counts["correct"], counts["gold"])}


SLICING = Slicing(
    {
        "phrase": PartSlice(
            lambda found: found.each(_phrase_rows), _phrase_counts, _phrase_metrics
        ),
        "pos": PartSlice(lambda found: found.each(_tag_rows), _tag_counts, _tag_metrics),
        "length": CaseSlice(_length, LENGTHS),
    },
    units={"bracket": "bracket", "tag": "tag"},
    headline=("Exact", "Tags", "Brackets"),
)
