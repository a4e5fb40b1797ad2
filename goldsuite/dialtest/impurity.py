"""Gini impurity: how unsure a system is of an answer, from 0 for certain toward 1."""

from collections.abc import Mapping
from math import prod

from goldsuite.tasks.nlu.utterance import Utterance


def gini(answer: Utterance, with_slots: bool = False) -> float | None:
    """1 − Σp² over the intents; None if the answer has no probabilities.

    `with_slots` takes it over the intent and the least certain token's tag together.
    """
    purities = [_purity(answer.intent_probs)] if answer.intent_probs else []
    if with_slots and (tables := [table for table in answer.tag_probs or () if table]):
        purities.append(min(map(_purity, tables)))
    if not purities:
        return None
    return round(1 - prod(purities), 6)


def _purity(table: Mapping[str, float]) -> float:
    chances = [max(chance, 0.0) for chance in table.values()]
    total = max(sum(chances), 1.0)  # Some systems give scores that sum to more than one.
    return sum((chance / total) ** 2 for chance in chances)
