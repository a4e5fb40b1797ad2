"""Exit codes."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    REGRESSION = 1
    BAD_INPUT = 2
    NO_VERDICT = 3
    INTERRUPTED = 130


class GateFailed(BaseException):
    """The one way to exit 1."""
