"""The divergences of a batch of trees from their goldens, and its counts. A place is a node's."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from goldsuite.model.batches import GOLD, Batch, Comparisons, Divergences
from goldsuite.model.columns import Coded, Mask, Numbers, marked
from goldsuite.model.divergences import NO_OUTPUT
from goldsuite.model.errors import InputError
from goldsuite.tasks.brackets import evalb
from goldsuite.tasks.brackets.forest import NO_NODE, PhraseForest
from goldsuite.tasks.brackets.formats import forests
from goldsuite.tasks.brackets.spans import Matching, Overlay, compared_as, crossing
from goldsuite.tasks.brackets.tree import functions
from goldsuite.tasks.brackets.words import NO_TWIN

MISSING = "bracket-missing"
EXTRA = "bracket-extra"
LABEL = "bracket-label"
TAG = "tag"
_OTHER_WORDS = "the output's words are not the golden's, and were aligned with them,"
_MOST_WORDS = 7
_AT_EACH_END = 3


class OverlaidBatch(Overlay):
    """A golden stands in for an output that is lacking or malformed, and so diverges nowhere."""

    def __init__(self, batch: Batch) -> None:
        """Raises `InputError` if a golden is malformed."""
        gold, errors = forests.read(batch.goldens)
        for error in errors.values():
            raise error
        self.errors: dict[int, InputError] = {}
        """Of the outputs that are malformed."""
        bodies = self._bodies(batch)
        test = gold
        if bodies != batch.goldens:
            test, self.errors = forests.read(bodies)
        if self.errors:
            test, _ = forests.read(self._bodies(batch))
        super().__init__(gold, test)
        lacking = [number for number, output in enumerate(batch.outputs) if output is None]
        self.answered = ~marked([*lacking, *self.errors], self.size)

    def _bodies(self, batch: Batch) -> list[bytes]:
        both = enumerate(zip(batch.goldens, batch.outputs, strict=True))
        return [gold if test is None or n in self.errors else test for n, (gold, test) in both]


def compare(aligned: OverlaidBatch) -> Comparisons:
    """A case's facts are the reason why evalb leaves it out, if it does."""
    answered, size = aligned.answered, aligned.size
    failed = Divergences.plain(NO_OUTPUT, np.flatnonzero(~answered))
    divergences = Divergences.in_order([*_phrases(aligned), *_tags(aligned), failed])
    evalb_counts, left_out = evalb.scored(aligned, answered)
    counts = _counts(aligned) | evalb_counts
    found = Comparisons(size, divergences, counts, partial(_trait, aligned))
    found.failures |= aligned.errors
    found.facts |= left_out
    for case in failed.case.tolist():  # It costs a bracket even where the golden has none.
        found.stands_for[case] = {MISSING: max(int(counts["gold"][case]), 1)}
    for case in np.flatnonzero(~aligned.has_same_words).tolist():
        found.notes[case] = (_OTHER_WORDS,)
    return found


def _counts(aligned: OverlaidBatch) -> dict[str, Numbers]:
    answered, size, matched = aligned.answered, aligned.size, aligned.matched
    crossers = matched.test_left[crossing(aligned.gold_brackets, matched.test_left)]
    left_over = matched.gold_left.count(size) + matched.test_left.count(size)
    return {
        "sentences": np.ones(size, np.int64),
        "exact": answered & (left_over == 0),
        "words": aligned.gold.count(aligned.is_counted),
        "right tags": aligned.gold.count(rightly_tagged(aligned)) * answered,
        "matched": matched.gold.count(size) * answered,
        "gold": aligned.gold_brackets.count(size),
        "test": aligned.test_brackets.count(size) * answered,
        "crossing": crossers.count(size),
    }


def diverges(aligned: Overlay) -> bool:
    """Whether any tree does, which is quicker to tell than how."""
    if len(aligned.matched.gold_left) or len(aligned.matched.test_left):
        return True
    return any(map(len, _tags(aligned)))


def rightly_tagged(aligned: Overlay) -> Mask:
    """Of the golden words that count. One that the output lacks has no tag there."""
    given = aligned.test.tags[aligned.twins].map(compared_as)
    is_same = aligned.gold.tags.map(compared_as).same(given)
    right: Mask = aligned.is_counted & (aligned.twins != NO_TWIN) & is_same
    return right


