"""A sentence with its tree, and the changes to it that leave the tree right."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from goldsuite.dialtest.pairs import WordPair
from goldsuite.dialtest.rewrites import Wording
from goldsuite.tasks.parse.sentence import UNSET, Sentence

CLOSING = re.compile(r"[.!?…。！？]+")
Span = tuple[int, int]


class Word(NamedTuple):
    """What can differ between two words in the same place of a tree."""

    form: str
    lemma: str
    lexeme: str = ""
    """ETAP's `KSNAME`."""


class Mark(NamedTuple):
    """A closing mark, with the annotation that CoNLL-U gives it. An empty form is no mark."""

    form: str
    lemma: str = UNSET
    pos: str = UNSET
    xpos: str = UNSET
    features: str = UNSET
    relation: str = UNSET


NO_MARK = Mark("")


@dataclass(frozen=True)
class AnalysedSentence:
    """A golden's sentence, laid against its text."""

    text: str
    sentence: Sentence

    @cached_property
    def spans(self) -> dict[int, Span]:
        """Where each word that is a whole token stands. Empty if they do not spell the text."""
        sentence = self.sentence
        tokens = dict(enumerate(sentence.forms))
        for multiword in sentence.multiwords:
            tokens |= dict.fromkeys(range(multiword.first, multiword.stop), "")
            tokens[multiword.first] = multiword.form
        fused = {multiword.first for multiword in sentence.multiwords}
        spans = {}
        end = 0
        for index, token in tokens.items():
            start = self.text.find(token, end)
            if start < 0 or any(map(str.isalnum, self.text[end:start])):
                return {}
            end = start + len(token)
            if token and index not in fused:
                spans[index] = start, end
        return spans

    @cached_property
    def mark(self) -> Mark | None:
        """How it closes. None if that cannot change, as with a bracket or a quotation mark."""
        sentence = self.sentence
        last = len(sentence.forms) - 1
        if self.text[-1:].isalnum():
            return NO_MARK
        if sentence.gaps is not None:
            written = sentence.gaps[-1].strip()
            return Mark(written) if CLOSING.fullmatch(written) else None
        head = sentence.heads[last]
        is_leaf_of_root = head and not sentence.heads[head - 1] and last + 1 not in sentence.heads
        if not (is_leaf_of_root and last in self.spans and CLOSING.fullmatch(sentence.forms[last])):
            return None
        columns = (sentence.forms, sentence.lemmas, sentence.pos, sentence.xpos, sentence.features)
        return Mark._make(column[last] for column in (*columns, sentence.relations))

    def word(self, index: int) -> Word:
        """The word at that place."""
        sentence = self.sentence
        lexeme = sentence.lexemes[index] if sentence.lexemes else ""
        return Word(sentence.forms[index], sentence.lemmas[index], lexeme)

    def dependents(self, index: int) -> list[int]:
        """The places of the words that hang from a word."""
        return [own for own, head in enumerate(self.sentence.heads) if head == index + 1]

    def spelled(self, words: Mapping[int, Word], mark: Mark | None) -> str:
        """The text with other words in some places, and with another closing mark unless None."""
        text = self.text
        if mark is not None and self.mark is not None:
            text = (text.removesuffix(self.mark.form) + mark.form).rstrip()
        for index in sorted(words, reverse=True):
            start, end = self.spans[index]
            text = text[:start] + words[index].form + text[end:]
        return text


@dataclass(frozen=True, kw_only=True)
class Analysis(Wording):
    """A tree after some changes."""

    tree: AnalysedSentence
    words: Mapping[int, Word] = field(default_factory=dict)
    """Those that are changed, by their place."""
    mark: Mark | None = None
    """The closing mark, if that is changed."""
    kind: str = ""
    """What changes with one cause share."""

    @classmethod
    def of(cls, tree: AnalysedSentence) -> "Analysis":
        """The tree as it is."""
        return cls(tree.text, None, (), tree=tree)

    def changed(
        self,
        words: Mapping[int, Word],
        mark: Mark | None,
        edits: Sequence[WordPair],
        kind: str = "",
    ) -> "Analysis":
        """The tree with just these changes."""
        text = self.tree.spelled(words, mark)
        return replace(self, text=text, edits=tuple(edits), words=words, mark=mark, kind=kind)

    def plain_words(self) -> list[int]:
        """The places of the words that are all letters, and no part of an address or a code."""
        spans = self.tree.spans.items()
        forms = self.tree.sentence.forms
        return [index for index, span in spans if forms[index].isalpha() and self.is_free(*span)]
