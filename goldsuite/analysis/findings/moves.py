"""The divergences that came or went between two versions, and how far they move each row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from goldsuite.analysis.dimensions import ANSWER, CONFUSION, KIND, RULE, Dimensions, Row
from goldsuite.analysis.parts import PartCounts
from goldsuite.model.columns import Floats, Mask, Numbers, marked, rounded
from goldsuite.model.divergences import NO_OUTPUT
from goldsuite.model.slices import GRAMMAR_RULE, PartSlice
from goldsuite.model.table import DivergenceTable

FLIPS = 999

_FEWEST_MOVES = 6
"""Fewer all go one way too often by luck."""
_GROUPS = 256
_PROBED = 120
_SEED = 0
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Candidate:
    """A row, whole or narrowed to one kind of divergence."""

    row: Row
    kind: str = ""

    @cached_property
    def rows(self) -> list[Row]:
        return [Row(KIND, self.kind), self.row] if self.kind else [self.row]


@dataclass(frozen=True)
class Movement:
    """For each candidate, sums over the cases of what each gained or lost in it."""

    rises: Floats
    falls: Floats
    squares: Floats

    @cached_property
    def change(self) -> Floats:
        return self.rises - self.falls

    @cached_property
    def statistic(self) -> Floats:
        """The change, in units of its standard deviation when signs are flipped at random."""
        return self.change / np.sqrt(np.maximum(self.squares, 1e-12))

    @cached_property
    def strength(self) -> Floats:
        """The log-likelihood ratio against even odds for each point to be a rise or a fall.

        Unlike `statistic` it keeps growing with a fault, and so tells which row fits it best.
        """
        half = np.maximum((self.rises + self.falls) / 2, 1e-12)
        parts = [side * np.log(np.maximum(side, 1e-12) / half) for side in (self.rises, self.falls)]
        return parts[0] + parts[1]


class Moves:
    """A move is a case's divergences at one place and in the same rows, if runs differ in them.

    An entry says that a move is in a candidate, and a cell holds one case's entries in one.
    """

    def __init__(self, table: DivergenceTable, dimensions: Dimensions) -> None:
        self._dimensions = dimensions
        searched = [name for name in dimensions.all if _is_searched(name, table, dimensions)]
        alike = table.case_of.astype(np.uint64) * _MIXER + table.places.astype(np.uint64)
        # The same fault is no news for having been made by another rule, or a renamed one.
        for dimension in (name for name in searched if name != GRAMMAR_RULE):
            alike = alike * _MIXER + dimensions.rows(table, dimension).codes.astype(np.uint64)
        _, firsts, group = np.unique(alike, return_index=True, return_inverse=True)
        in_runs = (table.penalties * table.in_run(run) for run in range(sum(table.runs)))
        by_run = rounded(np.array([np.bincount(group, points) for points in in_runs]))
        is_move = (by_run != by_run[0]).any(axis=0)
        self._old_runs = table.runs[0]
        self._by_run = by_run[:, is_move]
        old, new = np.split(self._by_run, [self._old_runs])
        self.points = rounded(new.mean(axis=0) - old.mean(axis=0))
        """What each move adds to the change in penalty."""
        self.candidates: list[Candidate] = []
        self._locate(table, firsts[is_move])
        self._enter(table, searched, firsts[is_move])

    def _locate(self, table: DivergenceTable, firsts: Numbers) -> None:
        """Number the moves' cases, and their spots: a place's dimension, such as a word's arc."""
        kinds = self._dimensions.task.kinds
        sorts = table.sorts[firsts]
        places = table.places[firsts] + 1
        groups = sorts.map(lambda sort: kinds[sort.kind].group)
        _, self._case = np.unique(table.case_of[firsts], return_inverse=True)
        spots = (self._case * (places.max(initial=0) + 1) + places) * len(kinds) + groups.codes
        _, self._spot = np.unique(spots, return_inverse=True)
        self._is_failure = sorts.where(lambda sort: sort.kind == NO_OUTPUT)
        is_unlabelled = sorts.where(lambda sort: not (sort.gold_label or sort.test_label))
        self.is_of_whole_case: Mask = (places == 0) & is_unlabelled

    def _enter(self, table: DivergenceTable, searched: list[str], firsts: Numbers) -> None:
        """`firsts` has one divergence of each move."""
        kinds = table.sorts[firsts].map(lambda sort: sort.kind)
        self._kinds = ["", *kinds.values]
        self._kind = kinds.codes + 1
        width = len(self._kinds)
        moves = []
        candidates = []
        for dimension in searched:
            rows, move = self._dimensions.rows(table, dimension)[firsts].flattened()
            names, row = rows.values, rows.codes
            # A candidate's code is its row's number, and then its kind's, or 0 for any kind.
            whole = row * width
            code = np.concatenate([whole, whole + self._kind[move]])
            sizes = np.bincount(code, minlength=len(names) * width).reshape(-1, width)
            is_tried = sizes >= _FEWEST_MOVES
            # Where a row has only one kind, or is itself a matter of kinds, there is no narrowing.
            is_tried[:, 1:] &= (sizes[:, 1:] < sizes[:, :1]) & (
                dimension not in (CONFUSION, ANSWER)
            )
            kept = is_tried.ravel()[code]
            moves.append(np.tile(move, 2)[kept])
            candidates.append(len(self.candidates) + (np.cumsum(is_tried) - 1)[code[kept]])
            for name, kind in np.argwhere(is_tried).tolist():
                self.candidates.append(Candidate(Row(dimension, names[name]), self._kinds[kind]))
        self._move = np.concatenate(moves)
        self._candidate = np.concatenate(candidates)
        count = max(len(self.candidates), 1)
        pairs = self._case[self._move] * count + self._candidate
        cells, self._cell = np.unique(pairs, return_inverse=True)
        self._cell_case, self._cell_candidate = np.divmod(cells, count)

    def _cell_points(self, points: Floats) -> Floats:
        return rounded(np.bincount(self._cell, points[self._move], len(self._cell_case)))

    def _by_candidate(self, of_cells: Floats) -> Floats:
        return rounded(np.bincount(self._cell_candidate, of_cells, len(self.candidates)))

    def movement(self, among: Mask) -> Movement:
        """That of some of the moves."""
        cells = self._cell_points(self.points * among)
        sides = (np.maximum(cells, 0), np.maximum(-cells, 0), cells**2)
        return Movement(*map(self._by_candidate, sides))

    def change_by_kind(self, among: Mask) -> dict[str, float]:
        """That of some of the moves."""
        sums = rounded(np.bincount(self._kind, self.points * among, len(self._kinds)))
        return dict(zip(self._kinds[1:], sums[1:].tolist(), strict=True))

    def statistic_of(self, moves: Mask) -> float:
        """As a `Movement` has for each candidate."""
        cases = rounded(np.bincount(self._case, self.points * moves))
        return float(cases.sum() / np.sqrt(max((cases**2).sum(), 1e-12)))

    def of_kinds(self, moves: Mask) -> Mask:
        """All the moves of the kinds that those have."""
        found: Mask = marked(self._kind[moves], len(self._kinds))[self._kind]
        return found

    def members(self, candidate: int) -> Mask:
        """Which moves are in a candidate."""
        return marked(self._move[self._candidate == candidate], len(self.points))

    def displaced(self, moves: Mask) -> Mask:
        """Those moves and the ones that they stand in for.

        A word has one arc, so a wrong head replaces a wrong relation; and no output, everything.
        """
        found: Mask = marked(self._spot[moves], len(self._spot))[self._spot]
        return found | self.in_cases_of(moves & self._is_failure)

    def in_cases_of(self, moves: Mask) -> Mask:
        """All the moves of the cases that have any of those."""
        found: Mask = marked(self._case[moves], len(self._case))[self._case]
        return found

    def share_of_cases(self, moves: Mask) -> float:
        """Of the cases with any move, the share that have one of those."""
        return float(marked(self._case[moves], self._case.max() + 1).mean())

    def largest_by_luck(self, whole: Movement) -> Floats:
        """The largest statistic of any candidate, for each of many random flips of signs.

        Flipping cases in groups is as valid as one by one, and its cost does not grow.
        """
        width = len(self.candidates)
        place = (self._cell_case % _GROUPS) * width + self._cell_candidate
        sums = np.bincount(place, self._cell_points(self.points), _GROUPS * width)
        scaled = sums.reshape(_GROUPS, width) / np.sqrt(np.maximum(whole.squares, 1e-12))
        signs = np.random.default_rng(_SEED).integers(0, 2, (FLIPS, _GROUPS), np.int8) * 2 - 1
        flipped = signs.astype(np.float32) @ scaled.astype(np.float32)
        largest: Floats = np.abs(flipped).max(axis=1).astype(float)
        return largest

    def run_totals(self) -> list[tuple[list[float], list[float]]]:
        """Each candidate's points in each old and each new run, less those that all runs have."""
        sums = np.array([self._by_candidate(self._cell_points(run)) for run in self._by_run])
        return [(own[: self._old_runs], own[self._old_runs :]) for own in sums.T.tolist()]


def _is_searched(name: str, table: DivergenceTable, dimensions: Dimensions) -> bool:
    """Reading every output is slow, so a slice that needs them must show in a sample."""
    own = dimensions.slices.get(name)
    if isinstance(own, PartSlice) and own.by_output:
        sample = (case[-1] for case in table.versions[:: len(table.versions) // _PROBED + 1])
        answered = [case for case in sample if case.has_answer]
        return bool(PartCounts(dimensions.score, own, [answered]).cases)
    return name != RULE
