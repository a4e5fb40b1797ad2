"""Where two forests' words and brackets lie in the golden's text, so that they can be matched."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from goldsuite.model.columns import Coded, Mask, Numbers, bounds_of, marked
from goldsuite.tasks.brackets.forest import PhraseForest
from goldsuite.tasks.brackets.words import NO_TWIN, WordAlignment

PUNCTUATION = frozenset({",", ":", ".", "``", "''"})
"""The tags that evalb's COLLINS.prm takes out."""
UNSCORED = "TOP"
"""The label that it takes out."""


def compared_as(label: str) -> str:
    """COLLINS.prm makes `ADVP` and `PRT` one label."""
    return "ADVP" if label == "PRT" else label


def counted_words(forest: PhraseForest) -> Mask:
    """The words whose own tag says that they are no punctuation."""
    return ~forest.tags.where(PUNCTUATION.__contains__)


@dataclass(frozen=True)
class Brackets:
    """Phrases that count, in their order. Their ends are measured on through all the trees."""

    nodes: Numbers
    trees: Numbers
    labels: Coded
    starts: Numbers
    stops: Numbers

    @classmethod
    def of(cls, forest: PhraseForest, widths: Numbers | Mask) -> Self:
        """The phrases that hold something. `widths` has what each word measures."""
        is_scored = ~forest.is_leaf & ~forest.is_wrapper & ~forest.categories.equals(UNSCORED)
        nodes = np.flatnonzero(is_scored)
        offsets = bounds_of(widths)
        starts = offsets[forest.starts[nodes]]
        stops = offsets[forest.starts[nodes] + forest.lengths[nodes]]
        holds = starts < stops
        nodes = nodes[holds]
        labels = forest.categories[nodes].map(compared_as)
        return cls(nodes, forest.tree_of[nodes], labels, starts[holds], stops[holds])

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, rows: Numbers | Mask) -> "Brackets":
        columns = self.labels[rows], self.starts[rows], self.stops[rows]
        return Brackets(self.nodes[rows], self.trees[rows], *columns)

    def count(self, trees: int) -> Numbers:
        """How many each of so many trees has."""
        return np.bincount(self.trees, minlength=trees)


class Matching:
    """Brackets paired one to one, by their ends and perhaps their labels, and those left over."""

    def __init__(self, gold: Brackets, test: Brackets, by_label: bool = True) -> None:
        ours, theirs = _paired(*np.split(_keys(gold, test, by_label), [len(gold)]))
        self.gold = gold[ours]
        self.test = test[theirs]
        self.gold_left = gold[~marked(ours, len(gold))]
        self.test_left = test[~marked(theirs, len(test))]


def _keys(gold: Brackets, test: Brackets, by_label: bool) -> Numbers:
    """A number for each of both sides' brackets, which is the same for those that match."""
    starts = np.append(gold.starts, test.starts)
    widths = np.append(gold.stops, test.stops) - starts
    keys: Numbers = starts * (widths.max(initial=0) + 1) + widths
    if not by_label:
        return keys
    labels = Coded.joined([gold.labels, test.labels]).merged()
    return keys * len(labels.values) + labels.codes


def _paired(ours: Numbers, theirs: Numbers) -> tuple[Numbers, Numbers]:
    """The rows of each side that have the same key: the first with the first, and so on."""
    our_order = np.argsort(ours, kind="stable")
    their_order = np.argsort(theirs, kind="stable")
    ours, theirs = ours[our_order], theirs[their_order]
    earlier_alike = np.arange(len(ours)) - np.searchsorted(ours, ours)
    places = np.searchsorted(theirs, ours) + earlier_alike
    is_paired = np.append(theirs, -1).take(places, mode="clip") == ours
    rows = our_order[is_paired]
    in_order = np.argsort(rows, kind="stable")
    return rows[in_order], their_order[places[is_paired]][in_order]


def crossing(gold: Brackets, test: Brackets) -> Mask:
    """Those of `test` that overlap one of `gold`, with neither inside the other."""
    size = max(gold.stops.max(initial=0), test.stops.max(initial=0)) + 1
    # At each point: the first start of the brackets that stop there, and the other way round.
    first_start, last_stop = np.arange(size), np.arange(size)
    np.minimum.at(first_start, gold.stops, gold.starts)
    np.maximum.at(last_stop, gold.starts, gold.stops)
    inside = np.column_stack([test.starts + 1, test.stops]).ravel()
    crosses: Mask = np.minimum.reduceat(first_start, inside)[::2] < test.starts
    crosses |= np.maximum.reduceat(last_stop, inside)[::2] > test.stops
    return crosses & (test.stops - test.starts > 1)


class Overlay:
    """Outputs laid over their goldens, which decide what is punctuation."""

    def __init__(self, gold: PhraseForest, test: PhraseForest) -> None:
        self.gold = gold
        self.test = test
        self.size = len(gold.sizes)
        self.is_counted = counted_words(gold)
        """For each golden word."""
        self.has_same_text = gold.texts.same(test.texts)
        """For each tree. Its words then measure as well as characters."""
        ours = np.flatnonzero(self.has_same_text[gold.tree_of_word])
        theirs = np.flatnonzero(self.has_same_text[test.tree_of_word])
        self.twins = np.full(len(gold.leaves), NO_TWIN)
        """For each golden word, the output's word that is the same."""
        self.twins[ours] = theirs
        self.is_inserted = np.zeros(len(test.leaves), bool)
        """The output's words that stand for nothing in the golden."""
        self._gold_widths = self.is_counted.astype(np.int64)
        self._test_widths = np.zeros(len(test.leaves), np.int64)
        self._test_widths[theirs] = self.is_counted[ours]
        for tree in np.flatnonzero(~self.has_same_text).tolist():
            self._align_words(tree)
        self.gold_brackets = Brackets.of(gold, self._gold_widths)
        self.test_brackets = Brackets.of(test, self._test_widths)
        self.matched = Matching(self.gold_brackets, self.test_brackets)

    def _align_words(self, tree: int) -> None:
        ours = slice(*self.gold.word_bounds[tree : tree + 2].tolist())
        theirs = slice(*self.test.word_bounds[tree : tree + 2].tolist())
        words = self.gold.words[ours].tolist(), self.test.words[theirs].tolist()
        found = WordAlignment(*words, self.is_counted[ours].tolist())
        self.twins[ours] = [
            twin if twin == NO_TWIN else twin + theirs.start for twin in found.twins
        ]
        self.is_inserted[theirs] = found.is_inserted
        self._gold_widths[ours] = found.gold_widths
        self._test_widths[theirs] = found.test_widths

    @property
    def has_same_words(self) -> Mask:
        """The trees in which the two differ at most in how they escape a word."""
        strays = self.gold.count(self.twins == NO_TWIN) + self.test.count(self.is_inserted)
        same: Mask = strays == 0
        return same
