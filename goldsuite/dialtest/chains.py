"""Putting several edits of one seed together, so that any of them can be left out again."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

from goldsuite.dialtest.english import WORD
from goldsuite.dialtest.rewrites import Wording

_TOKEN = re.compile(f"{WORD.pattern}|.", re.DOTALL)


class _Splice(NamedTuple):
    start: int
    end: int
    new: str


def merged(seed: Wording, rewrites: Sequence[Wording]) -> Wording | None:
    """The seed with the edits of all these rewrites of it. None if two of them touch."""
    if len(rewrites) == 1:
        return rewrites[0]
    splices = sorted(_splice(seed.text, rewrite.text) for rewrite in rewrites)
    for first, second in pairwise(splices):
        if not seed.text[first.end : second.start].strip():
            return None
    whole = seed
    for splice in reversed(splices):
        whole = whole.replaced(*splice)
    # A rewrite that moved or lost a slot cannot be told as one splice.
    if seed.slots is not None and None in (whole.slots, *(own.slots for own in rewrites)):
        return None
    edits = tuple(edit for rewrite in rewrites for edit in rewrite.edits)
    vouched = tuple(edit for rewrite in rewrites for edit in rewrite.vouched)
    return Wording(whole.text, whole.intent, whole.slots, edits, vouched)


def _splice(old: str, new: str) -> _Splice:
    """The one stretch in which the texts differ, in whole words."""
    before = _TOKEN.findall(old)
    after = _TOKEN.findall(new)
    same = _shared(before, after)
    same_end = _shared(before[same:][::-1], after[same:][::-1])
    start = sum(map(len, before[:same]))
    tail = sum(map(len, before[len(before) - same_end :]))
    return _Splice(start, len(old) - tail, new[start : len(new) - tail])


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    """How many tokens both start with."""
    return sum(takewhile(bool, map(eq, one, other)))
