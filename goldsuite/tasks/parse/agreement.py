"""In what each golden word and its counterpart agree. Divergences and counts follow from it."""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np

from goldsuite.model.columns import Mask, Numbers, Strings
from goldsuite.tasks.parse.counterparts import NONE, ForestPair
from goldsuite.tasks.parse.counts import base, feature_set, universal_features
from goldsuite.tasks.parse.forest import ROOT
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET

_ASTRAY = -3
"""The parent that a test word would need where none can be right. No word has it."""


class Agreement:
    """Masks over the golden's words. Each is false for a word that has no counterpart."""

    def __init__(self, pair: ForestPair, ignored: frozenset[str]) -> None:
        gold, test, others = pair.gold, pair.test, pair.counterparts
        self.pair = pair
        found: Mask = others != NONE
        self.found = found
        self.attached = gold.heads != NO_HEAD
        """The golden gives the word a head, whether or not it has a counterpart."""
        self.blank_lemma = gold.lemmas.equals(UNSET)
        self.blank_pos = gold.pos.equals(UNSET)

        self.lemma = self._same(gold.lemmas, test.lemmas) | (found & self.blank_lemma)
        self.pos = self._same(gold.pos, test.pos)
        self.xpos = self._same(gold.xpos, test.xpos)

        # Features that are spelled alike agree in every respect, so only the rest are read.
        self._spelled_alike = self._same(gold.features, test.features)
        self._respelled = np.flatnonzero(found & ~self._spelled_alike)
        self._ours = gold.features[self._respelled].coded()
        self._theirs = test.features[others[self._respelled]].coded()
        self.features = self._same_features(partial(feature_set, ignored=ignored))
        """In all that the rules do not leave out."""
        self.counted_features = self._same_features(universal_features)
        """In those that UFeats counts: the universal ones, or in XML all."""
        if gold.xml.any():
            xml = gold.xml[gold.sentence_of]
            self.counted_features[xml] = self._same_features(feature_set)[xml]

        relations = test.relations[others]
        self.head = found & (self.expected(gold.parents) == test.parents[others])
        self.relation = found & gold.relations.same(relations)
        self.link = self.head & gold.relations.map(base).same(relations.map(base))
        """In the head, and in the relation but for its subtype."""

    def expected(self, parents: Numbers) -> Numbers:
        """What the test must have for each of some golden parents."""
        counterparts = np.where(self.found, self.pair.counterparts, _ASTRAY)
        # `UNATTACHED` and `ROOT` index the last two rows.
        return np.append(counterparts, [_ASTRAY, ROOT])[parents]

    def _same(self, ours: Strings, theirs: Strings) -> Mask:
        if ours is theirs:  # The outputs are the goldens.
            return self.found
        return self.found & ours.same(self.pair.beside(theirs))

    def _same_features(self, heeded: Callable[[str], Hashable]) -> Mask:
        same: Mask = self._spelled_alike.copy()
        same[self._respelled] = self._ours.map(heeded).same(self._theirs.map(heeded))
        return same
