"""Answers from the built-in model."""

from collections.abc import Sequence
from copy import deepcopy

import torch

from goldsuite.tasks.nlu.neural import tagging
from goldsuite.tasks.nlu.neural.network import Network, batches, device
from goldsuite.tasks.nlu.utterance import Utterance

_BATCH = 128


class Predictor:
    def __init__(self, network: Network) -> None:
        # In single precision, the size of a batch would now and then change a recorded digit.
        self._network = deepcopy(network).double().to(device()).eval()
        self._description = network.description
        self._tags = tagging.tag_names(network.description.labels)

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> list[Utterance]:
        network, intents = self._network, self._description.intents
        answers = [Utterance(text=text) for text in texts]
        places = [tagging.tokenize(text) for text in texts]
        tokens = [[t[a:b] for a, b in own] for t, own in zip(texts, places, strict=True)]
        for group in batches([len(own) for own in tokens], _BATCH):
            rows = torch.stack([network.encode(tokens[index]) for index in group])
            intent_scores, tag_scores = network(rows.to(device()))
            chances = intent_scores.softmax(1).tolist()
            paths = network.crf.best(tag_scores).tolist()
            marginals = network.crf.marginals(tag_scores).tolist()
            for index, own, path, tables in zip(group, chances, paths, marginals, strict=True):
                answer, count = answers[index], len(tokens[index])
                if intents:
                    answer.intent = intents[own.index(max(own))]
                    answer.intent_probs = tagging.table(intents, own)
                answer.slots = tagging.to_slots(
                    places[index], path[:count], self._description.labels
                )
                if self._description.labels:
                    answer.tokens = tokens[index]
                    answer.tag_probs = [tagging.table(self._tags, row) for row in tables[:count]]
        return answers
