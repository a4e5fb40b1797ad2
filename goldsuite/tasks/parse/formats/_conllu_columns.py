"""Reading regular CoNLL-U into columns, straight from its bytes."""

from dataclasses import dataclass

import numpy as np

from goldsuite.model import limits
from goldsuite.model.columns import NO_NUMBER, Mask, Numbers, Strings, bounds_of, marked, ranges
from goldsuite.tasks.parse.forest import Forest
from goldsuite.tasks.parse.formats._conllu_blocks import ID as ID_PATTERN
from goldsuite.tasks.parse.formats._conllu_blocks import has_space_after
from goldsuite.tasks.parse.formats.conllu import COLUMNS
from goldsuite.tasks.parse.formats.rows import (
    DEPREL,
    DEPS,
    FEATS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
)
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET

_TAB, _LINE_FEED, _SPACE, _HASH = b"\t\n #"


@dataclass(frozen=True)
class _Rows:
    """Lines of ten cells."""

    data: bytes
    separators: Numbers
    """Where each tab and line feed of the data is."""
    firsts: Numbers
    """For each row, the separator before its first cell."""
    sentences: Numbers

    def __getitem__(self, rows: Mask | Numbers) -> "_Rows":
        return _Rows(self.data, self.separators, self.firsts[rows], self.sentences[rows])

    def cells(self, column: int) -> Strings:
        starts = self.separators[column:].take(self.firsts) + 1
        return Strings(self.data, starts, self.separators[column + 1 :].take(self.firsts) - starts)


def read(text: bytes, bounds: Numbers) -> tuple[Forest, Numbers, Numbers]:
    """The sentences of the bodies between `bounds`, each one's body, and the irregular bodies.

    Each body ends in a blank line. The columns of an irregular one mean nothing: it needs a closer
    look, row by row.
    """
    rows, ends, regular = _rows(b"".join([b"\n", text, Strings.PADDING]))
    ids = rows.cells(ID).numbers()
    is_word = ids != NO_NUMBER
    words = rows[is_word]
    sizes = np.bincount(words.sentences, minlength=len(ends))
    firsts = bounds_of(sizes)[words.sentences]

    head_cells = words.cells(HEAD)
    heads = head_cells.numbers()
    blank = np.flatnonzero(heads == NO_NUMBER)
    heads[blank] = NO_HEAD
    regular &= (sizes > 0) & (sizes <= limits.SENTENCE_WORDS)
    regular[words.sentences[ids[is_word] != np.arange(len(firsts)) - firsts + 1]] = False
    regular[words.sentences[heads > sizes[words.sentences]]] = False
    regular[words.sentences[blank[~head_cells[blank].equals(UNSET)]]] = False

    forms = words.cells(FORM)
    others = np.flatnonzero(~is_word)
    next_words = others - np.arange(len(others))
    tokens, in_multiword, faulty = _tokens(rows[others], next_words, forms, sizes)
    regular[faulty] = False
    relations = words.cells(DEPREL).coded()
    forest = Forest(
        sizes=sizes,
        xml=np.zeros(len(sizes), bool),
        forms=forms,
        lemmas=words.cells(LEMMA),
        pos=words.cells(UPOS),
        xpos=words.cells(XPOS),
        features=words.cells(FEATS),
        heads=heads,
        relations=relations,
        deps=words.cells(DEPS),
        lexemes=Strings.repeated("", len(heads)),
        links=relations,
        tokens=tokens,
        in_multiword=in_multiword,
    )
    body_of = np.searchsorted(bounds, ends) - 1
    return forest, body_of, body_of[~regular]


