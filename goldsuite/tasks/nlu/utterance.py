"""An utterance with its intent and slots: the native NLU record."""

import re
from collections.abc import Iterable, Sequence
from enum import Flag, auto
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Any, Self

from msgspec import Struct

from goldsuite.model.errors import InputError
from goldsuite.model.text import composed
from goldsuite.tasks.nlu import schemes

Chunk = tuple[int, int, str, bool]
"""A slot in tags: its first token, the one after its last, its label, and if it opens with B-."""

NOWHERE = -1
"""The offsets of a slot that has no span."""

_USUAL_GAP = 8
_BETWEEN_INTENTS = re.compile(r"(?<=.)#(?=[^#])")


class Slot(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Offsets count code points, and `end` is exclusive. One with a value may have no span."""

    label: str
    start: int = NOWHERE
    end: int = NOWHERE
    value: Any = None
    role: str | None = None
    group: str | None = None
    pretrained: str | None = None
    """In a reply of Rasa's, the extractor that found it without training, such as Duckling."""

    @property
    def has_span(self) -> bool:
        return self.end != NOWHERE

    @property
    def order(self) -> tuple[bool, int, int]:
        """It sorts slots from left to right, and those with no span last."""
        return self.end == NOWHERE, self.start, self.end

    def stated(self, text: str) -> Any:
        """Its value, or else its words."""
        return text[self.start : self.end] if self.value is None else self.value

    def echoes(self, text: str) -> bool:
        """Whether its value only repeats its words."""
        return self.has_span and bool(self.value == text[self.start : self.end])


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
    SPANS = auto()
    """Whether a slot has a span or only a value, as the answer has it."""


class Utterance(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """In a golden, None leaves the intent or the slots unscored; `""` and `[]` expect none."""

    id: str | None = None
    text: str = ""
    intent: str | None = None
    """Several are joined by `#`."""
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
    context: list[Any] | None = None
    """The earlier turns of the dialogue."""
    listed_intents: list[str] | None = None
    """`intent` as a list, where it was given as one. It is written as that, under `intent`."""

    def set_intents(self, names: Iterable[str]) -> None:
        """Give it a list of intents."""
        self.listed_intents = list(dict.fromkeys(filter(None, names)))
        self.intent = joined_intents(self.listed_intents)

    def with_intents(self, names: Sequence[str]) -> Self:
        """Itself with these intents, of which one alone is no list."""
        if len(names) == 1:
            self.intent = names[0]
        else:
            self.set_intents(names)
        return self

    @property
    def intent_list(self) -> list[str] | None:
        """`listed_intents`, unless `intent` has been changed since."""
        listed = self.listed_intents
        return listed if listed is not None and joined_intents(listed) == self.intent else None

    def intents(self) -> list[str]:
        """Each of its intents."""
        return self.intent_list or split_intents(self.intent or "")

    @property
    def has_slots(self) -> bool:
        return self.slots is not None or self.tags is not None

    def spans(self) -> list[Slot]:
        """The slots that have a span, from left to right."""
        return [slot for slot in self.all_slots() if slot.end != NOWHERE]

    @property
    def has_spanless(self) -> bool:
        """Whether some slot has only a value."""
        return any(slot.end == NOWHERE for slot in self.slots or ())

    def tagged_tokens(self) -> list[str]:
        """What `tags` go with: its tokens or, if it was read lean, its text's words."""
        return self.text.split(" ") if self.tokens is None and self.tags else self.tokens or []

    def all_slots(self) -> list[Slot]:
        """The slots in their order, however they were given."""
        if self.slots is not None or self.tags is None:
            return sorted(self.slots or (), key=_order)
        places = locate(self.tagged_tokens(), self.text)
        return [
            Slot(label, places[first][0], places[stop - 1][1])
            for first, stop, label, _ in chunks(self.tags)
        ]


_order = attrgetter("order")


def joined_intents(names: Iterable[str]) -> str:
    """Several intents as one label, as ATIS writes them."""
    return "#".join(sorted(set(names)))


def split_intents(intent: str) -> list[str]:
    """The intents in such a label. `C#` is one."""
    return _BETWEEN_INTENTS.split(intent) if intent else []


def same_intents(one: str, other: str) -> bool:
    """Whether two labels name the same set of intents."""
    return set(split_intents(composed(one))) == set(split_intents(composed(other)))


class Tag(Struct, frozen=True):
    """What a token's tag says. `O` has no label."""

    label: str = ""
    opens: bool = False
    closes: bool = False


@lru_cache(maxsize=1 << 12)
def read_tag(tag: str) -> Tag:
    """A tag of BIO, BIOES, BILOU or BMES, in any spelling. Raises `InputError` for any other."""
    if tag == "O":
        return Tag()
    spelled = schemes.prefixed(tag)
    prefix, label = spelled[:1], composed(spelled[2:])
    if not label:
        raise InputError(
            f"the tag {tag!r} has no B- or I- prefix",
            f"Write B-{tag} on a slot's first token, I-{tag} on the rest, and O elsewhere.",
        )
    return Tag(label, prefix in "BSU", prefix in "ESLU")


def chunks(tags: Iterable[str]) -> tuple[Chunk, ...]:
    """The slots that tags mark. A stray `I-` opens one, as in conlleval."""
    found: list[Chunk] = []
    first = 0
    opening = last = Tag()
    for index, tag in enumerate(map(read_tag, (*tags, "O"))):
        if tag.opens or last.closes or tag.label != last.label:
            if opening.label:
                found.append((first, index, opening.label, opening.opens))
            first = index
            opening = tag
        last = tag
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
