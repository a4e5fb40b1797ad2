"""The slots of many utterances as columns, whether tags or offsets gave them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from operator import attrgetter
from typing import Any, Self

import numpy as np

from goldsuite.model.columns import Coded, Mask, Numbers, Rows, bounds_of, marked
from goldsuite.model.text import composed
from goldsuite.tasks.nlu.slots import Placed, letters
from goldsuite.tasks.nlu.utterance import NOWHERE, Utterance, locate, read_tag

_PLAIN = (None, None, None)


@dataclass(frozen=True)
class Slots:
    """It has a row for each slot, in the order of the cases and then of `Utterance.all_slots`."""

    utterances: Sequence[Utterance]
    """Of the whole batch."""
    case: Numbers
    span: Numbers
    """The starts, above the ends. They count tokens where `is_tagged`, and else characters."""
    label: Coded
    details: Coded
    """(role, group, value)"""
    is_tagged: Mask
    is_proper: Mask
    """It counts under strict IOB2."""

    @classmethod
    def of(cls, utterances: Sequence[Utterance], cases: Sequence[int]) -> Self:
        """The slots of some of the utterances."""
        tagged = [n for n in cases if utterances[n].slots is None and utterances[n].tags]
        listed = [n for n in cases if utterances[n].slots]
        return cls.merged(_from_tags(utterances, tagged), _from_offsets(utterances, listed))

    @classmethod
    def joined(cls, one: "Slots", other: "Slots") -> Self:
        """The two, one below the other."""
        return cls(
            other.utterances,
            np.append(one.case, other.case),
            np.hstack([one.span, other.span]),
            Coded.joined([one.label, other.label]),
            Coded.joined([one.details, other.details]),
            np.append(one.is_tagged, other.is_tagged),
            np.append(one.is_proper, other.is_proper),
        )

    @classmethod
    def merged(cls, one: "Slots", other: "Slots") -> Self:
        """The slots of two sets of cases, in order."""
        both = cls.joined(one, other)
        return both[np.argsort(both.case, kind="stable")]

    def __len__(self) -> int:
        return len(self.case)

    def __getitem__(self, rows: Rows) -> Self:
        return replace(
            self,
            case=self.case[rows],
            span=self.span[:, rows],
            label=self.label[rows],
            details=self.details[rows],
            is_tagged=self.is_tagged[rows],
            is_proper=self.is_proper[rows],
        )

    @property
    def place(self) -> Numbers:
        """Each one's number within its case."""
        return np.arange(len(self)) - np.searchsorted(self.case, self.case)

    @property
    def has_value(self) -> Mask:
        return self.details.where(lambda details: details[2] is not None)

    def count(self, rows: Rows = slice(None)) -> Numbers:
        """How many of some rows each case of the batch has."""
        return np.bincount(self.case[rows], minlength=len(self.utterances))

    def by_case(self, column: Coded | Numbers, rows: Rows = slice(None)) -> list[Any]:
        """For each case of the batch, a column's values in some rows."""
        values = tuple(column[rows].tolist())
        if not values:
            return [()] * len(self.utterances)
        return [values[a:b] for a, b in pairwise(bounds_of(self.count(rows)).tolist())]

    def in_characters(self) -> Numbers:
        """The spans as offsets into the texts."""
        cases, own = np.unique(self.case[self.is_tagged], return_inverse=True)
        firsts, starts, ends = _token_places([self.utterances[n] for n in cases.tolist()])
        first, stop = self.span[:, self.is_tagged] + firsts[own]
        span = self.span.copy()
        span[:, self.is_tagged] = starts[first], ends[stop - 1]
        return span

    def in_letters(self) -> Numbers:
        """The spans as `slots.by_character` counts them."""
        cases, own = np.unique(self.case, return_inverse=True)
        texts = [self.utterances[n].text for n in cases.tolist()]
        encoded = "".join(texts).encode("utf-32-le", "surrogatepass")
        points = np.frombuffer(encoded, np.uint32)
        sizes = np.bincount(points)
        for point in np.flatnonzero(sizes).tolist():
            sizes[point] = len(letters(chr(point)))
        before = bounds_of(sizes[points])
        firsts = bounds_of(list(map(len, texts)))[own]
        span = self.in_characters()
        return np.where(span == NOWHERE, NOWHERE, before[firsts + span] - before[firsts])

    def placed(self, span: Numbers) -> list[Placed]:
        """Each as an object, with these spans."""
        if not len(self):
            return []
        cases = self.case.tolist()
        offsets = zip(cases, *self.in_characters().tolist(), strict=True)
        words = [self.utterances[case].text[start:end] for case, start, end in offsets]
        details = zip(*self.details.tolist(), strict=True)
        return list(map(Placed, *span.tolist(), self.label.tolist(), words, *details, cases))


