"""Where a batch's counts and priced divergences stay, as a few small arrays."""

from array import array
from collections.abc import Container, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldsuite.model.batches import Divergences
from goldsuite.model.columns import Coded, Numbers, Strings, bounds_of, ranges
from goldsuite.model.divergences import Divergence, Sort


class ScoredBatch:
    """Cases and divergences are both known by their numbers here, from 0.

    A suite may have a million divergences, so one becomes an object only when it is asked for.
    """

    def __init__(
        self, counts: NDArray[Any], found: Divergences, prices: Coded, of_words: Container[str] = ()
    ) -> None:
        """`counts` has a row a case, and `prices` each divergence's (penalty, rule, ignored).

        `of_words` has the kinds whose places are words.
        """
        self._of_words = of_words
        self._last_asked: tuple[int, list[Divergence]] = -1, []
        self._counts = _narrowed(counts)
        self._bounds = _narrowed(bounds_of(np.bincount(found.case, minlength=len(counts))))
        labels = found.gold_label.merged(), found.test_label.merged()
        sorts = Coded.zipped([found.kind, *labels, prices])
        self._sorts = [_sort(*fields) for fields in sorts.values]
        self._sort = _narrowed(sorts.codes)
        words = Coded.joined([found.at, found.gold, found.test]).merged()
        self._words = _Words(words.values)
        self._at, self._gold, self._test = _narrowed(words.codes).reshape(3, -1)
        self._place = _narrowed(found.place, np.int8)
        self._test_place = _narrowed(found.test_place, np.int8)

    def counts(self, case: int) -> list[float]:
        """In the order of `Task.counts`."""
        counts: list[float] = self._counts[case].tolist()
        return counts

    def summed_counts(self, cases: list[int]) -> list[float]:
        """The same, over some cases."""
        sums: list[float] = self._counts[cases].sum(axis=0, dtype=float).tolist()
        return sums

    def has_divergences(self, case: int) -> bool:
        return bool(self._bounds[case] < self._bounds[case + 1])

    def divergences(self, case: int) -> list[Divergence]:
        """One case's, as objects. A report asks for them several times in a row."""
        last, found = self._last_asked
        if case != last:
            found = self._objects(case)
            self._last_asked = case, found
        return found.copy()

    def _objects(self, case: int) -> list[Divergence]:
        first, stop = self._bounds[case : case + 2].tolist()
        if first == stop:
            return []
        columns = self._sort, self._at, self._gold, self._test, self._place, self._test_place
        words = self._words
        found = []
        rows = zip(*(column[first:stop].tolist() for column in columns), strict=True)
        for sort, at, gold, test, place, test_place in rows:
            kind, gold_label, test_label, penalty, rule, ignored = self._sorts[sort]
            stated = words[at], words[gold], words[test], place, test_place, gold_label, test_label
            word = place + 1 if place >= 0 and kind in self._of_words else None
            found.append(Divergence(kind, *stated, False, penalty, rule, ignored, word))
        return found

    def of_cases(self, cases: Numbers) -> tuple[Numbers, Numbers]:
        """The numbers of some cases' divergences, and how many each case has."""
        firsts = self._bounds[cases].astype(np.int64)
        sizes = self._bounds[cases + 1] - firsts
        return ranges(firsts, sizes), sizes

    def sorts(self, divergences: Numbers) -> Coded:
        """Each one's `Sort`."""
        return Coded(self._sorts, self._sort[divergences].astype(np.int64))

    def places(self, divergences: Numbers) -> Numbers:
        """Each one's place in its golden."""
        return self._place[divergences].astype(np.int64)

    def golds(self, divergences: Numbers) -> Coded:
        """Each one's `gold`."""
        return Coded(self._words, self._gold[divergences].astype(np.int64))

    def tests(self, divergences: Numbers) -> Coded:
        """Each one's `test`."""
        return Coded(self._words, self._test[divergences].astype(np.int64))


class _Words(Sequence[Any]):
    """Distinct strings, and perhaps None, in the memory of one."""

    def __init__(self, words: Sequence[str | None]) -> None:
        self._none = words.index(None) if None in words else -1
        packed = Strings.of(word or "" for word in words)
        self._data = packed.data
        self._bounds = array("I", bounds_of(packed.sizes).astype(np.uint32).tobytes())

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, place: Any) -> Any:
        if place == self._none:
            return None
        return self._data[self._bounds[place] : self._bounds[place + 1]].decode()


@lru_cache(maxsize=1 << 14)
def _sort(kind: str, gold_label: str, test_label: str, price: tuple[Any, ...]) -> Sort:
    """The same few hundred are in every batch, which then share them."""
    penalty, rule, ignored = price
    whole = int(penalty) if penalty % 1 == 0 else penalty
    return Sort(kind, gold_label, test_label, whole, rule, ignored)


def _narrowed(numbers: NDArray[Any], byte: type[np.integer[Any]] = np.uint8) -> NDArray[Any]:
    """The same numbers in one or two bytes each, if they fit."""
    low, high = numbers.min(initial=0), numbers.max(initial=0)
    if not -(1 << 15) <= low <= high < 1 << 15:
        return numbers
    fits_a_byte = np.iinfo(byte).min <= low and high <= np.iinfo(byte).max
    narrow = numbers.astype(byte if fits_a_byte else np.int16)
    return narrow if np.array_equal(narrow, numbers) else numbers
