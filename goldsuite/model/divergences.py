"""Typed differences between what was expected and what a system gave."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec import Struct

NO_OUTPUT = "no-output"
OTHER = "other"
"""In a snapshot, a change in the output that no other kind describes."""

Side = Mapping[str, str | frozenset[str]]
"""What rules can match on one side of a divergence: `{"relation": "obl", "pos": "NOUN"}`."""


class Kind(Struct, frozen=True):
    """A type of divergence. Kinds in one `group` are about the same aspect of a word or slot."""

    group: str
    points: float = 1
    misses: str = ""
    """The sort of label, among `Task.labels`, whose `gold_label` such a divergence gets wrong."""


class Divergence(Struct, array_like=True, gc=False):
    """One difference. A task fills in all but `penalty` and `rule`, which the rules set."""

    kind: str
    at: str
    """The word, slot text or relation where it is."""
    gold: str | None = None
    test: str | None = None
    place: int = -1
    """Where in the golden, in the task's own units; -1 for nowhere in particular."""
    test_place: int = -1
    gold_label: str = ""
    """The relation, slot label or intent, for breakdowns, `among` and `same_base`."""
    test_label: str = ""
    masked: bool = False
    """It counts only if a rule ignores the divergence before it."""
    penalty: int | float = 0
    rule: str | None = None
    """The rule that priced or ignored it."""
    ignored: bool = False
    word: int | None = None
    """Once it is scored: its `place`, counted from 1 as CoNLL-U does, where that is a word."""


class Sort(NamedTuple):
    """What many priced divergences have in common."""

    kind: str
    gold_label: str
    test_label: str
    penalty: float
    rule: str | None
    ignored: bool


class Scale(Struct, frozen=True):
    """How the divergences at one place of a golden are charged, once rules have priced them."""

    times: float = 1
    """What each price is multiplied by."""
    most: int = 1
    """How many of them are charged. Those are the dearest, and the rest cost nothing."""


def _no_sides(divergence: Divergence) -> tuple[Side, Side]:
    return {}, {}


class Comparison(Struct):
    """All that a task finds in one case, before any rule."""

    divergences: list[Divergence]
    counts: Mapping[str, float]
    """By the names in `Task.counts`; one that is left out is 0. Metrics follow from their sums."""
    sides: Callable[[Divergence], tuple[Side, Side]] = _no_sides
    """Called only when a rule needs to look at the golden and test sides."""
    facts: object = None
    """Plain data (lists, strings, numbers) that the task wants back for its tables."""
    stands_for: Mapping[str, int] | None = None
    """For a `no-output`: the kinds, and how many of each, whose price it takes."""
    empty: bool = False
    """An answer with nothing in it, such as a search with no hits."""
    untested: bool = False
    """Nothing in the answer could be checked, so the case is not called right."""
    warning: str = ""
    """Something odd about the golden, worded to follow "the golden is": "not a tree"."""
    notes: tuple[str, ...] = ()
    """What was read and not scored, each worded to be followed by "in 2 cases: 7, 9"."""
    shares: Mapping[str, float] | None = None
    """For kinds that come in degrees: what its price is multiplied by in this case."""
    scales: Mapping[int, Scale] | None = None
    """By `Divergence.place`, for the places whose divergences do not simply add up."""
