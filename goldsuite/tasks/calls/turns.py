"""Where a case stands in its conversation, and which conversations are right throughout."""

from collections import Counter
from collections.abc import Iterable
from itertools import dropwhile
from typing import Any


def number(messages: list[dict[str, Any]]) -> int:
    """Which of the assistant's turns comes next, from 1. A greeting before any question is none."""
    asked = dropwhile(lambda role: role not in ("user", "tool"), (m["role"] for m in messages))
    return 1 + list(asked).count("assistant")


def counts(turns: Iterable[tuple[str | None, int, bool]]) -> dict[str, int]:
    """From each case's conversation, its turn and whether it is right.

    A case that names no conversation is one by itself.
    """
    seen: Counter[tuple[str | None, int]] = Counter()
    is_right: dict[object, bool] = {}
    for place, (name, turn, right) in enumerate(turns):
        # A turn that comes again belongs to another conversation of the same name.
        seen[name, turn] += 1
        key = place if name is None else (name, seen[name, turn])
        is_right[key] = is_right.get(key, True) and right
    wrong = sum(not right for right in is_right.values())
    return {"conversations": len(is_right), "wrong_conversations": wrong}
