"""Shorter utterances with the same intent and slots."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import groupby, pairwise

from msgspec.structs import replace

from goldsuite.model.cases import Case
from goldsuite.model.divergences import Divergence
from goldsuite.model.shrinking import Kept, Mistake, Span, WordCutter, word_spans
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.utterance import Slot, Utterance, locate

_FEWEST_USES = 5
_LEAST_SHARE = 0.5


class IntentCues:
    """How far each word of a golden speaks for an intent."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self._intents: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        for case in cases:
            if case.golden:
                intent = jsonl.utterance(case.golden).intent
                for word in set(case.text.casefold().split()):
                    self._intents[word][intent] += 1

    def strength(self, word: str, intent: str) -> float:
        """The share of its utterances that have the intent; 0 if that says little."""
        intents = self._intents[word.casefold()]
        share = intents[intent] / (intents.total() + 1)
        return share if intents[intent] >= _FEWEST_USES and share > _LEAST_SHARE else 0


class UtteranceCutter(WordCutter):
    """Drops words outside the slots. The one that speaks most for the intent stays too."""

    def __init__(self, cues: IntentCues, case: Case) -> None:
        self._gold = gold = jsonl.utterance(case.golden)
        super().__init__(replace(case, text=gold.text), _spans(gold))
        self._slots = gold.all_slots()
        self._places = [self._words_of(slot) for slot in self._slots]
        self.pinned = frozenset().union(*self._places)
        if not all(self._places):  # Nothing tells which words such a slot's value comes from.
            self.pinned = frozenset(range(len(self.words)))
        free = [word for word in range(len(self.words)) if word not in self.pinned]
        strengths = {word: cues.strength(self.words[word], gold.intent or "") for word in free}
        if any(strengths.values()):
            self.pinned |= {max(strengths, key=strengths.__getitem__)}

    def _words_of(self, slot: Slot) -> list[int]:
        """For a slot with no span, those that spell its value."""
        start, stop = slot.start, slot.end
        if not slot.has_span:
            value = str(slot.value).lower()
            start = self._gold.text.lower().find(value)
            stop = start + len(value) if start >= 0 else start
        return [n for n, (first, last) in enumerate(self.spans) if first < stop and start < last]

    def case(self, kept: Kept) -> Case:
        text, starts = self.layout(kept)
        gold = self._gold
        smaller = Utterance(
            text=text, intent=gold.intent, listed_intents=gold.listed_intents, context=gold.context
        )
        if gold.tokens:
            smaller.tokens = [gold.tokens[word] for word in sorted(kept)]
        if gold.tags is not None and gold.slots is None:
            smaller.tags = self._tags(kept)
        elif gold.has_slots:
            placed = zip(self._slots, self._places, strict=True)
            smaller.slots = [self._moved(slot, words, starts) for slot, words in placed]
        return Case("", text, golden=jsonl.body(smaller), context=self.original.context)

    def _tags(self, kept: Kept) -> list[str]:
        """Made anew, since two slots of one label may now be neighbours."""
        tags = dict.fromkeys(sorted(kept), "O")
        for slot, words in zip(self._slots, self._places, strict=True):
            tags |= {word: f"{'B' if word == words[0] else 'I'}-{slot.label}" for word in words}
        return list(tags.values())

    def _moved(self, slot: Slot, words: list[int], starts: dict[int, int]) -> Slot:
        if not (slot.has_span and words):
            return slot
        first, last = words[0], words[-1]
        start = starts[first] + max(slot.start - self.spans[first][0], 0)
        end = starts[last] + min(slot.end - self.spans[last][0], len(self.words[last]))
        return replace(slot, start=start, end=end)

    def mistakes(self, kept: Kept, divergence: Divergence) -> list[Mistake]:
        """No slot is ever dropped, so a divergence's place holds as it is."""
        d = divergence
        is_at_slot = d.kind.startswith("slot-") and d.place >= 0
        words = self._places[d.place] if is_at_slot else []
        return [Mistake((d.kind, d.place, d.at, d.gold, d.test), words[0] if words else None)]

    def shape(self, kept: Kept) -> Hashable:
        """Its words, with each slot's label in place of its value."""
        placed = zip(self._slots, self._places, strict=True)
        labels = {word: f"[{slot.label}]" for slot, words in placed for word in words}
        pieces = (labels.get(word) or self.words[word].casefold() for word in sorted(kept))
        return tuple(piece for piece, _ in groupby(pieces))


def _spans(gold: Utterance) -> list[Span]:
    """Its tokens. Without any, a slot's edge parts words too, as in a script with no spaces."""
    if gold.tokens:
        return locate(gold.tokens, gold.text)
    edges = {edge for slot in gold.spans() for edge in (slot.start, slot.end)}
    found: list[Span] = []
    for start, stop in word_spans(gold.text):
        inner = (e for e in edges if start < e < stop and gold.text[e - 1 : e + 1].isalpha())
        found += pairwise([start, *sorted(inner), stop])
    return found
