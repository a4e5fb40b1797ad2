"""TOP's notation, `[IN:GET_WEATHER snow in [SL:LOCATION Turku ] ]`, as an intent and its slots."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from goldsuite.model import limits
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed
from goldsuite.tasks.nlu.utterance import Slot, Utterance

OPENING = re.compile(r"(?i)\s*\[ ?IN:\w")

_BRACKET = re.compile(r"(?i)\[ ?((?:IN|SL):[^\s\[\]]+)|[\[\]]")
_SHAPE = "A parse looks like [IN:GET_WEATHER snow in [SL:LOCATION Turku ] ]."

Place = tuple[int, int]


@dataclass
class _Node:
    label: str
    first: int
    stop: int = 0
    """It holds the phrases from `first` up to this one."""


def utterance(parse: str, text: str = "") -> Utterance:
    """The root is the intent. Each node below it is a slot, and an inner intent keeps its `IN:`.

    A decoupled parse has only its slots' words. A slot whose words the text lacks has no span.
    """
    (root, *nodes), phrases = _nodes(parse)
    text = text if text.strip() else " ".join(phrases)
    places = _places(phrases, text)
    slots = []
    for node in nodes:
        label = node.label[3:] if node.label.upper().startswith("SL:") else f"IN:{node.label[3:]}"
        own = [place for place in places[node.first : node.stop] if place]
        if own and len(own) == node.stop - node.first:
            slots.append(Slot(label, min(own)[0], max(end for _, end in own)))
        else:
            slots.append(Slot(label, value=" ".join(phrases[node.first : node.stop])))
    return Utterance(text=text, intent=root.label[3:], slots=slots)


def _nodes(parse: str) -> tuple[list[_Node], list[str]]:
    """The nodes in the order in which they open, and the phrases between their brackets."""
    if not OPENING.match(parse):
        raise InputError(f"the parse {parse[:40]!r} does not begin with [IN:", _SHAPE)
    nodes: list[_Node] = []
    phrases: list[str] = []
    opened: list[_Node] = []
    position = own_brackets = 0
    for found in _BRACKET.finditer(parse):
        if found[0] == "[" or (found[0] == "]" and own_brackets):  # They are among the words.
            own_brackets += 1 if found[0] == "[" else -1
            continue
        if nodes and not opened:
            break
        if phrase := " ".join(parse[position : found.start()].split()):
            phrases.append(phrase)
        position = found.end()
        if found[1]:
            nodes.append(_Node(composed(found[1]), len(phrases)))
            opened.append(nodes[-1])
        else:
            opened.pop().stop = len(phrases)
        if len(opened) > limits.NESTING:
            cause = f"the parse is nested beyond the limit of {limits.NESTING} levels"
            raise InputError(cause, "Flatten it.")
    if opened or parse[position:].strip():
        raise InputError("the brackets of the parse do not balance", _SHAPE)
    return nodes, phrases


def _places(phrases: Sequence[str], text: str) -> list[Place | None]:
    """Where each phrase stands in the text. White space and letter case may differ."""
    wanted = [_letters(phrase) for phrase in phrases]
    letters = _letters(text)
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    is_complete = "".join(wanted) == letters

    def place(start: int, phrase: str) -> Place:
        return offsets[start], offsets[start + len(phrase) - 1] + 1

    def search(phrase: str, position: int) -> int:
        """The next place where it is whole words."""
        start = letters.find(phrase, position)
        while start >= 0 and not _is_whole(text, place(start, phrase)):
            start = letters.find(phrase, start + 1)
        return start

    places: list[Place | None] = []
    position = 0
    for phrase in wanted:
        start = position if is_complete else search(phrase, position)
        if start < 0:  # A decoupled parse may have its slots in another order.
            start = search(phrase, 0)
        if start < 0:  # Some scripts have no spaces.
            start = letters.find(phrase, position)
        places.append(place(start, phrase) if start >= 0 else None)
        position = start + len(phrase) if start >= 0 else position
    return places


def _letters(text: str) -> str:
    """One for each character that is no white space."""
    return "".join(character.lower()[0] for character in text if not character.isspace())


def _is_whole(text: str, place: Place) -> bool:
    return not any(0 < cut < len(text) and text[cut - 1 : cut + 1].isalnum() for cut in place)
