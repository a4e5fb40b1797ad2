"""Aligning two forests: which test word stands for each golden word.

`align.py` says what aligns, and can do any stretch. Most stretches are plain enough to be done all
at once, so only the others go there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from goldsuite.model.columns import Mask, Numbers, Rows, Strings, bounds_of, marked, owners, ranges
from goldsuite.model.text import squeezed
from goldsuite.tasks.parse.align import Characters, align
from goldsuite.tasks.parse.bodies import sentences
from goldsuite.tasks.parse.forest import Forest

NONE = -1
"""The counterpart of a word that has none."""


@dataclass(frozen=True)
class Stretches:
    """Stretches of text, each with some sentences on either side. Most have one of each."""

    gold: Numbers
    """Each one's first golden sentence, and then the number of those."""
    test: Numbers
    answered: Mask
    """Where it is false, the test sentence is a mere stand-in."""


@dataclass(frozen=True)
class ForestPair:
    """A golden forest and a test forest, aligned."""

    gold: Forest
    test: Forest
    counterparts: Numbers
    """For each golden word, its test word or `NONE`."""
    hosts: Numbers
    """For each test word, the golden sentence that is charged for it."""
    right_tokens: Mask
    """The golden words that start a token that the test has too."""
    test_tokens: Mask
    """The test words that start a token."""
    right_sentences: Mask
    """The golden sentences whose very bounds a test sentence has."""
    answered: Mask
    """For each golden sentence."""
    test_firsts: Numbers
    """For each golden sentence, the first test word of its stretch."""

    @cached_property
    def origins(self) -> Numbers:
        """For each test word, its golden word or `NONE`."""
        origins = np.full(len(self.hosts) + 1, NONE)
        origins[self.counterparts] = np.arange(len(self.counterparts))
        return origins[:-1]

    @cached_property
    def _in_step(self) -> bool:
        return np.array_equal(self.counterparts, np.arange(len(self.hosts)))

    def beside(self, column: Strings) -> Strings:
        """A test column with a row for each golden word. That of one with `NONE` means nothing."""
        return column if self._in_step else column[self.counterparts]

    def count_hosted(self, words: Rows) -> Numbers:
        """How many of those test words each golden sentence is charged for."""
        return np.bincount(self.hosts[words], minlength=len(self.answered)) * self.answered


class _Side:
    """One forest's sentences and words in some of the stretches, laid end to end."""

    def __init__(self, forest: Forest, bounds: Numbers, stretches: Numbers) -> None:
        self.forest = forest
        firsts, stops = bounds[stretches], bounds[stretches + 1]
        self.sentences = ranges(firsts, stops - firsts)
        self.sizes = forest.bounds[stops] - forest.bounds[firsts]
        self.words = ranges(forest.bounds[firsts], self.sizes)
        self.stretch_of = np.repeat(stretches, self.sizes)

    @cached_property
    def tokens(self) -> Strings:
        tokens = self.forest.tokens
        return tokens if len(self.words) == len(tokens) else tokens[self.words]

    @cached_property
    def texts(self) -> Strings:
        """What each stretch's tokens spell."""
        return self.tokens.concatenated(bounds_of(self.sizes))

    @cached_property
    def token_words(self) -> Numbers:
        """The word that starts each token."""
        return self.words[self.tokens.sizes > 0]

    @cached_property
    def token_sizes(self) -> Numbers:
        """How many words each token has."""
        return np.diff(np.flatnonzero(self.tokens.sizes), append=len(self.words))

    @cached_property
    def token_edges(self) -> Numbers:
        """The byte at which each token starts, and then the number of bytes."""
        return bounds_of(self.tokens.sizes[self.tokens.sizes > 0])

    @cached_property
    def sentence_edges(self) -> Numbers:
        return bounds_of(self.tokens.sizes)[bounds_of(self.forest.sizes[self.sentences])]


def aligned(
    gold: Forest,
    test: Forest,
    stretches: Stretches,
    goldens: Sequence[bytes],
    outputs: Sequence[bytes],
) -> ForestPair:
    """`goldens` has the body of each golden sentence, and `outputs` that of each stretch's test."""
    stretch_of = owners(np.diff(stretches.gold))
    pair = ForestPair(
        gold,
        test,
        counterparts=np.full(len(gold.heads), NONE),
        hosts=np.repeat(stretches.gold[:-1], np.diff(test.bounds[stretches.test])),
        right_tokens=np.zeros(len(gold.heads), bool),
        test_tokens=test.tokens.sizes > 0,
        right_sentences=np.zeros(len(gold.sizes), bool),
        answered=stretches.answered[stretch_of],
        test_firsts=test.bounds[stretches.test[stretch_of]],
    )
    left = stretches.answered.copy()
    if test is gold and left.all():
        pair.counterparts[:] = np.arange(len(gold.heads))
        pair.right_tokens[:] = pair.test_tokens
        pair.right_sentences[:] = True
        return pair
    for method in (_word_for_word, _by_span):
        if left.any():
            left[method(pair, stretches, np.flatnonzero(left))] = False
    for number in np.flatnonzero(left).tolist():
        first, stop = stretches.gold[number : number + 2].tolist()
        _one_stretch(pair, first, goldens[first:stop], outputs[number])
    return pair


def _sides(pair: ForestPair, stretches: Stretches, chosen: Numbers) -> tuple[_Side, _Side]:
    return _Side(pair.gold, stretches.gold, chosen), _Side(pair.test, stretches.test, chosen)


