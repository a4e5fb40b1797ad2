"""How long work tells whoever is watching how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Silent. The command line has one that draws on stderr."""

    @contextmanager
    def counting(self, what: str, total: int) -> Iterator[Callable[[int], None]]:
        """Gives a function to call with the number of steps just finished."""
        yield lambda steps: None

    def note(self, message: str) -> None:
        """Something that the user should know now."""


SILENT = Progress()
