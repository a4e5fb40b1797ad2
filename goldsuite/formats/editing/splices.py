"""Replacing stretches of a text."""

from collections.abc import Iterable
from itertools import accumulate

from msgspec import Struct


class Splice(Struct, frozen=True):
    """`text` in place of the characters from `start` up to `stop`."""

    start: int
    stop: int
    text: str
    file: str = ""
    """For a format that is a folder, the file in it."""


def line_starts(text: str) -> list[int]:
    """The offset of each line, and then the length of the text."""
    return [0, *accumulate(len(line) + 1 for line in text.split("\n")[:-1])]


def deletions(spans: Iterable[tuple[int, int]], file: str = "") -> list[Splice]:
    return [Splice(start, stop, "", file) for start, stop in spans]


def spliced(text: str, splices: Iterable[Splice], offset: int = 0) -> str:
    """The text, which starts at `offset`, with the splices made. Insertions keep their order."""
    pieces, done = [], 0
    for splice in sorted(splices, key=lambda splice: (splice.start, splice.stop)):
        pieces += [text[done : splice.start - offset], splice.text]
        done = splice.stop - offset
    return "".join([*pieces, text[done:]])
