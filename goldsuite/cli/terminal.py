"""Results to stdout; progress, warnings and errors to stderr."""

import io
import logging
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from goldsuite.model.errors import NoVerdictError
from goldsuite.model.progress import SILENT, Progress, watcher
from goldsuite.model.text import inert, printable

_QUIET_SECONDS = 30


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def prepare() -> None:
    """Reports are UTF-8 whatever the locale, and no character can stop one."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.getLogger("goldsuite").addHandler(_Warnings())
    watcher.set(Bars())


def finish() -> None:
    """Drop what cannot be written, or Python would complain at exit and change the exit code."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            _discard(stream)


def _discard(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def has_colour(stream: TextIO | None) -> bool:
    if os.environ.get("NO_COLOR") or stream is None:
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (
        stream.isatty() and os.environ.get("TERM") != "dumb"
    )


def width() -> int:
    return shutil.get_terminal_size((120, 24)).columns


def write(pieces: Iterable[str]) -> None:
    try:
        sys.stdout.writelines(pieces)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader has had enough, as `head` does. The verdict stands.
        _discard(sys.stdout)
    except OSError as error:
        raise NoVerdictError(
            f"cannot write the output: {error.strerror}", "Write it to a file with --output."
        ) from None


def _safe(text: str) -> str:
    return "".join(f"{inert(printable(line))}\n" for line in text.split("\n"))


def say(text: str) -> None:
    write([_safe(text)])


def tell(text: str, label: str = "", code: int = 0) -> None:
    prefix = f"\x1b[1;{code}m{label}\x1b[0m" if label and has_colour(sys.stderr) else label
    with suppress(OSError, AttributeError):
        sys.stderr.write(prefix + _safe(text))


def warn(text: str) -> None:
    tell(printable(text), "warning: ", 33)


def complain(text: str) -> None:
    tell(text, "error: ", 31)


class Bars(Progress):
    """A bar in a terminal. In a log, a line now and then, so that a long run is seen to live."""

    def note(self, message: str) -> None:
        tell(message)

    @contextmanager
    def counting(self, what: str, total: int) -> Iterator[Callable[[int], None]]:
        counter = _bar if sys.stderr and sys.stderr.isatty() else _logger
        before = watcher.set(SILENT)  # One count at a time is enough.
        try:
            with counter(what, total) as step:
                yield step
        finally:
            watcher.reset(before)


@contextmanager
def _bar(what: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False
    ) as bars:
        bar = bars.add_task(printable(what), total=total)
        yield lambda steps: bars.advance(bar, steps)


@contextmanager
def _logger(what: str, total: int) -> Iterator[Callable[[int], None]]:
    done, last = 0, time.monotonic()

    def step(steps: int) -> None:
        nonlocal done, last
        done += steps
        if time.monotonic() - last > _QUIET_SECONDS:
            last = time.monotonic()
            tell(f"{what}: {done:,} of {total:,}")

    yield step
