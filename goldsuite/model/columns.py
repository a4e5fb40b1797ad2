"""Columns of text, in which a million values are a few arrays and not a million objects."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import count
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Rows = Numbers | Mask | slice | list[int]
Columns = TypeVar("Columns")

NO_NUMBER = -1

_WORD = 8
"""Bytes are read this many at a time, as one integer."""
_FIRST_BYTES = np.array([(1 << 8 * size) - 1 for size in range(_WORD + 1)], np.uint64)
_WIDTHS = (8, 16, 32, 64)
_MOST_DIGITS = 9
_SHORT = 24
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SLOT_BITS = 16
_FEW = 200


def bounds_of(sizes: Sequence[int] | Numbers | Mask) -> Numbers:
    """Where each of some consecutive runs starts, and then where the last one stops."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def owners(sizes: Sequence[int] | Numbers) -> Numbers:
    """For each row of some consecutive runs, the number of its run."""
    return np.repeat(np.arange(len(sizes)), sizes)


def ranges(starts: Numbers, sizes: Numbers) -> Numbers:
    """`range(start, start + size)` for each start and size, laid end to end."""
    bounds = bounds_of(sizes)
    return np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])


def marked(rows: Rows, size: int) -> Mask:
    """A mask of that size that is true at the rows."""
    mask = np.zeros(size, bool)
    mask[rows] = True
    return mask


def distinct(numbers: Numbers) -> Numbers:
    """What `np.unique` gives, which takes many times as long since numpy 2.3."""
    ordered = np.sort(numbers)
    return np.compress(np.diff(ordered, prepend=ordered[:1] - 1) != 0, ordered)


def sums(amounts: Numbers | Mask, bounds: Numbers) -> Numbers:
    """Of each run of rows between two bounds, which may be empty."""
    return np.diff(bounds_of(amounts)[bounds])


def stacked(parts: Sequence[Columns]) -> Columns:
    """Dataclasses whose fields are all columns, one below the other."""
    first: Any = parts[0]
    columns = {}
    for field in fields(first):
        own = [getattr(part, field.name) for part in parts]
        join = np.concatenate if isinstance(own[0], np.ndarray) else own[0].joined
        columns[field.name] = join(own)
    whole: Columns = type(first)(**columns)
    return whole


def rounded(points: NDArray[Any]) -> Floats:
    """So that fractions of a point that cancel come to 0."""
    return np.round(points, 9).astype(float, copy=False)


@dataclass(frozen=True)
class Coded:
    """A column of few distinct values, so that a function is called once for each of them."""

    values: Sequence[Any]
    """A value may be listed more than once."""
    codes: Numbers
    """Each row's place in `values`."""

    @classmethod
    def of(cls, items: Iterable[Hashable]) -> Self:
        """The column of these values."""
        places: defaultdict[Hashable, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(places.__getitem__, items), np.int64)
        return cls(list(places), codes)

    @classmethod
    def joined(cls, columns: Sequence["Coded"]) -> Self:
        """The columns, one below the other."""
        values: list[Any] = []
        codes = []
        for column in columns:
            codes.append(column.codes + len(values))
            values += column.values
        return cls(values, np.concatenate(codes))

    @classmethod
    def zipped(cls, columns: Sequence["Coded"]) -> Self:
        """The column of each row's values as a tuple, listed in the order in which they occur."""
        sizes = [max(len(column.values), 1) for column in columns]
        keys = np.ravel_multi_index([column.codes for column in columns], sizes)
        _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        values = zip(*(column[firsts[order]].tolist() for column in columns), strict=True)
        return cls(list(values), np.argsort(order)[codes])

    @classmethod
    def repeated(cls, value: Hashable, count: int) -> Self:
        """A column with the same value in every row."""
        return cls([value], np.zeros(count, np.int64))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Rows) -> "Coded":
        return Coded(self.values, self.codes[rows])

    def map(self, function: Callable[[Any], Hashable]) -> "Coded":
        """The column of the function's results."""
        results = Coded.of(map(function, self.values))
        return Coded(results.values, results.codes[self.codes])

    def merged(self) -> "Coded":
        """The same column, in which equal values have equal codes."""
        values = Coded.of(self.values)
        return Coded(values.values, values.codes[self.codes])

    def trimmed(self) -> "Coded":
        """The same column, without the values that no row has."""
        is_used = marked(self.codes, len(self.values))
        values = [self.values[code] for code in np.flatnonzero(is_used).tolist()]
        return Coded(values, is_used.cumsum()[self.codes] - 1)

    def flattened(self) -> tuple["Coded", Numbers]:
        """Of a column of tuples: their items, one below the other, and the row of each."""
        items = Coded.of(item for value in self.values for item in value)
        sizes = np.array([len(value) for value in self.values], np.int64)
        places = ranges(bounds_of(sizes)[self.codes], sizes[self.codes])
        return items[places], owners(sizes[self.codes])

    def replaced(self, rows: Rows, other: "Coded") -> "Coded":
        """The column with other values at some rows. `other` has a row for each of those."""
        codes = self.codes.copy()
        codes[rows] = other.codes + len(self.values)
        return Coded([*self.values, *other.values], codes)

    def array(self, function: Callable[[Any], object], dtype: type = np.int64) -> NDArray[Any]:
        """The function's results, which are numbers, as an array."""
        return np.fromiter(map(function, self.values), dtype, len(self.values))[self.codes]

    def where(self, test: Callable[[Any], object]) -> Mask:
        """The rows whose value passes a test."""
        return self.array(test, bool)

    def equals(self, value: Hashable) -> Mask:
        """The rows that hold a value."""
        return self.where(lambda own: own == value)

    def same(self, other: "Coded") -> Mask:
        """The rows at which two columns agree."""
        codes = Coded.joined([self, other]).merged().codes
        same: Mask = codes[: len(self)] == codes[len(self) :]
        return same

    def counted(self) -> dict[Any, int]:
        """How many rows have each value that any has."""
        column = self.merged()
        counts = np.bincount(column.codes, minlength=len(column.values)).tolist()
        return {value: count for value, count in zip(column.values, counts, strict=True) if count}

    def tolist(self) -> list[Any]:
        """Each row's value."""
        return [self.values[code] for code in self.codes.tolist()]


