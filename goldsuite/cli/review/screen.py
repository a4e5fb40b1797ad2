"""A full terminal screen: a page that scrolls between a header and a footer, and single keys."""

import codecs
import os
import select
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from rich.console import Console
from rich.text import Text

from goldsuite.cli import editing, terminal
from goldsuite.model.errors import InputError

ESCAPE = "\x1b"
ENTER = "\n"

_OPEN = "\x1b[?1049h\x1b[?25l"
_CLOSE = "\x1b[?25h\x1b[?1049l"
_LINES = {"j": 1, "k": -1, "\x1b[B": 1, "\x1b[A": -1, "\x1bOB": 1, "\x1bOA": -1}
_PAGES = {" ": 1, "\x1b[6~": 1, "\x1b[5~": -1}
_PATIENCE = 0.1
"""Seconds to wait for the rest of an arrow key's sequence, and between looks at the size."""


def check_terminal() -> None:
    if os.name != "posix" or not all(s and s.isatty() for s in (sys.stdin, sys.stdout)):
        raise InputError(
            "review needs a terminal, on Linux, macOS or WSL",
            "Elsewhere, read `goldsuite diff` and decide with `goldsuite accept --case ID`.",
        )


class Screen:
    """Lines are given as text with colour codes, and with nothing else that steers a terminal."""

    def __init__(self) -> None:
        self.colour = terminal.has_colour(sys.stdout)
        self.top = 0
        """The first line of the page that is in view."""
        self._input = sys.stdin.fileno()
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._modes: list[Any] = []
        self._rows = 1
        self._painted: os.terminal_size | None = None

    def __enter__(self) -> "Screen":
        import termios
        import tty

        self._modes = termios.tcgetattr(self._input)
        tty.setcbreak(self._input, termios.TCSADRAIN)
        signal.signal(signal.SIGTSTP, self._suspend)
        terminal.write([_OPEN])
        return self

    def __exit__(self, *_: object) -> None:
        import termios

        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        with suppress(termios.error):  # The terminal may have gone.
            termios.tcsetattr(self._input, termios.TCSADRAIN, self._modes)
            terminal.write([_CLOSE])

    @contextmanager
    def _lent(self) -> Iterator[None]:
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()
            self._painted = None

    def _suspend(self, *_: object) -> None:
        with self._lent():
            signal.raise_signal(signal.SIGTSTP)

    @property
    def size(self) -> os.terminal_size:
        columns, lines = os.get_terminal_size(sys.stdout.fileno())
        return os.terminal_size((columns or 80, lines or 24))

    def paint(self, header: Sequence[str], page: Sequence[str], footer: Sequence[str]) -> None:
        self._painted = width, height = self.size
        above, body, below = (self._wrapped(lines, width) for lines in (header, page, footer))
        self._rows = max(height - len(above) - len(below) - 1, 1)
        self.top = max(min(self.top, len(body) - self._rows), 0)
        shown = body[self.top : self.top + self._rows]
        more = len(body) - self.top - len(shown)
        hint = f"── ↓ {more:,} more: j k scroll, space pages " if more else ""
        rule = self.painted(hint.ljust(width, "─")[:width], "2")
        lines = [*above, *shown, *[""] * (self._rows - len(shown)), rule, *below][-height:]
        terminal.write(f"\x1b[{row};1H\x1b[2K{line}" for row, line in enumerate(lines, 1))

    def painted(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour and text else text

    def _wrapped(self, lines: Sequence[str], width: int) -> list[str]:
        colours = "standard" if self.colour else None
        console = Console(width=width, color_system=colours, force_terminal=True)  # type: ignore[arg-type]
        with console.capture() as captured:
            for line in lines:
                console.print(Text.from_ansi(line), width=width, overflow="fold")
        return captured.get().split("\n")[:-1]

    def scrolls(self, key: str) -> bool:
        """Move the page if that is what the key is for."""
        self.top += _LINES.get(key, 0) + _PAGES.get(key, 0) * max(self._rows - 1, 1)
        return key in _LINES or key in _PAGES

    def key(self) -> str:
        """The next key, or nothing if the screen needs painting again."""
        while not self._ready():
            if self.size != self._painted:
                return ""
        key = self._character()
        while key in (ESCAPE, "\x1bO") or (key[:2] == "\x1b[" and not "@" <= key[2:][-1:] <= "~"):
            if not self._ready():
                break
            key += self._character()
        return ENTER if key == "\r" else key

    def _ready(self) -> bool:
        return bool(select.select([self._input], [], [], _PATIENCE)[0])

    def _character(self) -> str:
        while byte := os.read(self._input, 1):
            if character := self._decoder.decode(byte):
                return character
        raise KeyboardInterrupt

    def edit(self, text: str, suffix: str) -> str | None:
        """The text as the user's editor leaves it; None if it fails or leaves nothing."""
        with self._lent():
            return editing.edited(text, suffix)
