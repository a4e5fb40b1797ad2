"""A slip of the finger in one word outside the slots: `play` becomes `paly`."""

from collections.abc import Iterator
from random import Random

from goldsuite.generate.operators import Operator, shuffled
from goldsuite.generate.rewrites import Wording

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_BESIDE = {
    key: row[max(0, i - 1) : i] + row[i + 1 : i + 2] for row in _ROWS for i, key in enumerate(row)
}
_SHORTEST = 4
"""A slip in a shorter word makes another word more often than not."""


def _slips(word: str) -> Iterator[str]:
    """Letters doubled, dropped, swapped or missed. People seldom get the first one wrong."""
    for index in range(1, len(word)):
        head, letter, tail = word[:index], word[index], word[index + 1 :]
        yield head + letter * 2 + tail
        yield head + tail
        yield head + tail[:1] + letter + tail[1:]
        yield from (head + key + tail for key in _BESIDE.get(letter, ""))


class Typo(Operator):
    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        words = [w for w in source.free_words() if len(w[0]) >= _SHORTEST and w[0].isalpha()]
        for word, slip in shuffled(((w, slip) for w in words for slip in _slips(w[0])), random):
            rewrite = source.replaced(*word.span(), slip)
            if self.guard.trusts(rewrite) or slip.lower() not in self.guard.lexicon.words:
                yield rewrite


PLUGIN = Typo
