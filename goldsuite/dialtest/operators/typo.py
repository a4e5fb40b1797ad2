"""A slip of the finger in one word outside the slots: `play` becomes `paly`."""

from collections.abc import Iterator
from random import Random

from goldsuite.dialtest import causes
from goldsuite.dialtest.languages import LANGUAGES
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.rewrites import Wording

_SHORTEST = 4
"""A slip in a shorter word makes another word more often than not."""
_STURDY = 6
"""From this length, a word still reads as itself with a letter lost or wrong."""


class Typo(Operator):
    languages = tuple(LANGUAGES)
    cause = causes.MISSPELLING

    def _slips(self, word: str) -> Iterator[str]:
        """Letters doubled, swapped, dropped or missed. People seldom get the first one wrong."""
        mistyped = self.language.slips
        if not self.language.spaced:
            yield from mistyped.get(word, "")
            return
        if len(word) < _SHORTEST or not word.isalpha():
            return
        for index in range(1, len(word)):
            head, letter, tail = word[:index], word[index], word[index + 1 :]
            yield head + letter * 2 + tail
            yield head + tail[:1] + letter + tail[1:]
            if len(word) >= _STURDY or not self.guard.on:
                yield head + tail
                yield from (head + key + tail for key in mistyped.get(letter, ""))

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        slips = ((word, slip) for word in source.free_words() for slip in self._slips(word[0]))
        for word, slip in shuffled(slips, random):
            rewrite = source.replaced(*word.span(), slip)
            if self.guard.trusts(rewrite) or slip.lower() not in self.guard.lexicon.words:
                yield rewrite


PLUGIN = Typo
