"""Where Rasa's own conventions decide what is compared."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from goldsuite.model.text import squeezed
from goldsuite.tasks.nlu.slots import by_character, same_slots
from goldsuite.tasks.nlu.utterance import Slot, Utterance


def without_pretrained(
    answer: Utterance, in_golden: Callable[[str], bool]
) -> tuple[Utterance, list[Slot]]:
    """The answer without the dates, numbers and names that nobody annotates; and those slots."""
    if not any(slot.pretrained for slot in answer.slots or ()):
        return answer, []
    kept = []
    left_out = []
    for slot in answer.slots or ():
        if slot.pretrained and not in_golden(slot.label):
            left_out.append(slot)
        else:
            kept.append(slot)
    return replace(answer, slots=kept), left_out


def notes(left_out: Sequence[Slot]) -> tuple[str, ...]:
    """What a report says of them."""
    said = (
        f"the {slot.label!r} entities of {slot.pretrained} are left out, as in `rasa test`, "
        "since the golden has no such label,"
        for slot in left_out
    )
    return tuple(dict.fromkeys(said))


def renames(slot: Slot, text: str) -> bool:
    """Whether its value is another name than its words. A parsed number or date is not."""
    if slot.pretrained or not slot.has_span or not isinstance(slot.value, str):
        return False
    return squeezed(slot.value).casefold() != squeezed(text[slot.start : slot.end]).casefold()


def with_own_words(gold: Utterance, answer: Utterance) -> Utterance:
    """The golden with its words for a value, where it has none and the answer gives another."""
    answered = answer.all_slots()
    if not any(renames(slot, answer.text) for slot in answered):
        return gold
    slots = gold.all_slots()
    for i, j in same_slots(by_character(gold), by_character(answer)):
        slot = slots[i]
        if slot.value is None and renames(answered[j], answer.text):
            slots[i] = replace(slot, value=gold.text[slot.start : slot.end])
    return replace(gold, slots=slots)
