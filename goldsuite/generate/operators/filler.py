"""Words that people say and do not mean: a greeting, a hesitation, a courtesy."""

from collections.abc import Iterator
from random import Random

from goldsuite.generate import english
from goldsuite.generate.operators import Operator, shuffled
from goldsuite.generate.rewrites import Wording

_OPENINGS = ("hey", "okay", "so", "well", "alright", "excuse me", "please", "um")
_HESITATIONS = ("um", "uh", "er", "hmm")
_CLOSINGS = ("please", "thanks", "thank you", "if you can", "if possible")


class Filler(Operator):
    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        gaps, said = source.gaps(), set(english.words(source.text))
        choices = [(gap, words) for gap in gaps[:1] for words in _OPENINGS]
        choices += [(gap, random.choice(_HESITATIONS)) for gap in gaps[1:-1]]
        choices += [(gap, words) for gap in gaps[-1:] for words in _CLOSINGS]
        for gap, words in shuffled(choices, random):
            if not said.issuperset(words.split()):
                yield source.inserted(gap, words)


PLUGIN = Filler
