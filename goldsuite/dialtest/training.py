"""Reading NLU goldens as training data, and training the built-in model on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from goldsuite.files import disk
from goldsuite.formats import recognition
from goldsuite.model.errors import InputError, counted
from goldsuite.model.progress import Progress
from goldsuite.suites import ownership
from goldsuite.suites.cases import Cases, read_golden
from goldsuite.tasks.nlu.neural import tagging
from goldsuite.tasks.nlu.neural.recipe import TrainingRecipe
from goldsuite.tasks.nlu.task import NluTask, golden
from goldsuite.tasks.nlu.utterance import Utterance

if TYPE_CHECKING:
    from goldsuite.tasks.nlu.neural.network import Network


@dataclass(frozen=True)
class Reader:
    """Reads NLU goldens of any format."""

    input_format: str | None = None
    encoding: str | None = None

    def __call__(self, path: Path) -> list[Utterance]:
        parts = recognition.parts(path, self.input_format, self.encoding, "nlu")
        return utterances(read_golden(parts, NluTask()))


def utterances(cases: Cases, chosen: Iterable[int] | None = None) -> list[Utterance]:
    """The goldens of NLU cases, each with its case's id and tags."""
    found = []
    for index in range(len(cases)) if chosen is None else chosen:
        case = cases[index]
        try:
            utterance = golden(case)
        except InputError as error:
            raise error.at(*cases.place(index)) from None
        utterance.id, utterance.case_tags = case.id, list(case.tags) or None
        found.append(utterance)
    return found


def check_output(output: Path, inputs: Sequence[Path]) -> None:
    """Refuse, before the work and not after, a place that cannot or must not be written."""
    disk.protect(inputs, output)
    ownership.protect_data(output, inputs)
    with disk.writing_to(output):
        TemporaryFile(dir=next(p for p in output.absolute().parents if p.exists())).close()


def train_into(
    folder: Path, data: Sequence[Utterance], recipe: TrainingRecipe, progress: Progress
) -> "Network":
    from goldsuite.tasks.nlu.neural import storage, training

    if masked := sum(map(tagging.overlapping, data)):
        progress.note(
            f"Only the intent is learnt from {counted(masked, 'case')} whose slots overlap."
        )
    network = training.train(data, recipe, progress)
    storage.save(network, folder)
    return network
