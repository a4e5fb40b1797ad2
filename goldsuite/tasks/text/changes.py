"""Where two texts differ: first by lines, then by the words of those lines."""

import re
from collections.abc import Container, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from goldsuite.model.views import MOST_WHOLE_LINES, Plain

_WORD = re.compile(r"\w+|[^\S\n]+|.", re.DOTALL)
_LINE = re.compile(r".*\n")
_VISIBLE = str.maketrans({" ": "·", "\t": "→"})
_MOST_PIECES = 2000
"""Aligning more takes too long, so a larger change is marked as a whole."""
_CONTEXT = 10
"""How many unchanged lines are shown beside a change."""

Stretch = tuple[int, int]


class TextEdit(Struct, frozen=True):
    """The characters of the old text that those of the new one replace."""

    old: Stretch
    new: Stretch


def edits(old: str, new: str) -> Iterator[TextEdit]:
    """The words that differ. Each text counts as ending in a line feed."""
    old += "\n"
    new += "\n"
    for lines in _differing(_LINE.findall(old), _LINE.findall(new), 0, 0):
        old_words = _WORD.findall(old, *lines.old)
        new_words = _WORD.findall(new, *lines.new)
        yield from _differing(old_words, new_words, lines.old[0], lines.new[0])


def _differing(
    old: Sequence[str], new: Sequence[str], old_start: int, new_start: int
) -> Iterator[TextEdit]:
    old_at = list(accumulate(map(len, old), initial=old_start))
    new_at = list(accumulate(map(len, new), initial=new_start))
    head = shared(old, new)
    tail = shared(old[head:][::-1], new[head:][::-1])
    old = old[head : len(old) - tail]
    new = new[head : len(new) - tail]
    steps: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
    if len(old) + len(new) <= _MOST_PIECES:
        steps = SequenceMatcher(None, old, new).get_opcodes()
    for step, i, i_stop, j, j_stop in steps:
        if step != "equal":
            yield TextEdit(
                (old_at[head + i], old_at[head + i_stop]), (new_at[head + j], new_at[head + j_stop])
            )


def shared(old: Sequence[str], new: Sequence[str]) -> int:
    """How many pieces the two begin with alike."""
    differing = (n for n, (was, now) in enumerate(zip(old, new, strict=False)) if was != now)
    return next(differing, min(len(old), len(new)))


def visible(piece: str) -> str:
    """Changed text, of the same length. White space that is all of it is made to show."""
    return piece if piece.strip() else piece.translate(_VISIBLE)


def marked(text: str, stretches: Sequence[Stretch]) -> Plain:
    """The text with its changes marked, less the lines that are far from any."""
    characters = list(text + "\n")
    flags = bytearray(len(characters))
    for start, stop in stretches:
        characters[start:stop] = visible("".join(characters[start:stop]))
        flags[start:stop] = b"\1" * (stop - start)
    # Where the other text has more, this one has only a place.
    places = {start for start, _ in stretches}
    lines = list(_LINE.finditer("".join(characters)))
    changed = [
        number
        for number, line in enumerate(lines)
        if any(flags[slice(*line.span())]) or not places.isdisjoint(range(*line.span()))
    ] or [len(lines) - 1]
    near = {number + step for number in changed for step in range(-_CONTEXT, _CONTEXT + 1)}
    whole = _shown(lines, flags, range(len(lines))) if len(lines) <= MOST_WHOLE_LINES else None
    return replace(_shown(lines, flags, near), whole=whole)


def _shown(lines: Sequence[re.Match[str]], flags: bytearray, near: Container[int]) -> Plain:
    """The lines whose numbers are `near`. `flags` has the characters that changed."""
    shown = []
    shown_flags = bytearray()
    for number, line in enumerate(lines):
        if number in near:
            # A blank line that came or went has nothing else to mark.
            is_blank_change = line[0] == "\n" and flags[line.start()]
            shown.append("¶\n" if is_blank_change else line[0])
            shown_flags += b"\1\0" if is_blank_change else flags[slice(*line.span())]
        elif number == 0 or number - 1 in near:
            shown.append("⋮\n")
            shown_flags += b"\0\0"
    marks = tuple(run.span() for run in re.finditer(b"\1+", shown_flags[:-1]))
    return Plain("".join(shown)[:-1], marks)
