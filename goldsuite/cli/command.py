"""What a command tells the program about itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    function: Callable[..., None]
    order: int
    """Its place in `--help`."""
    examples: tuple[str, ...]
    """Arguments for `--help` to show, after the word goldsuite."""
