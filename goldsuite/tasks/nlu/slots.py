"""Matching an answer's slots with the golden's, whatever the white space or Unicode form."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import accumulate
from operator import eq, itemgetter
from typing import Any, NamedTuple
from unicodedata import combining, normalize

from goldsuite.model.text import composed
from goldsuite.pairing.sequences import Link, common
from goldsuite.tasks.nlu.utterance import Utterance, chunks


class Placed(NamedTuple):
    """A slot, with its span in units that the golden and the answer share."""

    start: int
    end: int
    label: str
    proper: bool
    """It counts under strict IOB2."""
    role: str | None = None
    group: str | None = None
    value: Any = None


Unmatched = dict[int, Placed]

_span = itemgetter(0, 1)
_all_but_value = itemgetter(0, 1, 2, 4, 5)


@cache
def _letters(character: str) -> str:
    """What is left of a character without white space and accents, in any Unicode form."""
    return "".join(c for c in normalize("NFD", character) if not (c.isspace() or combining(c)))


def by_character(utterance: Utterance) -> list[Placed]:
    spans = utterance.spans()
    if not spans:
        return []
    before = [0, *accumulate(map(len, map(_letters, utterance.text)))]
    tagged = chunks(tuple(utterance.tags or ())) if utterance.slots is None else ()
    return [
        Placed(
            before[slot.start],
            before[slot.end],
            composed(slot.label),
            tagged[index][3] if tagged else True,
            slot.role or None,
            slot.group or None,
            slot.value,
        )
        for index, slot in enumerate(spans)
    ]


def carried(slots: Sequence[Placed], source: str, target: str) -> list[Placed]:
    """Spans of a text that the system changed, moved to the same letters of the golden's."""
    letters = ([c.lower() for c in "".join(map(_letters, text))] for text in (source, target))
    moved = dict(common(*letters))
    kept = ([moved[i] for i in range(slot.start, slot.end) if i in moved] or [-1] for slot in slots)
    return [s._replace(start=k[0], end=k[-1] + 1) for s, k in zip(slots, kept, strict=True)]


def mismatches(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[tuple[int, int, str]]:
    """(golden slot, answered slot, kind), with -1 for no slot. Each slot matches once."""
    left, right = dict(enumerate(ours)), dict(enumerate(theirs))
    _taken(left, right, _by_key(left, right, _all_but_value, _same_value))
    found = []
    for kind, match in _MATCHES:
        if left and right:
            found += [(i, j, kind) for i, j in _taken(left, right, match(left, right))]
    found += [(i, -1, "slot-missing") for i in left]
    return sorted(found) + [(-1, j, "slot-extra") for j in right]


def same_slots(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[Link]:
    """The pairs of slots that agree in all but their values. Those that agree fully come first."""
    left = dict(enumerate(ours))
    right = dict(enumerate(theirs))
    equal = _taken(left, right, _by_key(left, right, _all_but_value, eq))
    return [*equal, *_by_key(left, right, _all_but_value)]


def _taken(left: Unmatched, right: Unmatched, links: Iterator[Link]) -> list[Link]:
    taken = list(links)
    for i, j in taken:
        del left[i], right[j]
    return taken


def _same_value(ours: Placed, theirs: Placed) -> bool:
    return ours.value is None or theirs.value is None or equal_values(ours.value, theirs.value)


def equal_values(one: Any, other: Any) -> bool:
    """Whether two slot values agree. A number equals any text that spells it: 6.0 is "6"."""
    if one == other or composed(str(one)) == composed(str(other)):
        return True
    if type(one) not in (int, float) and type(other) not in (int, float):
        return False
    try:
        return Decimal(str(one)) == Decimal(str(other))
    except ArithmeticError:
        return False


def _by_key(
    left: Unmatched,
    right: Unmatched,
    key: Callable[[Placed], Hashable],
    fits: Callable[[Placed, Placed], bool] | None = None,
) -> Iterator[Link]:
    waiting: dict[Hashable, list[int]] = {}
    for j, slot in right.items():
        waiting.setdefault(key(slot), []).append(j)
    for i, slot in left.items():
        for j in (candidates := waiting.get(key(slot), [])):
            if fits is None or fits(slot, right[j]):
                candidates.remove(j)
                yield i, j
                break


def _overlapping(left: Unmatched, right: Unmatched) -> Iterator[Link]:
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for j, slot in right.items():
        waiting[slot.label].append(j)
    for i, slot in left.items():
        queue = waiting[slot.label]
        while queue and right[queue[0]].end <= slot.start:
            queue.popleft()
        if queue and right[queue[0]].start < slot.end:
            yield i, queue.popleft()


_MATCHES: tuple[tuple[str, Callable[[Unmatched, Unmatched], Iterator[Link]]], ...] = (
    ("slot-value", lambda left, right: _by_key(left, right, _all_but_value)),
    ("slot-label", lambda left, right: _by_key(left, right, _span)),
    ("slot-span", _overlapping),
)
