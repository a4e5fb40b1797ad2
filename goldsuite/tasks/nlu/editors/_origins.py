"""Which of a golden's slots each slot of an answer continues."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from goldsuite.model.text import composed, squeezed
from goldsuite.tasks.nlu.slots import value_key
from goldsuite.tasks.nlu.utterance import NOWHERE, Slot

Place = tuple[int, Hashable]


def places_of(text: str, slots: Sequence[Slot]) -> list[Place]:
    """Each slot's span, counted without white space. One with no span is known by its value."""
    before = {0: 0}
    ends = sorted({0, *(end for slot in slots if slot.has_span for end in (slot.start, slot.end))})
    for start, stop in pairwise(ends):
        before[stop] = before[start] + len(squeezed(text[start:stop]))
    return [
        (before[slot.start], before[slot.end])
        if slot.has_span
        else (NOWHERE, value_key(slot.value))
        for slot in slots
    ]


def kind_of(slot: Slot) -> tuple[str, str | None, str | None]:
    """What a slot is, apart from its place and its value."""
    return composed(slot.label), slot.role or None, slot.group or None


def origins_of(
    ours: Sequence[Slot], theirs: Sequence[Slot], old: Sequence[Place], new: Sequence[Place]
) -> list[int | None]:
    """The golden slot that each answered one continues: its like, one in its place, or one near."""
    origins: dict[int, int] = {}
    kinds = [list(map(kind_of, side)) for side in (ours, theirs)]
    _link_equal(list(zip(old, kinds[0], strict=True)), zip(new, kinds[1], strict=True), origins)
    _link_equal(old, new, origins)
    _link_overlapping(ours, theirs, origins)
    spanless = ([None if s.has_span else kind_of(s) for s in side] for side in (ours, theirs))
    _link_equal(next(spanless), next(spanless), origins)
    return [origins.get(index) for index in range(len(theirs))]


def _waiting(keys: Iterable[Hashable], origins: dict[int, int]) -> dict[Hashable, deque[int]]:
    """The golden slots that nothing continues yet, by key."""
    taken = set(origins.values())
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, key in enumerate(keys):
        if index not in taken:
            waiting[key].append(index)
    return waiting


def _link_equal(old: Iterable[Hashable], new: Iterable[Hashable], origins: dict[int, int]) -> None:
    waiting = _waiting(old, origins)
    for index, key in enumerate(new):
        if key is not None and index not in origins and waiting[key]:
            origins[index] = waiting[key].popleft()


def _link_overlapping(
    ours: Sequence[Slot], theirs: Sequence[Slot], origins: dict[int, int]
) -> None:
    """Both sides are in the order of the text, so a slot that one has passed is passed by all."""
    waiting = _waiting((s.has_span and composed(s.label) for s in ours), origins)
    for index, slot in enumerate(theirs):
        queue = waiting[composed(slot.label)]
        while queue and slot.has_span and ours[queue[0]].end <= slot.start:
            queue.popleft()
        if index not in origins and queue and ours[queue[0]].start < slot.end:
            origins[index] = queue.popleft()
