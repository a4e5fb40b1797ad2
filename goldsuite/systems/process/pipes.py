"""Talking to a child process without ever blocking on it."""

import os
import selectors
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from goldsuite.systems.process.children import Child

CHUNK = 1 << 16
KEPT = 1 << 14
"""How much of the end of a log is kept."""

_TICK = 0.01
_LINGER = 0.5


class Pipes:
    """A command whose stdin is fed, and whose stderr is drained, while its stdout is read."""

    def __init__(self, command: Sequence[str], root: Path, env: Mapping[str, str | None]) -> None:
        pipe = subprocess.PIPE
        # Only Linux tells at the writing end how much waits in a pipe, so both ends are kept.
        reading, writing = os.pipe()
        self._unread = os.fdopen(reading, "rb", buffering=0)
        self._stdin = os.fdopen(writing, "wb", buffering=0)
        # Bytecode would litter the user's tree, and go stale after an edit within the second.
        env = {"PYTHONDONTWRITEBYTECODE": "1", **env}
        try:
            self.child = Child(command, root, env=env, stdin=reading, stdout=pipe, stderr=pipe)
        except BaseException:
            self._unread.close()
            self._stdin.close()
            raise
        assert self.child.stdout and self.child.stderr
        self._stdout = self.child.stdout
        self._stderr = self.child.stderr
        self._selector = selectors.PollSelector()
        self._selector.register(self._stdout, selectors.EVENT_READ)
        self._selector.register(self._stderr, selectors.EVENT_READ)
        os.set_blocking(self._stdin.fileno(), False)
        self._unsent = memoryview(b"")
        self._sent = 0
        self._last = False
        self._heard = time.monotonic()
        self.log = b""
        """The end of what it wrote to stderr."""

    def send(self, data: bytes) -> None:
        """Queue input for `read` to deliver. What was queued before must have been delivered."""
        self._unsent = memoryview(data)
        if data:
            self._selector.register(self._stdin, selectors.EVENT_WRITE)

    def read(self) -> bytes | None:
        """What it has printed, after a moment's wait at most. None once it has exited."""
        if not self._unread.closed and (self.has_read() or self.child.wait(0) is not None):
            self._unread.close()  # Or a write would never learn that the child has stopped reading.
        if not self._selector.get_map():
            return b"" if self.child.wait(_TICK) is None else None
        exited = self.child.wait(0) is not None
        ready = [key.fileobj for key, _ in self._selector.select(_TICK)]
        if self._stdin in ready:
            self._write()
        if self._stderr in ready:
            self.log = (self.log + self._take(self._stderr))[-KEPT:]
        if self._stdout in ready or not exited:
            self._heard = time.monotonic()
        # What it left in the background may hold the pipes open for ever.
        elif time.monotonic() - self._heard > _LINGER:
            return None
        return self._take(self._stdout) if self._stdout in ready else b""

    def _take(self, stream: IO[bytes]) -> bytes:
        if not (data := os.read(stream.fileno(), CHUNK)):
            self._selector.unregister(stream)
        return data

    def _write(self) -> None:
        try:
            written = os.write(self._stdin.fileno(), self._unsent[:CHUNK])
        except BlockingIOError:
            return
        except BrokenPipeError:
            written = len(self._unsent)
        self._unsent = self._unsent[written:]
        self._sent = self._sent + written
        if not self._unsent:
            self._selector.unregister(self._stdin)
            if self._last:
                self._stdin.close()

    def has_read(self) -> bool:
        """Whether it has taken any of its input, which a program does once it has started up."""
        import fcntl
        import termios

        if self._stdin.closed or self._unread.closed:
            return True
        waiting = fcntl.ioctl(self._unread, termios.FIONREAD, bytes(4))
        return int.from_bytes(waiting, sys.byteorder) < self._sent

    def close_input(self) -> None:
        """Give it the end of its input as soon as it has all that was sent."""
        self._last = True
        if not self._unsent:
            self._stdin.close()

    def close(self) -> None:
        self.child.end()
        self._selector.close()
        for stream in (self._unread, self._stdin, self._stdout, self._stderr):
            stream.close()
