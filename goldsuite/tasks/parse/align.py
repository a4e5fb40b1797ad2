"""Aligning the words of sentences that cover the same stretch of text."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, repeat

from msgspec import Struct

from goldsuite.model.text import squeezed
from goldsuite.pairing.sequences import Link, common, gaps
from goldsuite.tasks.parse.sentence import Sentence


class WordSpan(Struct, gc=False):
    """A word's place in the text. The words of a multiword token all have the token's span."""

    index: int
    form: str
    start: int
    end: int
    in_multiword: bool


class Characters:
    """Consecutive sentences as one run of characters, with words numbered throughout from 0."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.firsts = [0, *accumulate(len(sentence.forms) for sentence in sentences)]
        """The number of each sentence's first word, and then the number of words."""
        self.words: list[WordSpan] = []
        """Phantoms are left out."""
        self.phantoms: list[int] = []
        self.tokens: list[WordSpan] = []
        self.bounds = [0]
        """The character at which each sentence starts, and then the number of characters."""
        self._pieces: list[str] = []
        self._end = 0
        for sentence, first in zip(sentences, self.firsts, strict=False):
            self._add(sentence, first)
        self.characters = "".join(self._pieces)

    def sentence_of(self, word: int) -> int:
        return bisect_right(self.firsts, word) - 1

    def _spell(self, text: str) -> str:
        piece = squeezed(text)
        self._pieces.append(piece)
        self._end += len(piece)
        return piece

    def _add(self, sentence: Sentence, first: int) -> None:
        done = 0
        for token in sentence.multiwords:
            self._add_plain(sentence, first, range(done, token.first))
            start, form, done = self._end, self._spell(token.form), token.stop
            self.tokens.append(WordSpan(first + token.first, form, start, self._end, False))
            self.words += (
                WordSpan(first + i, squeezed(sentence.forms[i]), start, self._end, True)
                for i in range(token.first, token.stop)
            )
        self._add_plain(sentence, first, range(done, len(sentence.forms)))
        if sentence.gaps:
            self._spell(sentence.gaps[-1])
        self.bounds.append(self._end)

    def _add_plain(self, sentence: Sentence, first: int, run: range) -> None:
        """Words that are tokens too. Most runs are spelled all at once."""
        forms = sentence.forms[run.start : run.stop]
        if not sentence.gaps and all(forms) and squeezed(spelled := "".join(forms)) == spelled:
            edges = list(accumulate(map(len, forms), initial=self._end))
            words = list(
                map(WordSpan, count(first + run.start), forms, edges, edges[1:], repeat(False))
            )
            self._spell(spelled)
        else:
            words = []
            for index in run:
                self._spell(sentence.gaps[index] if sentence.gaps else "")
                start, form = self._end, self._spell(sentence.forms[index])
                if form:
                    words.append(WordSpan(first + index, form, start, self._end, False))
                else:
                    self.phantoms.append(first + index)
        self.words += words
        self.tokens += words


class Alignment(Struct):
    words: list[Link]
    """Golden and test words that correspond, in order."""
    tokens: list[int]
    """The first word of each golden token that the test has too."""
    hosts: list[int]
    """For each test word, the golden sentence that is charged for it."""
    sentences: list[bool]
    """For each golden sentence, whether a test sentence has its very bounds."""


def align(gold: Characters, test: Characters) -> Alignment:
    if gold.characters == test.characters:
        words = [(ours.index, theirs.index) for ours, theirs in _by_span(gold.words, test.words)]
        spans = {(token.start, token.end) for token in test.tokens}
        tokens = [token.index for token in gold.tokens if (token.start, token.end) in spans]
        several = test.words if len(gold.bounds) > 2 else ()
        known = {word.index: bisect_right(gold.bounds, word.start) - 1 for word in several}
        theirs = set(zip(test.bounds, test.bounds[1:], strict=False))
        sentences = [span in theirs for span in zip(gold.bounds, gold.bounds[1:], strict=False)]
    else:
        words = _by_form(gold.words, test.words)
        tokens = [index for index, _ in _by_form(gold.tokens, test.tokens)]
        known = {}
        alone = len(gold.firsts) == len(test.firsts) == 2
        sentences = [alone] * (len(gold.firsts) - 1)
    if gold.phantoms and test.phantoms:
        words = sorted([*words, *_phantoms(gold, test, words)])
    if len(gold.bounds) == 2:
        return Alignment(words, tokens, [0] * test.firsts[-1], sentences)
    known.update((theirs, gold.sentence_of(ours)) for ours, theirs in words)
    hosts = list(accumulate(range(test.firsts[-1]), lambda last, i: known.get(i, last), initial=0))
    return Alignment(words, tokens, hosts[1:], sentences)


def linked_words(gold: Sentence, test: Sentence) -> list[Link]:
    """The `words` of two sentences' alignment. Most pairs are spelled alike, and need none."""
    if (gold.forms, gold.multiwords, gold.gaps) == (test.forms, test.multiwords, test.gaps):
        return [(word, word) for word in range(len(gold.forms))]
    return align(Characters([gold]), Characters([test])).words


def _by_form(gold: Sequence[WordSpan], test: Sequence[WordSpan]) -> list[Link]:
    links = common([word.form for word in gold], [word.form for word in test])
    return [(gold[i].index, test[j].index) for i, j in links]


def _by_span(
    gold: Sequence[WordSpan], test: Sequence[WordSpan]
) -> Iterator[tuple[WordSpan, WordSpan]]:
    """Equal spans align. Around multiword tokens, whose words have no span, equal forms do."""
    i = j = 0
    while i < len(gold) and j < len(test):
        ours, theirs = gold[i], test[j]
        if ours.in_multiword or theirs.in_multiword:
            left, right = _stretch(gold, test, i, j)
            forms = [gold[k].form.lower() for k in left], [test[k].form.lower() for k in right]
            yield from ((gold[left[a]], test[right[b]]) for a, b in common(*forms))
            i, j = left.stop, right.stop
        elif ours.start == theirs.start and ours.end == theirs.end:
            yield ours, theirs
            i, j = i + 1, j + 1
        elif ours.start <= theirs.start:
            i += 1
        else:
            j += 1


def _stretch(
    gold: Sequence[WordSpan], test: Sequence[WordSpan], i: int, j: int
) -> tuple[range, range]:
    """The words of both sides that a multiword token, and any that overlap it, reach over."""
    token = gold[i] if gold[i].in_multiword else test[j]
    # A plain word that began before the token is not part of the stretch.
    i += not gold[i].in_multiword and gold[i].start < token.start
    j += not test[j].in_multiword and test[j].start < token.start
    first_i, first_j, reach = i, j, token.end

    def within(words: Sequence[WordSpan], index: int) -> bool:
        if index == len(words):
            return False
        word = words[index]
        return word.start < reach if word.in_multiword else word.end <= reach

    while within(gold, i) or within(test, j):
        if j == len(test) or (i < len(gold) and gold[i].start <= test[j].start):
            taken, i = gold[i], i + 1
        else:
            taken, j = test[j], j + 1
        if taken.in_multiword:
            reach = max(reach, taken.end)
    return range(first_i, i), range(first_j, j)


def _phantoms(gold: Characters, test: Characters, words: Sequence[Link]) -> Iterator[Link]:
    """Phantoms align, in order, where they lie between the same aligned neighbours."""
    ours, theirs = set(gold.phantoms), set(test.phantoms)
    for left, right in gaps(words, gold.firsts[-1], test.firsts[-1]):
        yield from zip(
            (i for i in left if i in ours), (j for j in right if j in theirs), strict=False
        )
