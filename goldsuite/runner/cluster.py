"""Workers on the machines of an existing Dask cluster."""

import logging
import math
import os
import re
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from goldsuite.model.cases import Outcome
from goldsuite.model.errors import GoldsuiteError, InputError, NoVerdictError, missing_extra
from goldsuite.model.system import RUN_VARIABLE, System
from goldsuite.runner.workers import CaseBatch, Group, SystemRecipe, Workers, groups
from goldsuite.suites.config import SystemSpec
from goldsuite.systems.process.local import LocalSystem

_FLAG = "--cluster"
"""The place of an error that would otherwise be laid at the system's settings."""
_BATCHES_A_THREAD, _LARGEST_BATCH = 4, 1000
_CONNECT_SECONDS, _NO_WORKER_SECONDS = 10, 60
_IDLE_SECONDS = 60
"""How long a worker keeps a system for a run that may have been killed."""
_VARIABLE = re.compile(r"\$(\{?)([A-Za-z_]\w*)")


class ClusterWorkers(Workers):
    """Dask gives the batches of a lost worker to the others."""

    def __init__(self, recipe: SystemRecipe, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm import get_address_host
        except ImportError:
            lack = missing_extra("this option", "cluster")
            raise InputError(lack.cause, lack.cure, _FLAG) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._address, self._run = address, uuid4().hex
        try:
            get_address_host(address)
            self._recipe = replace(recipe, environment=_environment(recipe.spec))
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (ValueError, TypeError) as error:
            cure = "Give it as `dask scheduler` prints it, such as tcp://HOST:8786."
            cause = f"{address!r} is no scheduler's address: {error}"
            raise InputError(cause, cure, _FLAG) from None
        except OSError:
            raise self._lost("cannot be reached") from None

    def _lost(self, what: str) -> NoVerdictError:
        return NoVerdictError(
            f"the Dask scheduler at {self._address} {what}", "Check it and its workers."
        )

    def _threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except Exception:  # Dask has no one error for a scheduler that has gone.
            raise self._lost("cannot be reached") from None

    def batches_for(self, cases: int) -> int:
        return max(_BATCHES_A_THREAD * self._threads(), math.ceil(cases / _LARGEST_BATCH))

    def answer(
        self, batches: Sequence[CaseBatch]
    ) -> Generator[tuple[CaseBatch, Group], None, None]:
        done: SimpleQueue[Any] = SimpleQueue()
        waiting = {}
        for batch in batches:
            # Without `pure=False`, Dask would merge a repeated call with the first.
            future = self._client.submit(_answer, _Job(self._run, self._recipe, batch), pure=False)
            waiting[future] = batch
            future.add_done_callback(done.put)
        try:
            while waiting:
                future = self._next(done)
                batch = waiting.pop(future)
                yield from ((batch, group) for group in self._result(future, batch))
        finally:
            with suppress(Exception):
                self._client.cancel(list(waiting))

    def _next(self, done: "SimpleQueue[Any]") -> Any:
        staffed = time.monotonic()
        while time.monotonic() - staffed < _NO_WORKER_SECONDS:
            with suppress(Empty):
                return done.get(timeout=1)
            if self._threads():
                staffed = time.monotonic()
        raise self._lost(f"has had no worker for {_NO_WORKER_SECONDS} s")

    def _result(self, future: Any, batch: CaseBatch) -> list[Group]:
        from distributed import KilledWorker

        try:
            found: list[Group] = future.result()
        except KilledWorker:
            reason = "each worker that was given its batch died"
            return [[Outcome.not_run(case, reason)] for case in batch.cases]
        except GoldsuiteError:
            raise
        except Exception as error:
            raise NoVerdictError(
                f"a batch failed on the cluster: {type(error).__name__}: {error}",
                "Check the scheduler, and that each worker has this release of goldsuite.",
            ) from None
        return found

    def close(self) -> None:
        with suppress(Exception):
            self._client.run(_end_run, self._run, on_error="ignore")
        with suppress(Exception):
            self._client.close()


def _environment(spec: SystemSpec) -> dict[str, str | None]:
    """What is sent of the caller's environment. Any other variable is the worker's own."""
    if spec.env is None:
        raise InputError(
            f"{spec.name} has no `env`, so on a cluster it would get none of your environment",
            'Name the variables that it needs, as in env = ["MODEL"], or state env = [].',
        )
    if spec.env and not issubclass(spec.kind, LocalSystem):
        raise InputError(
            f"{spec.name} runs inside a worker, whose environment `env` cannot change",
            f"Run it without {_FLAG}, or state env = [] if it needs no variable.",
        )
    for brace, name in _VARIABLE.findall(spec.settings.model_dump_json()):
        # With no braces it may be the command's own, as awk's $NF is.
        is_variable = brace or name in os.environ
        if is_variable and name not in (*spec.env, RUN_VARIABLE, "PWD"):
            raise InputError(
                f"the settings of {spec.name} use ${{{name}}}, which its `env` does not name",
                f'Add "{name}" to `env`, or the value would be the worker\'s.',
            )
    return {name: os.environ.get(name) for name in spec.env}


class _Job:
    """Opaque to Dask, which takes lists and data classes apart to look for futures."""

    def __init__(self, run: str, recipe: SystemRecipe, batch: CaseBatch) -> None:
        self.run, self.recipe, self.batch = run, recipe, batch


# The rest runs on the workers, each of which keeps its systems loaded between batches.

_lock = threading.Lock()
_systems: dict[str, dict[System, threading.Timer | None]] = {}
"""For each run, its systems. An idle one has the timer that will close it."""


def _answer(job: _Job) -> list[Group]:
    if not job.recipe.root.is_dir():
        raise NoVerdictError(
            f"a worker has no folder {job.recipe.root}",
            "Give every worker the project at the same path, as a shared file system does.",
        )
    with _borrowed(job) as system:
        return list(groups(system, job.batch))


@contextmanager
def _borrowed(job: _Job) -> Iterator[System]:
    with _lock:
        kept = _systems.setdefault(job.run, {})
        system = next((s for s, timer in kept.items() if timer), None) or job.recipe.create()
        if timer := kept.get(system):
            timer.cancel()
        kept[system] = None
    try:
        yield system
    finally:
        with _lock:
            kept[system] = timer = threading.Timer(_IDLE_SECONDS, _expire, [job.run, system])
            timer.daemon = True
            timer.start()


def _expire(run: str, system: System) -> None:
    with _lock:
        kept = _systems.get(run, {})
        if kept.get(system) is not threading.current_thread():
            return
        del kept[system]
    system.close()


def _end_run(run: str) -> None:
    with _lock:
        kept = dict(_systems.pop(run, {}))
    for system in kept:
        system.close()
