"""One start of a command: its input delivered, its output followed, and its time kept."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from goldsuite.files.disk import writing_to
from goldsuite.systems.process.pipes import CHUNK, KEPT, Pipes

INPUT = "{input}"
OUTPUT = "{output}"


class Launch:
    """`{input}` and `{output}` in the command become files in `folder`, with these suffixes."""

    def __init__(
        self,
        start: Callable[[Sequence[str]], Pipes],
        command: Sequence[str],
        data: bytes,
        folder: Path,
        suffixes: tuple[str, str],
    ) -> None:
        self._files = {
            hole: folder / f"{hole[1:-1]}{suffix}"
            for hole, suffix in zip((INPUT, OUTPUT), suffixes, strict=True)
            if any(hole in argument for argument in command)
        }
        if source := self._files.get(INPUT):
            with writing_to(source):
                source.write_bytes(data)
                os.utime(source, (0, time.time()))  # So that reading it shows.
        for hole, path in self._files.items():
            command = [argument.replace(hole, str(path)) for argument in command]
        self._folder = folder
        self._offset = 0
        self._chatter = b""
        """The end of its stdout, where its answers go to a file."""
        self.began = time.monotonic()
        self._reading: float | None = None
        self._pipes = start(command)
        self._pipes.send(b"" if source else data)
        if not data:  # It would never be seen to read.
            self._pipes.close_input()

    @property
    def reading_since(self) -> float:
        """When it first touched its input, which ends its start-up, if that was seen."""
        return self.began if self._reading is None else self._reading

    def output(self) -> Iterator[bytes]:
        """Its answers as they come, and nothing now and then while none do, until it exits."""
        target = self._files.get(OUTPUT)
        pipes = self._pipes
        while True:
            printed = pipes.read()
            if self._reading is None and self._has_read():
                self._reading = time.monotonic()
                pipes.close_input()
            if target:
                self._chatter = (self._chatter + (printed or b""))[-KEPT:]
                while written := self._written(target):
                    yield written
            if printed is None:
                return
            yield b"" if target else printed

    def _has_read(self) -> bool:
        if source := self._files.get(INPUT):
            self._pipes.close_input()
            with suppress(OSError):
                return source.stat().st_atime > 0
        return self._pipes.has_read()

    def _written(self, target: Path) -> bytes:
        with suppress(OSError), target.open("rb") as file:
            file.seek(self._offset)
            data = file.read(CHUNK)
            self._offset += len(data)
            return data
        return b""

    @property
    def status(self) -> int:
        return self._pipes.child.wait() or 0

    def stderr(self, encoding: str) -> str:
        """With the temporary paths, which differ on every run, as the settings spell them."""
        # One stream after the other: the order in which they arrived differs from run to run.
        log = b"\n".join(filter(None, [self._chatter.rstrip(), self._pipes.log]))
        try:
            text = log.decode()
        except UnicodeError:
            text = log.decode(encoding, errors="replace")
        for hole, path in self._files.items():
            text = text.replace(str(path), hole)
        return text.replace(f"{self._folder}/", "")

    def close(self) -> None:
        self._pipes.close()
