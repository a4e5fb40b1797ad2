"""The word, the rule and the stage that a finding's change comes down to, if there are any."""

import numpy as np

from goldsuite.analysis.dimensions import Dimensions, Row
from goldsuite.analysis.findings.even_shares import EvenShares
from goldsuite.analysis.findings.moves import Movement, Moves
from goldsuite.analysis.stages import STAGE
from goldsuite.model.columns import Mask
from goldsuite.model.slices import GRAMMAR_RULE, LEMMA, WORD

_NEARLY_ALL = 0.9
_DEVIATIONS = 3
_WIDEST = 0.5
"""A word or a rule with a larger share of the text narrows nothing."""
_BETTER_FIT = 1.1


class Pinpointing:
    """A case is in the row of the first stage whose output changed.

    So that stage had the same input as before, and a later one may have done the harm. Of the
    stages whose rows moved, only the last is surely to blame.
    """

    def __init__(self, moves: Moves, dimensions: Dimensions, even: EvenShares) -> None:
        self._even = even
        self._moves = moves
        self._has_own_words = WORD in dimensions.task.slicing.slices
        staged = dimensions.slices.get(STAGE)
        self._order = {name: number for number, name in enumerate(staged.order if staged else ())}

    def _places(self, dimension: str) -> list[int]:
        candidates = enumerate(self._moves.candidates)
        return [place for place, one in candidates if one.row.dimension == dimension]

    def _stage_number(self, place: int) -> int:
        return self._order.get(self._moves.candidates[place].row.name, 0)

    def earlier_stages(self, is_open: Mask, whole: Movement) -> Mask:
        """The open rows of stages, less those of the last that went each way."""
        found = np.zeros_like(is_open)
        for way in (1, -1):
            own = [p for p in self._places(STAGE) if is_open[p] and whole.change[p] * way > 0]
            last = max(map(self._stage_number, own), default=0)
            found[[place for place in own if self._stage_number(place) < last]] = True
        return found

    def of(self, pick: int, whole: Movement, is_worth: Mask) -> tuple[list[Row], str]:
        """A candidate's rows with those that narrow it, and its stage if that is not among them."""
        candidates = self._moves.candidates
        rows = list(candidates[pick].rows)
        own = candidates[pick].row.dimension
        inside = self._moves.movement(self._moves.members(pick))
        holds_all = is_worth & (inside.change / whole.change[pick] >= _NEARLY_ALL)
        # Like cases share many words, so a word of a whole case is to blame only if it fits better.
        fits = self._has_own_words | (whole.strength > _BETTER_FIT * whole.strength[pick])
        if own not in (WORD, LEMMA):
            rows += self._narrowing(WORD, holds_all & fits) or self._narrowing(LEMMA, holds_all)
        if own != GRAMMAR_RULE:
            rows += self._narrowing(GRAMMAR_RULE, holds_all)
        has_moved = holds_all | (inside.statistic * np.sign(whole.change[pick]) >= _DEVIATIONS)
        stages = [place for place in self._places(STAGE) if has_moved[place] and is_worth[place]]
        if own == STAGE or not stages:
            return rows, ""
        last = max(stages, key=lambda place: (self._stage_number(place), holds_all[place]))
        stage = candidates[last].row
        return ([*rows, stage], "") if holds_all[last] else (rows, stage.name)

    def _narrowing(self, dimension: str, among: Mask) -> list[Row]:
        """The narrowest of some rows of a dimension, if it is narrow at all."""
        rows = [self._moves.candidates[p].row for p in self._places(dimension) if among[p]]
        narrow = [row for row in rows if self._even.of_text(row) <= _WIDEST]
        return sorted(narrow, key=self._even.of_text)[:1]
