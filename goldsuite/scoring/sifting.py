"""Searching all rows for the few whose change is more than luck, and is their own."""

from collections.abc import Iterator, Mapping

import numpy as np

from goldsuite.model.columns import Mask
from goldsuite.scoring import welch
from goldsuite.scoring.ledger import Ledger, Points
from goldsuite.scoring.moves import FLIPS, Candidate, Movement, Moves
from goldsuite.scoring.rows import ANSWER, KIND, NONE, TAG, Row
from goldsuite.scoring.usual import UsualShares

LEVEL = 0.02
"""How often luck alone may give a diff any finding."""

_AS_STRONG = 0.9
"""A row that comes this near to the strongest fits the change as well."""
_TELLING_SHARE = 0.15
"""A row is named in place of a kind if it holds so much of that kind's change."""
_LIFT = 2
"""A row must hold so many times its usual share of a change."""
_SLACK = 1e-4


class Search:
    """Picks the strongest row, sets its moves aside, and looks at what is left."""

    def __init__(self, ledger: Ledger, runs_differ: bool, usual: UsualShares) -> None:
        self.moves = Moves(ledger)
        self.candidates = self.moves.candidates
        self._runs_differ = runs_differ
        self._usual = usual
        self._aspects = list(ledger.slicer.sorters)

    def picks(self) -> Iterator[tuple[Candidate, float]]:
        """Each with its p-value, which is corrected for all the rows that were tried."""
        if not self.candidates:
            return
        everything = np.ones(len(self.moves.points), bool)
        whole = self.moves.movement(everything)
        by_luck = np.sort(self.moves.largest_by_luck(whole))
        p_values = _p_values(by_luck, whole)
        is_open = (p_values <= LEVEL) & np.array([_is_worth_naming(c) for c in self.candidates])
        if self._runs_differ:
            p_values = np.maximum(p_values, self._against_runs(is_open))
            is_open &= p_values <= welch.LEVEL
        left = everything
        rest = whole
        while (pick := self._pick(is_open, rest, left)) is not None:
            yield self.candidates[pick], float(p_values[pick])
            is_open[pick] = False
            members = self.moves.members(pick)
            if self.candidates[pick].row.aspect == KIND:
                # A kind that got better on the whole does not explain a row that got worse.
                is_against = is_open & (whole.change * whole.change[pick] < 0)
                for against in np.flatnonzero(is_against).tolist():
                    members &= ~self.moves.members(against)
            left = left & ~members
            rest = self.moves.movement(left)
            # A row is explained once most of its change is gone, or the rest could be luck.
            is_open &= rest.change * whole.change >= whole.change**2 / 2
            is_open &= _p_values(by_luck, rest) <= LEVEL

    def _against_runs(self, is_open: Mask) -> Points:
        """Welch's test on each open row's totals, with Bonferroni's correction for them all."""
        found = np.ones(len(self.candidates))
        totals = self.moves.run_totals()
        places = np.flatnonzero(is_open).tolist()
        tests = len({(*totals[place][0], *totals[place][1]) for place in places})
        for place in places:
            found[place] = min(welch.p_value(*totals[place]) * tests, 1)
        return found

    def _pick(self, is_open: Mask, rest: Movement, left: Mask) -> int | None:
        """The strongest row. A kind, which says what went wrong, yields to one that says where."""
        strength = rest.strength
        by_kind = self.moves.change_by_kind(left)
        places = [
            place
            for place in np.flatnonzero(is_open).tolist()
            if self._stands_out(place, rest.change[place], by_kind)
        ]
        if not places:
            return None
        leader: int = max(places, key=lambda place: (strength[place], self._is_vague(place)))
        options = [place for place in places if not self._is_vague(place)]
        if self._is_vague(leader):
            within = left & self.moves.members(leader)
            inside = self.moves.movement(within).change
            by_kind = self.moves.change_by_kind(within)
            options = [
                place
                for place in options
                if inside[place] / rest.change[leader] >= _TELLING_SHARE
                and self._stands_out(place, inside[place], by_kind)
            ]
        if not options:
            return leader
        best = max(strength[place] for place in options)
        fitting: list[int] = [place for place in options if strength[place] >= _AS_STRONG * best]

        def preference(place: int) -> tuple[int, bool, float]:
            candidate = self.candidates[place]
            return self._aspects.index(candidate.row.aspect), bool(candidate.kind), -strength[place]

        return min(fitting, key=preference)

    def _is_vague(self, place: int) -> bool:
        return self.candidates[place].row.aspect in (KIND, ANSWER)

    def _stands_out(self, place: int, change: float, by_kind: Mapping[str, float]) -> bool:
        """Whether a row has more of a change than it would if that were spread evenly."""
        candidate = self.candidates[place]
        if candidate.row.aspect == KIND:
            return True
        if candidate.kind:
            by_kind = {candidate.kind: by_kind[candidate.kind]}
        elsewhere = sum(by_kind.values()) - change
        share = change / (change + elsewhere) if change * elsewhere > 0 else 1
        alike = {kind: abs(amount) for kind, amount in by_kind.items() if amount * change > 0}
        usual = self._usual.of(candidate.row, alike)
        return bool(share > min(_LIFT * usual, (1 + usual) / 2) + _SLACK)


def _is_worth_naming(candidate: Candidate) -> bool:
    is_doubled = candidate.row.aspect in (KIND, ANSWER) and bool(candidate.kind)
    return not is_doubled and candidate.row not in (Row(TAG, NONE), Row(ANSWER, NONE))


def _p_values(by_luck: Points, movement: Movement) -> Points:
    """From the sorted largest statistics of the flips. Ties count against a row."""
    as_large = FLIPS - np.searchsorted(by_luck, np.abs(movement.statistic) - _SLACK)
    return (as_large + 1) / (FLIPS + 1)
