"""Child processes that end with all that they started, and never outlive goldsuite.

Each command runs under a guard: this file, run as a script, so it imports only the standard
library. The guard holds one end of a socket. When the other end closes, because `Child.end` was
called or because goldsuite was killed, it ends the command's process group. On Linux it also
adopts and ends whatever has left the group.
"""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

Stream = int | IO[bytes] | None

_SET_CHILD_SUBREAPER = 36


class Child:
    """A running command. Raises `OSError` if it cannot be started, as `Popen` does.

    `env` adds to goldsuite's environment, and None unsets a variable. When it is ended, it has
    `grace` seconds between SIGTERM and SIGKILL.
    """

    def __init__(
        self,
        command: Sequence[str],
        cwd: Path,
        *,
        env: Mapping[str, str | None] | None = None,
        stdin: Stream = subprocess.DEVNULL,
        stdout: Stream = subprocess.DEVNULL,
        stderr: Stream = subprocess.DEVNULL,
        grace: float = 1,
    ) -> None:
        _check_platform()
        variables = {**os.environ, "PYTHONUNBUFFERED": "1", **(env or {})}
        self._line, theirs = socket.socketpair()
        with theirs:
            guard = [sys.executable, "-I", "-S", __file__, str(theirs.fileno()), str(grace)]
            self._guard = subprocess.Popen(
                [*guard, *command],
                bufsize=0,
                cwd=cwd,
                env={name: value for name, value in variables.items() if value is not None},
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.stdin = self._guard.stdin
        self.stdout = self._guard.stdout
        self.stderr = self._guard.stderr
        self._status = -signal.SIGKILL.value
        self._exited = threading.Event()
        news = self._line.makefile("rb")
        if errno := int(news.readline() or 0):
            news.close()
            self._line.close()
            self._guard.communicate()
            raise OSError(errno, os.strerror(errno), command[0])
        threading.Thread(target=self._listen, args=[news], daemon=True).start()

    def _listen(self, news: IO[bytes]) -> None:
        with news, suppress(OSError, ValueError):
            self._status = int(news.readline())
        self._exited.set()

    def wait(self, timeout: float | None = None) -> int | None:
        """The exit status, negative for a signal, or None if it still runs after `timeout`."""
        return self._status if self._exited.wait(timeout) else None

    def end(self) -> None:
        """End it and all that it started. Any thread may call this, any number of times."""
        with suppress(OSError):
            self._line.shutdown(socket.SHUT_WR)
        self._guard.wait()
        self._exited.wait()
        self._line.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()


def _check_platform() -> None:
    from goldsuite.model.errors import NoVerdictError

    try:
        import fcntl  # noqa: F401  # It comes with process groups, which Windows lacks too.
    except ImportError:
        raise NoVerdictError(
            "goldsuite cannot start a system on Windows",
            "Run it in WSL. Or run the system yourself, and record its outputs with "
            "`goldsuite run SUITE --from FILE`.",
        ) from None


def ending(status: int) -> str:
    """`exited with status 1`, `was killed by SIGSEGV`."""
    if status >= 0:
        return f"exited with status {status}"
    names = {number.value: number.name for number in signal.Signals}
    return f"was killed by {names.get(-status, f'signal {-status}')}"


def _guard(line: socket.socket, grace: float, command: Sequence[str]) -> None:
    adopts = _adopt_orphans()
    try:
        child = subprocess.Popen(command, process_group=0)
    except OSError as error:
        line.sendall(b"%d\n" % (error.errno or 1))
        return
    # The readers of its pipes see their end only once the guard has let go of them too.
    os.closerange(0, 3)
    reaper = threading.Thread(target=_reap, args=[child.pid, line], daemon=True)
    with suppress(OSError):
        line.sendall(b"0\n")
    reaper.start()
    with suppress(OSError):
        line.recv(1)
    deadline = time.monotonic() + grace
    asked = set[int]()
    while reaper.is_alive():
        late = time.monotonic() > deadline
        for target in {-child.pid, *(_strays(child.pid) if adopts else ())}:
            if late or target not in asked:
                asked.add(target)
                with suppress(OSError):
                    os.kill(target, signal.SIGKILL if late else signal.SIGTERM)
        reaper.join(0.02)
    if not adopts:
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)


def _reap(child: int, line: socket.socket) -> None:
    """Report the command's exit, and return once no descendant is left."""
    with suppress(ChildProcessError):
        while True:
            pid, status = os.wait()
            if pid == child:
                with suppress(OSError):
                    line.sendall(b"%d\n" % os.waitstatus_to_exitcode(status))


def _adopt_orphans() -> bool:
    with suppress(ImportError, AttributeError, OSError):
        import ctypes

        return not ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    return False


def _strays(group: int) -> list[int]:
    """The guard's own children that are outside the command's process group."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            _, parent, own, *_ = (folder / "stat").read_bytes().rpartition(b")")[2].split()
            if int(parent) == os.getpid() and int(own) != group:
                found.append(int(folder.name))
    return found


if __name__ == "__main__":
    _guard(socket.socket(fileno=int(sys.argv[1])), float(sys.argv[2]), sys.argv[3:])
    os._exit(0)
