"""Matching an answer's slots with the golden's, whatever the white space or Unicode form."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache, partial
from itertools import accumulate
from operator import eq, itemgetter
from typing import Any, NamedTuple
from unicodedata import combining, normalize

from goldsuite.model.text import composed
from goldsuite.pairing.sequences import Link, common
from goldsuite.tasks.nlu.utterance import NOWHERE, Utterance, chunks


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
    stated: Any = None
    """Its value or else its words, by which it matches a slot that has no span."""


Unmatched = dict[int, Placed]

_span = itemgetter(0, 1)
_kind = itemgetter(2, 4, 5)
_all_but_value = itemgetter(0, 1, 2, 4, 5)


@cache
def _letters(character: str) -> str:
    """What is left of a character without white space and accents, in any Unicode form."""
    return "".join(c for c in normalize("NFD", character) if not (c.isspace() or combining(c)))


def by_character(utterance: Utterance) -> list[Placed]:
    spans = utterance.all_slots()
    if not spans:
        return []
    before = [0, *accumulate(map(len, map(_letters, utterance.text))), NOWHERE]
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
            slot.stated(utterance.text),
        )
        for index, slot in enumerate(spans)
    ]


def carried(slots: Sequence[Placed], source: str, target: str) -> list[Placed]:
    """Spans of a text that the system changed, moved to the same letters of the golden's."""
    letters = ([c.lower() for c in "".join(map(_letters, text))] for text in (source, target))
    moved = dict(common(*letters))
    kept = ([moved[i] for i in range(slot.start, slot.end) if i in moved] or [-1] for slot in slots)
    return [
        slot if slot.end == NOWHERE else slot._replace(start=places[0], end=places[-1] + 1)
        for slot, places in zip(slots, kept, strict=True)
    ]


def mismatches(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[tuple[int, int, str]]:
    """(golden slot, answered slot, kind), with -1 for no slot. Each slot matches once."""
    left, right = dict(enumerate(ours)), dict(enumerate(theirs))
    found = [match for match in _matched(left, right) if match[2]]
    found += [(i, -1, "slot-missing") for i in left]
    return sorted(found) + [(-1, j, "slot-extra") for j in right]


def spanless_matches(
    ours: Sequence[Placed], theirs: Sequence[Placed]
) -> list[tuple[int, int, str]]:
    """The matches in which a slot has no span. The kind of one that is right is empty."""
    if all(slot.end != NOWHERE for slot in (*ours, *theirs)):
        return []
    matches = _matched(dict(enumerate(ours)), dict(enumerate(theirs)))
    return [(i, j, kind) for i, j, kind in matches if NOWHERE in (ours[i].end, theirs[j].end)]


def _matched(left: Unmatched, right: Unmatched) -> list[tuple[int, int, str]]:
    """Take the slots that match out of both sides."""
    has_spanless = any(slot.end == NOWHERE for slot in (*left.values(), *right.values()))
    found = []
    for kind, is_by_span, match in _MATCHES:
        if not (left and right):
            break
        if has_spanless:
            sides = _BY_SPAN if is_by_span else _BY_VALUE
            for ours, theirs in sides:
                links = match(_those(left, ours), _those(right, theirs))
                found += [(i, j, kind) for i, j in _taken(left, right, links)]
        elif is_by_span:
            found += [(i, j, kind) for i, j in _taken(left, right, match(left, right))]
    return found


def _those(slots: Unmatched, with_span: bool) -> Unmatched:
    return {place: slot for place, slot in slots.items() if (slot.end != NOWHERE) == with_span}


def same_slots(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[Link]:
    """The pairs of spans that agree in all but their values. Those that agree fully come first."""
    left = _those(dict(enumerate(ours)), with_span=True)
    right = _those(dict(enumerate(theirs)), with_span=True)
    equal = _taken(left, right, _by_key(left, right, _all_but_value, eq))
    return [*equal, *_by_key(left, right, _all_but_value)]


def _taken(left: Unmatched, right: Unmatched, links: Iterator[Link]) -> list[Link]:
    taken = list(links)
    for i, j in taken:
        del left[i], right[j]
    return taken


def _same_value(ours: Placed, theirs: Placed) -> bool:
    return ours.value is None or theirs.value is None or equal_values(ours.value, theirs.value)


def _same_stated(ours: Placed, theirs: Placed) -> bool:
    return equal_values(ours.stated, theirs.stated)


def value_key(value: Any) -> Hashable:
    """Equal values have the same key, so that they are found without trying every pair."""
    if isinstance(value, list | dict):
        return len(value)
    text = composed(str(value))
    with suppress(ArithmeticError):
        if (number := Decimal(text)).is_finite():
            return number
    return text


def _label_and_value(slot: Placed) -> Hashable:
    return slot.label, value_key(slot.stated)


def _kind_and_value(slot: Placed) -> Hashable:
    return _kind(slot), value_key(slot.stated)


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


# Whether the golden's slot, and the answer's, has a span.
_BY_SPAN = ((True, True),)
_BY_VALUE = ((False, False), (False, True), (True, False))
# In this order: the kind, whether both slots have a span, and how such pairs are found.
_MATCHES: tuple[tuple[str, bool, Callable[[Unmatched, Unmatched], Iterator[Link]]], ...] = (
    ("", True, partial(_by_key, key=_all_but_value, fits=_same_value)),
    ("", False, partial(_by_key, key=_kind_and_value, fits=_same_stated)),
    ("slot-value", True, partial(_by_key, key=_all_but_value)),
    ("slot-label", True, partial(_by_key, key=_span)),
    ("slot-span", True, _overlapping),
    ("slot-label", False, partial(_by_key, key=_label_and_value, fits=_same_stated)),
    ("slot-value", False, partial(_by_key, key=_kind)),
)
