"""Launching the server under test, waiting until it is ready, and stopping it."""

import os
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from typing import IO, TYPE_CHECKING

from goldsuite.model.errors import NoVerdictError
from goldsuite.model.text import printable
from goldsuite.systems.process.checkout import as_started
from goldsuite.systems.process.children import Child, ending
from goldsuite.systems.process.stale_copies import check_command_is_current
from goldsuite.systems.web.errors import Unreachable
from goldsuite.systems.web.secrets import Secrets
from goldsuite.systems.web.settings import WebSettings

if TYPE_CHECKING:
    from goldsuite.systems.web.client import Client

_PROBE_SECONDS = 5
_GRACE_SECONDS = 10
_LOG_BYTES = 1 << 16


class Server:
    """With no `start` it launches nothing, and with no `ready` it waits for nothing."""

    def __init__(self, settings: WebSettings, secrets: Secrets, client: "Client") -> None:
        self._settings = settings
        self._secrets = secrets
        self._client = client
        self._stopped = threading.Event()
        self._held = ExitStack()
        self._child: Child | None = None
        self._log: IO[bytes] | None = None

    def start(self, root: Path) -> None:
        settings = self._settings
        if not (url := settings.ready_url() if settings.start else settings.ready):
            return
        url = self._secrets.fill(url)
        if settings.start:
            if self._status(url) is not None:
                raise self._error(
                    f"something already answers at {url}",
                    "It would be judged in place of the server that `start` launches. "
                    "Stop it, or remove `start` to test it as it is.",
                )
            self._launch(self._secrets.fill(settings.start), root)
        self._await(url)

    def stop(self) -> None:
        self._stopped.set()
        self._held.close()

    def _launch(self, command: list[str], root: Path) -> None:
        check_command_is_current(command, root)
        log = self._log = self._held.enter_context(tempfile.TemporaryFile("a+b"))  # noqa: SIM115
        try:
            started, env = as_started(command, root, {})
            child = Child(started, root, env=env, stdout=log, stderr=log, grace=_GRACE_SECONDS)
        except (OSError, ValueError) as error:
            raise self._error(f"the server would not start: {error}", "Check `start`.") from None
        self._child = self._held.enter_context(child)

    def _await(self, url: str) -> None:
        deadline = time.monotonic() + self._settings.startup
        while not self._is_ready(status := self._status(url)):
            # Status 0 may be a script that has left the server running behind it.
            if self._child and (code := self._child.wait(0)):
                cause = f"the server {ending(code)} before it was ready{self._last_words()}"
                raise self._error(cause, "Run the `start` command by hand.")
            if time.monotonic() > deadline or self._stopped.wait(0.05):
                raise self._error(
                    f"the server was not ready within {self._settings.startup:g} seconds: {url} "
                    f"{f'answers {status}' if status else 'does not answer'}{self._last_words()}",
                    "Check `ready`, or raise `startup`.",
                )

    def _status(self, url: str) -> int | None:
        try:
            return self._client.status(url, _PROBE_SECONDS)
        except Unreachable as failure:
            raise self._error(failure.reason, "Check `ready`.") from None

    def _is_ready(self, status: int | None) -> bool:
        if not status:
            return False
        if self._settings.ready is None:  # The address is a guess, so even a 404 will do.
            return status not in (502, 503, 504)
        return status < 400 or status in (405, 501)  # These two: it is there, but not for GET.

    def _last_words(self) -> str:
        if self._log is None or self._log.closed:
            return ""
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LOG_BYTES))
        lines = self._secrets.redact(self._log.read().decode(errors="replace")).splitlines()
        return "".join(f"\n  {printable(line[:300])}" for line in lines[-10:])

    def _error(self, cause: str, cure: str) -> NoVerdictError:
        return NoVerdictError(self._secrets.redact(cause), cure)
