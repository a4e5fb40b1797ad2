"""Reading regular `<S>` elements into columns, straight from the bytes that lxml wrote for them."""

from collections.abc import Callable
from html import unescape

import numpy as np

from goldsuite.model import limits
from goldsuite.model.columns import (
    NO_NUMBER,
    Coded,
    Mask,
    Numbers,
    Strings,
    bounds_of,
    owners,
    ranges,
)
from goldsuite.tasks.parse.forest import Forest
from goldsuite.tasks.parse.formats.etap import LABELLED_ROOT, ROOT, described
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET

_ODD, _OPEN_S, _CLOSE_S, _OPEN_W, _CLOSE_W, _EMPTY_W, _EMPTY_LF = range(7)
_MAY_FOLLOW = np.zeros((7, 7), bool)
"""In a regular sentence, whether a tag of one sort may be followed by one of another."""
_MAY_FOLLOW[_CLOSE_S, _OPEN_S] = _MAY_FOLLOW[_OPEN_W, _CLOSE_W] = True
_MAY_FOLLOW[
    np.ix_([_OPEN_S, _CLOSE_W, _EMPTY_W, _EMPTY_LF], [_OPEN_W, _EMPTY_W, _EMPTY_LF, _CLOSE_S])
] = True
_MAY_START_A_SPACE = np.isin(np.arange(256), [*range(0x21), 0xC2, 0xE1, 0xE2, 0xE3])


def read(text: bytes, bounds: Numbers) -> tuple[Forest, Numbers, Numbers]:
    """The sentences of the bodies between `bounds`, each one's body, and the irregular bodies.

    The columns of an irregular body mean nothing: it needs an XML parser.
    """
    markup = _Markup(text, bounds)
    words = _WordElements(markup)
    starts = markup.tags.starts[markup.sorts == _OPEN_S]
    firsts = np.searchsorted(words.starts, starts)
    sizes = np.diff(firsts, append=len(words.starts))
    markup.distrust(starts[(sizes == 0) | (sizes > limits.SENTENCE_WORDS)])

    sentence_of = owners(sizes)
    numbers = np.arange(len(sentence_of)) - firsts[sentence_of] + 1
    hosts = words.attribute("DOM")
    heads = hosts.numbers()
    sound = (heads > 0) & (heads <= sizes[sentence_of])
    heads[heads == NO_NUMBER] = NO_HEAD
    is_labelled = hosts.equals(LABELLED_ROOT)
    is_root = hosts.equals(ROOT) | is_labelled
    heads[is_root] = 0
    sound |= is_root | (hosts.sizes == 0)
    markup.distrust(words.starts[~sound | (words.attribute("ID").numbers() != numbers)])

    forms = words.forms()
    feats = words.attribute("FEAT").coded().map(lambda feat: described(unescape(feat)))
    links = words.attribute("LINK").coded().map(lambda link: unescape(link) or UNSET)
    unlabelled = is_root & (~is_labelled | links.equals(UNSET))
    unset = Strings.repeated(UNSET, len(heads))
    forest = Forest(
        sizes=sizes,
        xml=np.ones(len(sizes), bool),
        forms=forms,
        lemmas=markup.or_unset(markup.unescaped(words.attribute("LEMMA"))),
        pos=Strings.of(pos for pos, _ in feats.values)[feats.codes],
        xpos=markup.or_unset(markup.unescaped(words.attribute("XPOS"))),
        features=Strings.of(features for _, features in feats.values)[feats.codes],
        heads=heads,
        relations=links.replaced(unlabelled, Coded.repeated("root", int(unlabelled.sum()))),
        deps=unset,
        lexemes=markup.unescaped(words.attribute("KSNAME")),
        links=links,
        tokens=forms,
        in_multiword=np.zeros(len(heads), bool),
    )
    return forest, markup.body_at(starts), np.concatenate(markup.irregular)


