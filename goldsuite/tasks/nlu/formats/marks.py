"""Slots that are marked inside a text, as in `wake me at [time : five]`."""

import re
from collections.abc import Sequence

from goldsuite.model.errors import InputError
from goldsuite.model.text import composed
from goldsuite.tasks.nlu.formats.writing import marked
from goldsuite.tasks.nlu.utterance import Slot

COLON = re.compile(r"\[(?P<label>[^\[\]:]+):(?P<words>[^\[\]]+)\]")
LINK = re.compile(r"\[(?P<words>[^\[\]]+)\]\((?P<label>[^:()]+)\)")


def unmarked(annotated: str, mark: re.Pattern[str] = COLON) -> tuple[str, list[Slot]]:
    """The plain text, and its slots."""
    pieces: list[str] = []
    slots = []
    position = length = 0
    for found in mark.finditer(annotated):
        if words := found["words"].strip():
            pieces += annotated[position : found.start()], words
            start = length + found.start() - position
            length = start + len(words)
            position = found.end()
            slots.append(Slot(composed(found["label"].strip()), start, length))
    return "".join(pieces) + annotated[position:], slots


def marked_as(mark: re.Pattern[str], text: str, slots: Sequence[Slot]) -> str:
    """The text with its slots, as that pattern reads them."""
    shape = "[{words}]({label})" if mark is LINK else "[{label} : {words}]"
    return marked(text, slots, lambda words, slot: shape.format(words=words, label=slot.label))


def respaced(slots: list[Slot], source: str, target: str) -> list[Slot]:
    """The slots of one text, on another that differs in white space alone."""
    if "".join(source.split()) != "".join(target.split()):
        raise InputError("the marked text is not the record's text", "Make the two agree.")
    places = (i for i, character in enumerate(target) if not character.isspace())
    moved = {i: next(places) for i, character in enumerate(source) if not character.isspace()}
    return [Slot(slot.label, moved[slot.start], moved[slot.end - 1] + 1) for slot in slots]
