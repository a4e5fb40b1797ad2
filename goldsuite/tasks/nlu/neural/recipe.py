"""How a model is to be trained, and the extras that it needs."""

from dataclasses import dataclass
from enum import StrEnum
from importlib.util import find_spec

from goldsuite.model.errors import missing_extra

WEIGHTS = "weights.safetensors"
"""The one file of a built-in model, so that a crash cannot leave halves of two models."""

_EXTRAS = {
    "torch": ("torch", "safetensors"),
    "huggingface": ("torch", "transformers"),
    "generate": ("torch", "transformers", "nltk", "lemminflect"),
}


class Architecture(StrEnum):
    BILSTM = "bilstm"
    LSTM = "lstm"


@dataclass(frozen=True)
class TrainingRecipe:
    architecture: Architecture = Architecture.BILSTM
    seed: int = 0
    epochs: int | None = None
    """None takes twelve, or more for data so small that twelve would be too few steps."""


def require(extra: str, needed_by: str) -> None:
    """Raise the error that names the install command, unless the extra is there."""
    if not all(map(find_spec, _EXTRAS[extra])):
        raise missing_extra(needed_by, extra)
