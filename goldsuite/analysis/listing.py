"""The cases behind a row of a table, which `--list` asks for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from goldsuite.analysis.dimensions import BETTER, WORSE, Row, Slicer
from goldsuite.analysis.table import Ledger, Versions, ledgers, rounded
from goldsuite.model.columns import Mask, marked
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.scores import SuiteScore

_DIRECTIONS = (WORSE, BETTER)


@dataclass(frozen=True)
class Held:
    """A case, with those of its divergences that are in the rows."""

    versions: Versions
    divergences: Sequence[Divergence]


def check(scores: Sequence[SuiteScore], given: Sequence[str], is_diff: bool) -> None:
    """Raise for a value of `--list` that no suite can make sense of."""
    directions = {text for text in given if text in _DIRECTIONS}
    if directions and not is_diff:
        raise InputError(f"--list {directions.pop()} needs two versions", "Use `goldsuite diff`.")
    if len(directions) > 1:
        raise InputError("no case is both worse and better", "Give --list one of the two.")
    slicers = [Slicer(score) for score in scores]
    for text in given:
        aspect, equals, _ = text.partition("=")
        if text in directions:
            continue
        if not equals:
            cure = (
                "Give NAME=ROW, such as kind=head or length=1-10. A diff takes worse or better too."
            )
            raise InputError(f"--list {text!r} names no row", cure)
        if not any(slicer.aspect(aspect) for slicer in slicers):
            known = {name for slicer in slicers for name in slicer.sorters}
            raise InputError(f"there is no {aspect!r} to list cases by", suggest(aspect, known))


def of_score(score: SuiteScore, given: Sequence[str]) -> list[Held]:
    """The cases that have a divergence in all of the rows, in the golden's order."""
    found: list[Held] = []
    for ledger, held in _batches([score], ([case] for case in score.cases), given):
        found += _held(ledger, held, ledger.by_case(held) > 0)
    return found


def of_diff(diff: SuiteDiff, given: Sequence[str]) -> list[Held]:
    """The cases that changed within the rows, in the diff's order.

    A case is worse or better by its points in the rows, whatever its whole penalty did.
    """
    found: list[Held] = []
    pairs = ((case.old, case.new) for case in diff.cases)
    for ledger, held in _batches([diff.old, diff.new], pairs, given):
        change = ledger.by_case(ledger.changes * held)
        if WORSE in given:
            wanted = change > 0
        elif BETTER in given:
            wanted = change < 0
        else:
            wanted = (change != 0) | _are_other_labels(ledger, held)
        found += _held(ledger, held, wanted)
    return found


def _are_other_labels(ledger: Ledger, held: Mask) -> Mask:
    """The cases whose divergences are of other kinds or labels now, though they cost the same."""
    sorts = ledger.charges.sorts
    cells, cell = np.unique(ledger.case_of * len(sorts.values) + sorts.codes, return_inverse=True)
    moved = rounded(np.bincount(cell, (ledger.shares(1) - ledger.shares(0)) * held)) != 0
    return marked(cells[moved] // len(sorts.values), len(ledger.cases))


def _batches(
    scores: Sequence[SuiteScore], cases: Iterable[Versions], given: Sequence[str]
) -> Iterator[tuple[Ledger, Mask]]:
    """None where the suite lacks one of the aspects, and so has no such case."""
    slicer = Slicer(scores[-1])
    rows = []
    for text in given:
        if text not in _DIRECTIONS:
            spelled, _, name = text.partition("=")
            if (aspect := slicer.aspect(spelled)) is None:
                return
            rows.append(Row(aspect, name))
    for ledger in ledgers(slicer, cases, [score.run_count for score in scores]):
        yield ledger, ledger.held(rows)


def _held(ledger: Ledger, held: Mask, wanted: Mask) -> list[Held]:
    own: dict[int, list[Divergence]] = {place: [] for place in np.flatnonzero(wanted).tolist()}
    for number in np.flatnonzero(held & wanted[ledger.case_of]).tolist():
        own[ledger.case_of[number]].append(ledger.charges.divergences[number])
    return [Held(ledger.cases[place], divergences) for place, divergences in own.items()]
