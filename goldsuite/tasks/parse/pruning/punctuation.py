"""Tidying the marks that a cut leaves behind."""

from collections.abc import Iterator, Sequence
from unicodedata import category

from goldsuite.model.shrinking import Kept
from goldsuite.tasks.parse.pruning.grammar import TreeGrammar

ENDINGS = ".!?…。！？"

_CLOSING = {"(": ")", "[": "]", "{": "}", "“": "”", "‘": "’", "«": "»", '"': '"', "'": "'"}
_CLOSING |= {"``": "''", "<": ">"}


class TreePunctuation:
    """The marks of one golden tree that are words of it."""

    def __init__(self, grammar: TreeGrammar, is_spaced: Sequence[bool]) -> None:
        """`is_spaced` says of each word whether white space follows it."""
        self._grammar = grammar
        self._forms = forms = grammar.tree.forms
        self._is_spaced = is_spaced
        self._marks = {word for word in range(len(forms)) if grammar.is_punctuation(word)}
        self._partners = dict(self._pairs())
        self.ending: set[int] = set()
        """The marks that end the sentence."""
        for word in reversed(range(len(forms))):
            if word not in self._marks:
                break
            if not forms[word].strip(ENDINGS):
                self.ending.add(word)

    def _pairs(self) -> Iterator[tuple[int, int]]:
        opened: list[int] = []
        for word in sorted(self._marks):
            if opened and self._forms[word] == _CLOSING[self._forms[opened[-1]]]:
                yield opened[-1], word
                yield word, opened.pop()
            elif self._forms[word] in _CLOSING:
                opened.append(word)

    def tidied(self, kept: Kept) -> Kept:
        """Less the marks that part or enclose nothing any more."""
        root = self._grammar.root(kept)
        while True:
            order = sorted(kept)
            beside = zip([None, *order], order, [*order[1:], None], strict=False)
            marks = (three for three in beside if three[1] in self._marks and three[1] != root)
            stray = next((three[1] for three in marks if self._is_stray(kept, root, *three)), None)
            if stray is None:
                return kept
            kept -= self._grammar.subtree(stray, kept)

    def _is_stray(
        self, kept: Kept, root: int, before: int | None, word: int, after: int | None
    ) -> bool:
        if word in self.ending:
            return False
        if word in self._partners:
            partner = self._partners[word]
            return partner not in kept or partner == (after if partner > word else before)
        neighbours = (own for own in (word - 1, word + 1) if 0 <= own < len(self._forms))
        if all(own in kept for own in neighbours):
            return False
        if before is None or after is None or not self._forms[word].strip(ENDINGS):
            return True
        if after in self._marks and self._partners.get(after, -1) < after:
            return True
        if before in self._marks and self._partners.get(before, word) > before:
            return True
        if not (self._is_spaced[word - 1] or self._is_spaced[word]):  # A hyphen
            return True
        # A comma still has a use at the edge of the phrase that it sets off.
        head = self._grammar.parents[word]
        phrase = self._grammar.subtree(head, kept)
        return head == root or min(phrase) < word < max(phrase)

    def is_spaced(self, word: int, following: int) -> bool:
        """Whether white space parts two words that are neighbours now."""
        if following == word + 1:
            return self._is_spaced[word]
        opens = self._partners.get(word, -1) > word and not self._is_spaced[word]
        closes = following in self._marks and self._partners.get(following, -1) < following
        return not (opens or (closes and not self._is_spaced[following - 1]))


def gap_between(gaps: Sequence[str], word: int, following: int) -> str:
    """Where marks are no words but stand between them, as in ETAP XML: what parts two words now.

    A mark stays only if both words had it beside them.
    """
    if following == word + 1:
        return gaps[following]
    after, before = gaps[word + 1].strip(), gaps[following].strip()
    return f"{after} " if after == before and all(category(c) == "Po" for c in after) else " "
