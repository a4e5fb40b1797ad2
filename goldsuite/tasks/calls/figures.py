"""Calls as reports draw them: `weather(city="LA")`, one a line, with what diverges marked."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from goldsuite.model.text import one_line
from goldsuite.model.views import Plain
from goldsuite.tasks.calls.records import Call

Spot = tuple[int, str | None]
"""The place of a call, and one of its arguments or None for its name."""

_MOST_CHARACTERS = 200


def drawn(
    calls: Sequence[Call], spell: Callable[[Any], str], spots: Collection[Spot], reply: Any = None
) -> Plain:
    """`spell` writes one value. The model's `reply` is shown where it made no call."""
    if not calls:
        return Plain(f"no call: {shortened(one_line(str(reply)))}" if reply else "no call")
    pieces: list[tuple[str, bool]] = []
    for place, call in enumerate(calls):
        pieces += [("\n" if place else "", False), (call.name, (place, None) in spots)]
        pieces.append(("(", False))
        for number, (key, value) in enumerate(call.arguments.items()):
            pieces.append((", " if number else "", False))
            pieces.append((f"{key}={spell(value)}", (place, key) in spots))
        is_incomplete = any(at == place and key not in (None, *call.arguments) for at, key in spots)
        pieces.append((")", is_incomplete))
    text = ""
    marks = []
    for piece, is_marked in pieces:
        if is_marked:
            marks.append((len(text), len(text) + len(piece)))
        text += piece
    return Plain(text, tuple(marks))


def shortened(text: str, most: int = _MOST_CHARACTERS) -> str:
    """The start of a long text."""
    return text if len(text) <= most else text[:most] + "…"
