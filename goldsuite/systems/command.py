"""A system that is a program: inputs on its stdin or in a file, answers on stdout or in a file."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from pydantic import Field

from goldsuite import formats
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.model.system import System
from goldsuite.model.text import one_line, squeezed
from goldsuite.pairing import pair_alike
from goldsuite.settings import Encoding, Settings


class CommandSettings(Settings):
    command: Annotated[list[str], Field(min_length=1)]
    input: Literal["text", "conllu", "jsonl"] = "text"
    output: str | None = None
    encoding: Encoding = "utf-8"
    timeout: Annotated[float, Field(gt=0)] = 30
    startup: Annotated[float, Field(ge=0)] = 60


class CommandSystem(System):
    Settings = CommandSettings
    settings: CommandSettings
    tasks = ("parse", "nlu")

    def _input(self, case: Case) -> str:
        if self.settings.input == "conllu":
            return self.task.tokens(case)
        if self.settings.input == "jsonl":
            return json.dumps({"id": case.id, "text": case.text}, ensure_ascii=False) + "\n"
        return one_line(case.text) + "\n"

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        settings = self.settings
        try:
            done = subprocess.run(
                settings.command,
                input="".join(map(self._input, cases)),
                capture_output=True,
                encoding=settings.encoding,
                cwd=self.root,
                timeout=settings.startup + settings.timeout * len(cases),
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise NoVerdictError(f"the system would not run: {error}") from None
        format = formats.named(settings.output or self.task.default_output)
        records = list(format.read_printed(done.stdout))
        pairs = pair_alike(
            [case.id for case in cases],
            [squeezed(case.text) for case in cases],
            [record.id for record in records],
            [self.task.characters(record.text, record.body) for record in records],
            resegment=self.task.resegments,
        )
        left = dict(enumerate(cases))
        for ours, theirs in pairs:
            first, *rest = (left.pop(i) for i in ours)
            try:
                output = self.task.keep(first, "".join(records[j].body for j in theirs))
            except InputError as error:
                yield from (Outcome.failed(case, error.cause) for case in (first, *rest))
            else:
                yield Outcome.answered(first, output)
                yield from (Outcome(case.id, case.text, joined=True) for case in rest)
        yield from (
            Outcome.failed(case, f"no output. {done.stderr[-500:]}") for case in left.values()
        )


PLUGIN = CommandSystem
