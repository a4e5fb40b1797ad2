"""A system that is a Python function."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir
from importlib import import_module
from typing import Annotated

from pydantic import Field

from goldsuite import formats
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError
from goldsuite.model.system import System
from goldsuite.settings import Settings


class PythonSettings(Settings):
    python: Annotated[str, Field(pattern=r"^[\w.]+:[\w.]+$")]
    output: str | None = None
    timeout: Annotated[float, Field(gt=0)] = 30
    startup: Annotated[float, Field(ge=0)] = 60


class PythonSystem(System):
    Settings = PythonSettings
    settings: PythonSettings

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        module, _, name = self.settings.python.partition(":")
        sys.path.insert(0, str(self.root))
        with chdir(self.root):
            answers = getattr(import_module(module), name)([case.text for case in cases])
        format = formats.named(self.settings.output or self.task.default_output)
        for case, answer in zip(cases, answers, strict=True):
            printed = answer if isinstance(answer, str) else json.dumps(answer)
            try:
                output = "".join(record.body for record in format.read_printed(printed))
                yield Outcome.answered(case, self.task.keep(case, output))
            except InputError as error:
                yield Outcome.failed(case, error.cause)


PLUGIN = PythonSystem
