"""Training the built-in model. On one machine, the same data and seed give the same weights."""

from collections.abc import Sequence
from math import ceil
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn

from goldsuite.model.progress import SILENT, Progress
from goldsuite.tasks.nlu.neural import tagging
from goldsuite.tasks.nlu.neural.network import (
    UNKNOWN,
    Description,
    Network,
    batches,
    device,
    folded,
)
from goldsuite.tasks.nlu.neural.recipe import TrainingRecipe
from goldsuite.tasks.nlu.utterance import Utterance

_BATCH, _RATE = 48, 6e-3
_EPOCHS, _FEWEST_STEPS = 12, 100
_UNSCORED = -100
# Words are hidden at these rates, so that the model learns to read a new name from its context.
_HIDDEN_OUTSIDE, _HIDDEN_IN_SLOTS = 0.03, 0.25


class _Example(NamedTuple):
    rows: Tensor
    intent: int
    tags: Tensor
    has_slots: bool


def train(
    utterances: Sequence[Utterance], recipe: TrainingRecipe, progress: Progress = SILENT
) -> Network:
    """Where an utterance has no intent or no slots, that part of its loss is masked."""
    torch.manual_seed(recipe.seed % 2**63)
    network = Network(_describe(utterances, recipe)).to(device())
    examples = _examples(utterances, network)
    epochs, shuffler = network.description.epochs, Random(recipe.seed)
    steps = epochs * len(list(batches([len(example.rows) for example in examples], _BATCH)))
    optimizer = torch.optim.Adam(network.parameters(), _RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda done: 1 - done / steps)
    with progress.counting(f"training on {device().type}", steps) as step:
        for _ in range(epochs):
            shuffler.shuffle(examples)
            groups = list(batches([len(example.rows) for example in examples], _BATCH))
            shuffler.shuffle(groups)
            for group in groups:
                optimizer.zero_grad()
                _loss(network, [examples[i] for i in group]).backward()  # type: ignore[no-untyped-call]
                nn.utils.clip_grad_norm_(network.lstm.parameters(), 5)
                optimizer.step()
                schedule.step()
                step(1)
    return network.eval()


def vocabulary(utterances: Sequence[Utterance]) -> list[str]:
    """The words that a model trained on them knows."""
    return sorted({folded(token) for utterance in utterances for token in _tokens(utterance)[1]})


def _describe(utterances: Sequence[Utterance], recipe: TrainingRecipe) -> Description:
    labels = {tagging.label_of(slot) for utterance in utterances for slot in utterance.spans()}
    return Description(
        architecture=recipe.architecture,
        seed=recipe.seed,
        epochs=recipe.epochs or max(_EPOCHS, ceil(_FEWEST_STEPS / ceil(len(utterances) / _BATCH))),
        words=vocabulary(utterances),
        intents=sorted({u.intent for u in utterances if u.intent is not None}),
        labels=sorted(labels, key=repr),
    )


def _tokens(utterance: Utterance) -> tuple[list[tagging.Place], list[str]]:
    edges = (edge for slot in utterance.spans() for edge in (slot.start, slot.end))
    places = tagging.tokenize(utterance.text, edges)
    return places, [utterance.text[start:end] for start, end in places]


def _examples(utterances: Sequence[Utterance], network: Network) -> list[_Example]:
    intents = {intent: number for number, intent in enumerate(network.description.intents)}
    labels = {label: number for number, label in enumerate(network.description.labels)}
    examples = []
    for utterance in utterances:
        places, tokens = _tokens(utterance)
        has_slots = utterance.has_slots and not (
            utterance.has_spanless or tagging.overlapping(utterance)
        )
        tags = tagging.to_tags(places, utterance.spans() if has_slots else (), labels) or [0]
        intent = _UNSCORED if utterance.intent is None else intents[utterance.intent]
        examples.append(_Example(network.encode(tokens), intent, torch.tensor(tags), has_slots))
    return examples


def _loss(network: Network, batch: Sequence[_Example]) -> Tensor:
    rows = torch.stack([example.rows for example in batch]).to(device())
    tags = torch.stack([example.tags for example in batch]).to(device())
    intents = torch.tensor([example.intent for example in batch], device=device())
    has_slots = torch.tensor([example.has_slots for example in batch], device=device())
    rate = torch.where(tags > 0, _HIDDEN_IN_SLOTS, _HIDDEN_OUTSIDE)
    rows[..., 0].masked_fill_(torch.rand_like(rate) < rate, UNKNOWN)
    intent_scores, tag_scores = network(rows)
    intent_loss = nn.functional.cross_entropy(
        intent_scores, intents, ignore_index=_UNSCORED, reduction="sum"
    )
    return (intent_loss + (network.crf.loss(tag_scores, tags) * has_slots).sum()) / _BATCH
