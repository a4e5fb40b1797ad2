"""What a system under test looks like to the runner."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from goldsuite.model.cases import Case, Outcome
from goldsuite.model.task import Task

if TYPE_CHECKING:
    from pydantic import BaseModel

RUN_VARIABLE = "GOLDSUITE_RUN"
"""Tells a system and its `build` the number of the run, from 0, to use as a seed."""
CACHED_ANSWERS = "answers from the cache"
"""The name under which `Outcome.usage` counts an answer that the system was not asked for."""


def not_given(name: str, cure: str) -> str:
    """The warning for a part of the cases' context that their system does not get."""
    return f"the golden has {name!r}, but the system is not given it. {cure}"


class CallFailed(Exception):
    """A call to a Python system raised, or else its process died or ran out of time."""

    def __init__(self, reason: str, raised: bool, causes: Sequence[str] = ()) -> None:
        super().__init__(reason, raised)
        self.reason, self.raised = reason, raised
        self.causes = causes
        """The exception and those behind it, each as its classes, any HTTP status, and its text:
        `HTTPError URLError OSError 503: busy`. They may hold secrets, so they are never shown."""


class System(ABC):
    """One way to get answers. A `[systems.NAME]` table picks it by having its name as a key.

    Creating one is cheap and starts nothing, so `check` can do it.
    """

    Settings: ClassVar[type["BaseModel"]]
    replicable: ClassVar[bool] = True
    """Whether `--jobs` may make several. A server's client keeps to its own limits instead."""
    run_number = 0
    """Which of a version's runs it answers for."""
    may_use_cache = False
    """Whether it may repeat answers that it has kept. A run that is evidence asks afresh."""
    environment: Mapping[str, str | None] = {}
    """On a cluster's worker: the caller's variables that `env` names. None is one that is unset."""
    needs_labels: ClassVar[bool] = False
    labels: Sequence[tuple[str, str]] = ()
    """If it needs them: `Task.labels` of the whole golden, whichever cases it is asked about."""

    def __init__(self, settings: Any, task: Task, root: Path) -> None:
        self.settings, self.task, self.root = settings, task, root
        if kept := getattr(settings, "keep", None):
            self.task = task.bind(kept_columns=kept)

    @property
    def merges(self) -> bool:
        """Whether it may join neighbouring cases, so that it must be given them as neighbours."""
        return False

    def why_not_given(self, name: str) -> str:
        """How to mend it, if its settings keep that part of a case's context from it; else ""."""
        return ""

    @classmethod
    def inputs(cls, settings: Any) -> Sequence[str]:
        """The files that its settings name, which no report may replace."""
        return ()

    @classmethod
    def commands(cls, settings: Any, root: Path) -> Sequence[Sequence[str]]:
        """Those that it runs in the project at `root`, as far as its settings show."""
        command = getattr(settings, "command", None) or getattr(settings, "start", None)
        return [command] if command else []

    @abstractmethod
    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        """Yield one outcome for each case, as soon as it is known, in any order.

        It may be called many times, and keeps what it has loaded until `close`. An output has
        been through `keep`. Cases that are `joined` come just before the one that holds their
        output. Raises `NoVerdictError` if the system will not start.
        """

    def close(self) -> None:  # noqa: B027
        """Stop all that it started. Another thread may call this during `answer`."""

    def public_settings(self) -> Mapping[str, Any]:
        """The settings as a manifest records them, with no secret."""
        public: dict[str, Any] = self.settings.model_dump(mode="json", exclude_unset=True)
        return public

    def check_case(self, case: Case) -> None:  # noqa: B027
        """Raise `InputError` for a case that its service would reject. Only `check` asks."""

    def check_isolated(self, today: Path) -> None:  # noqa: B027
        """Raise `InputError` if, rooted in a worktree, it would still answer as `today` does.

        Where only running it can tell, `answer` raises instead.
        """
