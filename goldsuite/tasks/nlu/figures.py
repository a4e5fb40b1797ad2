"""An utterance as reports draw it."""

from collections.abc import Sequence

from goldsuite.model.text import one_line
from goldsuite.model.views import Annotated, Span
from goldsuite.tasks.nlu.compare import confidence
from goldsuite.tasks.nlu.slots import full_label
from goldsuite.tasks.nlu.turns import messages
from goldsuite.tasks.nlu.utterance import Utterance

_TURN_CHARACTERS = 60


def annotated(utterance: Utterance, marks: Sequence[tuple[int, str]]) -> Annotated:
    """The turn before it comes first, and the values of slots with no span last.

    Each of `marks` is the place of a slot, and the kind of a divergence at it.
    """
    kinds: dict[int, list[str]] = {}
    for place, kind in marks:
        kinds.setdefault(place, []).append(kind)
    before = _last_turn(utterance)
    pieces = [before, utterance.text]
    length = len(before) + len(utterance.text)
    spans = []
    for place, slot in enumerate(utterance.all_slots()):
        start = len(before) + slot.start
        end = len(before) + slot.end
        if not slot.has_span:
            value = str(slot.value) or '""'
            pieces += " + ", value
            start = length + len(" + ")
            end = length = start + len(value)
        spans.append(Span(start, end, full_label(slot), tuple(kinds.get(place, ()))))
    wrong = tuple(kind for _, kind in marks if kind == "intent")
    return Annotated("".join(pieces), utterance.intent or "", spans, wrong, confidence(utterance))


def _last_turn(utterance: Utterance) -> str:
    if not utterance.context:
        return ""
    said = one_line(messages(utterance.context)[-1]["content"])
    return ("…" if len(said) > _TURN_CHARACTERS else "") + f"{said[-_TURN_CHARACTERS:]} » "