def between(kind: str, aligned: Overlay, ours: Numbers, theirs: Numbers) -> Divergences:
    """Divergences between some nodes of each forest. One side of each may be `NO_NODE`."""
    gold, test = aligned.gold, aligned.test
    in_gold = ours != NO_NODE
    gold_label, test_label = (
        at_nodes(gold.categories, ours, ""),
        at_nodes(test.categories, theirs, ""),
    )
    at = Coded.repeated("", len(ours)).replaced(in_gold, _excerpts(gold, ours[in_gold]))
    return Divergences(
        case=np.where(in_gold, gold.tree_of[ours], test.tree_of[theirs]),
        kind=Coded.repeated(kind, len(ours)),
        at=at.replaced(~in_gold, _excerpts(test, theirs[~in_gold])),
        gold=gold_label.map(lambda label: label or None),
        test=test_label.map(lambda label: label or None),
        place=np.where(in_gold, gold.places(ours), NO_NODE),
        test_place=np.where(theirs != NO_NODE, test.places(theirs), NO_NODE),
        gold_label=gold_label,
        test_label=test_label,
        masked=np.zeros(len(ours), bool),
    )


def twin_leaves(aligned: Overlay, words: Mask) -> Numbers:
    """The output's node for each of some golden words, or `NO_NODE`."""
    twins = aligned.twins[words]
    return np.where(twins == NO_TWIN, NO_NODE, aligned.test.leaves[twins])


def at_nodes(column: Coded, nodes: Numbers, default: str | None) -> Coded:
    """A column at some nodes, with a default for `NO_NODE`."""
    return Coded([*column.values, default], np.append(column.codes, len(column.values))[nodes])


def _phrases(aligned: Overlay) -> Iterator[Divergences]:
    relabelled = Matching(aligned.matched.gold_left, aligned.matched.test_left, by_label=False)
    missing, extra = relabelled.gold_left.nodes, relabelled.test_left.nodes
    yield between(LABEL, aligned, relabelled.gold.nodes, relabelled.test.nodes)
    yield between(MISSING, aligned, missing, np.full_like(missing, NO_NODE))
    yield between(EXTRA, aligned, np.full_like(extra, NO_NODE), extra)


def _tags(aligned: Overlay) -> Iterator[Divergences]:
    wrong = aligned.is_counted & ~rightly_tagged(aligned)
    inserted = aligned.test.leaves[aligned.is_inserted]
    yield between(TAG, aligned, aligned.gold.leaves[wrong], twin_leaves(aligned, wrong))
    yield between(TAG, aligned, np.full_like(inserted, NO_NODE), inserted)


def _excerpts(forest: PhraseForest, nodes: Numbers) -> Coded:
    """Each node's words, less the middle of many."""
    starts = forest.starts[nodes]
    stops = starts + forest.lengths[nodes]
    is_long = stops - starts > _MOST_WORDS
    found = forest.words.between(starts, np.where(is_long, starts + _AT_EACH_END, stops)).tolist()
    ends = forest.words.between(stops[is_long] - _AT_EACH_END, stops[is_long]).tolist()
    for row, end in zip(np.flatnonzero(is_long).tolist(), ends, strict=True):
        found[row] += f" … {end}"
    return Coded(found, np.arange(len(found)))


def _trait(aligned: Overlay, columns: Divergences, rows: Numbers, side: int, name: str) -> Coded:
    """What a rule matches on one side of some divergences, or None where that has no node."""
    forest = aligned.gold if side == GOLD else aligned.test
    places = (columns.place if side == GOLD else columns.test_place)[rows]
    is_there = places != NO_NODE
    nodes = (forest.bounds[columns.case[rows]] + places)[is_there]
    return Coded.repeated(None, len(rows)).replaced(is_there, _TRAITS[name](forest, nodes))


_TRAITS: dict[str, Callable[[PhraseForest, Numbers], Coded]] = {
    "label": lambda forest, nodes: forest.categories[nodes],
    "function": lambda forest, nodes: forest.labelled[nodes].map(lambda own: functions(*own)),
    "parent": lambda forest, nodes: at_nodes(forest.categories, forest.parents[nodes], ""),
    "form": lambda forest, nodes: forest.spelled(nodes).coded(),
}
