"""One to three words that a masked language model finds fitting, in a gap outside the slots."""

from collections.abc import Iterator
from random import Random

from goldsuite.dialtest import english
from goldsuite.dialtest.operators import Operator, shuffled
from goldsuite.dialtest.rewrites import Wording
from goldsuite.tasks.nlu import neural

_FIT = 0.005
_FURTHER_FIT = 0.05
"""The utterance is already whole, so a second or third word must be much likelier."""
_LENGTHS = (1, 1, 1, 2, 3)


class Insert(Operator):
    languages = ("en",)

    def load(self) -> None:
        neural.require("generate", "the insert operator")
        from goldsuite.dialtest import wordnet
        from goldsuite.tasks.nlu.neural import language

        if self.guard.on:
            wordnet.reader()
        self._masked = language.masked_model(self.models.masked)

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        # A word just before a slot reads as a part of it, or changes its role.
        shunned = {slot.start for slot in source.slots or ()} if self.guard.on else set()
        gaps = [self._in_gap(source, gap, random) for gap in source.gaps() if gap not in shunned]
        while gaps:
            if rewrite := next(chosen := random.choice(gaps), None):
                yield rewrite
            else:
                gaps.remove(chosen)

    def _in_gap(self, source: Wording, gap: int, random: Random) -> Iterator[Wording]:
        for words in shuffled(self._longer(source, gap, [], 0, _FIT), random):
            for _ in range(1, random.choice(_LENGTHS)):
                place = random.choice((0, len(words)))
                longer = self._longer(source, gap, words, place, _FURTHER_FIT)
                words = random.choice(longer or [words])
            yield source.inserted(gap, " ".join(words))

    def _longer(
        self, source: Wording, gap: int, words: list[str], place: int, floor: float
    ) -> list[list[str]]:
        """The words with one more at `place`, for each word that fits there."""
        before = " ".join([source.text[:gap], *words[:place]])
        after = " ".join([*words[place:], source.text[gap:]])
        beside = {*english.words(before)[-2:], *english.words(after)[:2]}
        found = (
            [*words[:place], word, *words[place:]]
            for word, chance in self._masked.fillers(before, after).items()
            if chance >= floor and word not in beside
        )
        return [phrase for phrase in found if self._is_idle(source, gap, phrase)]

    def _is_idle(self, source: Wording, gap: int, words: list[str]) -> bool:
        """Whether the words ask for nothing more: adverbs that only soften the request."""
        rewrite = source.inserted(gap, " ".join(words))
        if self.guard.objection(source, rewrite):
            return False
        if self.guard.trusts(rewrite):
            return True
        said = set(english.words(source.text)) - {"please"}
        fresh = english.SOFTENERS.issuperset(words) and english.SOFTENERS.isdisjoint(said)
        return fresh and _suit(source, gap, words)


def _suit(source: Wording, gap: int, adverbs: list[str]) -> bool:
    """Whether adverbs stand where they soften the request, and do not narrow a part of it."""
    from goldsuite.dialtest import wordnet

    if adverbs[:-1] not in ([], ["please"], ["maybe"]):  # Nobody says `actually really`.
        return False
    if not set(adverbs).isdisjoint(english.words(source.text)):
        return False
    if gap == source.end:
        return len(adverbs) == 1 and adverbs[0] in english.ASIDES
    previous = ["", *english.words(source.text[:gap])][-1]
    following = [*english.words(source.text[gap:]), ""][0]
    is_verb = wordnet.VERB in wordnet.parts_of_speech(following)
    return is_verb and following not in english.FUNCTION_WORDS and previous in english.BEFORE_A_VERB


PLUGIN = Insert
