"""Idle words that a masked language model finds fitting, in a gap outside the slots."""

from collections.abc import Iterator, Sequence
from random import Random

from goldsuite.dialtest import causes, english
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.rewrites import Wording
from goldsuite.tasks.nlu.neural.recipe import require

_FIT = 0.005
_FURTHER_FIT = 0.05
"""The utterance is already whole, so a second or third word must be much likelier."""
_LENGTHS = (1, 1, 1, 2, 3)

_IN_A_COMMAND = frozenset({"please", "just", "kindly", "quickly", "simply", "maybe", "perhaps"})
_IN_A_QUESTION = frozenset({"please", "just", "quickly", "maybe", "perhaps", "possibly"})
_IN_A_WISH = frozenset({"just", "really", "actually", "also", "simply"})
_EMPTY_WORDS = set(english.SOFTENERS | english.FUNCTION_WORDS)
"""Even with no guard, it adds no name and no content word."""
_ASKING = ("can", "could", "would", "will", "may")


class Insert(Operator):
    languages = ("en",)
    cause = causes.IDLE_WORD

    def load(self) -> None:
        require("generate", "the insert operator")
        from goldsuite.dialtest import wordnet
        from goldsuite.tasks.nlu.neural import language

        if self.guard.on:
            wordnet.reader()
        self._masked = language.masked_model(self.models.masked)

    def prepare(self, sources: Sequence[Wording]) -> None:
        gaps = ((own, gap) for own in dict.fromkeys(sources) for gap in self._open_gaps(own))
        self._masked.prepare((own.text[:gap], own.text[gap:]) for own, gap in gaps)

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        gaps = [self._in_gap(source, gap, random) for gap in self._open_gaps(source)]
        while gaps:
            if rewrite := next(chosen := random.choice(gaps), None):
                yield rewrite
            else:
                gaps.remove(chosen)

    def aspect(self, source: Wording, rewrite: Wording) -> str:
        return causes.place_in(source.text, rewrite.text)

    def _open_gaps(self, source: Wording) -> list[int]:
        # A word just before a slot reads as a part of it, or changes its role.
        closed = {slot.start for slot in source.slots or () if self.guard.on}
        gaps = (gap for gap in source.gaps() if gap not in closed)
        return [gap for gap in gaps if self._candidates(source, gap, [], 0)]

    def _candidates(self, source: Wording, gap: int, words: list[str], place: int) -> set[str]:
        """The words that could pass at `place`, which is cheaper to ask than the model."""
        allowed = self.guard.allowed_insertions
        if not self.guard.on:
            return _EMPTY_WORDS.union(*allowed)
        idle = {
            word
            for word in _softeners(source, gap)
            if _softens(source, gap, [*words[:place], word, *words[place:]])
        }
        return idle.union(*(phrase for phrase in allowed if set(words) < set(phrase)))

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
        if not (candidates := self._candidates(source, gap, words, place)):
            return []
        before = " ".join([source.text[:gap], *words[:place]])
        after = " ".join([*words[place:], source.text[gap:]])
        beside = {*english.words(before)[-2:], *english.words(after)[:2]}
        # The guard allows so few phrases that it is enough if each word fits the gap itself.
        around = (source.text[:gap], source.text[gap:]) if self.guard.on else (before, after)
        found = (
            [*words[:place], word, *words[place:]]
            for word, chance in self._masked.fillers(*around).items()
            if chance >= floor and word in candidates and word not in beside
        )
        return [phrase for phrase in found if self._is_idle(source, gap, phrase)]

    def _is_idle(self, source: Wording, gap: int, words: list[str]) -> bool:
        """Whether the words ask for nothing more: adverbs that only soften the request."""
        rewrite = source.inserted(gap, " ".join(words))
        if self.guard.objection(source, rewrite):
            return False
        return self.guard.trusts(rewrite) or _softens(source, gap, words)


def _softens(source: Wording, gap: int, words: list[str]) -> bool:
    *first, last = words
    # Nobody says `actually really`.
    is_natural = not first or (first in (["please"], ["maybe"]) and last in ("just", "quickly"))
    is_new = set(english.words(source.text)).isdisjoint(words)
    return is_natural and is_new and _softeners(source, gap) >= set(words)


def _softeners(source: Wording, gap: int) -> frozenset[str]:
    """The adverbs that would soften the request from there, and not narrow a part of it."""
    before = english.words(source.text[:gap])
    after = english.words(source.text[gap:])
    if (english.SOFTENERS - {"please"}).intersection(before + after):
        return frozenset()
    if not after:
        return frozenset({"please"} if english.is_request(source.text) else ())
    *_, earlier, previous = ["", "", *before]
    if after[0] in english.WISHES:
        is_subject = previous in ("i", "we") and earlier not in english.MODALS
        return _IN_A_WISH if is_subject else frozenset()
    if not _is_verb(source, gap, after):
        return frozenset()
    if before in ([], ["please"]):
        return _IN_A_COMMAND if not before else _IN_A_COMMAND - {"maybe", "perhaps"}
    if previous in ("you", "i") and earlier in _ASKING and len(before) == 2:
        return _IN_A_QUESTION
    is_wished = previous == "to" and earlier in ("want", "need", "like")
    return frozenset({"just", "quickly"} if is_wished else ())


def _is_verb(source: Wording, gap: int, words: list[str]) -> bool:
    """Whether a verb's base form follows. `Book a table` starts with one, `Card lost` does not."""
    from goldsuite.dialtest import wordnet

    word, following = [*words, ""][:2]
    if word in english.FUNCTION_WORDS or wordnet.reader().morphy(word, wordnet.VERB) != word:
        return False
    has_object = following in english.DETERMINERS | english.PRONOUNS or any(
        slot.start == gap + len(word) + 1 for slot in source.slots or ()
    )
    return has_object or wordnet.parts_of_speech(word)[0] == wordnet.VERB


PLUGIN = Insert
