"""Into another language and back. Slots and codes make the trip as placeholders."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from goldsuite.dialtest import chains, english, pivots, placeholders, thesaurus
from goldsuite.dialtest.operators import Operator, shuffled
from goldsuite.dialtest.pairs import Pair, pair
from goldsuite.dialtest.rewrites import Wording
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line
from goldsuite.tasks.nlu import neural

_ENTAILED, _FIT = 0.9, 0.001
_AS_FITTING = 0.1
"""A new word must be this share as likely in its place as the word that it replaces."""
_MOST_PARTS = 4


def _as_sentence(text: str) -> str:
    """Translators expect a capital and a full stop, and run on into the next line without."""
    text = one_line(text)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def _outbound(source: Wording) -> str:
    return _as_sentence(placeholders.hidden(source))


def _in_style(source: Wording, text: str) -> str:
    """With the source's case and closing, so that the words are all that differs."""
    text = one_line(text).rstrip(" .!?") + source.text[source.end :].strip()
    if source.text.islower():
        return text.lower()
    return text[:1].lower() + text[1:] if source.text[:1].islower() else text


def _persons(wording: Wording) -> list[str]:
    """Translators turn the command `play jazz` into the statement `I play jazz`."""
    return sorted(word for word in english.words(wording.text) if word in english.PRONOUNS)


def _dates(wording: Wording) -> list[tuple[str, str]]:
    """The preposition before each number, since `at 7` is not `in 7`."""
    return sorted(
        (first, second)
        for first, second in pairwise(english.words(wording.text))
        if first in english.PREPOSITIONS and english.is_number(second)
    )


def _vouched(source: Wording, rewrite: Wording) -> Wording:
    """With the edits that the thesaurus has, which may replace a word that carries the intent."""
    known = {
        pair(source.text[start:end], new) for start, end, new in thesaurus.synonyms(source.text)
    }
    return replace(rewrite, vouched=tuple(edit for edit in rewrite.edits if pair(*edit) in known))


def _steps(source: Wording, rewrite: Wording) -> list[Wording]:
    return [_vouched(source, step) for step in source.steps_to(rewrite)]


def _is_garbled(edit: Pair) -> bool:
    """Whether it only drops, adds or inflects a word of grammar, which models hardly notice."""
    sides = [english.words(side) for side in edit]
    changed = {*sides[0], *sides[1]}
    if not all(sides):
        return changed <= english.FUNCTION_WORDS
    if english.PREPOSITIONS.issuperset(sides[0]) and len(sides[1]) > len(sides[0]):
        return True  # A particle read as a place: `look up` becomes `look on top of`.
    return changed <= english.AGREEING or edit[1] == f"{edit[0]}s"


class BackTranslate(Operator):
    languages = ("en",)

    def load(self) -> None:
        self._trips = [
            *map(pivots.by_models, self.models.pivots),
            *map(pivots.by_command, self.models.pivot_commands),
        ] or self._usual_trips()
        self._retellings: dict[str, tuple[str, ...]] = {}
        if self.guard.on:
            neural.require("generate", "the guard of the back-translate operator")
            from goldsuite.tasks.nlu.neural import language

            self._masked = language.masked_model(self.models.masked)
            self._entailment = language.entailment(self.models.entailment)

    def _usual_trips(self) -> list[list[pivots.Step]]:
        try:
            return [pivots.by_models(language) for language in pivots.PAPER]
        except InputError as error:
            if not shutil.which("apertium"):
                raise
            self.progress.note(f"Translating through Spanish with Apertium, since {error.cause}")
            return [pivots.by_command(pivots.APERTIUM)]

    def prepare(self, sources: Sequence[Wording]) -> None:
        fresh = [s for s in dict.fromkeys(map(_outbound, sources)) if s not in self._retellings]
        results = []
        for trip in self._trips if fresh else ():
            texts = fresh
            for step in trip:
                texts = step(texts)
            results.append(texts)
        self._retellings.update(zip(fresh, zip(*results, strict=True), strict=True))

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        self.prepare([source])
        for text in shuffled(self._retellings[_outbound(source)], random):
            whole = source.retold(placeholders.restored(source, _in_style(source, text)))
            if not (whole.edits and english.words(text)):
                continue
            if self._passes(source, whole := _vouched(source, whole)):
                yield whole
            else:  # One garbled word spoils most round trips, and their other changes are sound.
                steps = shuffled(_steps(source, whole), random)
                yield from (step for step in steps if self._passes(source, step))

    def parts(self, source: Wording, rewrite: Wording) -> Sequence[Wording]:
        steps = _steps(source, rewrite)
        if not 1 < len(steps) <= _MOST_PARTS or chains.merged(source, steps) is None:
            return [rewrite]
        return steps if all(self._passes(source, step) for step in steps) else [rewrite]

    def _passes(self, source: Wording, rewrite: Wording) -> bool:
        return self.guard.trusts(rewrite) or self._says_the_same(source, rewrite)

    def _says_the_same(self, source: Wording, rewrite: Wording) -> bool:
        if self.guard.objection(source, rewrite) or _persons(source) != _persons(rewrite):
            return False
        if rewrite.vouched == rewrite.edits:
            return True
        if any(map(_is_garbled, rewrite.edits)) or _dates(source) != _dates(rewrite):
            return False
        if not self._fits(source, rewrite):
            return False
        one, other = _as_sentence(source.text), _as_sentence(rewrite.text)
        return all(
            self._entailment.chance(*two) >= _ENTAILED for two in ((one, other), (other, one))
        )

    def _fits(self, source: Wording, rewrite: Wording) -> bool:
        """The entailment model reads through nonsense, which the masked model does not."""
        old = self._least_fit(source.text, [edit[0] for edit in rewrite.edits])
        new = self._least_fit(rewrite.text, [edit[1] for edit in rewrite.edits])
        return new >= max(_FIT, _AS_FITTING * old)

    def _least_fit(self, text: str, phrases: Sequence[str]) -> float:
        changed = set(english.words(" ".join(phrases)))
        words = [word for word in english.WORD.finditer(text) if word[0].lower() in changed]
        return min((self._masked.fit(text, *word.span()) for word in words), default=1)


PLUGIN = BackTranslate
