"""Cutting ETAP XML into sentences without building a tree of each.

A record's body is its `<S>` as lxml would write it. In a file that a program wrote, that is nearly
always how the file spells it, so lxml need only check that the file is well-formed.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from html import unescape
from itertools import pairwise

import numpy as np
from lxml import etree

from goldsuite.model.cases import Record, Records
from goldsuite.model.columns import Mask, Numbers, Strings, bounds_of, marked
from goldsuite.model.errors import InputError
from goldsuite.model.limits import MEGABYTE
from goldsuite.model.text import one_line

_MOST_HELD = 4 * MEGABYTE
_ENDS_A_NAME = marked(list(b" />"), 256)
_END = b"</S>"
_DECLARATION = re.compile(rb"<\?xml[^<>]*>")
_ID = re.compile(rb'<S(?: [^ ">]+"[^"]*")*? ID="([^"]*)"')
_TAGS = re.compile(rb'<S(?: [^ ">]+"[^"]*")*? TAGS=')


class Irregular(Exception):
    """From here on the file needs a parser, which also names what may be wrong with it."""


class _NoTree:
    """A target for lxml that takes no events."""

    def close(self) -> None:
        pass


def cut(
    chunks: Iterable[bytes], parsed: Callable[[str, int], Record]
) -> Iterator[Record | Records]:
    """`parsed` reads a sentence that is not plain, from its spelling and its line."""
    checker = etree.XMLParser(target=_NoTree(), encoding="utf-8", no_network=True)  # type: ignore[call-overload]
    held, line = b"", 1
    try:
        for number, chunk in enumerate(chunks):
            declared = None if number else _DECLARATION.match(chunk)
            line += declared[0].count(b"\n") if declared else 0
            data = held + (chunk[declared.end() :] if declared else chunk)
            # A namespace changes the spelling, and a document type may declare entities.
            if b"xmlns" in data or b"<!DOCTYPE" in data or len(held) > _MOST_HELD:
                raise Irregular
            checker.feed(chunk)
            if checker.feed_error_log:
                raise Irregular
            if (stop := data.rfind(_END)) >= 0:
                whole, data = data[: stop + len(_END)], data[stop + len(_END) :]
                sentences = _Sentences(whole, line)
                yield from sentences.records(parsed)
                line = sentences.last_line
            held = data
        checker.close()
    except (etree.XMLSyntaxError, InputError):
        raise Irregular from None
    if re.search(rb"<S[\s/>]|<!", held):
        raise Irregular


class _Sentences:
    """Well-formed markup that ends with an `</S>`."""

    def __init__(self, data: bytes, first_line: int) -> None:
        self._data = data
        self._codes = codes = np.frombuffer(data + Strings.PADDING, np.uint8)
        brackets = np.flatnonzero((codes | 2) == ord(">"))  # Both `<` and `>`.
        opening = np.flatnonzero(codes.take(brackets) == ord("<"))
        opens, closes = brackets[opening], brackets[opening + 1]
        is_unclosed = codes.take(closes) == ord("<")  # lxml may still be waiting for a quote.
        if is_unclosed.any() or np.isin(codes.take(opens + 1), list(b"!?")).any():
            raise Irregular
        self._in_tag = _between(opens, closes + 1, len(codes))
        self._odd = [np.delete(brackets, np.append(opening, opening + 1))]
        """Places at which a sentence is not as lxml writes it."""
        self._odd += self._respelled_tags(opens), self._respelled_entities()

        is_end = codes.take(opens + 1) == ord("/")
        is_empty = codes.take(closes - 1) == ord("/")
        names = opens + 1 + is_end
        letters = np.where(_ENDS_A_NAME[codes.take(names + 1)], codes.take(names), 0)
        own = np.flatnonzero(letters == ord("S"))
        firsts, lasts = own[::2], own[1::2]
        if (is_end | is_empty)[firsts].any() or not is_end[lasts].all():
            raise Irregular
        self._starts, self._stops = opens[firsts], closes[lasts] + 1

        # lxml writes an element with no content as one tag. Only a word's text is the sentence's.
        no_content = ~(is_end | is_empty)[:-1] & is_end[1:] & (closes[:-1] + 1 == opens[1:])
        other_text = is_end & (letters != ord("W")) & (letters != ord("S"))
        self._odd += opens[:-1][no_content], opens[other_text]

        line_feeds = np.flatnonzero(codes == ord("\n"))
        self._lines = np.searchsorted(line_feeds, self._starts) + first_line
        self.last_line = first_line + len(line_feeds)
        in_tags = bounds_of(closes + 1 - opens)
        starts, stops = self._starts - in_tags[firsts], self._stops - in_tags[lasts + 1]
        self._texts = Strings(codes[~self._in_tag].tobytes(), starts, stops - starts)

    def _respelled_tags(self, opens: Numbers) -> Numbers:
        """lxml writes a tag in one way: `<W ID="1" DOM="2">`."""
        codes, in_tag = self._codes, self._in_tag
        quotes = np.flatnonzero((codes == ord('"')) & in_tag)
        counts = np.diff(np.searchsorted(quotes, opens), append=len(quotes))
        unpaired = counts % 2 == 1
        quotes = quotes[np.repeat(~unpaired, counts)]
        markup = in_tag & ~_between(quotes[::2], quotes[1::2], len(codes))
        wrong = (in_tag & (codes < ord(" "))) | (markup & (codes == ord("'")))
        wrong[:-1] |= (markup & (codes == ord(" ")))[:-1] & (codes[1:] < ord("A"))
        return np.append(opens[unpaired], np.flatnonzero(wrong))

    def _respelled_entities(self) -> Numbers:
        """lxml keeps `&amp;`, `&lt;` and `&gt;`, and in an attribute `&quot;`."""
        places = np.flatnonzero(self._codes == ord("&"))
        first, second = self._codes[places + 1], self._codes[places + 2]
        kept = (second == ord("m")) | (second == ord("t"))
        kept |= (first == ord("q")) & self._in_tag[places]
        return np.compress(~kept, places)

    def records(self, parsed: Callable[[str, int], Record]) -> Iterator[Record | Records]:
        spans = zip(self._starts.tolist(), self._stops.tolist(), strict=True)
        bodies = [self._data[start:stop] + b"\n" for start, stop in spans]
        texts = [one_line(unescape(text)) for text in self._texts.tolist()]
        lines = self._lines.tolist()
        is_odd = marked(np.searchsorted(self._stops, np.concatenate(self._odd)), len(bodies))
        is_odd |= [b"FANTOM" in body or bool(_TAGS.match(body)) for body in bodies]
        for odd, stop in pairwise([-1, *np.flatnonzero(is_odd).tolist(), len(bodies)]):
            if odd >= 0:
                yield parsed(bodies[odd].decode(), lines[odd])
            if plain := bodies[odd + 1 : stop]:
                ids, sizes = list(map(_id, plain)), list(map(len, plain))
                run = slice(odd + 1, stop)
                yield Records(ids, texts[run], b"".join(plain), sizes, lines[run])


def _between(starts: Numbers, stops: Numbers, size: int) -> Mask:
    """The places in some spans that follow one another."""
    edges = np.concatenate([[0], np.column_stack([starts, stops]).ravel(), [size]])
    return np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))


def _id(body: bytes) -> str | None:
    found = _ID.match(body)
    return (unescape(found[1].decode()).strip() or None) if found else None
