"""Reading a TREC run by the column, a megabyte at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec.json import Decoder, encode

from goldsuite.files.source import Source
from goldsuite.model import limits
from goldsuite.model.columns import NO_NUMBER, Floats, Numbers, Strings, sums
from goldsuite.tasks.search.formats._runs import QueryRanking, in_order

_QUERY, _RECORD, _RANK, _SCORE = 0, 2, 3, 4
_WIDTH = 6
_IS_SPACE = bytes(byte < 128 and chr(byte).isspace() for byte in range(256))
_OTHER_SPACE = re.compile(r"[^\S\0-\x7f]")
_numbers = Decoder(list[float]).decode


class _IrregularLine(Exception):
    """It needs a closer look."""


class _Hits(NamedTuple):
    """Consecutive hits of one query."""

    line: int
    records: bytes
    """With a space between each two."""
    scores: Floats
    are_falling: bool


def rankings(source: Source) -> dict[str, QueryRanking] | None:
    """What `RunFormat.rankings` gives. None if the lines must be read one by one."""
    found = defaultdict(list)
    line = 1
    try:
        for data in source.encoded_chunks():
            lines = _Lines(data, line)
            for query, hits in lines.by_query():
                found[query].append(hits)
            line += lines.count
        return {query: _ranking(own) for query, own in found.items()}
    except _IrregularLine:
        return None


def _ranking(pieces: Sequence[_Hits]) -> QueryRanking:
    records = b" ".join([piece.records for piece in pieces]).decode().split(" ")
    if len(set(records)) < len(records):
        raise _IrregularLine
    if len(pieces) > 1 or not pieces[0].are_falling:
        scores = [score for piece in pieces for score in piece.scores.tolist()]
        records = in_order(records, scores, are_ranks=False)
    return QueryRanking(pieces[0].line, encode(records))


class _Lines:
    """Some whole lines, of which the blank ones and the comments are passed over."""

    def __init__(self, data: bytes, first_line: int) -> None:
        if not data.isascii() and _OTHER_SPACE.search(data.decode()):
            raise _IrregularLine
        data = b"".join([b"\n", data, Strings.PADDING])
        codes = np.frombuffer(data, np.uint8)[: -len(Strings.PADDING)]
        is_space = np.frombuffer(data.translate(_IS_SPACE), bool)[: len(codes)]
        edges = np.flatnonzero(is_space[1:] != is_space[:-1]) + 1
        self._words = Strings(data, edges[::2], edges[1::2] - edges[::2])
        line_feeds = np.flatnonzero(codes == ord("\n"))
        self.count = len(line_feeds) - 1

        firsts = np.searchsorted(self._words.starts, line_feeds)
        filled = np.flatnonzero(np.diff(firsts))
        rows = filled[codes[self._words.starts[firsts[filled]]] != ord("#")]
        self._numbers: Numbers = rows + first_line
        self._firsts = firsts[rows]
        widths = np.diff(firsts)[rows]
        if (widths < _WIDTH).any() or np.diff(line_feeds).max() > limits.LINE_CHARACTERS:
            raise _IrregularLine
        if (self._column(_RANK)[widths > _WIDTH].numbers() == NO_NUMBER).any():
            raise _IrregularLine

    def by_query(self) -> Iterator[tuple[str, _Hits]]:
        queries = self._column(_QUERY)
        if not len(queries):
            return
        changes = np.flatnonzero(~queries[1:].same(queries[:-1])) + 1
        bounds = np.concatenate([[0], changes, [len(queries)]])
        firsts, stops = bounds[:-1], bounds[1:]
        scores = self._scores()
        does_not_fall = np.append(False, scores[1:] >= scores[:-1])
        does_not_fall[firsts] = False
        hits = zip(
            self._numbers[firsts].tolist(),
            self._column(_RECORD).spaced().between(firsts, stops).encoded(),
            (scores[first:stop] for first, stop in pairwise(bounds.tolist())),
            (sums(does_not_fall, bounds) == 0).tolist(),
            strict=True,
        )
        yield from zip(queries[firsts].tolist(), map(_Hits._make, hits), strict=True)

    def _column(self, column: int) -> Strings:
        return self._words[self._firsts + column]

    def _scores(self) -> Floats:
        """Read as JSON, which is several times quicker than `float`."""
        listed = self._column(_SCORE).spaced().data.removesuffix(b" " + Strings.PADDING)
        try:
            scores = _numbers(b"[" + listed.replace(b" ", b",") + b"]")
        except ValueError:
            raise _IrregularLine from None
        if len(scores) > len(self._firsts):  # One has a comma.
            raise _IrregularLine
        return np.fromiter(scores, float, len(scores))
