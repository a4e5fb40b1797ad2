"""Where a batch's counts and priced divergences stay, as a few small arrays."""

from array import array
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from goldsuite.model.batches import Divergences
from goldsuite.model.columns import Coded, Numbers, bounds_of, ranges
from goldsuite.model.divergences import Divergence


class Taken(NamedTuple):
    """Some cases' divergences. `sizes` has a row a case, and the others a row a divergence."""

    sizes: Numbers
    types: Coded
    """(kind, gold label, test label, penalty, rule, ignored)"""
    gold: Coded
    test: Coded
    places: Numbers


class ScoredBatch:
    """It has a row for each case. A divergence becomes an object only when it is asked for."""

    def __init__(self, counts: NDArray[Any], found: Divergences, prices: Coded) -> None:
        """`counts` has a row a case, and `prices` each divergence's (penalty, rule, ignored)."""
        self._counts = _narrowed(counts)
        self._bounds = _narrowed(bounds_of(np.bincount(found.case, minlength=len(counts))))
        labels = found.gold_label.merged(), found.test_label.merged()
        types = Coded.zipped([found.kind, *labels, prices])
        words = Coded.joined([found.at, found.gold, found.test]).merged()
        self._types = list(map(_type, types.values))
        self._words = _Words(words.values)
        self._table = _narrowed(np.column_stack([types.codes, *words.codes.reshape(3, -1)]))
        self._places = _narrowed(np.column_stack([found.place, found.test_place]), np.int8)

    def counts(self, row: int) -> list[float]:
        """A case's counts."""
        counts: list[float] = self._counts[row].tolist()
        return counts

    def divergences(self, row: int) -> list[Divergence]:
        """A case's divergences."""
        first, stop = self._bounds[row : row + 2].tolist()
        words = self._words
        found = []
        rows = zip(self._table[first:stop].tolist(), self._places[first:stop].tolist(), strict=True)
        for (type, at, gold, test), (place, test_place) in rows:
            kind, gold_label, test_label, penalty, rule, ignored = self._types[type]
            stated = words[at], words[gold], words[test], place, test_place, gold_label, test_label
            found.append(Divergence(kind, *stated, False, penalty, rule, ignored))
        return found

    def columns(self, rows: Numbers) -> Taken:
        """The divergences of some cases, in the order of `rows`."""
        firsts = self._bounds[rows].astype(np.int64)
        sizes = self._bounds[rows + 1] - firsts
        taken = ranges(firsts, sizes)
        type, _, gold, test = self._table[taken].T.astype(np.int64)
        place = self._places[taken, 0].astype(np.int64)
        sides = Coded(self._words, gold), Coded(self._words, test)
        return Taken(sizes, Coded(self._types, type), *sides, place)

    def summed_counts(self, rows: list[int]) -> list[float]:
        """The sums of some cases' counts."""
        sums: list[float] = self._counts[rows].sum(axis=0, dtype=float).tolist()
        return sums

    def count_divergences(self, rows: list[int], counted: Counter[Any]) -> None:
        """Add those of some cases, by (kind, gold label, test label, penalty, rule, ignored)."""
        times = np.repeat(np.bincount(rows, minlength=len(self._counts)), np.diff(self._bounds))
        numbers = np.bincount(self._table[:, 0], times).astype(np.int64).tolist()
        for type, number in zip(self._types, numbers, strict=True):
            if number:
                counted[type] = counted.get(type, 0) + number


class _Words(Sequence[Any]):
    """Distinct strings, and perhaps None, in the memory of one."""

    def __init__(self, words: Sequence[str | None]) -> None:
        self._none = words.index(None) if None in words else -1
        encoded = [word.encode() if word else b"" for word in words]
        self._data = b"".join(encoded)
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        self._bounds = array("I", bounds_of(sizes).astype(np.uintc).tobytes())

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, place: Any) -> Any:
        if place == self._none:
            return None
        return self._data[self._bounds[place] : self._bounds[place + 1]].decode()


@lru_cache(maxsize=1 << 14)
def _type(fields: tuple[Any, ...]) -> tuple[Any, ...]:
    """The same few hundred are in every sheet, which then share them."""
    kind, gold_label, test_label, (penalty, rule, ignored) = fields
    return (
        kind,
        gold_label,
        test_label,
        int(penalty) if penalty % 1 == 0 else penalty,
        rule,
        ignored,
    )


def _narrowed(numbers: NDArray[Any], byte: type[np.integer[Any]] = np.uint8) -> NDArray[Any]:
    """The same numbers in one or two bytes each, if they fit."""
    low, high = numbers.min(initial=0), numbers.max(initial=0)
    if not -(1 << 15) <= low <= high < 1 << 15:
        return numbers
    fits_a_byte = np.iinfo(byte).min <= low and high <= np.iinfo(byte).max
    narrow = numbers.astype(byte if fits_a_byte else np.int16)
    return narrow if np.array_equal(narrow, numbers) else numbers
