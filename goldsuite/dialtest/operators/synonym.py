"""A word outside the slots gives way to a synonym: from a thesaurus, WordNet or its context."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from random import Random

from goldsuite.dialtest import english, thesaurus
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.rewrites import Wording
from goldsuite.tasks.nlu.neural.recipe import require

_LIKELY = 1.5e-4
"""The least for how usual the sense is, times how well the synonym fits in the word's place."""
_IN_CONTEXT = 0.05
"""The least chance for a word that the masked model proposes, and WordNet only relates."""
_UNIVERSAL = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_ARTICLE = re.compile(r"\b(an?) +$", re.IGNORECASE)


def _part_of_speech(word: str, previous: str) -> str | None:
    """By the word before it, or else the most usual. Taggers misread commands, and need data."""
    from goldsuite.dialtest import wordnet

    possible = wordnet.parts_of_speech(word)
    if previous in english.DETERMINERS:
        possible = [part for part in possible if part in (wordnet.NOUN, wordnet.ADJECTIVE)]
    elif previous in english.BEFORE_A_VERB and wordnet.VERB in possible:
        return wordnet.VERB
    return next(iter(possible), None)


@lru_cache(maxsize=1 << 14)
def _synonyms(word: str, previous: str) -> dict[str, float]:
    """Each in the word's own form, with how usual their sense is."""
    import lemminflect

    from goldsuite.dialtest import wordnet

    found: dict[str, float] = {}
    if not (part := _part_of_speech(word, previous)):
        return found
    for lemma in lemminflect.getAllLemmas(word, _UNIVERSAL[part]).get(_UNIVERSAL[part], (word,)):
        forms = lemminflect.getAllInflections(lemma, _UNIVERSAL[part])
        # A participle, as in `a film called`, is far more common in requests than a past tense.
        tag = max((tag for tag, spellings in forms.items() if word in spellings), default=None)
        for other, share in wordnet.synonyms(lemma, part):
            inflected = (other,) if word == lemma else lemminflect.getInflection(other, tag or "NN")
            for form in inflected[:1]:
                found[form] = max(share, found.get(form, 0))
    return found


def _swapped(source: Wording, start: int, end: int, synonym: str) -> Wording:
    old = source.text[start:end]
    new = english.cased_like(old, synonym)
    article = _ARTICLE.search(source.text, 0, start)
    if not article or not source.is_free(*article.span()):
        return source.replaced(start, end, new)
    fitting = english.cased_like(article[1], "an" if synonym[0] in "aeiou" else "a")
    return source.replaced(article.start(), end, f"{fitting} {new}", (old, new))


class Synonym(Operator):
    languages = ("en",)

    def load(self) -> None:
        require("generate", "the synonym operator")
        from goldsuite.dialtest import wordnet

        wordnet.reader()
        if self.guard.on:
            from goldsuite.tasks.nlu.neural import language

            self._masked = language.masked_model(self.models.masked)

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        known = [found for found in thesaurus.synonyms(source.text) if source.is_free(*found[:2])]
        for start, end, synonym in shuffled(known, random):
            rewrite = _swapped(source, start, end, synonym)
            yield replace(rewrite, vouched=rewrite.edits)
        for word in shuffled(source.free_words(), random):
            if word[0].isalpha() and word[0].lower() not in english.FUNCTION_WORDS:
                yield from self._for_word(source, word, random)

    def _for_word(self, source: Wording, word: re.Match[str], random: Random) -> Iterator[Wording]:
        before = source.text[: word.start()]
        previous = ["", *english.words(before)][-1]
        listed = _synonyms(word[0].lower(), previous)
        fitting = self._fitting(source, word, listed) if self.guard.on else []
        for synonym in shuffled(dict.fromkeys([*listed, *fitting]), random):
            rewrite = _swapped(source, *word.span(), synonym)
            if synonym in fitting or self.guard.trusts(rewrite):
                yield rewrite

    def _fitting(self, source: Wording, word: re.Match[str], listed: dict[str, float]) -> list[str]:
        """What the masked model would put there, and WordNet has as the same or nearly."""
        from goldsuite.dialtest import wordnet

        own = word[0].lower()
        if wordnet.is_vague(own):
            return []
        chances = self._masked.fillers(source.text[: word.start()], source.text[word.end() :])
        return [
            other
            for other, chance in chances.items()
            if listed.get(other, 0) * chance >= _LIKELY
            or (chance >= _IN_CONTEXT and wordnet.are_close(own, other))
        ]


PLUGIN = Synonym
