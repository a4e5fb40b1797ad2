"""Between slots, which are spans of characters, and the tags of a model's own tokens."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from goldsuite.tasks.nlu.utterance import Slot, Utterance

Place = tuple[int, int]
Label = tuple[str, str | None, str | None]
"""A slot's label, role and group."""

# Scripts that are written without spaces go a character at a time.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
# Combining accents and the vowel signs of Indic scripts, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
_TOKEN = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_MARKS}])+|\S")
_DIGITS = 4


def tokenize(text: str, cuts: Iterable[int] = ()) -> list[Place]:
    """Words and single signs. A word is also split at any of the `cuts` that falls inside it."""
    inner = sorted(set(cuts))
    places: list[Place] = []
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        places += pairwise([start, *(cut for cut in inner if start < cut < end), end])
    return places


def label_of(slot: Slot) -> Label:
    return slot.label, slot.role or None, slot.group or None


def overlapping(utterance: Utterance) -> bool:
    return any(left.end > right.start for left, right in pairwise(utterance.spans()))


def tag_names(labels: Sequence[Label]) -> list[str]:
    """O, then B- and I- for each label. A tag's number is its place here."""
    names = (
        label + (f".{role}" if role else "") + (f"#{group}" if group else "")
        for label, role, group in labels
    )
    return ["O", *(f"{prefix}-{name}" for name in names for prefix in "BI")]


def to_tags(
    places: Sequence[Place], slots: Iterable[Slot], numbers: Mapping[Label, int]
) -> list[int]:
    tags = [0] * len(places)
    for slot in slots:
        inside = [i for i, (start, _) in enumerate(places) if slot.start <= start < slot.end]
        for index in inside:
            tags[index] = 2 * numbers[label_of(slot)] + (1 if index == inside[0] else 2)
    return tags


def to_slots(places: Sequence[Place], tags: Sequence[int], labels: Sequence[Label]) -> list[Slot]:
    """The tags must be proper: an I- follows a tag of its own label."""
    slots: list[Slot] = []
    for (start, end), tag in zip(places, tags, strict=True):
        if tag:
            label, role, group = labels[(tag - 1) // 2]
            first = start if tag % 2 else slots.pop().start
            slots.append(Slot(label, first, end, role=role, group=group))
    return slots


def table(names: Sequence[str], probabilities: Sequence[float]) -> dict[str, float]:
    """Probabilities as they are recorded: rounded, the likeliest first, with no zeros."""
    floor = 0.5 * 10**-_DIGITS
    likely = [
        (n, round(p, _DIGITS)) for n, p in zip(names, probabilities, strict=True) if p > floor
    ]
    return dict(sorted(likely, key=lambda entry: -entry[1]))
