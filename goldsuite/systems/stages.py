"""A pipeline of commands, each of which reads what the one before it printed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from msgspec.structs import replace
from pydantic import AfterValidator, Field

from goldsuite import plugins
from goldsuite.files.settings import Encoding, Settings, refusal
from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.model.stages import STAGE_NAME, stage_failure
from goldsuite.model.task import Task
from goldsuite.systems.answers import FormatName
from goldsuite.systems.command import CommandSettings, CommandSystem
from goldsuite.systems.kept_columns import KeptColumns
from goldsuite.systems.process.local import LocalSettings, LocalSystem
from goldsuite.systems.process.splitting import Split, Splitter

_MOST_CASES = 2000
"""That go through all the stages together. An interruption loses that many."""
_MOST_LINES = 1000


def _stage_name(name: str) -> str:
    if not STAGE_NAME.fullmatch(name):
        raise refusal(f"{name!r} cannot name a stage", "Use letters, digits, - and _.")
    return name


class StageSettings(Settings):
    name: Annotated[str, AfterValidator(_stage_name)]
    command: Annotated[list[str], Field(min_length=1)]
    split: Split | None = None


def _distinct(stages: list[StageSettings]) -> list[StageSettings]:
    names = [stage.name for stage in stages]
    if twice := [name for name in names if names.count(name) > 1]:
        raise refusal(f"two stages are called {twice[0]!r}", "Give each a name of its own.")
    return stages


class PipelineSettings(LocalSettings):
    input: Literal["text", "conllu", "jsonl"] = "text"
    keep: KeptColumns = Field(default_factory=list)
    output: FormatName | None = None
    encoding: Encoding = "utf-8"
    split: Split | None = None
    """Of the stages that have none of their own."""


class StagesSettings(PipelineSettings):
    stages: Annotated[list[StageSettings], Field(min_length=1), AfterValidator(_distinct)]


class Stage(CommandSystem):
    """One command. A case's text is its input and an output is its answer, both as printed."""

    drops_banners = False

    def __init__(self, settings: CommandSettings, task: Task, root: Path) -> None:
        super().__init__(settings, task, root)
        if settings.split is None:
            self._lines_an_answer = _MOST_LINES

    @property
    def in_brackets(self) -> bool:
        return self.settings.split == "brackets"

    def input_of(self, case: Case) -> str:
        return case.text

    def _cut_answers(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        return Splitter(self, self.settings.split).answer(cases)

    def outcome(self, case: Case, answer: str, seconds: float) -> Outcome:
        try:
            self._check_decoded(answer, [case])
        except InputError as error:
            return Outcome.failed(case, self._malformed(error))
        ends = {"line": "\n", "paragraph": "\n\n", "echo": "\n", "process": "\n"}
        return Outcome.answered(case, answer + ends.get(self.settings.split or "", ""), seconds)


class Pipeline(LocalSystem):
    """Each stage answers all the cases that have come so far, and then the next one starts."""

    Settings: ClassVar[type[PipelineSettings]] = StagesSettings
    settings: PipelineSettings

    def __init__(self, settings: PipelineSettings, task: Task, root: Path) -> None:
        super().__init__(settings, task, root)
        kind = plugins.find("systems", "command", task.name)
        if kind is None or kind.answer is not CommandSystem.answer:
            cause = f"a system with stages cannot serve the {task.name} task"
            raise InputError(cause, "Give it one `command`, such as a script that runs them.")
        self._ends: CommandSystem = kind(self._as_command(["stages"], "line"), self.task, root)
        """It writes the first stage's input and reads the last one's output, as its task does."""
        self._running: Stage | None = None

    def listed(self) -> Sequence[StageSettings]:
        assert isinstance(self.settings, StagesSettings)
        return self.settings.stages

    @property
    def folder(self) -> Path:
        """Where the commands run."""
        return self.root

    @classmethod
    def commands(cls, settings: Any, root: Path) -> Sequence[Sequence[str]]:
        return [stage.command for stage in settings.stages]

    @cached_property
    def _stages(self) -> dict[str, Stage]:
        made = {}
        for own in self.listed():
            settings = self._as_command(own.command, own.split or self.settings.split)
            made[own.name] = stage = Stage(settings, self.task, self.folder)
            stage.name = f"the stage {own.name}"
        return made

    def _as_command(self, command: list[str], split: Split | None) -> CommandSettings:
        shared = {name: getattr(self.settings, name) for name in PipelineSettings.model_fields}
        return CommandSettings.model_validate(shared | {"command": command, "split": split})

    def why_not_given(self, name: str) -> str:
        return self._ends.why_not_given(name)

    def check_isolated(self, today: Path) -> None:
        for stage in self._stages.values():
            stage.check_isolated(today)

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        for first in range(0, len(cases), _MOST_CASES):
            yield from self._through_all(cases[first : first + _MOST_CASES])

    def _through_all(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        printed: dict[str, dict[str, str]] = {case.id: {} for case in cases}
        seconds = dict.fromkeys(printed, 0.0)
        reasons: dict[str, str] = {}
        inputs = {case.id: self._first_input(case) for case in cases}
        for name, stage in self._stages.items():
            waiting = [Case(id, text) for id, text in inputs.items() if id not in reasons]
            for outcome in self._asked(name, stage, waiting):
                if outcome.status is Status.ANSWERED:
                    inputs[outcome.id] = outcome.output
                    printed[outcome.id][name] = _as_recorded(outcome.output, stage)
                    seconds[outcome.id] += outcome.seconds or 0
                else:
                    reasons[outcome.id] = stage_failure(name, outcome.reason)
        for case in cases:
            if case.id in reasons:
                yield Outcome.failed(case, reasons[case.id])
            else:
                yield self._outcome(case, printed[case.id], seconds[case.id])

    def _first_input(self, case: Case) -> str:
        if next(iter(self._stages.values())).in_brackets and self.settings.input == "text":
            return f" {case.text}\n"
        return self._ends.input_of(case)

    def _asked(self, name: str, stage: Stage, cases: Sequence[Case]) -> list[Outcome]:
        with self._starting:
            self._check_open()
            self._running = stage
        stage.environment = self.environment
        stage.run_number = self.run_number
        try:
            return list(stage.answer(cases))
        except NoVerdictError as error:
            raise NoVerdictError(stage_failure(name, error.cause), error.cure) from None

    def _outcome(self, case: Case, printed: dict[str, str], seconds: float) -> Outcome:
        if held := self.task.stages:
            try:
                output = self.task.outputs.keep(case, held.record(case, printed))
            except InputError as error:
                return Outcome.failed(case, self._malformed(error))
            return Outcome.answered(case, output, seconds)
        last = list(printed)[-1]
        outcome = self._ends.outcome(case, printed[last] + "\n", seconds)
        if outcome.reason:
            return replace(outcome, reason=stage_failure(last, outcome.reason))
        return replace(outcome, stages=printed)

    def close(self) -> None:
        super().close()
        if self._running:
            self._running.close()


def _as_recorded(answer: str, stage: Stage) -> str:
    """Without what only sets it off from the next answer."""
    return answer.strip() if stage.in_brackets else answer.strip("\n")


PLUGIN = Pipeline
