"""A system that is a built-in model, as `goldsuite train` saves it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import file_digest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from goldsuite.files.settings import Settings
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError
from goldsuite.model.system import System
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.neural.recipe import WEIGHTS, require

if TYPE_CHECKING:
    from goldsuite.tasks.nlu.neural.prediction import Predictor

_AT_ONCE = 1024


class ModelSettings(Settings):
    model: Annotated[str, Field(min_length=1)]


class ModelSystem(System):
    Settings = ModelSettings
    settings: ModelSettings
    replicable = False  # Torch spreads its work over the cores by itself.

    @property
    def _folder(self) -> Path:
        return self.root / self.settings.model.replace("\\", "/")

    @cached_property
    def _predict(self) -> "Predictor":
        require("torch", "the built-in model")
        from goldsuite.tasks.nlu.neural import prediction, storage

        return prediction.Predictor(storage.load(self._folder))

    def why_not_given(self, name: str) -> str:
        return "This kind of system reads the text alone."

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        for start in range(0, len(cases), _AT_ONCE):
            batch = cases[start : start + _AT_ONCE]
            for case, answer in zip(batch, self._predict([c.text for c in batch]), strict=True):
                yield Outcome.answered(case, self.task.outputs.keep(case, jsonl.body(answer)))

    def public_settings(self) -> Mapping[str, Any]:
        """Weights are seldom committed, so only their hash tells two versions' models apart."""
        if not (path := self._folder / WEIGHTS).is_file():
            return super().public_settings()
        with path.open("rb") as file:
            return {**super().public_settings(), "sha256": file_digest(file, "sha256").hexdigest()}

    def check_isolated(self, today: Path) -> None:
        if not self._folder.resolve().is_relative_to(self.root.resolve()):
            raise InputError(
                f"the model {self.settings.model} is outside the project, so it is the same in "
                "every revision",
                "Keep it in the project: commit it, or train it in the system's `build`.",
            )


PLUGIN = ModelSystem
