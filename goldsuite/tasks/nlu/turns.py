"""Who said what in the earlier turns of a dialogue, however a golden spells them."""

from collections.abc import Sequence
from typing import Any

from goldsuite.formats.jsonfile import dumps

_SPEAKER_KEYS = ("role", "speaker")
_TEXT_KEYS = ("content", "text", "utterance")
_USERS = ("user", "human", "customer", "usr")
_ASSISTANTS = ("assistant", "system", "bot", "agent", "sys")


def messages(turns: Sequence[Any]) -> list[dict[str, str]]:
    """The turns as a chat's messages. Those that name no speaker alternate, the assistant last."""
    found = []
    for place, turn in enumerate(turns):
        speaker = _under(_SPEAKER_KEYS, turn).lower()
        if speaker in _USERS + _ASSISTANTS:
            is_user = speaker in _USERS
        else:
            is_user = (len(turns) - place) % 2 == 0
        said = turn if isinstance(turn, str) else _under(_TEXT_KEYS, turn) or dumps(turn)
        found.append({"role": "user" if is_user else "assistant", "content": said})
    return found


def _under(keys: Sequence[str], turn: Any) -> str:
    values = map(turn.get, keys) if isinstance(turn, dict) else ()
    return next((value for value in values if isinstance(value, str)), "")
