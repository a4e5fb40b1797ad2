"""Where batches are answered: the interface, and this machine's workers."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue

from goldsuite.model.cases import Case, Outcome
from goldsuite.model.system import System
from goldsuite.model.task import Task
from goldsuite.suites.config import SystemSpec
from goldsuite.systems.screening import screened_answers

Group = list[Outcome]
"""One case's outcome, followed by those of any cases that the system joined to it."""


@dataclass(frozen=True)
class SystemRecipe:
    """What makes a system, here or on another machine."""

    spec: SystemSpec
    task: Task
    root: Path
    today: Path | None = None
    """Where `root` is a worktree: the project's own folder, whose code must not be used."""
    run_number: int = 0
    may_use_cache: bool = False
    environment: Mapping[str, str | None] = field(default_factory=dict, repr=False)

    def create(self) -> System:
        system = self.spec.create(self.task, self.root)
        system.run_number = self.run_number
        system.may_use_cache = self.may_use_cache
        system.environment = self.environment
        if self.today:
            system.check_isolated(self.today)
        return system


@dataclass(frozen=True)
class CaseBatch:
    cases: Sequence[Case]
    ahead: Case | None = None
    """The next case, put to the system too, only to see whether it joins it to the last."""


def groups(system: System, batch: CaseBatch) -> Iterator[Group]:
    """A case comes again if the system gives it a further reading; the later group stands."""
    joined: list[Outcome] = []
    for outcome in screened_answers(system, [*batch.cases, *filter(None, [batch.ahead])]):
        if outcome.joined:
            joined.append(outcome)
        elif not batch.ahead or outcome.id != batch.ahead.id:
            yield [outcome, *joined]
            joined = []


class Workers(ABC):
    @abstractmethod
    def batches_for(self, cases: int) -> int:
        """How many batches that many cases should be cut into."""

    @abstractmethod
    def answer(
        self, batches: Sequence[CaseBatch]
    ) -> Generator[tuple[CaseBatch, Group], None, None]:
        """The groups as they become known. Closing the generator stops the work."""

    @abstractmethod
    def close(self) -> None: ...


class LocalWorkers(Workers):
    """A system for each job. Threads are enough, as systems work in processes or in C."""

    def __init__(self, recipe: SystemRecipe, jobs: int) -> None:
        self._recipe, self._jobs = recipe, jobs if recipe.spec.kind.replicable else 1
        self._systems: list[System] = []

    def batches_for(self, cases: int) -> int:
        return self._jobs

    def answer(
        self, batches: Sequence[CaseBatch]
    ) -> Generator[tuple[CaseBatch, Group], None, None]:
        wanted = min(self._jobs, len(batches))
        self._systems += [self._recipe.create() for _ in range(wanted - len(self._systems))]
        try:
            if wanted > 1:
                yield from _in_threads(self._systems[:wanted], batches)
            else:
                yield from ((b, group) for b in batches for group in groups(self._systems[0], b))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        while self._systems:
            self._systems.pop().close()


def _in_threads(
    systems: Sequence[System], batches: Sequence[CaseBatch]
) -> Iterator[tuple[CaseBatch, Group]]:
    waiting: SimpleQueue[CaseBatch] = SimpleQueue()
    results: SimpleQueue[tuple[CaseBatch, Group] | BaseException | None] = SimpleQueue()
    stopped = threading.Event()
    for batch in batches:
        waiting.put(batch)

    def work(system: System) -> None:
        try:
            while True:
                batch = waiting.get_nowait()
                for group in groups(system, batch):
                    if stopped.is_set():
                        return
                    results.put((batch, group))
        except Empty:
            results.put(None)
        except BaseException as error:
            results.put(error)

    threads = [threading.Thread(target=work, args=[system], daemon=True) for system in systems]
    for thread in threads:
        thread.start()
    try:
        for _ in threads:
            while (result := results.get()) is not None:
                if isinstance(result, BaseException):
                    raise result
                yield result
    except BaseException:
        stopped.set()
        for system in systems:
            system.close()
        for thread in threads:  # They remove their temporary files.
            thread.join(1)
        raise
