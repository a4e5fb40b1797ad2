"""Training the built-in model on a golden."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from goldsuite.dialtest.training import Reader, check_output, train_into
from goldsuite.model.progress import SILENT, Progress
from goldsuite.tasks.nlu.neural.recipe import WEIGHTS, TrainingRecipe, require

if TYPE_CHECKING:
    from goldsuite.tasks.nlu.neural.network import Description


def train(
    goldens: Sequence[Path],
    output: Path,
    recipe: TrainingRecipe,
    read: Reader,
    progress: Progress = SILENT,
) -> tuple[int, "Description"]:
    """How many utterances the saved model was trained on, and what it knows."""
    require("torch", "training")
    check_output(output / WEIGHTS, goldens)
    data = [utterance for path in goldens for utterance in read(path)]
    return len(data), train_into(output, data, recipe, progress).description
