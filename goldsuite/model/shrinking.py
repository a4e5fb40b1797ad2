"""A task's ability to make smaller cases of a case, with goldens that are still right."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence

Kept = frozenset[int]
"""The words of a case that a smaller one has, by their places in the original."""
Span = tuple[int, int]


class Mistake(NamedTuple):
    """What a divergence says, in terms that do not change as words are dropped."""

    key: Hashable
    word: int | None = None
    """The word of the original that it is at, if it is at one."""
    needs: Kept = frozenset()
    """The words without which it cannot be made."""


class Cutter(ABC):
    """The smaller cases of one case."""

    words: Sequence[str]
    """The original's."""

    @abstractmethod
    def cuts(self, kept: Kept) -> Iterable[Kept]:
        """What is left of `kept` after each single cut that keeps the golden right."""

    @abstractmethod
    def case(self, kept: Kept) -> Case:
        """The case of those words. It needs no id."""

    def mistakes(self, kept: Kept, divergence: Divergence) -> Iterable[Mistake]:
        """Those that a divergence of that case stands for."""
        return [Mistake((divergence.kind, divergence.gold_label, divergence.test_label))]

    def shape(self, kept: Kept) -> Hashable:
        """What two results of one kind of mistake share, if one of them is enough."""
        return tuple(self.words[word].casefold() for word in sorted(kept))


@dataclass(frozen=True)
class TaskShrinking:
    """For a task whose cases `shrink` can cut down."""

    cutter: Callable[[Case], Cutter]
    needs_baseline: bool = False
    """Its smaller cases come with no golden, so the baseline's answer stands for that."""


class WordCutter(Cutter):
    """Drops words from a text that has no structure to keep."""

    def __init__(self, case: Case, spans: Sequence[Span] | None = None) -> None:
        """`spans` are where the words stand. By default, white space parts them."""
        self.original = case
        self.spans = word_spans(case.text) if spans is None else spans
        self.words = [case.text[start:stop] for start, stop in self.spans]
        self.pinned: Kept = frozenset()
        """The words that are never dropped."""

    def cuts(self, kept: Kept) -> Iterator[Kept]:
        """Halves, quarters and so on, and then pairs and single words."""
        free = sorted(kept - self.pinned)
        size = len(free)
        while size:
            step = 1 if size == 2 else size
            for first in range(0, len(free), step):
                if rest := kept.difference(free[first : first + size]):
                    yield rest
            size = 2 if size == 3 else size // 2

    def case(self, kept: Kept) -> Case:
        return Case("", self.layout(kept)[0], context=self.original.context)

    def layout(self, kept: Kept) -> tuple[str, dict[int, int]]:
        """The text of those words, and where each of them starts in it."""
        text = ""
        starts = {}
        last = None
        for word in sorted(kept):
            if last is not None:
                gap = self.original.text[self.spans[word - 1][1] : self.spans[word][0]]
                text += gap if last == word - 1 else gap or " "
            starts[word] = len(text)
            text += self.words[word]
            last = word
        return text, starts


def word_spans(text: str) -> list[Span]:
    """Where each run of characters between white space stands."""
    return [found.span() for found in re.finditer(r"\S+", text)]
