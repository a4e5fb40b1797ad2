"""Many sentences as columns, with their words numbered throughout from 0."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from goldsuite.model.columns import Coded, Mask, Numbers, Strings, bounds_of, marked, owners, ranges
from goldsuite.tasks.parse.sentence import NO_HEAD, Sentence
from goldsuite.tasks.parse.words import UNKNOWN_LEXEME, UNKNOWN_POS, bracketed, written

ROOT = -1
"""The parent of a root."""
UNATTACHED = -2
"""The parent of a word whose head is left blank."""

_PER_SENTENCE = ("sizes", "xml")


@dataclass(frozen=True)
class Forest:
    """`sizes` and `xml` have a row a sentence, and the rest a row a word, as in `Sentence`."""

    sizes: Numbers
    xml: Mask
    forms: Strings
    lemmas: Strings
    pos: Strings
    xpos: Strings
    features: Strings
    heads: Numbers
    """Counted from 1 in the word's own sentence; 0 for a root, and `NO_HEAD` for a blank."""
    relations: Coded
    deps: Strings
    lexemes: Strings
    """Empty for a word that has no `KSNAME`."""
    links: Coded
    """The relation as the file writes it."""
    tokens: Strings
    """The token that starts with the word: empty for the later words of a multiword token."""
    in_multiword: Mask

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        """The columns of sentences that were read one by one."""

        def column(name: str) -> Iterable[Any]:
            return chain.from_iterable(getattr(sentence, name) for sentence in sentences)

        sizes = np.array([len(sentence.forms) for sentence in sentences], np.int64)
        tokens = list(column("forms"))
        in_multiword = np.zeros(len(tokens), bool)
        for sentence, first in zip(sentences, bounds_of(sizes).tolist(), strict=False):
            for token in sentence.multiwords:
                words = slice(first + token.first, first + token.stop)
                tokens[words] = [token.form] + [""] * (token.stop - token.first - 1)
                in_multiword[words] = True
        return cls(
            sizes=sizes,
            xml=np.array([sentence.lexemes is not None for sentence in sentences], bool),
            forms=Strings.of(column("forms")),
            lemmas=Strings.of(column("lemmas")),
            pos=Strings.of(column("pos")),
            xpos=Strings.of(column("xpos")),
            features=Strings.of(column("features")),
            heads=np.fromiter(column("heads"), np.int64),
            relations=Coded.of(column("relations")),
            deps=Strings.of(column("deps")),
            lexemes=Strings.of(x for s in sentences for x in s.lexemes or [""] * len(s.forms)),
            links=Coded.of(link for s in sentences for link in s.links or s.relations),
            tokens=Strings.of(tokens),
            in_multiword=in_multiword,
        )

    def only(self, sentences: Numbers) -> "Forest":
        """Some of the sentences, in the order given."""
        words = self.words_of(sentences)
        columns: dict[str, Any] = {}
        for field in fields(self):
            rows = sentences if field.name in _PER_SENTENCE else words
            columns[field.name] = getattr(self, field.name)[rows]
        return Forest(**columns)

    def names(self, words: Numbers) -> Coded:
        """Some words as reports name them."""
        forms = self.forms[words]
        phantoms = forms.sizes == 0
        if not phantoms.any():
            return forms.coded()
        return forms.coded().replaced(phantoms, self.lemmas[words[phantoms]].coded().map(bracketed))

    def lexemes_of(self, words: Numbers) -> Coded:
        """Each word's `KSNAME`, or else its lemma."""
        named = self.lexemes.sizes[words] > 0
        return self.lemmas[words].coded().replaced(named, self.lexemes[words[named]].coded())

    def descriptions(self, words: Numbers) -> Coded:
        """Each word's part of speech and features, as the file writes them."""
        xml = Coded((False, True), self.xml[self.sentence_of[words]].astype(np.int64))
        parts = Coded.zipped([self.pos[words].coded(), self.features[words].coded(), xml])
        return parts.map(lambda values: written(*values))

    @cached_property
    def unknown(self) -> Mask:
        """The words that the parser's dictionary lacked."""
        return self.pos.equals(UNKNOWN_POS) | self.lexemes.equals(UNKNOWN_LEXEME)

    def words_of(self, sentences: Numbers) -> Numbers:
        """The words of some sentences."""
        return ranges(self.bounds[sentences], self.sizes[sentences])

    @cached_property
    def bounds(self) -> Numbers:
        """Each sentence's first word, and then the number of words."""
        return bounds_of(self.sizes)

    @cached_property
    def sentence_of(self) -> Numbers:
        """Each word's sentence."""
        return owners(self.sizes)

    @cached_property
    def places(self) -> Numbers:
        """Each word's place in its sentence, from 0."""
        return np.arange(len(self.heads)) - self.bounds[self.sentence_of]

    @cached_property
    def parents(self) -> Numbers:
        """Each word's head as a row of the forest, or `ROOT`, or `UNATTACHED`."""
        parents = self.bounds[self.sentence_of] + self.heads - 1
        parents[self.heads == 0] = ROOT
        parents[self.heads == NO_HEAD] = UNATTACHED
        return parents

    def count(self, words: Mask) -> Numbers:
        """How many of those words each sentence has."""
        return np.add.reduceat(words, self.bounds[:-1], dtype=np.int64)

    @cached_property
    def is_tree(self) -> Mask:
        """Whether each sentence has exactly one root, and every word leads to it."""
        is_tree: Mask = (self.count(self.heads == 0) == 1) & self.is_rooted
        return is_tree

    @cached_property
    def is_rooted(self) -> Mask:
        """Whether every word of each sentence leads to a root."""
        # The last two rows are their own parents. Each round doubles how far every word climbs.
        above = np.append(self.parents, [UNATTACHED, ROOT])
        for _ in range(int(self.sizes.max(initial=0)).bit_length()):
            above = above[above]
        return ~marked(self.sentence_of[above[:-2] != ROOT], len(self.sizes))

    def is_sound(self, *, several_roots: bool) -> Mask:
        """Whether each sentence is a tree, in a scheme that allows several roots or only one."""
        return self.is_rooted if several_roots else self.is_tree
