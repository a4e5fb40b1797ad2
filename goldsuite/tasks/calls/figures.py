"""Calls as reports draw them: `weather(city="LA")`, one a line, with what diverges marked."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any

from goldsuite.model.text import one_line
from goldsuite.model.views import Plain
from goldsuite.systems.web.messages import at
from goldsuite.systems.web.shapes import LISTED_CALL
from goldsuite.tasks.calls.conversations import words_of
from goldsuite.tasks.calls.records import Call

Spot = tuple[int, str | None]
"""The place of a call, and one of its arguments or None for its name."""

_MOST_CHARACTERS = 200
_MOST_TURNS = 12
_TURN_CHARACTERS = 80


def in_conversation(messages: Sequence[dict[str, Any]], calls: Plain) -> Plain:
    """The calls under the last turns of a dialogue, without which they cannot be judged."""
    turns = [message for message in messages if message["role"] not in ("system", "developer")]
    if len(turns) < 2:
        return calls
    above = "⋮\n" if len(turns) > _MOST_TURNS else ""
    above += "".join(f"{_turn(message)}\n" for message in turns[-_MOST_TURNS:])
    marks = tuple((start + len(above), stop + len(above)) for start, stop in calls.marks)
    return Plain(above + calls.text, marks)


def _turn(message: dict[str, Any]) -> str:
    listed = message.get("tool_calls")
    calls = listed if isinstance(listed, list) else []
    spelled = (f"{at(c, LISTED_CALL.name)}({at(c, LISTED_CALL.value) or ''})" for c in calls)
    said = " ".join(filter(None, [words_of(message.get("content")), *spelled]))
    return f"{message['role']}: {shortened(one_line(said), _TURN_CHARACTERS)}"


def drawn(
    calls: Sequence[Call], spell: Callable[[Any], str], spots: Collection[Spot], reply: Any = None
) -> Plain:
    """`spell` writes one value. The model's `reply` is shown where it made no call."""
    if not calls:
        return Plain(f"no call: {shortened(one_line(str(reply)))}" if reply else "no call")
    marked_keys = defaultdict(set)
    for place, key in spots:
        marked_keys[place].add(key)
    pieces: list[tuple[str, bool]] = []
    for place, call in enumerate(calls):
        pieces += [("\n" if place else "", False), (call.name, (place, None) in spots)]
        pieces.append(("(", False))
        for number, (key, value) in enumerate(call.arguments.items()):
            pieces.append((", " if number else "", False))
            pieces.append((f"{key}={spell(value)}", (place, key) in spots))
        is_incomplete = bool(marked_keys[place] - {None, *call.arguments})
        pieces.append((")", is_incomplete))
    length = 0
    marks = []
    for piece, is_marked in pieces:
        if is_marked:
            marks.append((length, length + len(piece)))
        length += len(piece)
    return Plain("".join(piece for piece, _ in pieces), tuple(marks))


def with_reply(calls: Plain, reply: str, *, is_wrong: bool) -> Plain:
    """The words that a matcher is about, under the calls."""
    above = f"{calls.text}\nreply: "
    text = above + shortened(one_line(reply), 4 * _MOST_CHARACTERS)
    return Plain(text, calls.marks + ((len(above), len(text)),) * is_wrong)


def shortened(text: str, most: int = _MOST_CHARACTERS) -> str:
    """The start of a long text."""
    return text if len(text) <= most else text[:most] + "…"
