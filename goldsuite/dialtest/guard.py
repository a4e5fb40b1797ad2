"""The meaning guard: a failing variant is worth nothing if it no longer says what its seed did.

These are the rules for every operator. One that knows more about its own edits adds its own.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from goldsuite.dialtest import english, pairs
from goldsuite.dialtest.languages import HOMOPHONES
from goldsuite.dialtest.lexicon import Lexicon
from goldsuite.dialtest.rewrites import Wording

_LONGEST_VALUE = 4
_MOST_NEW_WORDS = 3


class Guard:
    def __init__(
        self, lexicon: Lexicon, decisions: pairs.Decisions, on: bool = True, language: str = "en"
    ) -> None:
        self.lexicon = lexicon
        self.on = on
        self.language = language
        self.allowed_insertions = [
            new.split() for (old, new), allowed in decisions.items() if allowed and not old
        ]
        self._decisions = decisions

    def trusts(self, rewrite: Wording) -> bool:
        """Whether an operator can skip its own checks: the guard is off, or the edits allowed."""
        return not self.on or all(self._decided(edit) for edit in rewrite.edits)

    def objection(self, source: Wording, rewrite: Wording) -> str | None:
        """Why the rewrite may not be used. Bans and codes hold even with the guard off."""
        if any(self._decided(edit) is False for edit in rewrite.edits):
            return "a banned pair"
        for literal in (source.text[start:end] for start, end in source.literals):
            if rewrite.text.count(literal) < source.text.count(literal):
                return "a host name, an address or a code"
        return next(self._changes(source, rewrite), None) if self.on else None

    def strays(self, seed: Wording, rewrite: Wording) -> bool:
        """Whether edits that are each harmless have piled up."""
        gained = Counter(english.words(rewrite.text)) - Counter(english.words(seed.text))
        return self.on and gained.total() > _MOST_NEW_WORDS

    def _decided(self, edit: pairs.WordPair) -> bool | None:
        return self._decisions.get(pairs.pair(*edit))

    def _changes(self, source: Wording, rewrite: Wording) -> Iterator[str]:
        before, after = english.words(source.text), english.words(rewrite.text)
        if sum(map(english.is_negation, before)) != sum(map(english.is_negation, after)):
            yield "a negation"
        if [*filter(english.is_number, before)] != [*filter(english.is_number, after)]:
            yield "a number"
        allowed = " ".join(" ".join(edit) for edit in rewrite.edits if self._decided(edit))
        settled = Counter(english.words(allowed))
        lost = Counter(before) - Counter(after) - settled
        gained = Counter(after) - Counter(before) - settled
        lexicon, intent = self.lexicon, source.intent
        for phrase in _phrases(after) - _phrases(before):
            value = phrase in english.CIRCUMSTANCES or lexicon.is_value(phrase, intent)
            if value and any(word in gained for word in phrase.split()):
                yield "a new slot-like value"
        vouched = Counter(english.words(" ".join(map(" ".join, rewrite.vouched))))
        lost -= vouched
        gained -= vouched
        for word in lost:
            if lexicon.carries(word, intent) and not any(self._misspells(g, word) for g in gained):
                yield "a word that carries the intent"
        if any(lexicon.carried(word) not in (None, intent) for word in gained):
            yield "a word of another intent"

    def _misspells(self, typed: str, word: str) -> bool:
        """`paly` and `plaay` still read as `play`, where `pay` would not."""
        alike = set(typed) == set(word) and (typed[0], typed[-1]) == (word[0], word[-1])
        alike |= HOMOPHONES.get(word) == typed
        return alike and typed not in self.lexicon.words


def _phrases(words: Sequence[str]) -> set[str]:
    sizes = range(1, _LONGEST_VALUE + 1)
    return {" ".join(words[start : start + size]) for start in range(len(words)) for size in sizes}
