"""DialTest: rewriting utterances while keeping their labels, toward where a model is unsure."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Plan:
    """How to search."""

    budget: int = 1000
    seed: int = 0
    guided: bool = True
    threshold: float = 0.01
    depth: int = 3
    plain: bool = False
    """Guide by the paper's rule alone: choose at random, and keep what raises the impurity."""


@dataclass(frozen=True, kw_only=True)
class Models:
    """What the operators that need a model are to use."""

    masked: str = "distilbert/distilbert-base-uncased"
    entailment: str = "cross-encoder/nli-MiniLM2-L6-H768"
    pivots: Sequence[str] = ()
    pivot_commands: Sequence[str] = ()
