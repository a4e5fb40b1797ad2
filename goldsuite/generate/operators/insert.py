"""One to three words that a masked language model finds fitting, in a gap outside the slots."""

from collections.abc import Iterator
from random import Random

from goldsuite import neural
from goldsuite.generate import english
from goldsuite.generate.operators import Operator, shuffled
from goldsuite.generate.rewrites import Wording

_FIT = 0.005
_FURTHER_FIT = 0.05
"""The utterance is already whole, so a second or third word must be much likelier."""
_LENGTHS = (1, 1, 1, 2, 3)


class Insert(Operator):
    languages = ("en",)

    def load(self) -> None:
        neural.require("generate", "the insert operator")
        from goldsuite.generate import wordnet
        from goldsuite.neural import language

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
        """Whether the words ask for nothing more: adverbs, or what the suite itself says there."""
        rewrite = source.inserted(gap, " ".join(words))
        if self.guard.objection(source, rewrite):
            return False
        if self.guard.trusts(rewrite):
            return True
        if all(map(_is_idle_adverb, words)):  # But nobody says `please actually really please`.
            said = english.words(source.text)
            return set(said).isdisjoint(words) and sum(w.endswith("ly") for w in said + words) < 2
        return self.guard.lexicon.attests(source, rewrite)


def _is_idle_adverb(word: str) -> bool:
    from goldsuite.generate import wordnet

    of_manner = word.endswith("ly") and wordnet.parts_of_speech(word) == [wordnet.ADVERB]
    return of_manner or word in english.ASIDES


PLUGIN = Insert
