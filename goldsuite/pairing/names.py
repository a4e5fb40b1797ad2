"""Pairing records that only name their case, such as a query's judgements or its hits."""

from collections.abc import Sequence
from itertools import product

Names = Sequence[str | None]


def pair_named(ids: Names, texts: Names, other_ids: Names, other_texts: Names) -> dict[int, int]:
    """For each record, the other side's that has its id or, failing that, its text.

    A file may give either where the other is expected. Place and likeness never count.
    """
    paired: dict[int, int] = {}
    for ours, theirs in product((ids, texts), (other_ids, other_texts)):
        taken = set(paired.values())
        free = {name: j for j, name in reversed(list(enumerate(theirs))) if j not in taken}
        for i, name in enumerate(ours):
            if name and i not in paired and name in free:
                paired[i] = free.pop(name)
    return paired
