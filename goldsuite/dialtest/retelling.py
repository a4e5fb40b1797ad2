"""What operators share that get a whole new text for a seed, and must check what it says."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import ClassVar

from goldsuite.dialtest import causes, chains, english, mistranslations, placeholders, thesaurus
from goldsuite.dialtest.operator import Operator, shuffled
from goldsuite.dialtest.pairs import pair
from goldsuite.dialtest.rewrites import Wording
from goldsuite.model.text import one_line
from goldsuite.tasks.nlu.neural.recipe import require

_ENTAILED = 0.9
_FIT = 0.01
_AS_FITTING = 0.1
"""A new word must be this share as likely in its place as the word that it replaces."""
_MOST_PARTS = 4


def as_sentence(text: str) -> str:
    """Translators expect a capital and a full stop, and run on into the next line without."""
    text = one_line(text)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def _in_style(source: Wording, text: str) -> str:
    """With the source's case and closing, so that the words are all that differs."""
    text = one_line(text).rstrip(" .!?") + source.text[source.end :].strip()
    if source.text.islower():
        return text.lower()
    return text[:1].lower() + text[1:] if source.text[:1].islower() else text


def _vouched(source: Wording, rewrite: Wording) -> Wording:
    """With the edits that the thesaurus has, which may replace a word that carries the intent."""
    known = {
        pair(source.text[start:end], new) for start, end, new in thesaurus.synonyms(source.text)
    }
    return replace(rewrite, vouched=tuple(edit for edit in rewrite.edits if pair(*edit) in known))


def _steps(source: Wording, rewrite: Wording) -> list[Wording]:
    return [_vouched(source, step) for step in source.steps_to(rewrite)]


class Retelling(Operator):
    """A subclass says how to `retell`, and this keeps what still says the same."""

    languages = ("en",)
    cause = causes.REWORDING
    is_fluent: ClassVar[bool] = False
    """Whether the grammar of its whole texts can be trusted."""

    def load(self) -> None:
        self._retellings: dict[Wording, Sequence[str]] = {}
        if self.guard.on:
            require("generate", "the guard of back-translate and paraphrase")
            from goldsuite.tasks.nlu.neural import language

            self._masked = language.masked_model(self.models.masked)
            self._entailment = language.entailment(self.models.entailment)

    @abstractmethod
    def retell(self, sources: Sequence[Wording]) -> Sequence[Sequence[str]]:
        """Some other texts for each source. They may have placeholders for its slots and codes."""

    def prepare(self, sources: Sequence[Wording]) -> None:
        if fresh := [own for own in dict.fromkeys(sources) if own not in self._retellings]:
            self._retellings.update(zip(fresh, self.retell(fresh), strict=True))

    def rewrites(self, source: Wording, random: Random) -> Iterator[Wording]:
        self.prepare([source])
        for text in shuffled(self._retellings[source], random):
            whole = source.retold(placeholders.restored(source, _in_style(source, text)))
            if not (whole.edits and english.words(text)):
                continue
            whole = _vouched(source, whole)
            if self._passes(source, whole, self.is_fluent):
                yield whole
            else:  # One garbled word spoils most round trips, and their other changes are sound.
                steps = shuffled(_steps(source, whole), random)
                yield from (step for step in steps if self._passes(source, step))

    def parts(self, source: Wording, rewrite: Wording) -> Sequence[Wording]:
        steps = _steps(source, rewrite)
        if not 1 < len(steps) <= _MOST_PARTS or chains.merged(source, steps) is None:
            return [rewrite]
        return steps if all(self._passes(source, step) for step in steps) else [rewrite]

    def _passes(self, source: Wording, rewrite: Wording, is_fluent: bool = False) -> bool:
        guard = self.guard
        if guard.trusts(rewrite):
            return True
        lost_slots = bool(source.slots) and rewrite.slots is None
        if lost_slots or guard.objection(source, rewrite) or guard.strays(source, rewrite):
            return False
        if not is_fluent and mistranslations.is_garbled(source, rewrite):
            return False
        if rewrite.vouched == rewrite.edits:
            return True
        if mistranslations.shifts_a_role(source, rewrite):
            return False
        fits = mistranslations.only_leads_to_slots(source, rewrite) or self._fits(source, rewrite)
        return fits and self._entail_each_other(source, rewrite)

    def _entail_each_other(self, source: Wording, rewrite: Wording) -> bool:
        one, other = as_sentence(source.text), as_sentence(rewrite.text)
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
