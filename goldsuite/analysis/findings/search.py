"""Searching all rows for the few whose change is more than luck, and is their own."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from goldsuite.analysis.dimensions import ANSWER, CONFUSION, KIND, NONE, Dimensions, Row
from goldsuite.analysis.findings.even_shares import EvenShares
from goldsuite.analysis.findings.moves import FLIPS, Movement, Moves
from goldsuite.analysis.findings.pinpointing import Pinpointing
from goldsuite.analysis.stages import STAGE
from goldsuite.model.columns import Floats, Mask
from goldsuite.model.slices import GRAMMAR_RULE, LEMMA, WORD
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
_GENERAL_LIFT = 3
"""The same amid a general rise, where an even share that is a little off makes a finding."""
_BY_LUCK = 0.9
"""Amid a general rise every row has moved, so it must pass it by this quantile of the flips."""
_SMALLEST_PART = 0.02
_HIGH_LIFT = 4
"""A small part of a general rise is named only if it is so many times its even share."""
_WIDEST = 0.75
"""A row with a larger even share is too near the whole to tell anything."""
_KIND_LIFT = 3
"""A kind must have grown so many times as fast as the others."""
_SWING = 0.7
"""Of all that came and went in a row, the share that is its change."""
_SLACK = 1e-4


class Pick(NamedTuple):
    """What the search found."""

    rows: list[Row]
    p_value: float
    """Corrected for all the rows that were tried."""
    stage: str = ""
    """The one to blame, where `rows` would lose too many cases by it."""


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
        self._pinpointing = Pinpointing(self.moves, dimensions, even)
        self._deviations = _DEVIATIONS
        self._general_rise = 0.0

    def picks(self, most: int, silent: Collection[Row]) -> list[Pick]:
        """A `silent` row is just the total, and so is not named."""
        if not self.candidates:
            return []
        everything = np.ones(len(self.moves.points), bool)
        whole = self.moves.movement(everything)
        by_luck = np.sort(self.moves.largest_by_luck(whole))
        p_values = _p_values(by_luck, whole)
        is_worth = self._worth_naming(whole)
        is_open = (p_values <= LEVEL) & is_worth
        if self._runs_differ:
            p_values = np.maximum(p_values, self._against_runs(is_open))
            is_open &= p_values <= LEVEL
        if (is_general := is_open & self._general_kinds(whole, silent)).any():
            is_open &= ~is_general
            self._deviations = max(_DEVIATIONS, float(np.quantile(by_luck, _BY_LUCK)))
            self._general_rise = abs(float(whole.change[is_general].sum()))
        is_open &= ~self._pinpointing.earlier_stages(is_open, whole)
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
            found.append(pick)
            is_open[pick] = False
            left = left & ~self._explained(pick, is_open, whole)
            rest = self.moves.movement(left)
            # A row is explained once most of its change is gone, or the rest could be luck.
            is_open &= rest.change * whole.change >= whole.change**2 / 2
            is_open &= _p_values(by_luck, rest) <= LEVEL
        found.sort(key=lambda pick: (p_values[pick], -whole.strength[pick]))
        picks = []
        for pick in found:
            rows, stage = self._pinpointing.of(pick, whole, is_worth)
            picks.append(Pick(rows, float(p_values[pick]), stage))
        return picks

    def _general_kinds(self, whole: Movement, silent: Collection[Row]) -> Mask:
        """The kinds that only went along with the others."""
        found = np.zeros(len(self.candidates), bool)
        by_kind = self.moves.change_by_kind(np.ones(len(self.moves.points), bool))
        for place, candidate in enumerate(self.candidates):
            if candidate.row.dimension == KIND and (change := whole.change[place]):
                even = self._even.of_kind(candidate.row.name)
                elsewhere = (sum(by_kind.values()) - change) / change
                found[place] = candidate.row in silent or _KIND_LIFT * elsewhere * even > 1 - even
        return found

    def _worth_naming(self, whole: Movement) -> Mask:
        """A label given in error is named only if it swung far: retraining shifts many a little."""
        is_answer = np.array([one.row.dimension == ANSWER for one in self.candidates])
        rows = (one.row for one in self.candidates)
        telling = self._declared.keys() - {LEMMA}
        is_nameless = np.array([r.name == NONE and r.dimension not in telling for r in rows])
        is_swing = np.abs(whole.change) >= _SWING * (whole.rises + whole.falls)
        worth: Mask = ~is_nameless & (~is_answer | is_swing) & ~self._only_newly_named(whole)
        return worth

    def _only_newly_named(self, whole: Movement) -> Mask:
        """Where one version alone names its rules, each seems to have made all of its errors."""
        is_rule = np.array([one.row.dimension == GRAMMAR_RULE for one in self.candidates])
        if not is_rule.any() or (whole.rises[is_rule].any() and whole.falls[is_rule].any()):
            return np.zeros_like(is_rule)
        for place in np.flatnonzero(is_rule).tolist():
            real = self.moves.statistic_of(self.moves.of_kinds(self.moves.members(place)))
            is_rule[place] = real * np.sign(whole.change[place]) < _DEVIATIONS
        return is_rule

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
        # Any other finding names its stage as well.
        places = [p for p in places if self.candidates[p].row.dimension != STAGE] or places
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

        widths = {p: self._even.of_text(self.candidates[p].row) for p in options if fits(p)}
        narrowest = min(filter(None, widths.values()), default=0)

        def preference(place: int) -> tuple[bool, int, bool, float]:
            candidate = self.candidates[place]
            is_wide = widths[place] > _LIFT * narrowest
            rank = self._dimensions.index(candidate.row.dimension)
            if candidate.row.dimension == WORD and WORD not in self._declared:
                rank = len(self._dimensions)  # Like cases share words, whatever the cause.
            return is_wide, rank, not candidate.kind, widths[place]

        return min(widths, key=preference)

    def _is_vague(self, place: int) -> bool:
        return self.candidates[place].row.dimension in (KIND, ANSWER)

    def _stands_out(self, place: int, movement: Movement, by_kind: Mapping[str, float]) -> bool:
        """Whether a row has more of a change than it would if that were spread evenly."""
        candidate = self.candidates[place]
        if candidate.row.dimension in (KIND, STAGE):
            return True
        if candidate.kind:
            by_kind = {candidate.kind: by_kind[candidate.kind]}
        change = movement.change[place]
        elsewhere = sum(by_kind.values()) - change
        share = change / (change + elsewhere) if change * elsewhere > 0 else 1
        alike = {kind: abs(amount) for kind, amount in by_kind.items() if amount * change > 0}
        even = self._even.of(candidate.row, alike)
        least = _SMALLEST_PART if share > _HIGH_LIFT * even else _TELLING_SHARE
        if even > _WIDEST or abs(change) < least * self._general_rise:
            return False
        excess = abs(change) * (1 - even / share)
        by_luck = self._deviations * (1 - even) * np.sqrt(movement.squares[place])
        lift = _GENERAL_LIFT if self._general_rise else _LIFT
        return _is_out_of_proportion(share, even, lift) and bool(excess > by_luck)


def _is_out_of_proportion(share: float, even: float, lift: float = _LIFT) -> bool:
    """A large even share cannot be doubled, so there half of the way to all will do."""
    return bool(share > min(lift * even, (1 + even) / 2) + _SLACK)


def _p_values(by_luck: Floats, movement: Movement) -> Floats:
    """From the sorted largest statistics of the flips. Ties count against a row."""
    as_large = FLIPS - np.searchsorted(by_luck, np.abs(movement.statistic) - _SLACK)
    return (as_large + 1) / (FLIPS + 1)
