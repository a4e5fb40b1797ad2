"""The errors that users meet. Each names a cause and a cure, and a place where there is one."""

from collections.abc import Iterable
from difflib import get_close_matches
from os import PathLike
from typing import Self

from goldsuite.model.text import printable


class GoldsuiteError(Exception):
    """The root of every error that goldsuite raises on purpose."""

    def __init__(
        self,
        cause: str,
        cure: str = "",
        path: str | PathLike[str] | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(cause, cure, path, line)
        self.cause, self.cure, self.path, self.line = cause, cure, path, line

    def at(self, path: str | PathLike[str] | None, first_line: int = 1) -> Self:
        """Place an error whose line counts from the start of a record in that record's file."""
        return type(self)(self.cause, self.cure, path, first_line + (self.line or 1) - 1)

    @property
    def summary(self) -> str:
        """The place and the cause, on one line."""
        place = ":".join(str(part) for part in (self.path, self.line) if part)
        return f"{place}: {self.cause}" if self.path else self.cause

    def __str__(self) -> str:
        return f"{self.summary}\n{self.cure}" if self.cure else self.summary


class InputError(GoldsuiteError):
    """Wrong usage, settings or input file: exit 2."""


class NoVerdictError(GoldsuiteError):
    """The system would not start, answered nothing, or left the run incomplete: exit 3."""


class ExpressionTimeout(GoldsuiteError):
    """A user's regular expression ran out of time: exit 2.

    It is no `InputError`, which would be taken for a malformed answer and charged to the system.
    """

    row: int | None = None
    """The case's number in the batch that was being compared, if one was."""


def suggest(wrong: str, known: Iterable[str]) -> str:
    """A cure for a mistyped name: the nearest known one, or else all of them."""
    names = sorted(known)
    if nearest := get_close_matches(wrong, names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {some(names, 30)}." if names else "There are none yet."


def some(names: Iterable[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    listed = list(names)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(map(printable, listed[:most])) + rest


def counted(number: int, noun: str) -> str:
    """`1 case`, `2 cases`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def missing_extra(needed_by: str, extra: str) -> InputError:
    """The error for a feature whose optional dependencies are not installed."""
    return InputError(
        f"{needed_by} needs the {extra!r} extra, which is not installed",
        f'In a clone of goldsuite, run: pip install ".[{extra}]"',
    )
