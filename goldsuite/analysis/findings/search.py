"""Searching all rows for the few whose change is more than luck, and is their own."""

from collections.abc import Collection, Mapping

import numpy as np

from goldsuite.analysis.dimensions import ANSWER, CONFUSION, KIND, NONE, Dimensions, Row
from goldsuite.analysis.findings.even_shares import EvenShares
from goldsuite.analysis.findings.moves import FLIPS, Candidate, Movement, Moves
from goldsuite.model.columns import Floats, Mask
from goldsuite.model.table import DivergenceTable
from goldsuite.statistics import welch

LEVEL = 0.02
"""How often luck alone may give a diff any finding."""

_NEARLY_ALL = 0.8
"""A row with so much of the strongest one's change, and of its strength, fits as well."""
_TELLING_SHARE = 0.15
"""A row is named in place of a kind if it holds so much of that kind's change."""
_LIFT = 2
"""A row must hold so many times its even share of a change."""
_DEVIATIONS = 2.5
"""And it must pass that share by so many standard deviations."""
_SWING = 0.7
"""Of all that came and went in a row, the share that is its change."""
_SLACK = 1e-4


class FindingSearch:
    """Picks the strongest row, sets its moves aside, and looks at what is left."""

    def __init__(
        self, table: DivergenceTable, dimensions: Dimensions, runs_differ: bool, even: EvenShares
    ) -> None:
        self.moves = Moves(table, dimensions)
        self.candidates = self.moves.candidates
        self._runs_differ = runs_differ
        self._even = even
        self._declared = dimensions.task.slicing.slices
        self._dimensions = list(dimensions.all)

    def picks(self, most: int, silent: Collection[Row]) -> list[tuple[Candidate, float]]:
        """Each with its p-value, which is corrected for all the rows that were tried.

        A `silent` row can explain others, but is not named.
        """
        if not self.candidates:
            return []
        everything = np.ones(len(self.moves.points), bool)
        whole = self.moves.movement(everything)
        by_luck = np.sort(self.moves.largest_by_luck(whole))
        p_values = _p_values(by_luck, whole)
        is_open = (p_values <= LEVEL) & self._worth_naming(whole)
        if self._runs_differ:
            p_values = np.maximum(p_values, self._against_runs(is_open))
            is_open &= p_values <= LEVEL
        left = everything
        rest = whole
        found: list[int] = []
        while len(found) < most:
            pick = None
            if len(found) == most - 1 and len(set(np.sign(whole.change[found]))) == 1:
                # Many gains must not crowd out the one loss, nor the reverse.
                is_against = whole.change * whole.change[found[0]] < 0
                pick = self._pick(is_open & is_against, rest, left)
            if pick is None and (pick := self._pick(is_open, rest, left)) is None:
                break
            if self.candidates[pick].row not in silent:
                found.append(pick)
            is_open[pick] = False
            left = left & ~self._explained(pick, is_open, whole)
            rest = self.moves.movement(left)
            # A row is explained once most of its change is gone, or the rest could be luck.
            is_open &= rest.change * whole.change >= whole.change**2 / 2
            is_open &= _p_values(by_luck, rest) <= LEVEL
        found.sort(key=lambda pick: (p_values[pick], -whole.strength[pick]))
        return [(self.candidates[pick], float(p_values[pick])) for pick in found]

    def _worth_naming(self, whole: Movement) -> Mask:
        """A label given in error is named only if it swung far: retraining shifts many a little."""
        is_answer = np.array([one.row.dimension == ANSWER for one in self.candidates])
        rows = (one.row for one in self.candidates)
        is_nameless = np.array([r.name == NONE and r.dimension not in self._declared for r in rows])
        is_swing = np.abs(whole.change) >= _SWING * (whole.rises + whole.falls)
        worth: Mask = ~is_nameless & (~is_answer | is_swing)
        return worth

    def _explained(self, pick: int, is_open: Mask, whole: Movement) -> Mask:
        """The moves that a finding accounts for."""
        members = self.moves.members(pick)
        if self.candidates[pick].row.dimension != KIND:
            explained = self.moves.displaced(members)
            for place in np.flatnonzero(is_open).tolist():
                if self._is_symptom(place, pick, whole):
                    explained |= self.moves.members(place)
            return explained
        # A kind that got better on the whole does not explain a row of it that got worse.
        is_against = is_open & (whole.change * whole.change[pick] < 0)
        spared = np.zeros_like(members)
        for place in np.flatnonzero(is_against).tolist():
            spared |= self.moves.members(place)
        return self.moves.displaced(members & ~spared)

    def _is_symptom(self, place: int, cause: int, movement: Movement) -> bool:
        """Whether a fault of whole cases, such as a cycle, is mostly where a row moved."""
        change = movement.change
        if self.candidates[place].row.dimension != KIND or change[cause] / change[place] < 0.5:
            return False
        symptoms = self.moves.members(place)
        if not self.moves.is_of_whole_case[symptoms].all():
            return False
        is_alike = self.moves.points * change[place] > 0
        causes = self.moves.members(cause) & is_alike & ~self.moves.is_of_whole_case
        is_beside = self.moves.in_cases_of(causes)
        share = is_beside[symptoms & is_alike].mean()
        return bool(share >= 0.5) and _is_out_of_proportion(
            share, self.moves.share_of_cases(causes)
        )

    def _against_runs(self, is_open: Mask) -> Floats:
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
            if self._stands_out(place, rest, by_kind)
        ]
        if not places:
            return None
        places.sort(key=lambda place: (strength[place], self._is_vague(place)), reverse=True)
        leader: int = places[0]
        options = [place for place in places if not self._is_vague(place)]
        if self._is_vague(leader):
            causes = [place for place in options if self._is_symptom(leader, place, rest)]
            options = causes or self._telling_parts(leader, options, rest, left)
        return self._best_fit(options, rest, left) if options else leader

    def _telling_parts(
        self, leader: int, options: list[int], rest: Movement, left: Mask
    ) -> list[int]:
        """The rows that hold much more of the leader's change than is their share."""
        within = left & self.moves.members(leader)
        inside = self.moves.movement(within)
        by_kind = self.moves.change_by_kind(within)
        return [
            place
            for place in options
            if inside.change[place] / rest.change[leader] >= _TELLING_SHARE
            and self._stands_out(place, inside, by_kind)
        ]

    def _best_fit(self, options: list[int], rest: Movement, left: Mask) -> int:
        """Of the rows that are about the strongest one's change, the one that tells most."""
        best = options[0]
        strength = rest.strength
        shares = self.moves.movement(left & self.moves.members(best)).change / rest.change[best]

        def fits(place: int) -> bool:
            if shares[place] < _NEARLY_ALL:
                return False
            is_confusion = self.candidates[place].row.dimension == CONFUSION
            return bool(is_confusion or strength[place] >= _NEARLY_ALL * strength[best])

        def preference(place: int) -> tuple[int, bool]:
            candidate = self.candidates[place]
            return self._dimensions.index(candidate.row.dimension), not candidate.kind

        return min(filter(fits, options), key=preference)

    def _is_vague(self, place: int) -> bool:
        return self.candidates[place].row.dimension in (KIND, ANSWER)

    def _stands_out(self, place: int, movement: Movement, by_kind: Mapping[str, float]) -> bool:
        """Whether a row has more of a change than it would if that were spread evenly."""
        candidate = self.candidates[place]
        if candidate.row.dimension == KIND:
            return True
        if candidate.kind:
            by_kind = {candidate.kind: by_kind[candidate.kind]}
        change = movement.change[place]
        elsewhere = sum(by_kind.values()) - change
        share = change / (change + elsewhere) if change * elsewhere > 0 else 1
        alike = {kind: abs(amount) for kind, amount in by_kind.items() if amount * change > 0}
        even = self._even.of(candidate.row, alike)
        excess = abs(change) * (1 - even / share)
        by_luck = _DEVIATIONS * (1 - even) * np.sqrt(movement.squares[place])
        return _is_out_of_proportion(share, even) and bool(excess > by_luck)


def _is_out_of_proportion(share: float, even: float) -> bool:
    """A large even share cannot be doubled, so there half of the way to all will do."""
    return bool(share > min(_LIFT * even, (1 + even) / 2) + _SLACK)


def _p_values(by_luck: Floats, movement: Movement) -> Floats:
    """From the sorted largest statistics of the flips. Ties count against a row."""
    as_large = FLIPS - np.searchsorted(by_luck, np.abs(movement.statistic) - _SLACK)
    return (as_large + 1) / (FLIPS + 1)
