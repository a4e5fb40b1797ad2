"""What Rasa's formats and its server share: entities, synonyms and parse replies."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from goldsuite.model.errors import InputError
from goldsuite.model.text import composed
from goldsuite.tasks.nlu.formats.records import from_dict
from goldsuite.tasks.nlu.utterance import Slot, Utterance

FALLBACK = "nlu_fallback"

_PRETRAINED = ("DucklingEntityExtractor", "DucklingHTTPExtractor", "SpacyEntityExtractor")
_SHAPE = 'A reply looks like {"text": "hi", "intent": {"name": "greet"}, "entities": []}.'


def synonym_key(words: str) -> str:
    return composed(words).strip().lower()


def with_synonyms(found: Utterance, synonyms: Mapping[str, str]) -> Utterance:
    """Give slots the values that Rasa's synonym mapper would. A slot's own value comes first."""
    for index, slot in enumerate(found.slots or ()):
        words = found.text[slot.start : slot.end]
        if found.slots and slot.value in (None, words) and synonym_key(words) in synonyms:
            found.slots[index] = replace(slot, value=synonyms[synonym_key(words)])
    return found


def with_loadable_values(given: Utterance) -> Utterance:
    """Without the values that training data cannot have: Rasa loads only a text or a number."""
    if all(is_loadable(slot.value) for slot in given.slots or ()):
        return given
    slots = [s if is_loadable(s.value) else replace(s, value=None) for s in given.slots or ()]
    return replace(given, slots=slots)


def is_loadable(value: Any) -> bool:
    """Whether an entity in training data can have this value."""
    if isinstance(value, str):
        return "}" not in value  # Rasa ends an annotation at the first one.
    return value is None or type(value) in (int, float)


def check_intent(name: str | None) -> None:
    """Raise if the intent may not be written into training data."""
    if name == FALLBACK:
        raise InputError(
            f"{FALLBACK} says that Rasa was unsure, and is no intent to train on",
            "Give the case its right intent by hand, or waive it.",
        )


def attributes(slot: Slot) -> dict[str, Any]:
    given = {"entity": slot.label, "role": slot.role, "group": slot.group, "value": slot.value}
    return {key: value for key, value in given.items() if value is not None}


def entities(given: Utterance) -> list[dict[str, Any]]:
    return [
        {"start": s.start, "end": s.end, "value": given.text[s.start : s.end], **attributes(s)}
        for s in given.spans()
    ]


def from_reply(reply: Any) -> Utterance:
    """A reply of `/model/parse`. Offsets refer to its own text, which Rasa has stripped."""
    if not isinstance(reply, dict) or not isinstance(intent := reply.get("intent"), dict | None):
        raise InputError("this is not a reply of Rasa's /model/parse", _SHAPE)
    if not isinstance(reply.get("text"), str) or (intent and "name" not in intent):
        raise InputError("the reply lacks `text` or `intent.name`", _SHAPE)
    if "intent" not in reply and "entities" not in reply:
        raise InputError("the reply has neither `intent` nor `entities`", _SHAPE)
    name = (intent or {}).get("name")
    full_name = _retrieval_intent(reply, name) or name
    ranking = reply.get("intent_ranking")
    # The fallback's "confidence" is its threshold, put on top of a whole distribution.
    probabilities = {
        str(full_name if ranked["name"] == name else ranked["name"]): ranked["confidence"]
        for ranked in (intent, *(ranking if isinstance(ranking, list) else ()))
        if isinstance(ranked, dict)
        and ranked.get("name") not in (None, "", FALLBACK)
        and isinstance(ranked.get("confidence"), int | float)
    }
    found = from_dict(
        {
            "id": reply.get("id"),
            "text": reply["text"],
            "intent": full_name,
            "slots": reply.get("entities") or [],
            "intent_probs": probabilities or None,
        }
    )
    pairs = zip(found.slots or (), reply.get("entities") or (), strict=False)
    found.slots = [replace(slot, pretrained=_pretrained(entity)) for slot, entity in pairs]
    found.slots = _merged(found)
    return found


def _pretrained(entity: Any) -> str | None:
    extractor = entity.get("extractor") if isinstance(entity, dict) else None
    return extractor if extractor in _PRETRAINED else None


def _retrieval_intent(reply: dict[str, Any], name: Any) -> Any:
    """`faq/hours`, as training data has it, where the reply's intent is only `faq`."""
    selectors = reply.get("response_selector")
    if not isinstance(selectors, dict) or not isinstance(name, str):
        return None
    chosen = selectors.get(name) or selectors.get("default")
    response = chosen.get("response") if isinstance(chosen, dict) else None
    key = response.get("intent_response_key") if isinstance(response, dict) else None
    return key if isinstance(key, str) and key.startswith(f"{name}/") else None


def _merged(found: Utterance) -> list[Slot]:
    """One slot for an entity that several extractors report, with all that they say of it."""
    merged: dict[tuple[int, int, str], list[Slot]] = {}
    for slot in found.slots or ():
        same = merged.setdefault((slot.start, slot.end, slot.label), [])
        if same and _agree(first := same[0], slot):
            plain = first.value in (None, found.text[slot.start : slot.end])
            value = slot.value if plain and slot.value is not None else first.value
            role, group = first.role or slot.role, first.group or slot.group
            pretrained = first.pretrained and slot.pretrained
            same[0] = replace(first, value=value, role=role, group=group, pretrained=pretrained)
        else:
            same.append(slot)
    return [slot for same in merged.values() for slot in same]


def _agree(one: Slot, other: Slot) -> bool:
    pairs = (one.role, other.role), (one.group, other.group)
    return all(a is None or b is None or a == b for a, b in pairs)
