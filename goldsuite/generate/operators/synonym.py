"""A word outside the slots gives way to a WordNet synonym, inflected to fit."""

import re
from collections.abc import Iterator
from functools import lru_cache
from random import Random

from goldsuite import neural
from goldsuite.generate import english
from goldsuite.generate.operators import Operator, shuffled
from goldsuite.generate.rewrites import Wording

_LIKELY = 1.5e-4
"""The least for how usual the sense is, times how well the synonym fits in the word's place."""
_UNIVERSAL = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_BEFORE_A_VERB = english.MODALS | {"", "to", "i", "you", "we", "d", "ll", "i'd", "i'll"}
_ARTICLE = re.compile(r"\b(an?) +$", re.IGNORECASE)


def _part_of_speech(word: str, previous: str) -> str | None:
    """By the word before it, or else the most usual. Taggers misread commands, and need data."""
    from goldsuite.generate import wordnet

    possible = wordnet.parts_of_speech(word)
    if previous in english.DETERMINERS:
        possible = [part for part in possible if part in (wordnet.NOUN, wordnet.ADJECTIVE)]
    elif previous in _BEFORE_A_VERB and wordnet.VERB in possible:
        return wordnet.VERB
    return next(iter(possible), None)


@lru_cache(maxsize=1 << 14)
def _synonyms(word: str, previous: str) -> dict[str, float]:
    """Each in the word's own form, with how usual their sense is."""
    import lemminflect

    from goldsuite.generate import wordnet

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


def _swapped(source: Wording, word: re.Match[str], synonym: str) -> Wording:
    new = english.cased_like(word[0], synonym)
    article = _ARTICLE.search(source.text, 0, word.start())
    if not article or not source.is_free(*article.span()):
        return source.replaced(*word.span(), new)
    fitting = english.cased_like(article[1], "an" if synonym[0] in "aeiou" else "a")
    return source.replaced(article.start(), word.end(), f"{fitting} {new}", (word[0], new))


class Synonym(Operator):
    def load(self) -> None:
        neural.require("generate", "the synonym operator")
        from goldsuite.generate import wordnet

        wordnet.reader()
        if self.guard.on:
            from goldsuite.neural import language

            self._masked = language.masked_model(self.models.masked)

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        choices = []
        for word in source.free_words():
            previous = ["", *english.words(source.text[: word.start()])][-1]
            if word[0].isalpha() and (own := word[0].lower()) not in english.FUNCTION_WORDS:
                choices += [(word, *other) for other in _synonyms(own, previous).items()]
        for word, synonym, share in shuffled(choices, random):
            rewrite = _swapped(source, word, synonym)
            if self.guard.trusts(rewrite):
                yield rewrite
            elif not self.guard.objection(source, rewrite):
                end = word.end() + len(rewrite.text) - len(source.text)
                if share * self._masked.fit(rewrite.text, end - len(synonym), end) >= _LIKELY:
                    yield rewrite


PLUGIN = Synonym
