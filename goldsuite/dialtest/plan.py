"""How to search for variants, and with which models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

USUAL_OPERATORS = ("typo", "case", "punctuation", "filler")
"""Those of an NLU suite that need no model."""

REPEAT = 5
"""How many seeds `retrain` trains on each side."""

Step = Callable[[Sequence[str]], list[str]]
"""A text for each text: one leg of a round trip, or a language model's answers."""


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
    chat: Step | None = None
    """Puts questions to a chat server. An answer is empty where there is none."""