def surfaces(text: bytes) -> list[str]:
    """`surface` of each body. Empty for one that is irregular."""
    rows, ends, regular = _rows(b"".join([b"\n", text, Strings.PADDING]))
    words = rows[regular[rows.sentences] & _are_tokens(rows)]
    forms = words.cells(FORM)
    is_spaced = words.cells(MISC).coded().where(lambda cell: has_space_after(cell.rstrip()))
    # The tab that follows a form stands for its space.
    spaced = Strings(forms.data, forms.starts, forms.sizes + is_spaced)
    spelled = spaced.concatenated(bounds_of(np.bincount(words.sentences, minlength=len(ends))))
    return [sentence.replace("\t", " ").strip() for sentence in spelled.tolist()]


def _are_tokens(rows: _Rows) -> Mask:
    """The ranges, and the words that the last range before them does not cover."""
    ids, rest = rows.cells(ID).leading_numbers()
    lasts = Strings(rest.data, rest.starts + 1, rest.sizes - 1).numbers()
    is_range = (ids != NO_NUMBER) & rest.startswith("-") & (lasts != NO_NUMBER)
    last_range = np.maximum.accumulate(np.arange(len(ids)) * is_range)
    is_near = is_range[last_range] & (rows.sentences[last_range] == rows.sentences)
    are_tokens: Mask = is_range | ((rest.sizes == 0) & (ids > lasts[last_range] * is_near))
    return are_tokens


def _rows(data: bytes) -> tuple[_Rows, Numbers, Mask]:
    """The rows, each sentence's end, and whether its other lines are all comments."""
    codes = np.frombuffer(data, np.uint8)
    separators = np.flatnonzero(codes <= _LINE_FEED)
    kinds = codes.take(separators)
    line_feeds = np.flatnonzero(kinds == _LINE_FEED)
    firsts = line_feeds[:-1]
    line_starts = separators[firsts] + 1
    initials = codes.take(line_starts)
    is_blank = initials == _LINE_FEED
    is_row = ~is_blank & (initials != _HASH)
    sentences = np.cumsum(is_blank) - is_blank

    # A cell may not be empty, be padded with spaces, or hold a control character.
    white = codes <= _SPACE
    gaps = np.flatnonzero(white[:-1] & white[1:])
    gaps = gaps[codes[gaps] != _LINE_FEED]
    odd = np.append(gaps, separators[kinds < _TAB])
    is_odd = marked(np.searchsorted(line_starts, odd, "right") - 1, len(firsts))
    is_odd |= np.diff(line_feeds) != COLUMNS
    is_odd |= initials <= _SPACE

    ends = line_starts[is_blank]
    regular = ~marked(sentences[is_row & is_odd], len(ends))
    return _Rows(data, separators, firsts, sentences)[is_row & ~is_odd], ends, regular


def _tokens(
    others: _Rows, next_words: Numbers, forms: Strings, sizes: Numbers
) -> tuple[Strings, Mask, Numbers]:
    """From the rows that are no words: `tokens`, `in_multiword`, and the sentences at fault."""
    ids = others.cells(ID).coded().map(_span)
    is_range = ids.where(lambda span: span is not None)
    tokens = others[is_range]
    words = next_words[is_range]
    first = ids.array(lambda span: span[0] if span else 0)[is_range]
    last = ids.array(lambda span: span[1] if span else 0)[is_range]
    lengths = last - first + 1

    sound = first == words - bounds_of(sizes)[tokens.sentences] + 1
    sound &= (lengths > 0) & (last <= sizes[tokens.sentences])
    sound[1:] &= words[1:] >= (words + lengths)[:-1]
    in_multiword = marked(ranges(words[sound], lengths[sound]), len(forms))
    spelled = tokens[sound].cells(FORM)
    column = Strings(forms.data, forms.starts.copy(), forms.sizes * ~in_multiword)
    column.starts[words[sound]] = spelled.starts
    column.sizes[words[sound]] = spelled.sizes
    return column, in_multiword, tokens.sentences[~sound]


def _span(id: str) -> tuple[int, int] | None:
    """A range's first and last word, or None for an empty node. Any other id fits no word."""
    found = ID_PATTERN.fullmatch(id)
    if not found or not found[2]:
        return 0, 0
    return None if found[2] == "." else (int(found[1]), int(found[3]))
