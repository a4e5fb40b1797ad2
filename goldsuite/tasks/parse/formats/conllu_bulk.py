"""Cutting a CoNLL-U file into sentences a megabyte at a time, with no object for a plain one."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np

from goldsuite.formats.tags import split_tags
from goldsuite.model.cases import Record, Records
from goldsuite.model.columns import Coded, Mask, Numbers, Strings, marked
from goldsuite.model.errors import InputError
from goldsuite.model.limits import MEGABYTE
from goldsuite.tasks.parse.formats._conllu_blocks import records, surface, whole_records
from goldsuite.tasks.parse.formats._conllu_columns import surfaces

_MOST_HELD = 4 * MEGABYTE
_ID, _TEXT, _TAGS = "# sent_id = ", "# text = ", "# tags = "
_FIELD = re.compile(rb"#(?:[ \t]{2}|[ \t]?(?:sent_i|(?:text|tags)\b))")
"""The first eight bytes of a comment that may state an id, a text or tags."""

_ODD, _BLANK, _COMMENT, _FIRST_RANGE, _FIRST_WORD, _LATER_ROW = range(6)
_SORTS = np.full((256, 256), _ODD, np.int8)
"""What sort of line starts with two bytes."""
_SORTS[ord("\n")] = _BLANK
_SORTS[ord("#")] = _COMMENT
_SORTS[ord("1"), ord("-")] = _FIRST_RANGE
_SORTS[ord("1"), ord("\t")] = _FIRST_WORD
_SORTS[ord("1"), list(b"0123456789.")] = _LATER_ROW
_SORTS[list(b"23456789")] = _LATER_ROW
_MAY_FOLLOW = np.zeros((6, 6), bool)
"""In a plain sentence, whether a line of one sort may be followed by one of another."""
_MAY_FOLLOW[np.ix_([_BLANK, _COMMENT], [_COMMENT, _FIRST_RANGE, _FIRST_WORD])] = True
_MAY_FOLLOW[_FIRST_RANGE, _FIRST_WORD] = True
_MAY_FOLLOW[np.ix_([_FIRST_WORD, _LATER_ROW], [_LATER_ROW, _BLANK])] = True


def cut(chunks: Iterable[bytes]) -> Iterator[Record | Records]:
    """What `whole_records` gives, which still reads all but the plain sentences."""
    rest = iter(chunks)
    held, line = b"", 1
    for chunk in rest:
        blocks = _Blocks(b"".join([held, chunk, Strings.PADDING]), line)
        yield from blocks.records()
        held, line = blocks.left_over()
        if len(held) > _MOST_HELD:
            break
    yield from _from_line(line, whole_records(map(bytes.decode, chain([held], rest))))


def _from_line(line: int, found: Iterator[Record]) -> Iterator[Record]:
    try:
        for record in found:
            record.line += line - 1
            yield record
    except InputError as error:
        raise (error if error.path else error.at(None, line)) from None


class _Blocks:
    """Some lines, in blocks that each end in an empty one."""

    def __init__(self, data: bytes, first_line: int) -> None:
        codes = np.frombuffer(data, np.uint8)
        ends = np.flatnonzero(codes == ord("\n"))
        starts = np.append(0, ends + 1)
        sorts = _SORTS[codes.take(starts[:-1]), codes[1:].take(starts[:-1])]
        blanks = np.flatnonzero(sorts == _BLANK)
        first_lines = np.append(0, blanks + 1)
        self._data = data
        self._starts = starts[first_lines]
        self._lines = first_lines + first_line

        comments = np.flatnonzero(sorts[: first_lines[-1]] == _COMMENT)
        self._comments = Strings(data, starts[comments], ends[comments] - starts[comments])
        self._block_of = np.searchsorted(blanks, comments)
        self._is_id = self._comments.startswith(_ID)
        self._is_text = self._comments.startswith(_TEXT)
        self._is_tags = self._comments.startswith(_TAGS)
        before = np.insert(sorts[:-1], 0, _BLANK)
        out_of_order = np.flatnonzero(~_MAY_FOLLOW[before, sorts])
        odd = np.append(np.searchsorted(blanks, out_of_order), self._with_other_fields())
        self._plain = ~marked(odd, len(first_lines))[:-1]
        # An odd block may be a heading that waits for the next, so only a plain one can be last.
        self._done = int(np.flatnonzero(self._plain).max(initial=-1)) + 1

    def records(self) -> Iterator[Record | Records]:
        quick = (self._plain & np.append(True, self._plain[:-1]))[: self._done]
        ids, texts = self._stated(self._is_id, _ID), self._stated(self._is_text, _TEXT)
        tags = self._tags()
        changes = np.flatnonzero(quick[1:] != quick[:-1]) + 1
        for first, stop in pairwise([0, *changes.tolist(), self._done] if self._done else ()):
            if quick[first]:
                yield self._bulk(first, stop, ids[first:stop], texts[first:stop], tags[first:stop])
            else:
                odd = records([self._bodies(first, stop).decode()])
                yield from _from_line(int(self._lines[first]), odd)

    def left_over(self) -> tuple[bytes, int]:
        """What no record has yet, and its first line."""
        rest = self._data[self._starts[self._done] : -len(Strings.PADDING)]
        return rest, int(self._lines[self._done])

    def _with_other_fields(self) -> Numbers:
        others = ~(self._is_id | self._is_text | self._is_tags)
        beginnings, codes = np.unique(self._comments[others].first_words, return_inverse=True)
        is_field = [bool(_FIELD.match(word.tobytes())) for word in beginnings]
        return np.compress(np.array(is_field, bool)[codes], self._block_of[others])

    def _stated(self, comments: Mask, name: str) -> list[str]:
        """Each block's value of a comment, or an empty one."""
        starts, sizes = np.zeros((2, len(self._plain)), np.int64)
        starts[self._block_of[comments]] = self._comments.starts[comments] + len(name)
        sizes[self._block_of[comments]] = self._comments.sizes[comments] - len(name)
        return list(map(str.strip, Strings(self._data, starts, sizes).tolist()))

    def _tags(self) -> list[tuple[str, ...]]:
        """Each block's. The list is empty if no block has any."""
        if not self._is_tags.any():
            return []
        return Coded.of(self._stated(self._is_tags, _TAGS)).map(split_tags).tolist()

    def _bodies(self, first: int, stop: int) -> bytes:
        return self._data[self._starts[first] : self._starts[stop]]

    def _bulk(
        self, first: int, stop: int, ids: list[str], texts: list[str], tags: list[tuple[str, ...]]
    ) -> Records:
        if lacking := [place for place, text in enumerate(texts) if not text]:
            bounds = self._starts[first : stop + 1].tolist()
            bodies = [self._data[bounds[place] : bounds[place + 1]] for place in lacking]
            for place, body, text in zip(lacking, bodies, surfaces(b"".join(bodies)), strict=True):
                texts[place] = text or surface(body.decode())
        return Records(
            [id or None for id in ids],
            texts,
            self._bodies(first, stop),
            np.diff(self._starts[first : stop + 1]).tolist(),
            self._lines[first:stop].tolist(),
            tags or None,
        )
