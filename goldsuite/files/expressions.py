"""Regular expressions that users write. They are in Python's syntax, and have a time limit."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from goldsuite.model import limits
from goldsuite.model.errors import ExpressionTimeout
from goldsuite.model.text import printable

if TYPE_CHECKING:
    import regex

_ESCAPE_OR_PLAIN_BRACE = re.compile(r"(\\N\{[^}]*\}|\\.)|\{(?![0-9]*,?[0-9]*\})", re.DOTALL)
_CURE = r"Rewrite it so that a text can match in one way only, such as \w+ for (\w|\w\w)+."


@dataclass(frozen=True)
class Expression:
    """Its methods are those of `re.Pattern`, and raise `ExpressionTimeout`."""

    pattern: str
    place: str
    """Where the user wrote it, worded to follow "in": "the setting `scrub`"."""
    flags: int = 0

    def search(self, text: str) -> "regex.Match[str] | None":
        found: regex.Match[str] | None = self._timed("search", text)
        return found

    def fullmatch(self, text: str) -> "regex.Match[str] | None":
        found: regex.Match[str] | None = self._timed("fullmatch", text)
        return found

    def sub(self, replacement: "Callable[[regex.Match[str]], str]", text: str) -> str:
        replaced: str = self._timed("sub", text, repl=replacement)
        return replaced

    def _timed(self, method: str, text: str, **arguments: Any) -> Any:
        run = getattr(_compiled(self.pattern, self.flags), method)
        seconds = limits.EXPRESSION_SECONDS * (1 + len(text) // limits.MEGABYTE)
        try:
            # The clock is the whole process's, so other threads must not run it down.
            return run(string=text, timeout=seconds, concurrent=False, **arguments)
        except (TimeoutError, MemoryError):
            cause = (
                f"the expression '{printable(self.pattern)}' in {self.place} is over the time "
                f"limit of {seconds:g} seconds on the text {text[:80]!r}"
            )
            raise ExpressionTimeout(cause, _CURE) from None


def fault(pattern: str) -> str:
    """Why the pattern is no regular expression, or nothing if it is one."""
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        return str(error)
    return ""


@lru_cache(maxsize=4096)
def _compiled(pattern: str, flags: int) -> "regex.Pattern[str]":
    import regex

    # To `re`, the braces of `/users/{id}` are text. To `regex`, they would allow typing errors.
    escaped = _ESCAPE_OR_PLAIN_BRACE.sub(lambda found: found[1] or r"\{", pattern)
    return regex.compile(escaped, flags | regex.VERSION0)
