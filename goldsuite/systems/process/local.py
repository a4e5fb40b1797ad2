"""What the systems that run in a child process share: time limits, starting, and reasons."""

import re
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from goldsuite.files.settings import Settings
from goldsuite.model import limits
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.model.system import RUN_VARIABLE, System
from goldsuite.model.task import Task
from goldsuite.systems.answers import output_format
from goldsuite.systems.process.checkout import as_started
from goldsuite.systems.web.secrets import Secrets

if TYPE_CHECKING:
    from goldsuite.systems.process.pipes import Pipes

_TAIL_LINES = 8
_TAIL_CHARACTERS = 800
_VARYING = (
    (re.compile(r"\x1b\[[0-9;?]*[A-Za-z]"), ""),
    (re.compile(r"(?:\d{4}-\d\d-\d\d[T ])?\b\d\d:\d\d:\d\d(?:[.,]\d+)?"), "[time]"),
    (re.compile(r"\b\d+\.\d+ ?(?:m?s|sec|seconds)\b"), "[time]"),
    (re.compile(r"\b0x[0-9a-f]{8,}\b"), "[address]"),
)


class LocalSettings(Settings):
    timeout: Annotated[float, Field(gt=0)] = 30
    startup: Annotated[float, Field(ge=0)] = 60


def secrets_of(settings: Mapping[str, Any]) -> Secrets:
    """What a child may let slip: the credentials in its settings and in its environment."""
    return Secrets({"settings": settings})


def tail(text: str, root: Path, secrets: Secrets) -> str:
    """The last lines of a log, less what is secret or would differ from one run to the next."""
    text = secrets.redact(text).encode(errors="replace").decode()
    for folder in (root.resolve(), root):
        text = text.replace(f"{folder}/", "")
    for pattern, stand_in in _VARYING:
        text = pattern.sub(stand_in, text)
    lines = dict.fromkeys(line.rstrip() for line in reversed(text.splitlines()) if line.strip())
    return "\n".join(reversed(list(lines)[:_TAIL_LINES]))[-_TAIL_CHARACTERS:]


class LocalSystem(System):
    """A system with at most one child process at a time."""

    settings: LocalSettings
    _flooded = f"printed over the limit of {limits.REPLY_BYTES:,} bytes for one answer"

    def __init__(self, settings: LocalSettings, task: Task, root: Path) -> None:
        super().__init__(settings, task, root)
        self.format = output_format(getattr(settings, "output", None), task)
        self._pipes: Pipes | None = None
        self._closed = False
        self._starting = threading.Lock()
        self._slowest_start: float | None = None

    def _start(self, command: Sequence[str]) -> "Pipes":
        from goldsuite.systems.process.pipes import Pipes

        with self._starting:
            self._check_open()
            try:
                own = {**self.environment, RUN_VARIABLE: str(self.run_number)}
                started, env = as_started(command, self.root, own)
                self._pipes = Pipes(started, self.root, env)
            except (OSError, ValueError) as error:
                raise NoVerdictError(
                    f"cannot start {command[0]!r}: {getattr(error, 'strerror', error)}",
                    "Name a program on the PATH, or an executable file from the project's folder. "
                    "There is no shell: each argument is an item of the list.",
                ) from None
            return self._pipes

    def _check_open(self) -> None:
        """A child that `close` has ended must not be taken for one that crashed."""
        if self._closed:
            raise NoVerdictError("the system was stopped")

    def close(self) -> None:
        with self._starting:
            self._closed = True
        if self._pipes:
            self._pipes.child.end()

    def _allowance(self, suspected: bool) -> float:
        """Seconds to start up. A case that seems to hang is not given the unused part again."""
        if not suspected or self._slowest_start is None:
            return self.settings.startup
        return min(self.settings.startup, 3 * self._slowest_start + min(self.settings.timeout, 3))

    def _started_in(self, seconds: float) -> None:
        self._slowest_start = max(seconds, self._slowest_start or 0)

    @property
    def _timed_out(self) -> str:
        return f"timed out: no answer within {self.settings.timeout:g} s"

    @cached_property
    def _secrets(self) -> Secrets:
        secrets = secrets_of(super().public_settings())
        secrets.learn_environment(self.environment)
        return secrets

    def public_settings(self) -> Mapping[str, Any]:
        public: dict[str, Any] = self._secrets.public["settings"]
        return public

    def _reason(self, what: str, stderr: str) -> str:
        said = tail(stderr, self.root, self._secrets)
        return f"{what}; stderr: {said}" if said else what

    def _malformed(self, error: InputError) -> str:
        return f"malformed output: {self._secrets.redact(error.cause)}"
