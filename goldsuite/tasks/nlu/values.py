"""Golden slot values that an answer leaves out: they cost nothing, so they are watched apart."""

from collections.abc import Sequence

from goldsuite.tasks.nlu.slots import Placed, same_slots


def given(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[int]:
    """The golden slots that have a value, and on whose words the answer gives one."""
    valued = [slot for slot in theirs if slot.value is not None]
    return [
        place
        for place, slot in enumerate(ours)
        if slot.value is not None
        and any(other.start < slot.end and slot.start < other.end for other in valued)
    ]


def withheld(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[int]:
    """The golden slots that have a value, and that the answer finds but gives none."""
    return [
        i
        for i, j in same_slots(ours, theirs)
        if ours[i].value is not None and theirs[j].value is None
    ]
