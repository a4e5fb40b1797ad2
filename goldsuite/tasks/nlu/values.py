"""Golden slot values that an answer leaves out: they cost nothing, so they are watched apart."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from goldsuite.tasks.nlu.slots import Placed, same_slots, spanless_matches


def given(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[int]:
    """The golden slots that have a value, and on whose words the answer gives one."""
    valued = sorted((slot.start, slot.end) for slot in theirs if slot.value is not None)
    starts = [start for start, _ in valued]
    # How far the first so many of them reach.
    reach = [-1, *accumulate((end for _, end in valued), max)]
    spanless = {i for i, _, _ in spanless_matches(ours, theirs)}
    return [
        place
        for place, slot in enumerate(ours)
        if slot.value is not None
        and (place in spanless or slot.start < reach[bisect_left(starts, slot.end)])
    ]


def withheld(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[int]:
    """The golden slots that have a value, and that the answer finds but gives none."""
    return [
        i
        for i, j in same_slots(ours, theirs)
        if ours[i].value is not None and theirs[j].value is None
    ]