def _word_for_word(pair: ForestPair, stretches: Stretches, chosen: Numbers) -> Numbers:
    """Align the stretches that have one sentence a side, with the same tokens. Gives those."""
    gold, test = pair.gold, pair.test
    fitting = (np.diff(stretches.gold) == 1) & (np.diff(stretches.test) == 1)
    fitting &= gold.sizes[stretches.gold[:-1]] == test.sizes[stretches.test[:-1]]
    fitting &= marked(chosen, len(fitting))
    chosen = np.flatnonzero(fitting)
    ours, theirs = _sides(pair, stretches, chosen)
    same = ours.tokens.same(theirs.tokens)
    inner = gold.in_multiword[ours.words]
    same &= inner == test.in_multiword[theirs.words]
    same[inner] &= gold.forms[ours.words[inner]].same(test.forms[theirs.words[inner]])
    fitting[ours.stretch_of[~same]] = False

    done = fitting[ours.stretch_of]
    pair.counterparts[ours.words[done]] = theirs.words[done]
    pair.right_tokens[ours.words[done]] = ours.tokens.sizes[done] > 0
    pair.right_sentences[ours.sentences] = fitting[chosen]
    return np.flatnonzero(fitting)


def _by_span(pair: ForestPair, stretches: Stretches, chosen: Numbers) -> Numbers:
    """Align the stretches that have the same characters and multiword tokens. Gives those."""
    gold, test = pair.gold, pair.test
    chosen = _with_same_characters(pair, stretches, chosen)
    if not len(chosen):
        return chosen
    ours, theirs = _sides(pair, stretches, chosen)
    tokens, test_tokens = _same_spans(ours.token_edges, theirs.token_edges)
    pair.right_tokens[ours.token_words[tokens]] = True
    pair.right_sentences[
        ours.sentences[_same_spans(ours.sentence_edges, theirs.sentence_edges)[0]]
    ] = True
    hosts = np.searchsorted(ours.sentence_edges, theirs.token_edges[:-1], "right") - 1
    pair.hosts[theirs.words] = np.repeat(ours.sentences[hosts], theirs.token_sizes)

    # Around a multiword token, words may align by their forms. Spans settle it only if the two
    # sides agree on the token, on its words, and on the token before it.
    is_multiword = gold.in_multiword[ours.token_words[tokens]]
    sizes = ours.token_sizes[tokens]
    settled = is_multiword == test.in_multiword[theirs.token_words[test_tokens]]
    settled &= sizes == theirs.token_sizes[test_tokens]
    settled &= ~is_multiword | (np.diff(tokens, prepend=-1) == 1)
    words = ranges(ours.token_words[tokens[settled]], sizes[settled])
    test_words = ranges(theirs.token_words[test_tokens[settled]], sizes[settled])
    same = gold.forms[words].same(test.forms[test_words])
    pair.counterparts[words[same]] = test_words[same]

    unsettled = np.zeros(len(stretches.answered), bool)
    for side, matched in ((ours, words[same]), (theirs, test_words[same])):
        left_over = side.forest.in_multiword & ~marked(matched, len(side.forest.heads))
        unsettled[side.stretch_of[left_over[side.words]]] = True
    return chosen[~unsettled[chosen]]


def _with_same_characters(pair: ForestPair, stretches: Stretches, chosen: Numbers) -> Numbers:
    """The stretches whose tokens spell the same, and have nothing for `squeezed` to change."""
    # In XML, the text between the words counts too.
    xml = np.logical_or.reduceat(pair.gold.xml, stretches.gold[:-1])
    chosen = chosen[~(xml | pair.test.xml[stretches.test[:-1]])[chosen]]
    ours, theirs = _sides(pair, stretches, chosen)
    texts = zip(ours.texts.tolist(), theirs.texts.tolist(), strict=True)
    return np.compress([own == other == squeezed(own) for own, other in texts], chosen)


def _same_spans(ours: Numbers, theirs: Numbers) -> tuple[Numbers, Numbers]:
    """From the edges of two sides' spans, the number on each side of those that both have."""
    places = np.searchsorted(theirs, ours)
    shared = theirs[places] == ours
    spans = np.flatnonzero(shared[:-1] & shared[1:] & (np.diff(places) == 1))
    return spans, places[spans]


def _one_stretch(pair: ForestPair, sentence: int, goldens: Sequence[bytes], output: bytes) -> None:
    """Align the stretch that starts at a golden sentence, whatever was found for it before."""
    ours = Characters([sentences(golden.decode())[0] for golden in goldens])
    theirs = Characters(sentences(output.decode()))
    found = align(ours, theirs)
    first = int(pair.gold.bounds[sentence])
    test_first = int(pair.test_firsts[sentence])
    words = slice(first, first + ours.firsts[-1])
    test_words = slice(test_first, test_first + theirs.firsts[-1])

    links = np.array(found.words, np.int64).reshape(-1, 2)
    pair.counterparts[words] = NONE
    pair.counterparts[first + links[:, 0]] = test_first + links[:, 1]
    pair.hosts[test_words] = np.add(found.hosts, sentence)
    pair.right_tokens[words] = marked(found.tokens, ours.firsts[-1])
    pair.test_tokens[test_words] = marked([t.index for t in theirs.tokens], theirs.firsts[-1])
    pair.right_sentences[sentence : sentence + len(goldens)] = found.sentences
