"""What retellings get wrong and models hardly notice: persons, grammar and prepositions."""

import re

from goldsuite.dialtest import english
from goldsuite.dialtest.pairs import WordPair, pair
from goldsuite.dialtest.rewrites import Wording

_SAME_PLACE = {
    ("at", "in"), ("in", "at"), ("on", "in"), ("in", "on"),
    ("onto", "on"), ("to", "onto"),
}  # fmt: skip
"""Prepositions that can lead to the same place. Not `to` for `onto`: nothing is put to a list."""
_TIME_LABEL = re.compile("time|date", re.IGNORECASE)
_BEFORE_A_NOUN = english.DETERMINERS | {"about", "around"}


def is_garbled(source: Wording, rewrite: Wording) -> bool:
    """Whether it has a fault that comes of translating word by word."""
    edits = (edit for edit in rewrite.edits if edit not in rewrite.vouched)
    return _persons(source) != _persons(rewrite) or any(map(_breaks_grammar, edits))


def shifts_a_role(source: Wording, rewrite: Wording) -> bool:
    """Whether a preposition changes a phrase's role: `from Oslo` is not `of Oslo`."""
    for old, new in (pair(*edit) for edit in rewrite.edits if edit not in rewrite.vouched):
        changed = english.PREPOSITIONS & (set(old.split()) ^ set(new.split()))
        if changed and (old, new) not in _SAME_PLACE:
            return True
    return _before_dates(source) != _before_dates(rewrite)


def only_leads_to_slots(source: Wording, rewrite: Wording) -> bool:
    """Whether all that differs is prepositions of place before slots: `at a pub`, `in a pub`."""
    before = english.words(source.text)
    after = english.words(rewrite.text)
    if len(before) != len(after):
        return False
    starts = {_word_at(source, slot.start) for slot in source.slots or ()}
    changed = [index for index, word in enumerate(before) if word != after[index]]
    return all(
        (before[index], after[index]) in _SAME_PLACE
        and _leads_to(before, index, starts)
        # After the verb it may be a particle, as in `turn on`.
        and ["", "", *before][index] not in english.BEFORE_A_VERB
        for index in changed
    )


def _persons(wording: Wording) -> list[str]:
    """Translators turn the command `play jazz` into the statement `I play jazz`."""
    return sorted(word for word in english.words(wording.text) if word in english.PRONOUNS)


def _breaks_grammar(edit: WordPair) -> bool:
    """Whether it drops, adds or inflects a word, or replaces a word of grammar or a light verb."""
    old, new = pair(*edit)
    if (old, new) in _SAME_PLACE:
        return False
    if not (old and new) or new in (f"{old}s", f"{old}ed", f"{old}ing") or old == f"{new}s":
        return True
    changed = set(english.words(old)) ^ set(english.words(new))
    if changed & english.LIGHT_VERBS:
        return True
    return any(word in english.FUNCTION_WORDS or "'" in word for word in changed)


def _before_dates(wording: Wording) -> list[str]:
    """The prepositions that lead to a time or a number."""
    words = english.words(wording.text)
    timed = (slot for slot in wording.slots or () if _TIME_LABEL.search(slot.label))
    starts = {_word_at(wording, slot.start) for slot in timed}
    starts |= {index for index, word in enumerate(words) if english.is_time_or_number(word)}
    return [
        word
        for index, word in enumerate(words)
        if word in english.PREPOSITIONS and _leads_to(words, index, starts)
    ]


def _word_at(wording: Wording, offset: int) -> int:
    return len(english.words(wording.text[:offset]))


def _leads_to(words: list[str], index: int, starts: set[int]) -> bool:
    return index + 1 in starts or (index + 2 in starts and words[index + 1] in _BEFORE_A_NOUN)
