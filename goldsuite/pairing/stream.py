"""Pairing texts that come in the same order but may be split, merged, changed or dropped."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from goldsuite.pairing.sequences import Resync

Pair = tuple[range, range]
"""Consecutive golden records, and the consecutive test records that cover the same text."""

_ALIKE = 0.6
_LOOK_AHEAD = 4
_PATIENCE = 50


def closing(left: Sequence[str], right: Sequence[str], i: int, j: int) -> tuple[int, int] | None:
    """Where two streams that start together next end a text together, if their characters agree."""
    if i >= len(left) or j >= len(right):
        return None
    ours, theirs = left[i], right[j]
    if ours and not theirs:  # A scrap of a broken output must not spoil the sentence after it.
        return None
    i, j = i + 1, j + 1
    while ours != theirs:
        if theirs.startswith(ours) and i < len(left):
            ours, theirs, i = left[i], theirs[len(ours) :], i + 1
        elif ours.startswith(theirs) and j < len(right):
            ours, theirs, j = ours[len(theirs) :], right[j], j + 1
        else:
            return None
    return i, j


def same_characters(left: Sequence[str], right: Sequence[str], resegment: bool) -> Iterator[Pair]:
    """The pairs whose characters are equal, picking up again after each disagreement."""
    resync: Resync | None = None
    i = j = 0
    while i < len(left) and j < len(right):
        if end := _group(left, right, i, j, resegment):
            yield range(i, end[0]), range(j, end[1])
            i, j = end
            continue
        resync = resync or Resync(left, right)
        exact = resync.after(i, j) or (len(left), len(right))
        while resegment and (start := _nearby(left, right, i, j, exact)):
            i, j = start
            while (end := closing(left, right, i, j)) and end[0] <= exact[0] and end[1] <= exact[1]:
                yield range(i, end[0]), range(j, end[1])
                i, j = end
            if (i, j) == start:
                break
        i, j = exact


def _group(
    left: Sequence[str], right: Sequence[str], i: int, j: int, resegment: bool
) -> tuple[int, int] | None:
    if left[i] == right[j]:
        return i + 1, j + 1
    return closing(left, right, i, j) if resegment else None


def _nearby(
    left: Sequence[str], right: Sequence[str], i: int, j: int, stop: tuple[int, int]
) -> tuple[int, int] | None:
    """The start of a split or merged group shortly after a disagreement."""
    rows, columns = range(i, min(i + 8, stop[0])), range(j, min(j + 8, stop[1]))
    starts = sorted(product(rows, columns), key=sum)
    return next((start for start in starts if closing(left, right, *start)), None)


def likeness(left: str, right: str) -> float:
    """The Dice coefficient of the two texts' character pairs, whatever their case."""
    ours, theirs = (
        Counter(zip(f" {t}", f"{t} ", strict=True)) for t in (left.lower(), right.lower())
    )
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def alike(left: str, right: str) -> bool:
    return likeness(left, right) >= _ALIKE


def similar_characters(
    left: Sequence[str], right: Sequence[str], resegment: bool
) -> Iterator[Pair]:
    """The pairs whose characters are nearly equal. It gives up on texts that are unrelated."""
    skips = sorted(product(range(_LOOK_AHEAD), repeat=2), key=sum)
    i = j = misses = 0
    while i < len(left) and j < len(right) and misses < _PATIENCE:
        tries = (_best_group(left, right, i + di, j + dj, resegment) for di, dj in skips)
        if pair := next(filter(None, tries), None):
            yield pair
            i, j, misses = pair[0].stop, pair[1].stop, 0
        else:
            # Step past what the other side has too few records for.
            surplus = len(left) - i - (len(right) - j)
            i, j, misses = i + (surplus >= 0), j + (surplus <= 0), misses + 1


def _best_group(
    left: Sequence[str], right: Sequence[str], i: int, j: int, resegment: bool
) -> Pair | None:
    """Grow whichever side is shorter, and keep the grouping whose two texts are most alike."""
    best, best_likeness = None, _ALIKE
    end_i, end_j = i + 1, j + 1
    for _ in range(12 if resegment else 1):
        if end_i > len(left) or end_j > len(right):
            break
        ours, theirs = "".join(left[i:end_i]), "".join(right[j:end_j])
        shorter, longer = sorted((len(ours), len(theirs)))
        if 2 * shorter >= longer and (value := likeness(ours, theirs)) > best_likeness:
            best, best_likeness = (range(i, end_i), range(j, end_j)), value
        if longer - shorter <= max(1, longer // 20):
            break
        end_i, end_j = (end_i + 1, end_j) if len(ours) < len(theirs) else (end_i, end_j + 1)
    return best
