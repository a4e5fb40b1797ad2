"""The base of every system that is a server."""

import logging
import threading
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, ClassVar

from goldsuite.model.cases import Case, Outcome
from goldsuite.model.errors import InputError
from goldsuite.model.system import System
from goldsuite.model.task import Task
from goldsuite.model.text import one_line, printable
from goldsuite.systems.process.isolation import check_command
from goldsuite.systems.web.errors import Busy, RequestFailed, Unreachable
from goldsuite.systems.web.secrets import Secrets
from goldsuite.systems.web.server import Server
from goldsuite.systems.web.settings import WebSettings

if TYPE_CHECKING:
    from goldsuite.systems.web.client import Client

_log = logging.getLogger(__name__)


def connect(
    settings: WebSettings, secrets: Secrets, root: Path, retried: frozenset[int], held: ExitStack
) -> "Client":
    """A client for a server that is ready. Closing `held`, at any moment, ends both."""
    from goldsuite.systems.web.client import Client

    secrets.require()
    client = Client(settings, secrets, retried)
    server = Server(settings, secrets, client)
    held.callback(server.stop)
    held.callback(client.close)
    server.start(root)
    return client


class WebSystem(System):
    """A subclass says how to `ask` about one case; this keeps to the limits and the secrets."""

    settings: WebSettings
    replicable = False
    retried: ClassVar[frozenset[int]] = frozenset({408, 409, *range(500, 600)})
    """The statuses worth another try, besides those of a busy server."""

    def __init__(self, settings: WebSettings, task: Task, root: Path) -> None:
        super().__init__(settings, task, root)
        self.secrets = Secrets(settings.model_dump(mode="json", exclude_unset=True, by_alias=True))
        self._client: Client | None = None
        self._opened = ExitStack()
        self._noted: set[str] = set()

    @abstractmethod
    def ask(self, case: Case, client: "Client") -> Outcome:
        """One case's outcome. Up to `concurrency` threads call it at once.

        It may let `RequestFailed` out: an unreachable or busy server then leaves the case not
        run, and anything else fails it.
        """

    def answer(self, cases: Sequence[Case]) -> Iterator[Outcome]:
        client = self._client or self._open()
        waiting: SimpleQueue[Case] = SimpleQueue()
        done: SimpleQueue[Outcome | BaseException] = SimpleQueue()
        abandoned = threading.Event()

        def work() -> None:
            try:
                with suppress(Empty):
                    while not abandoned.is_set():
                        done.put(self._outcome(waiting.get_nowait(), client))
            except BaseException as error:
                done.put(error)

        for case in cases:
            waiting.put(case)
        # Not a pool: Python joins those on exit, so Ctrl-C would wait for the slowest reply.
        for _ in range(min(self.settings.concurrency, len(cases))):
            threading.Thread(target=work, daemon=True).start()
        try:
            for _ in cases:
                if isinstance(outcome := done.get(), BaseException):
                    raise outcome
                yield outcome
        finally:
            abandoned.set()

    def note(self, topic: str, message: str) -> None:
        """Tell the user something now, once for each topic."""
        if topic not in self._noted:
            self._noted.add(topic)
            _log.warning(printable(one_line(self.secrets.redact(message))))

    def close(self) -> None:
        self._client = None
        self._opened.close()

    def public_settings(self) -> Mapping[str, Any]:
        return self.secrets.public

    def check_isolated(self, today: Path) -> None:
        if not self.settings.start:
            raise InputError(
                "the system is a server that is already running, so a revision cannot change it",
                "Give it `start` and `ready`, so that each revision launches its own.",
            )
        check_command(self.secrets.fill(self.settings.start), self.root, today)

    def _open(self) -> "Client":
        try:
            self._client = connect(
                self.settings, self.secrets, self.root, self.retried, self._opened
            )
        except BaseException:
            self.close()
            raise
        return self._client

    def _outcome(self, case: Case, client: "Client") -> Outcome:
        try:
            return self.ask(case, client)
        except (Unreachable, Busy) as failure:
            return Outcome.not_run(case, failure.reason)
        except RequestFailed as failure:
            return Outcome.failed(case, failure.reason)
