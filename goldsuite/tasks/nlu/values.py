"""Golden slot values that an answer leaves out: they cost nothing, so they are watched apart."""

from collections.abc import Sequence

import numpy as np

from goldsuite.model.columns import Mask, Numbers
from goldsuite.tasks.nlu.slot_columns import Slots
from goldsuite.tasks.nlu.slots import Placed, same_slots

UNCHECKED = "a golden slot value is not checked, as the answer gives none,"

_APART = 1 << 32
"""Further than any text is long, so that the spans of two cases never meet."""


def overlap_one(gold: Slots, span: Numbers, test: Slots, test_span: Numbers) -> Mask:
    """The golden slots on whose words the answer gives a value."""
    start, end = span + gold.case * _APART
    valued = (test_span + test.case * _APART)[:, test.has_value]
    starts, ends = valued[:, np.argsort(valued[0])]
    # How far the first so many of them reach.
    reach = np.maximum.accumulate(np.append(-1, ends))
    overlaps: Mask = start < reach[np.searchsorted(starts, end)]
    return overlaps


def withheld(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[int]:
    """The golden slots that have a value, and that the answer finds but gives none."""
    if all(slot.value is None for slot in ours):
        return []
    return [
        i
        for i, j in same_slots(ours, theirs)
        if ours[i].value is not None and theirs[j].value is None
    ]
