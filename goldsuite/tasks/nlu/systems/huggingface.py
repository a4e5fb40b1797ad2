"""A system made of Hugging Face models: a text classifier, a token classifier, or both."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from goldsuite.files.settings import Names, Settings
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError
from goldsuite.model.system import System
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.neural.recipe import require

if TYPE_CHECKING:
    from goldsuite.tasks.nlu.neural.classifiers import Classifiers


class HuggingFaceSettings(Settings):
    huggingface: Annotated[Names, Field(min_length=1, max_length=2)]


class HuggingFaceSystem(System):
    Settings = HuggingFaceSettings
    settings: HuggingFaceSettings
    replicable = False  # Torch spreads its work over the cores by itself.

    def _folder(self, name: str) -> Path:
        return (self.root / name.replace("\\", "/")).resolve()

    @cached_property
    def _classify(self) -> "Classifiers":
        require("huggingface", "a Hugging Face system")
        from goldsuite.tasks.nlu.neural.classifiers import Classifiers

        folders = {name: self._folder(name) for name in self.settings.huggingface}
        return Classifiers([str(path) if path.exists() else name for name, path in folders.items()])

    def why_not_given(self, name: str) -> str:
        return "This kind of system reads the text alone."

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        classify = self._classify
        for case in cases:
            try:
                output = self.task.outputs.keep(case, jsonl.body(classify(case.text)))
            except InputError as error:
                yield Outcome.failed(case, error.cause)
            else:
                yield Outcome.answered(case, output)

    def check_isolated(self, today: Path) -> None:
        def versioned(name: str) -> bool:
            # The revision's own folder may be yet to be built.
            is_folder = self._folder(name).exists() or (today / name.replace("\\", "/")).exists()
            return is_folder and self._folder(name).is_relative_to(self.root.resolve())

        if not any(map(versioned, self.settings.huggingface)):
            raise InputError(
                "the models are on the Hub or outside the project, so no revision changes them",
                "Keep one in the project: commit it, or make it in the system's `build`.",
            )


PLUGIN = HuggingFaceSystem
