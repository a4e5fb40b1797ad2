"""Intents from a Hugging Face text classifier, and slots from a token classifier."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.neural import hub, tagging
from goldsuite.tasks.nlu.utterance import Slot, Utterance, chunks

_INTENTS, _SLOTS = "SequenceClassification", "TokenClassification"
_HOLDS = 0.5
_SPACE_MARK = "\u2581"


class _Classifier:
    def __init__(self, name: str, head: str) -> None:
        self._tokenizer, self._model = hub.load(name, head)
        named = self._model.config.id2label
        self.labels = [str(named[number]) for number in range(len(named))]
        is_multi_label = self._model.config.problem_type == "multi_label_classification"
        # As in the pipeline of transformers, each label then holds or not by itself.
        self.gives_set = head == _INTENTS and (is_multi_label or len(named) == 1)

    def read(self, text: str) -> tuple[Any, Any]:
        """The encoding and the probabilities of one text: in a batch, they would vary with it."""
        encoded = self._tokenizer(text, return_tensors="pt").to(self._model.device)
        length, most = encoded["input_ids"].shape[1], hub.longest(self._tokenizer, self._model)
        if not 0 < length <= most:
            raise InputError(f"the text has {length:,} tokens, and the model reads 1 to {most:,}")
        logits = self._model(**encoded).logits[0]
        return encoded, (logits.sigmoid() if self.gives_set else logits.softmax(-1)).tolist()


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
            if intents.gives_set:
                both = zip(intents.labels, chances, strict=True)
                answer.set_intents(label for label, chance in both if chance > _HOLDS)
            else:
                answer.intent = intents.labels[chances.index(max(chances))]
            answer.intent_probs = tagging.table(intents.labels, chances)
        if slots := self._by_head.get(_SLOTS):
            encoded, rows = slots.read(text)
            names = list(map(_tag, slots.labels))
            likeliest = [names[row.index(max(row))] for row in rows]
            words = _words(text, encoded, lambda piece: likeliest[piece] == "O")
            tags = tuple(likeliest[word.piece] for word in words)
            answer.slots = [
                Slot(label, words[first].start, words[stop - 1].end)
                for first, stop, label, _ in chunks(tags)
            ]
            answer.tokens = [text[start:end] for _, start, end in words]
            answer.tag_probs = [tagging.table(names, rows[first]) for first, _, _ in words]
        return answer


class _Word(NamedTuple):
    piece: int
    """The one that is tagged: such models are trained on a word's first."""
    start: int
    end: int


def _words(text: str, encoded: Any, is_outside: Callable[[int], bool]) -> list[_Word]:
    """The words that the pieces spell, by their offsets.

    SentencePiece parts words at spaces alone, so a sign or a Chinese character begins one too.
    """
    starts = {start for start, _ in tagging.tokenize(text)}
    words: list[_Word] = []
    previous = mark = None
    for piece, (word, token) in enumerate(zip(encoded.word_ids(), encoded.tokens(), strict=True)):
        if word is None:
            continue
        start, end = encoded.token_to_chars(piece)
        start = end - len(text[start:end].lstrip())
        if token == _SPACE_MARK or start == end:
            # A lone mark is the first piece of the word after it, whose offsets it may borrow.
            mark = piece if token == _SPACE_MARK and not is_outside(piece) else None
            continue
        is_new = word != previous or start in starts
        if not words or (is_new and start >= words[-1].end):
            words.append(_Word(piece if mark is None else mark, start, end))
        else:
            words[-1] = words[-1]._replace(end=max(end, words[-1].end))
        previous = word
        mark = None
    return words


def _tag(label: str) -> str:
    """Some models have bare labels, where a run of one label is one slot."""
    return label if re.fullmatch(r"O|[BIESLU][-_].+", label) else f"I-{label}"