@dataclass(frozen=True)
class Strings:
    """A column whose values stay where they were read, as spans of UTF-8."""

    data: bytes
    """It goes on for `PADDING` after the last span."""
    starts: Numbers
    sizes: Numbers

    PADDING = b"\xff" * _WORD

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        """The column of these values."""
        encoded = [text.encode(errors="replace") for text in texts]
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(b"".join([*encoded, cls.PADDING]), bounds_of(sizes)[:-1], sizes)

    @classmethod
    def repeated(cls, text: str, count: int) -> Self:
        """A column with the same value in every row."""
        data = text.encode()
        return cls(data + cls.PADDING, np.zeros(count, np.int64), np.full(count, len(data)))

    @classmethod
    def joined(cls, columns: Sequence["Strings"]) -> Self:
        """The columns, one below the other."""
        firsts = bounds_of([len(column.data) for column in columns])
        starts = [column.starts + first for column, first in zip(columns, firsts, strict=False)]
        data = b"".join(column.data for column in columns)
        return cls(data, np.concatenate(starts), np.concatenate([c.sizes for c in columns]))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Rows) -> "Strings":
        return Strings(self.data, self.starts[rows], self.sizes[rows])

    def encoded(self) -> list[bytes]:
        """Each row's value in UTF-8."""
        data = self.data
        stops = self.starts + self.sizes
        return [data[a:b] for a, b in zip(self.starts.tolist(), stops.tolist(), strict=True)]

    def tolist(self) -> list[str]:
        """Each row's value."""
        if 0 < self.sizes.sum() < _SHORT * len(self):
            # Short values are decoded in one go, with a NUL after each, unless one has its own.
            codes = np.frombuffer(self.data, np.uint8).take(ranges(self.starts, self.sizes + 1))
            codes[np.cumsum(self.sizes + 1) - 1] = 0
            if len(values := codes[:-1].tobytes().decode().split("\0")) == len(self):
                return values
        return list(map(bytes.decode, self.encoded()))

    def split(self, separator: str) -> tuple["Strings", Numbers]:
        """The parts into which a character cuts the values, and the row of each."""
        whole = self.concatenated(np.arange(len(self) + 1))
        cuts = np.flatnonzero(np.frombuffer(whole.data, np.uint8) == ord(separator))
        ends = whole.starts + whole.sizes
        rows = np.append(np.arange(len(self)), np.searchsorted(ends, cuts, "right"))
        starts = np.sort(np.append(whole.starts, cuts + 1), kind="stable")
        stops = np.sort(np.append(cuts, ends), kind="stable")
        return Strings(whole.data, starts, stops - starts), np.sort(rows, kind="stable")

    def leading_numbers(self) -> tuple[Numbers, "Strings"]:
        """The number with which each value starts, or `NO_NUMBER`, and what follows it."""
        data = np.frombuffer(self.data, np.uint8)
        numbers = np.zeros(len(self), np.int64)
        lengths = np.zeros(len(self), np.int64)
        going_on = self.sizes > 0
        for place in range(_MOST_DIGITS):
            digits = data.take(self.starts + place, mode="clip") - np.uint8(ord("0"))
            going_on &= digits <= 9
            numbers = np.where(going_on, numbers * 10 + digits, numbers)
            lengths += going_on
            going_on &= self.sizes > place + 1
            if not going_on.any():
                break
        numbers[lengths == 0] = NO_NUMBER
        return numbers, Strings(self.data, self.starts + lengths, self.sizes - lengths)

    def concatenated(self, bounds: Numbers) -> "Strings":
        """One row for each run of rows between two bounds."""
        data = np.frombuffer(self.data, np.uint8).take(ranges(self.starts, self.sizes))
        edges = bounds_of(self.sizes)[bounds]
        return Strings(data.tobytes() + self.PADDING, edges[:-1], np.diff(edges))

    def spaced(self) -> "Strings":
        """The same values, laid end to end with a space after each."""
        edges = bounds_of(self.sizes + 1)
        codes = np.frombuffer(self.data, np.uint8).take(ranges(self.starts, self.sizes + 1))
        codes[edges[1:] - 1] = ord(" ")
        return Strings(codes.tobytes() + self.PADDING, edges[:-1], self.sizes)

    def between(self, firsts: Numbers, stops: Numbers) -> "Strings":
        """Of a `spaced` column: one row for the rows from each first up to its stop."""
        edges = np.append(self.starts, len(self.data) - len(self.PADDING))
        return Strings(self.data, edges[firsts], np.maximum(edges[stops] - edges[firsts] - 1, 0))

    def equals(self, text: str) -> Mask:
        """The rows that hold a value."""
        data = text.encode()
        equal: Mask = self.sizes == len(data)
        if len(data) == 1:
            equal &= np.frombuffer(self.data, np.uint8).take(self.starts) == data[0]
        elif len(data) <= _WORD and equal.any():
            equal &= self.first_words == np.uint64(int.from_bytes(data, "little"))
        elif equal.any():
            rows = np.flatnonzero(equal)
            for at in [*range(0, len(data) - _WORD, _WORD), len(data) - _WORD]:
                word = np.uint64(int.from_bytes(data[at : at + _WORD], "little"))
                equal[rows] &= self._windows(self.starts[rows] + at) == word
        return equal

    def startswith(self, text: str) -> Mask:
        """The rows whose value begins so."""
        size = len(text.encode())
        return Strings(self.data, self.starts, np.minimum(self.sizes, size)).equals(text)

    def same(self, other: "Strings") -> Mask:
        """The rows at which two columns agree, byte for byte."""
        same: Mask = (self.sizes == other.sizes) & (self.first_words == other.first_words)
        return self._same_beyond(other, same)

    def _same_beyond(self, other: "Strings", same: Mask) -> Mask:
        """Of the rows that agree in their sizes and first words, those that agree in the rest."""
        rows = np.flatnonzero(same & (self.sizes > _WORD))
        sizes = self.sizes[rows]
        # A value of between one and two widths is covered by one window at each of its ends.
        for width in _WIDTHS:
            if not len(rows):
                return same
            fits = sizes <= 2 * width
            chosen, back = rows[fits], sizes[fits] - width
            ours, theirs = self.starts[chosen], other.starts[chosen]
            differences = self._windows(ours, width) ^ other._windows(theirs, width)
            differences |= self._windows(ours + back, width) ^ other._windows(theirs + back, width)
            same[chosen[np.flatnonzero(differences) // (width // _WORD)]] = False
            rows, sizes = rows[~fits], sizes[~fits]
        same[rows] = list(map(bytes.__eq__, self[rows].encoded(), other[rows].encoded()))
        return same

    def coded(self) -> Coded:
        """The same values, of which few are decoded more than once.

        A dictionary would do the same, and add a quarter to the time of scoring a treebank.
        """
        if len(self) < _FEW:
            return Coded.of(map(bytes.decode, self.encoded()))
        rows = np.arange(len(self))
        twins = self._twins()
        decoded = np.flatnonzero(twins == rows)
        codes = np.empty(len(self), np.int64)
        codes[decoded] = rows[: len(decoded)]
        return Coded(self[decoded].tolist(), codes[twins])

    def _twins(self) -> Numbers:
        """For each row, the one that stands for all with its hash. If that differs, itself."""
        rows = np.arange(len(self))
        hashes = self._hashes()
        row_by_hash = np.empty(1 << _SLOT_BITS, np.int32)
        row_by_hash[hashes] = rows
        twins = row_by_hash.take(hashes).astype(np.int64)
        alike = (self.sizes == self.sizes[twins]) & (self.first_words == self.first_words[twins])
        same = self._same_beyond(self[twins], alike & (twins != rows))
        return np.where(same, twins, rows)

    def _hashes(self) -> Numbers:
        """From each value's first eight bytes and, if it is longer, from four later places."""
        mixed = self.first_words * _MIXER
        long = np.flatnonzero(self.sizes > _WORD)
        starts, rest = self.starts[long], self.sizes[long] - _WORD
        further = mixed[long]
        for quarters in range(1, 5 if len(long) else 1):
            further = (further + self._windows(starts + rest * quarters // 4)) * _MIXER
        mixed[long] = further
        return (mixed >> np.uint64(64 - _SLOT_BITS)).astype(np.int64)

    def numbers(self) -> Numbers:
        """Each value as a number of up to nine digits, or `NO_NUMBER`."""
        numbers, rest = self.leading_numbers()
        numbers[rest.sizes > 0] = NO_NUMBER
        return numbers

    def _windows(self, starts: Numbers, width: int = _WORD) -> NDArray[np.uint64]:
        """The words of the data that fill a window at each start, end to end."""
        size = max(len(self.data) - width + 1, 0)
        return np.ndarray((size,), f"V{width}", self.data, strides=(1,))[starts].view("<u8")

    @cached_property
    def first_words(self) -> NDArray[np.uint64]:
        """Each value's first eight bytes."""
        return self._windows(self.starts) & _FIRST_BYTES.take(self.sizes, mode="clip")
