"""What a suite's own cases show of its words: which carry an intent, and which fill a slot."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from goldsuite.dialtest import english
from goldsuite.dialtest.rewrites import Wording

Intent = str | None

# A word carries an intent if it is in this share of its cases, and has this share of its use there.
_COMMON, _PECULIAR = 0.1, 0.6
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[^\W_]+")


class Lexicon:
    def __init__(self, wordings: Iterable[Wording]) -> None:
        self.wordings = list(wordings)
        self.words: set[str] = set()
        self._cases: Counter[Intent] = Counter()
        self._free: defaultdict[str, Counter[Intent]] = defaultdict(Counter)
        self._values: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._labels: defaultdict[Intent, set[str]] = defaultdict(set)
        for wording in self.wordings:
            self._learn(wording)
        self._names = {i: {p.lower() for p in _NAME_PART.findall(i or "")} for i in self._cases}

    def _learn(self, wording: Wording) -> None:
        self.words.update(english.words(wording.text))
        self._cases[wording.intent] += 1
        for word in set(english.words(" ".join(free[0] for free in wording.free_words()))):
            self._free[word][wording.intent] += 1
        for slot in wording.slots or ():
            value = " ".join(english.words(wording.text[slot.start : slot.end]))
            self._values[value][slot.label] += 1
            self._labels[wording.intent].add(slot.label)

    def carried(self, word: str) -> Intent:
        """The intent that the word is a sign of, if any."""
        if word in english.FUNCTION_WORDS or word not in self._free or len(self._cases) < 2:
            return None
        rates = {intent: count / self._cases[intent] for intent, count in self._free[word].items()}
        intent = max(rates, key=rates.__getitem__)
        common = self._free[word][intent] > 1 and rates[intent] >= _COMMON
        return intent if common and rates[intent] >= _PECULIAR * sum(rates.values()) else None

    def carries(self, word: str, intent: Intent) -> bool:
        """Whether it is a sign of that intent, or a part of its name: `play` in PlayMusic."""
        named = word in self._names.get(intent, ()) and word not in english.FUNCTION_WORDS
        return named or (intent is not None and self.carried(word) == intent)

    def is_value(self, phrase: str, intent: Intent) -> bool:
        """Whether the suite has it more often as a slot of this intent than outside slots."""
        filled = self._values.get(phrase) or Counter()
        as_value = sum(count for label, count in filled.items() if label in self._labels[intent])
        return as_value > (self._free[phrase].total() if phrase in self._free else 0)
