"""Words that people say and do not mean: a greeting, a hesitation, a courtesy."""

from collections.abc import Iterator
from random import Random

from goldsuite.dialtest import causes, english
from goldsuite.dialtest.languages import LANGUAGES
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.rewrites import Wording

_OF_A_REQUEST = ("if you can", "if possible")
"""After a question or a statement, these would read as a condition."""


class Filler(Operator):
    languages = tuple(code for code, language in LANGUAGES.items() if language.openings)
    cause = causes.IDLE_WORD

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        language = self.language
        gaps = source.gaps()
        said = set(english.words(source.text))
        choices = [(gap, words) for gap in gaps[:1] for words in language.openings]
        if language.hesitations:
            choices += [(gap, random.choice(language.hesitations)) for gap in gaps[1:-1]]
        courtesies = language.courtesies
        if self.guard.on and not english.is_request(source.text):
            courtesies = tuple(words for words in courtesies if words not in _OF_A_REQUEST)
        choices += [(gap, words) for gap in gaps[-1:] for words in courtesies]
        for gap, words in shuffled(choices, random):
            if said.issuperset(english.words(words)):
                continue
            if language.spaced:
                yield source.inserted(gap, words)
            else:
                set_off = f"，{words}" if gap == source.end else f"{words}，"
                yield source.replaced(gap, gap, set_off, ("", words))

    def aspect(self, source: Wording, rewrite: Wording) -> str:
        return causes.place_in(source.text, rewrite.text)

    def kind(self, rewrite: Wording) -> str:
        words = super().kind(rewrite)
        return "hesitation" if words in self.language.hesitations else words


PLUGIN = Filler