class _Markup:
    """The tags of some bodies."""

    def __init__(self, text: bytes, bounds: Numbers) -> None:
        self.data = b"".join([text, b">", UNSET.encode(), Strings.PADDING])
        self.codes = codes = np.frombuffer(self.data, np.uint8)
        self.irregular: list[Numbers] = []
        self._bounds = bounds
        self._ampersands = np.flatnonzero(codes == ord("&"))
        # lxml writes no single quote after `=`, and by number no usual character but a line feed.
        self.distrust(np.flatnonzero((codes[:-1] == ord("=")) & (codes[1:] == ord("'"))))
        numbered = self._ampersands[codes[self._ampersands + 1] == ord("#")]
        self.distrust(
            numbered[~Strings(self.data, numbered, np.full_like(numbered, 5)).equals("&#10;")]
        )

        brackets = np.flatnonzero((codes | 2) == ord(">"))  # Both `<` and `>`.
        opening = np.flatnonzero(codes.take(brackets) == ord("<"))
        starts, lasts = brackets[opening], brackets[opening + 1]
        self.tags = tags = Strings(self.data, starts, lasts + 1 - starts)
        self.is_empty = codes.take(lasts - 1) == ord("/")
        three, four = (tags.first_words & np.uint64(mask) for mask in (0xFFFFFF, 0xFFFFFFFF))
        is_word = three == _word("<W ")
        sorts = {
            _OPEN_S: ((three == _word("<S ")) | (three == _word("<S>"))) & ~self.is_empty,
            _CLOSE_S: four == _word("</S>"),
            _OPEN_W: is_word & ~self.is_empty,
            _CLOSE_W: four == _word("</W>"),
            _EMPTY_W: is_word & self.is_empty,
            _EMPTY_LF: (four == _word("<LF ")) & self.is_empty,
        }
        self.sorts = np.select(list(sorts.values()), list(sorts), _ODD)
        # Each body starts with a tag, and is judged by itself.
        firsts = np.searchsorted(starts, bounds[bounds < len(text)])
        self.sorts[firsts[self.sorts[firsts] != _OPEN_S]] = _ODD
        before = np.append(_CLOSE_S, self.sorts)
        ends = np.append(firsts, len(starts))
        self.distrust(starts[ends[before[ends] != _CLOSE_S] - 1])
        before[firsts] = _CLOSE_S
        self.distrust(starts[~_MAY_FOLLOW[before[:-1], self.sorts]])

    def body_at(self, places: Numbers) -> Numbers:
        return np.searchsorted(self._bounds, places, "right") - 1

    def distrust(self, places: Numbers) -> None:
        """Note that the bodies which hold these bytes are irregular."""
        self.irregular.append(self.body_at(places))

    def unescaped(self, cells: Strings) -> Strings:
        return _changed(cells, self.with_entities(cells), unescape)

    def with_entities(self, cells: Strings) -> Mask:
        before = np.searchsorted(self._ampersands, cells.starts)
        found: Mask = (
            np.append(self._ampersands, len(self.data))[before] < cells.starts + cells.sizes
        )
        return found

    def or_unset(self, cells: Strings) -> Strings:
        unset = len(self.data) - len(Strings.PADDING) - 1
        starts = np.where(cells.sizes > 0, cells.starts, unset)
        return Strings(cells.data, starts, np.maximum(cells.sizes, 1))


class _WordElements:
    """The `<W>` elements, and their attributes."""

    def __init__(self, markup: _Markup) -> None:
        self._markup = markup
        codes = markup.codes
        is_word = (markup.sorts == _OPEN_W) | (markup.sorts == _EMPTY_W)
        self._rows = np.flatnonzero(is_word & np.logical_or.accumulate(markup.sorts == _OPEN_S))
        self.starts = markup.tags.starts[self._rows]
        self._stops = self.starts + markup.tags.sizes[self._rows]

        quotes = np.flatnonzero(codes == ord('"'))
        firsts = np.searchsorted(quotes, self.starts)
        counts = np.searchsorted(quotes, self._stops) - firsts
        markup.distrust(self.starts[counts % 2 == 1])
        counts //= 2
        self._owners = owners(counts)
        opening = ranges(np.zeros_like(firsts), counts) * 2 + firsts[self._owners]
        starts, stops = quotes.take(opening) + 1, quotes.take(opening + 1)
        self._values = Strings(markup.data, starts, stops - starts)

        # A name follows the value before it, or else the tag's own name.
        after = np.roll(stops + 1, 1)
        after[bounds_of(counts)[:-1][counts > 0]] = self.starts[counts > 0] + len("<W")
        self._names = Strings(markup.data, after + 1, starts - len('="') - after - 1)
        padded = (codes.take(after + 1) <= ord(" ")) | (codes.take(starts - 3) <= ord(" "))
        markup.distrust(starts[padded | (codes.take(starts - 2) != ord("="))])

    def attribute(self, name: str) -> Strings:
        """Each word's value, or an empty one."""
        rows = np.flatnonzero(self._names.equals(name))
        starts, sizes = np.zeros((2, len(self.starts)), np.int64)
        starts[self._owners[rows]] = self._values.starts[rows]
        sizes[self._owners[rows]] = self._values.sizes[rows]
        return Strings(self._markup.data, starts, sizes)

    def forms(self) -> Strings:
        """Each word's text. A phantom has none."""
        markup, codes = self._markup, self._markup.codes
        ends = markup.tags.starts.take(self._rows + 1, mode="clip")
        has_text = ~markup.is_empty[self._rows] & ~self.attribute("NODETYPE").equals("FANTOM")
        forms = Strings(markup.data, self._stops, np.maximum(ends - self._stops, 0) * has_text)
        # A character of white space is up to three bytes long.
        unusual = markup.with_entities(forms) | _MAY_START_A_SPACE[codes.take(self._stops)]
        for back in range(1, 4):
            unusual |= _MAY_START_A_SPACE[codes.take(ends - back)] & (forms.sizes > back)
        return _changed(forms, unusual, lambda form: unescape(form).strip())


def _word(start: str) -> np.uint64:
    return np.uint64(int.from_bytes(start.encode(), "little"))


def _changed(cells: Strings, rows: Mask, change: Callable[[str], str]) -> Strings:
    if not rows.any():
        return cells
    both = Strings.joined([cells, Strings.of(map(change, cells[rows].tolist()))])
    chosen = np.arange(len(cells))
    chosen[rows] = np.arange(len(cells), len(both))
    return both[chosen]
