"""The built-in model's network: an embedding, an LSTM, and heads for the intent and the slots."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from zlib import crc32

import torch
from msgspec import Struct
from torch import Tensor, nn

from goldsuite.model.text import composed
from goldsuite.tasks.nlu.neural.crf import Crf
from goldsuite.tasks.nlu.neural.recipe import Architecture
from goldsuite.tasks.nlu.neural.tagging import Label

UNKNOWN = 0
_WORD_WIDTH, _SPELLING_WIDTH, _STATE_WIDTH = 96, 64, 256
_BUCKETS, _FEATURES = 8192, 14
_DROPOUT = 0.35


class Description(Struct, frozen=True, kw_only=True):
    """All that a model needs besides its weights, and how it was trained."""

    architecture: Architecture
    seed: int
    epochs: int
    words: list[str]
    intents: list[str]
    labels: list[Label]


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def folded(token: str) -> str:
    return composed(token).lower()


@lru_cache(maxsize=1 << 16)
def _spelling(token: str) -> tuple[int, ...]:
    """Hashes of the shape, the ends and the trigrams: all there is to go by for a new name."""
    word = f"<{folded(token)}>"
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" for c in composed(token))
    shape = f"{len(token)} digits" if token.isdigit() else "".join(k for k, _ in groupby(kinds))
    trigrams = (word[start : start + 3] for start in range(min(len(word) - 2, _FEATURES)))
    features = [f" {shape}", word[:4], word[-4:], word[-3:], *trigrams][:_FEATURES]
    hashes = [1 + crc32(feature.encode(errors="replace")) % _BUCKETS for feature in features]
    return (*hashes, *[0] * (_FEATURES - len(hashes)))


def batches(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Indices, in groups of one length. With no padding, no answer depends on its neighbours."""
    alike = defaultdict(list)
    for index, length in enumerate(lengths):
        alike[length].append(index)
    for group in alike.values():
        yield from (group[start : start + size] for start in range(0, len(group), size))


class Network(nn.Module):
    def __init__(self, description: Description) -> None:
        super().__init__()
        self.description = description
        self._numbers = {word: number for number, word in enumerate(description.words, 1)}
        both_ways = description.architecture == Architecture.BILSTM
        tags = 1 + 2 * len(description.labels)
        self.words = nn.Embedding(1 + len(description.words), _WORD_WIDTH)
        self.spellings = nn.EmbeddingBag(1 + _BUCKETS, _SPELLING_WIDTH, mode="sum")
        self.lstm = nn.LSTM(
            _WORD_WIDTH + _SPELLING_WIDTH,
            _STATE_WIDTH // 2 if both_ways else _STATE_WIDTH,
            batch_first=True,
            bidirectional=both_ways,
        )
        self.dropout = nn.Dropout(_DROPOUT)
        self.intent_head = nn.Linear(_STATE_WIDTH, max(1, len(description.intents)))
        self.slot_head = nn.Linear(_STATE_WIDTH, tags)
        self.slot_prior = nn.Linear(_STATE_WIDTH, tags)
        self.crf = Crf(tags)
        nn.init.normal_(self.words.weight, std=0.1)
        nn.init.normal_(self.spellings.weight, std=0.03)

    def encode(self, tokens: Sequence[str]) -> Tensor:
        """A row for each token: its word's number, then its spelling. No token reads as a space."""
        return torch.tensor(
            [(self._numbers.get(folded(t), UNKNOWN), *_spelling(t)) for t in tokens or [" "]]
        )

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The scores of the intents and of each token's tags, for utterances of one length."""
        features = rows[..., 1:].flatten(0, 1)
        present = (features > 0).to(self.spellings.weight.dtype)
        spelled = self.spellings(features, per_sample_weights=present).unflatten(0, rows.shape[:2])
        states, _ = self.lstm(self.dropout(torch.cat([self.words(rows[..., 0]), spelled], 2)))
        whole = self.dropout(states.amax(1))
        tags = self.slot_head(self.dropout(states)) + self.slot_prior(whole)[:, None]
        return self.intent_head(whole), tags
