"""Intents from a Hugging Face text classifier, and slots from a token classifier."""

import re
from collections.abc import Sequence
from typing import Any

from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.neural import hub, tagging
from goldsuite.tasks.nlu.utterance import Slot, Utterance, chunks

_INTENTS, _SLOTS = "SequenceClassification", "TokenClassification"


class _Classifier:
    def __init__(self, name: str, head: str) -> None:
        self._tokenizer, self._model = hub.load(name, head)
        named = self._model.config.id2label
        self.labels = [str(named[number]) for number in range(len(named))]

    def read(self, text: str) -> tuple[Any, Any]:
        """The encoding and the probabilities of one text: in a batch, they would vary with it."""
        encoded = self._tokenizer(text, return_tensors="pt").to(self._model.device)
        length, most = encoded["input_ids"].shape[1], hub.longest(self._tokenizer, self._model)
        if not 0 < length <= most:
            raise InputError(f"the text has {length:,} tokens, and the model reads 1 to {most:,}")
        return encoded, self._model(**encoded).logits[0].softmax(-1).tolist()


class Classifiers:
    """At most one model for intents and one for slots, told apart by how they were saved."""

    def __init__(self, names: Sequence[str]) -> None:
        self._by_head: dict[str, _Classifier] = {}
        for name in names:
            saved = hub.architecture(name)
            head = next((head for head in (_INTENTS, _SLOTS) if head in saved), None)
            if head is None or head in self._by_head:
                raise InputError(
                    f"the model {name} is {'a second' if head else 'a'} {saved or 'bare encoder'}",
                    "Name one text-classification model, one token-classification model, or both.",
                )
            self._by_head[head] = _Classifier(name, head)

    def __call__(self, text: str) -> Utterance:
        answer = Utterance(text=text)
        if intents := self._by_head.get(_INTENTS):
            _, chances = intents.read(text)
            answer.intent = intents.labels[chances.index(max(chances))]
            answer.intent_probs = tagging.table(intents.labels, chances)
        if slots := self._by_head.get(_SLOTS):
            encoded, rows = slots.read(text)
            words, names = _words(text, encoded), list(map(_tag, slots.labels))
            tags = tuple(names[rows[first].index(max(rows[first]))] for first, _, _ in words)
            answer.slots = [
                Slot(label, words[first][1], words[stop - 1][2])
                for first, stop, label, _ in chunks(tags)
            ]
            answer.tokens = [text[start:end] for _, start, end in words]
            answer.tag_probs = [tagging.table(names, rows[first]) for first, _, _ in words]
        return answer


def _words(text: str, encoded: Any) -> list[tuple[int, int, int]]:
    """Each word's first piece, which such models are trained to tag, and its span."""
    words: dict[int, tuple[int, int, int]] = {}
    for piece, word in enumerate(encoded.word_ids()):
        if word is not None and word not in words:
            start, end = encoded.word_to_chars(word)
            words[word] = piece, end - len(text[start:end].lstrip()), end
    return [(piece, start, end) for piece, start, end in words.values() if start < end]


def _tag(label: str) -> str:
    """Some models have bare labels, where a run of one label is one slot."""
    return label if re.fullmatch(r"O|[BIESLU][-_].+", label) else f"I-{label}"
