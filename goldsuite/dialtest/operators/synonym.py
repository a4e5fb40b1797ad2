"""A word outside the slots gives way to a synonym: from a thesaurus, or from WordNet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random

from goldsuite.dialtest import causes, english, thesaurus
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.rewrites import Wording
from goldsuite.tasks.nlu.neural.recipe import require

_USUAL = 0.5
"""The least share of each word's use that the sense which they share must have."""
_FIT = 0.02
"""The least chance of the synonym in the word's place."""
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


def _content_words(source: Wording) -> list[re.Match[str]]:
    words = (word for word in source.free_words() if word[0].isalpha())
    return [word for word in words if word[0].lower() not in english.FUNCTION_WORDS]


def _previous(source: Wording, word: re.Match[str]) -> str:
    return ["", *english.words(source.text[: word.start()])][-1]


def _gap(source: Wording, word: re.Match[str]) -> tuple[str, str]:
    return source.text[: word.start()], source.text[word.end() :]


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
    cause = causes.REWORDING

    def load(self) -> None:
        require("generate", "the synonym operator")
        from goldsuite.dialtest import wordnet

        wordnet.reader()
        if self.guard.on:
            from goldsuite.tasks.nlu.neural import language

            self._masked = language.masked_model(self.models.masked)

    def prepare(self, sources: Sequence[Wording]) -> None:
        if self.guard.on:
            words = ((own, word) for own in dict.fromkeys(sources) for word in _content_words(own))
            self._masked.prepare(
                _gap(own, word) for own, word in words if self._candidates(own, word)
            )

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        known = [found for found in thesaurus.synonyms(source.text) if source.is_free(*found[:2])]
        for start, end, synonym in shuffled(known, random):
            rewrite = _swapped(source, start, end, synonym)
            yield replace(rewrite, vouched=rewrite.edits)
        for word in shuffled(_content_words(source), random):
            yield from self._for_word(source, word, random)

    def _for_word(self, source: Wording, word: re.Match[str], random: Random) -> Iterator[Wording]:
        fitting = self._fitting(source, word) if self.guard.on else []
        for synonym in shuffled(_synonyms(word[0].lower(), _previous(source, word)), random):
            rewrite = _swapped(source, *word.span(), synonym)
            if synonym in fitting or self.guard.trusts(rewrite):
                yield rewrite

    def _fitting(self, source: Wording, word: re.Match[str]) -> list[str]:
        """Those that the masked model too would put there."""
        if not (candidates := self._candidates(source, word)):
            return []
        chances = self._masked.fillers(*_gap(source, word))
        return [other for other in candidates if chances.get(other, 0) >= _FIT]

    def _candidates(self, source: Wording, word: re.Match[str]) -> list[str]:
        """Those that pass the checks that need no model. Most words have none.

        A verb's synonym seldom takes the same objects: `tell me` is not `say me`.
        """
        from goldsuite.dialtest import wordnet

        own, previous = word[0].lower(), _previous(source, word)
        if _part_of_speech(own, previous) == wordnet.VERB:
            return []
        usual = (other for other, share in _synonyms(own, previous).items() if share >= _USUAL)
        return [
            other
            for other in usual
            if other not in english.FUNCTION_WORDS
            if not self.guard.objection(source, _swapped(source, *word.span(), other))
        ]


PLUGIN = Synonym
