"""An utterance with its intent and slots: the native NLU record."""

from collections.abc import Sequence
from enum import Flag, auto
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

from msgspec import Struct

from goldsuite.model.errors import InputError
from goldsuite.model.text import composed

Chunk = tuple[int, int, str, bool]
"""A slot in tags: its first token, the one after its last, its label, and if it opens with B-."""

_USUAL_GAP = 8


class Slot(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Offsets count code points, and `end` is exclusive."""

    label: str
    start: int
    end: int
    value: Any = None
    role: str | None = None
    group: str | None = None
    pretrained: str | None = None
    """In a reply of Rasa's, the extractor that found it without training, such as Duckling."""

    def echoes(self, text: str) -> bool:
        """Whether its value only repeats its words."""
        return bool(self.value == text[self.start : self.end])


class Detail(Flag):
    """What `accept` can add to a golden record that lacks it, which depends on the format."""

    NOTHING = 0
    INTENT = auto()
    SLOTS = auto()
    VALUES = auto()
    ECHOES = auto()
    """A value that repeats the slot's words, as something else than no value."""
    KEYS = auto()
    ANY_VALUES = auto()
    """A value that is more than a text or a number."""


class Utterance(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """In a golden, None leaves the intent or the slots unscored; `""` and `[]` expect none."""

    id: str | None = None
    text: str = ""
    intent: str | None = None
    slots: list[Slot] | None = None
    tokens: list[str] | None = None
    tags: list[str] | None = None
    """BIO, one a token. They stand for `slots` where those are not given."""
    intent_probs: dict[str, float] | None = None
    tag_probs: list[dict[str, float]] | None = None
    case_tags: list[str] | None = None
    """What `--tag` filters on."""
    origin: dict[str, Any] | None = None
    """How a generated utterance came about."""
    other_keys: dict[str, Any] | None = None
    """For a snapshot, what the system said under keys that stand for no field."""

    @property
    def has_slots(self) -> bool:
        return self.slots is not None or self.tags is not None

    def spans(self) -> list[Slot]:
        """The slots from left to right, however they were given."""
        if self.slots is not None or self.tags is None:
            return sorted(self.slots or (), key=lambda slot: (slot.start, slot.end))
        places = locate(self.tokens or (), self.text)
        return [
            Slot(label, places[first][0], places[stop - 1][1])
            for first, stop, label, _ in chunks(tuple(self.tags))
        ]


@lru_cache(maxsize=1 << 16)
def chunks(tags: tuple[str, ...]) -> tuple[Chunk, ...]:
    """The slots that tags mark. A stray `I-` opens one, as in conlleval. BIOES reads too."""
    found: list[Chunk] = []
    first, current, proper = 0, None, False
    for index, tag in enumerate((*tags, "O")):
        prefix, label = tag[:1], composed(tag[2:])
        if tag != "O" and not (label and tag[1] in "-_" and prefix in "BIESLU"):
            raise InputError(
                f"the tag {tag!r} has no B- or I- prefix",
                f"Write B-{tag} on a slot's first token, I-{tag} on the rest, and O elsewhere.",
            )
        if current is not None and (prefix in "OBSU" or label != current):
            found.append((first, index, current, proper))
            current = None
        if tag != "O" and current is None:
            first, current, proper = index, label, prefix in "BSU"
        if prefix in "ESLU":
            found.append((first, index + 1, label, proper))
            current = None
    return tuple(found)


def locate(tokens: Sequence[str], text: str) -> list[tuple[int, int]]:
    """Where each token stands in the text. Case and Unicode form may differ between the two."""
    if " ".join(tokens) == text:
        starts = accumulate([len(token) + 1 for token in tokens], initial=0)
        return [(start, following - 1) for start, following in pairwise(starts)]
    places, position = [], 0
    for token in tokens:
        start = text.find(token, position, position + len(token) + _USUAL_GAP)
        end = start + len(token)
        if start < 0 or text[position:start].strip():
            start, end = _loosely(token, text, position)
        places.append((start, end))
        position = end
    return places


def _loosely(token: str, text: str, position: int) -> tuple[int, int]:
    wanted = composed(token).casefold()
    for start in range(position, len(text)):
        for end in range(start + 1, min(start + 3 * len(token), len(text)) + 1):
            found = composed(text[start:end]).casefold()
            if found == wanted:
                return start, end
            if not wanted.startswith(found[:-1]):
                break
    raise InputError(
        f"the token {token!r} is not in the text, in its turn",
        "Make the tokens spell the text, or leave the text out.",
    )
