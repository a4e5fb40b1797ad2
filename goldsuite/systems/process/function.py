"""A function that runs in a worker process, which is restarted when it dies or hangs."""

import json
import logging
import sys
import time
from abc import abstractmethod
from collections import ChainMap
from collections.abc import Generator, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from goldsuite.model import limits
from goldsuite.model.cases import Case, Outcome, context_names
from goldsuite.model.errors import InputError, NoVerdictError, counted
from goldsuite.model.system import CallFailed, not_given
from goldsuite.model.task import Task
from goldsuite.systems.answers import kept
from goldsuite.systems.kept_columns import KeptColumns
from goldsuite.systems.process import worker_script
from goldsuite.systems.process.children import ending
from goldsuite.systems.process.local import LocalSettings, LocalSystem, tail
from goldsuite.systems.process.recovery import Failure, recovering

if TYPE_CHECKING:
    from goldsuite.systems.process.pipes import Pipes

_CALL_SECONDS = 2
"""What a batch should take: an interruption loses no more than that."""

_log = logging.getLogger(__name__)


class FunctionSettings(LocalSettings):
    input: Literal["text", "conllu"] = "text"
    keep: KeptColumns = Field(default_factory=list)
    batch: Annotated[int, Field(ge=1)] = 32


class FunctionSystem(LocalSystem):
    settings: FunctionSettings

    def __init__(self, settings: FunctionSettings, task: Task, root: Path) -> None:
        super().__init__(settings, task, root)
        self._worker: Pipes | None = None
        self._launched: float | None = None
        """When the worker was started, until it has taken its first call."""
        self._size = 1
        self._seconds = 0.0
        self._idle = self._lone = False
        self._settled: set[str] = set()
        """The function's arguments, and those that it has been said to lack."""

    @abstractmethod
    def _target(self) -> tuple[str, Mapping[str, Any]]:
        """`module:name`, and the keywords with which that makes the function, if it is not it."""

    def _unloadable(self, error: str) -> NoVerdictError:
        return NoVerdictError(
            f"cannot load {self._target()[0]}: {error}",
            "It is imported from the project's folder, by the Python that runs goldsuite.",
        )

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        self._lone = len(cases) == 1
        return recovering(self._attempt, cases, lambda: self._size)

    def close(self) -> None:
        if (worker := self._worker) and self._idle:  # Let it run its exit handlers.
            worker.close_input()
            worker.child.wait(2)
        super().close()

    def _attempt(
        self, cases: Sequence[Case], suspected: bool
    ) -> Generator[Outcome | Failure, None, None]:
        tokens = self.settings.input == "conllu"
        texts = [self.task.inputs.tokens(case) if tokens else case.text for case in cases]
        contexts = [self.task.inputs.context(case) for case in cases]
        offered = {name: [own.get(name) for own in contexts] for name in ChainMap(*contexts)}
        warm = self._worker is not None and self._launched is None
        try:
            answers = self._call({"arguments": [texts], "offered": offered}, suspected)
        except CallFailed as failed:
            if warm and len(cases) == 1 and not failed.raised:
                # Alone means in a fresh process: earlier cases may have worn this one out.
                yield from self._attempt(cases, True)
            else:
                yield Failure(failed.reason)
            return
        for name in sorted(context_names(case.context for case in cases) - self._settled):
            self._settled.add(name)
            _log.warning(not_given(name, f"Give the function an argument `{name}`."))
        if not isinstance(answers, list) or len(answers) != len(cases):
            given = counted(len(answers), "answer") if isinstance(answers, list) else "no list"
            yield Failure(f"the function returned {given} for {counted(len(cases), 'text')}")
            return
        # Many functions load their model in the first call.
        seconds = self._seconds / len(cases) if warm or self._lone else None
        if seconds is not None:
            fitting = min(_CALL_SECONDS, self.settings.timeout / 4) / max(seconds, 1e-9)
            self._size = max(1, min(int(fitting), 2 * self._size, self.settings.batch))
        for case, answer in zip(cases, answers, strict=True):
            yield self._outcome(case, answer, seconds)

    def _outcome(self, case: Case, answer: Any, seconds: float | None) -> Outcome:
        try:
            records = self.format.read_answer(answer)
            if not records:
                return Outcome.failed(case, f"the function returned no {self.format.name} for it")
            return Outcome.answered(case, kept(self.task, case, records), seconds)
        except InputError as error:
            return Outcome.failed(case, self._malformed(error))

    def _call(self, request: Mapping[str, Any], suspected: bool) -> Any:
        worker = self._worker or self._load()
        launched = self._launched
        self._launched = None
        start = time.monotonic()
        if launched is not None:
            start = max(start, launched + self._allowance(suspected))
        reply = self._exchange(worker, request, start + self.settings.timeout)
        if "error" in reply:
            reason = tail(reply["error"][:4000], self.root, self._secrets)
            raise CallFailed(reason, raised=True, causes=reply["causes"])
        if launched is not None:
            self._started_in(time.monotonic() - launched)
        self._seconds = reply["seconds"]
        return reply["value"]

    def _load(self) -> "Pipes":
        self._launched = time.monotonic()
        self._worker = worker = self._start([sys.executable, "-P", worker_script.__file__])
        function, keywords = self._target()
        deadline = self._launched + self.settings.startup + self.settings.timeout
        try:
            reply = self._exchange(worker, {"function": function, "make": keywords}, deadline)
        except CallFailed as failed:
            slow = f"it took longer than startup = {self.settings.startup:g} allows"
            raise self._unloadable(failed.reason.replace(self._timed_out, slow)) from None
        if "error" in reply:
            self._drop(worker)
            raise self._unloadable(self._secrets.redact(reply["error"]))
        self._settled.update(reply["value"])
        return worker

    def _drop(self, worker: "Pipes") -> None:
        self._worker = None
        worker.close()

    def _exchange(self, worker: "Pipes", request: object, deadline: float) -> dict[str, Any]:
        self._check_open()
        self._idle = False
        worker.log = b""
        worker.send(json.dumps(request).encode() + b"\n")
        try:
            reply: dict[str, Any] = json.loads(self._reply(worker, deadline))
        except BaseException:
            self._drop(worker)
            self._check_open()
            raise
        self._idle = True
        return reply

    def _reply(self, worker: "Pipes", deadline: float) -> bytearray:
        received = bytearray()
        what = ""
        while not what:
            chunk = worker.read()
            received += chunk or b""
            if chunk is None:
                what = f"the system {ending(worker.child.wait() or 0)}"
            elif chunk.endswith(b"\n") and worker_script.MARK in received:
                return received.rpartition(worker_script.MARK)[2]
            elif len(received) > limits.REPLY_BYTES:
                what = self._flooded
            elif not chunk and time.monotonic() > deadline:
                what = self._timed_out
        raise CallFailed(self._reason(what, worker.log.decode(errors="replace")), raised=False)
