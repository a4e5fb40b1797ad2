"""Pretrained models of language: what fits in a gap, what follows from what, and translation."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import torch
from torch import Tensor

from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.neural import hub

_LIKELIEST, _NEGLIGIBLE = 500, 1e-4
_CONTEXT = 200
"""Characters on each side of a gap."""
_TRANSLATED_AT_ONCE = 16
_FILLED_AT_ONCE = 16
_REMEMBERED = 1 << 15

Gap = tuple[str, str]
"""The texts before and after it."""


class MaskedModel:
    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = hub.load(name, "MaskedLM")
        self._places = torch.zeros(0, dtype=torch.long)
        """Of the gap, in each text of the batch."""
        # Scoring the vocabulary at every position, and not at the gap alone, doubles the time.
        self._model.get_output_embeddings().register_forward_pre_hook(
            lambda _, inputs: self._at_gaps(inputs[0])
        )
        self._whole_word = cache(self._read_piece)
        self._filled: dict[Gap, dict[str, float]] = {}

    def fillers(self, before: str, after: str) -> dict[str, float]:
        """The likeliest whole words, in lower case, for the gap between two texts."""
        self.prepare([(before, after)])
        return self._filled[before, after]

    def prepare(self, gaps: Iterable[Gap]) -> None:
        """Work out `fillers` for many gaps at once, which is far cheaper than one by one."""
        if len(self._filled) > _REMEMBERED:
            self._filled.clear()
        fresh = [gap for gap in dict.fromkeys(gaps) if gap not in self._filled]
        pieces = {gap: self._tokenizer.encode(self._quoted(*gap)) for gap in fresh}
        fresh.sort(key=lambda gap: len(pieces[gap]))  # Padding costs as much as words do.
        for start in range(0, len(fresh), _FILLED_AT_ONCE):
            batch = fresh[start : start + _FILLED_AT_ONCE]
            rows = self._chances([pieces[gap] for gap in batch])
            for gap, chances in zip(batch, rows, strict=True):
                self._filled[gap] = self._words(chances, opening=not gap[0].strip())

    def _quoted(self, before: str, after: str) -> str:
        """As a quotation it draws what people say, where bare text draws what web pages do."""
        mask = self._tokenizer.mask_token
        left, right = (side.replace(mask, " ") for side in (before[-_CONTEXT:], after[:_CONTEXT]))
        said = " ".join([*left.split(), mask, *right.split()]).rstrip(" .")
        return f'"{said}," I said.'

    def _chances(self, texts: Sequence[list[int]]) -> Tensor:
        """For each text, those of every piece at its gap."""
        tokenizer, device = self._tokenizer, self._model.device
        padded = tokenizer.pad({"input_ids": texts}, padding_side="right", return_tensors="pt")
        places = [text.index(tokenizer.mask_token_id) for text in texts]
        self._places = torch.tensor(places, device=device)
        logits: Tensor = self._model(**padded.to(device)).logits
        return self._at_gaps(logits)[:, 0].softmax(1)

    def _at_gaps(self, states: Tensor) -> Tensor:
        if states.shape[1] == 1:
            return states
        return states.take_along_dim(self._places[:, None, None], dim=1)

    def _words(self, chances: Tensor, opening: bool) -> dict[str, float]:
        likeliest, numbers = chances.topk(min(_LIKELIEST, len(chances)))
        found: dict[str, float] = {}
        for chance, number in zip(likeliest.tolist(), numbers.tolist(), strict=True):
            if chance >= _NEGLIGIBLE and (word := self._whole_word(number, opening)):
                found[word] = found.get(word, 0) + chance
        return found

    def fit(self, text: str, start: int, end: int) -> float:
        """The chance of the word at that span, given the rest. A rare word has none."""
        return self.fillers(text[:start], text[end:]).get(text[start:end].lower(), 0)

    def _read_piece(self, number: int, opening: bool) -> str | None:
        """A piece is a word if that word, on its own, would be read as just this piece."""
        word: str = self._tokenizer.decode([number]).strip()
        spellings = (f" {word}", word) if opening else (f" {word}",)
        pieces = (self._tokenizer.encode(text, add_special_tokens=False) for text in spellings)
        return word.lower() if word.isalpha() and [number] in pieces else None


class Entailment:
    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = hub.load(name, "SequenceClassification")
        labels = {str(label).lower(): n for n, label in self._model.config.id2label.items()}
        if "entailment" not in labels:
            raise InputError(
                f"the model {name} has no label `entailment`", "Name one trained on MNLI or SNLI."
            )
        self._label = labels["entailment"]
        self.chance = lru_cache(maxsize=1 << 15)(self._chance)

    def _chance(self, premise: str, hypothesis: str) -> float:
        encoded = self._tokenizer(premise, hypothesis, truncation=True, return_tensors="pt")
        logits = self._model(**encoded.to(self._model.device)).logits[0]
        return float(logits.softmax(0)[self._label])


class Translation:
    """`prompt` goes before each text, for models such as T5 that are told what to do."""

    def __init__(self, name: str, prompt: str = "") -> None:
        self._tokenizer, self._model = hub.load(name, "Seq2SeqLM")
        self._prompt = f"{prompt}: " if prompt else ""

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> list[str]:
        found: list[str] = []
        for start in range(0, len(texts), _TRANSLATED_AT_ONCE):
            batch = [self._prompt + text for text in texts[start : start + _TRANSLATED_AT_ONCE]]
            encoded: Any = self._tokenizer(
                batch, padding=True, truncation=True, return_tensors="pt"
            )
            room = 2 * encoded["input_ids"].shape[1] + 10
            written = self._model.generate(
                **encoded.to(self._model.device), max_new_tokens=room, num_beams=1, do_sample=False
            )
            found += self._tokenizer.batch_decode(written, skip_special_tokens=True)
        return found


masked_model = cache(MaskedModel)
"""Operators share one copy, and what it has worked out."""
entailment = cache(Entailment)
