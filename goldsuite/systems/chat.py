"""A language model behind an OpenAI-compatible server. Each task that it serves has a subclass."""

import os
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from goldsuite.files.source import Source
from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.errors import InputError
from goldsuite.model.system import CACHED_ANSWERS
from goldsuite.model.task import Task
from goldsuite.systems.web.chat import Chat, ChatSettings
from goldsuite.systems.web.completions import Completion
from goldsuite.systems.web.secrets import HIDDEN
from goldsuite.systems.web.system import WebSystem

if TYPE_CHECKING:
    from goldsuite.systems.web.client import Client

_TEXT = "{text}"
_INSTRUCTING_ROLES = ("system", "developer")


def digest(text: str) -> str:
    """What a manifest records of a text that the model is given."""
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


class ChatSystem(WebSystem):
    """A subclass says what a completion answers, and may add to the request."""

    Settings = ChatSettings
    settings: ChatSettings

    def __init__(self, settings: ChatSettings, task: Task, root: Path) -> None:
        super().__init__(settings, task, root)
        self.prompt = "".join(_read_prompt(root, name) for name in self.inputs(settings))

    @classmethod
    def inputs(cls, settings: ChatSettings) -> Sequence[str]:
        return [settings.prompt.replace("\\", "/")] if settings.prompt else []

    @abstractmethod
    def output(self, case: Case, completion: Completion) -> str:
        """The record of a whole reply. Raises `InputError` if that holds no answer."""

    def turns(self, case: Case) -> list[dict[str, Any]]:
        """The conversation that the model is to go on with."""
        messages = self.task.inputs.context(case).get("messages")
        return messages or [{"role": "user", "content": case.text}]

    def instructions(self) -> str:
        """What the task adds to the system message."""
        return ""

    def request(self, case: Case) -> dict[str, Any]:
        """The prompt is the system message or, if it has `{text}`, a frame for the user's."""
        turns = list(self.turns(case))
        system = self.prompt
        if _TEXT in self.prompt:
            system = ""
            last = max((i for i, turn in enumerate(turns) if turn["role"] == "user"), default=-1)
            turns[last] = turns[last] | {"content": self.prompt.replace(_TEXT, case.text)}
        elif self.prompt and turns[0]["role"] in _INSTRUCTING_ROLES:
            self.note("system", f"{self.settings.prompt} replaces the cases' own system messages.")
            del turns[0]
        if system := "\n\n".join(filter(None, [system, self.instructions()])):
            turns.insert(0, {"role": "system", "content": system})
        return {"messages": turns}

    def ask(self, case: Case, client: "Client") -> Outcome:
        def is_answer(completion: Completion) -> bool:
            return self._judged(case, completion).status is Status.ANSWERED

        chat = Chat(
            self.settings, self.secrets, client, self.root, may_use_cache=self.may_use_cache
        )
        completion = chat.complete(self.request(case), self.run_number, is_answer)
        usage = dict(completion.tokens)
        if self.settings.cache:
            usage[CACHED_ANSWERS] = int(completion.from_cache)
        outcome = self._judged(case, completion)
        is_starred = completion.starred and HIDDEN in outcome.output  # It may keep only a part.
        return replace(outcome, usage=usage, starred=is_starred)

    def _judged(self, case: Case, completion: Completion) -> Outcome:
        if completion.problem:
            return Outcome.failed(case, completion.problem)
        try:
            output = self.output(case, completion).encode(errors="replace").decode()
            return Outcome.answered(case, self.task.outputs.keep(case, output), completion.seconds)
        except InputError as error:
            return Outcome.failed(case, f"malformed output: {error.cause}")

    def public_settings(self) -> Mapping[str, Any]:
        prompt = {"prompt_sha256": digest(self.prompt)} if self.prompt else {}
        return {**super().public_settings(), **prompt}

    def check_isolated(self, today: Path) -> None:
        """A running server will do: a revision has its own prompt, tools and model."""
        for name in self.inputs(self.settings):
            if (self.root / name).resolve().is_relative_to(today.resolve()):
                raise InputError(
                    f"the prompt {name} is today's file, so a revision cannot change it",
                    f'Name it from the project\'s folder: "{os.path.relpath(name, today)}".',
                )
        if self.settings.start:
            super().check_isolated(today)


def _read_prompt(root: Path, name: str) -> str:
    if not os.path.isfile(root / name):  # noqa: PTH113 (`is_file` raises for a long text)
        cause = f"the prompt {name[:60]!r} is no file"
        raise InputError(cause, 'Put the words in a file, and name it: prompt = "prompt.txt".')
    source = Source(root / name)
    if not (prompt := source.text().strip()):
        raise source.error("the prompt is empty", "Write it, or remove the `prompt` setting.")
    return prompt