def _from_tags(utterances: Sequence[Utterance], cases: Sequence[int]) -> Slots:
    """What `chunks` finds in each."""
    lists = [utterances[n].tags or () for n in cases]
    bounds = bounds_of(list(map(len, lists)))
    written = Coded.of(chain.from_iterable(lists))
    tags = Coded(list(map(read_tag, written.values)), written.codes)
    labels = tags.map(attrgetter("label"))
    opens = tags.where(attrgetter("opens"))

    is_edge = marked(bounds, len(tags) + 1)
    is_edge[:-1] |= opens
    is_edge[1:] |= tags.where(attrgetter("closes"))
    is_edge[1:-1] |= labels.codes[1:] != labels.codes[:-1]
    edges = np.flatnonzero(is_edge)
    runs = np.stack([edges[:-1], edges[1:]])
    span = runs[:, labels[runs[0]].where(bool)]

    firsts = span[0]
    own = np.searchsorted(bounds, firsts, "right") - 1
    return Slots(
        utterances,
        case=np.array(cases, np.int64)[own],
        span=span - bounds[own],
        label=labels[firsts],
        details=Coded.repeated(_PLAIN, len(firsts)),
        is_tagged=np.ones(len(firsts), bool),
        is_proper=opens[firsts],
    )


def _from_offsets(utterances: Sequence[Utterance], cases: Sequence[int]) -> Slots:
    lists = [utterances[n].slots or () for n in cases]
    slots = list(chain.from_iterable(lists))
    details = [(slot.role or None, slot.group or None, slot.value) for slot in slots]
    found = Slots(
        utterances,
        case=np.repeat(np.array(cases, np.int64), list(map(len, lists))),
        span=np.array([[slot.start for slot in slots], [slot.end for slot in slots]], np.int64),
        label=Coded.of([slot.label for slot in slots]).map(composed),
        details=Coded(details, np.arange(len(slots))),
        is_tagged=np.zeros(len(slots), bool),
        is_proper=np.ones(len(slots), bool),
    )
    starts, ends = found.span
    return found[np.lexsort([ends, starts, ends == NOWHERE, found.case])]


def _token_places(utterances: Sequence[Utterance]) -> tuple[Numbers, Numbers, Numbers]:
    """Each utterance's first token; and where in its text each token starts, and ends."""
    lists = [utterance.tagged_tokens() for utterance in utterances]
    firsts = bounds_of(list(map(len, lists)))
    sizes = np.fromiter(map(len, chain.from_iterable(lists)), np.int64, firsts[-1])
    spaced = bounds_of(sizes + 1)
    starts = spaced[:-1] - np.repeat(spaced[firsts[:-1]], np.diff(firsts))
    ends = starts + sizes
    for number, (utterance, tokens) in enumerate(zip(utterances, lists, strict=True)):
        if utterance.tokens and " ".join(tokens) != utterance.text:
            own = slice(firsts[number], firsts[number + 1])
            starts[own], ends[own] = zip(*locate(tokens, utterance.text), strict=True)
    return firsts, starts, ends
