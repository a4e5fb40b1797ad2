"""Matching an answer's slots with the golden's, whatever the white space or Unicode form."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache, partial
from itertools import accumulate
from operator import attrgetter, eq
from typing import Any
from unicodedata import combining, normalize

from msgspec import Struct
from msgspec.structs import replace

from goldsuite.model.text import composed, squeezed
from goldsuite.pairing.sequences import Link, common
from goldsuite.tasks.nlu.utterance import NOWHERE, Slot, Utterance


class Placed(Struct, gc=False):
    """A slot, with its span in units that the golden and the answer share."""

    start: int
    end: int
    label: str
    words: str
    role: str | None = None
    group: str | None = None
    value: Any = None
    case: int = 0
    """Many cases' slots can be matched at once. A slot matches only within its own."""

    @property
    def stated(self) -> Any:
        """Its value or else its words, by which it matches a slot that has no span."""
        return self.words if self.value is None else self.value


Unmatched = dict[int, Placed]
Match = tuple[int, int, str]
"""A golden slot, an answered one and a kind. -1 is no slot, and a right match has no kind."""

_span = attrgetter("case", "start", "end")
_kind = attrgetter("case", "label", "role", "group")
_all_but_value = attrgetter("case", "start", "end", "label", "role", "group")


@cache
def letters(character: str) -> str:
    """What is left of a character without white space and accents, in any Unicode form."""
    return "".join(c for c in normalize("NFD", character) if not (c.isspace() or combining(c)))


def by_character(utterance: Utterance) -> list[Placed]:
    """Its slots, with spans that count only `letters`."""
    text = utterance.text
    before = [0, *accumulate(map(len, map(letters, text))), NOWHERE]
    return [
        Placed(
            before[slot.start],
            before[slot.end],
            composed(slot.label),
            text[slot.start : slot.end],
            slot.role or None,
            slot.group or None,
            slot.value,
        )
        for slot in utterance.all_slots()
    ]


def full_label(slot: Slot | Placed) -> str:
    """`city`, `city.from`, `size#1`."""
    role = f".{slot.role}" if slot.role else ""
    group = f"#{slot.group}" if slot.group else ""
    return slot.label + role + group


def is_reworded(gold: Utterance, test: Utterance) -> bool:
    """Whether the system changed more of the text than its white space and Unicode form."""
    return gold.text != test.text and squeezed(gold.text) != squeezed(test.text)


def carried(test: Utterance, gold: Utterance) -> list[Placed]:
    """The slots of an answer, moved to the same letters of the golden's text."""
    slots = by_character(test)
    if not (slots and is_reworded(gold, test)):
        return slots
    texts = ("".join(map(letters, side.text)) for side in (test, gold))
    moved = dict(common(*(list(map(str.lower, text)) for text in texts)))
    kept = ([moved[i] for i in range(slot.start, slot.end) if i in moved] or [-1] for slot in slots)
    return [
        slot if slot.end == NOWHERE else replace(slot, start=places[0], end=places[-1] + 1)
        for slot, places in zip(slots, kept, strict=True)
    ]


def matches(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[Match]:
    """What became of each slot: the golden's in their order, and then the answer's extra ones."""
    left, right = dict(enumerate(ours)), dict(enumerate(theirs))
    found = _matched(left, right)
    found += [(i, -1, "slot-missing") for i in left]
    return sorted(found) + [(-1, j, "slot-extra") for j in right]


def spanless_matches(ours: Sequence[Placed], theirs: Sequence[Placed]) -> list[Match]:
    """The matches of two slots of which one, at least, has no span."""
    return spanless_among(matches(ours, theirs), ours, theirs)


def spanless_among(
    found: Sequence[Match], ours: Sequence[Placed], theirs: Sequence[Placed]
) -> list[Match]:
    """The same, where `matches` are at hand."""
    pairs = (match for match in found if match[0] >= 0 and match[1] >= 0)
    return [(i, j, kind) for i, j, kind in pairs if NOWHERE in (ours[i].end, theirs[j].end)]


def _matched(left: Unmatched, right: Unmatched) -> list[Match]:
    """Take the slots that match out of both sides."""
    has_spanless = NOWHERE in [slot.end for slot in (*left.values(), *right.values())]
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
    return slot.case, slot.label, value_key(slot.stated)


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
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for j, slot in right.items():
        waiting[slot.case, slot.label].append(j)
    for i, slot in left.items():
        queue = waiting[slot.case, slot.label]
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
