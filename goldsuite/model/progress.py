"""How long work tells whoever is watching how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar


class Progress:
    """Silent. The command line has one that draws on stderr."""

    @contextmanager
    def counting(self, what: str, total: int) -> Iterator[Callable[[int], None]]:
        """Gives a function to call with the number of steps just finished."""
        yield lambda steps: None

    def note(self, message: str) -> None:
        """Something that the user should know now."""


SILENT = Progress()

watcher: ContextVar[Progress] = ContextVar("watcher", default=SILENT)
"""Who is told of work that is long only when its input is large. The command line sets it."""
_MANY_CASES = 20_000


def counting_cases(what: str, cases: int) -> AbstractContextManager[Callable[[int], None]]:
    """`Progress.counting`, which is silent unless there are many."""
    return (watcher.get() if cases >= _MANY_CASES else SILENT).counting(what, cases)
