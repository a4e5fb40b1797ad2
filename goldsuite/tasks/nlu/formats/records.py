"""The native NLU record, into which every NLU format is read."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec
from msgspec.structs import replace

from goldsuite.formats.jsonfile import loads
from goldsuite.formats.tags import split_tags
from goldsuite.model import limits
from goldsuite.model.cases import Record, Records
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats import _names
from goldsuite.tasks.nlu.utterance import NOWHERE, Slot, Utterance, locate, read_tag

TAG = re.compile(r"O|[BIESLUM][-_]\S+")

_OFFSET_KEY = re.compile(r"start|offset|span|range|location|position", re.IGNORECASE)

_SHAPE = 'A record looks like {"text": "play jazz", "intent": "play", "slots": []}.'
_SLOT_SHAPE = (
    'Slots look like [{"label": "genre", "start": 5, "end": 9}]. '
    "A suite's `fields` reads other shapes."
)
_NAME_TAGS = "Write the names, such as B-city; a Hugging Face data set has them in its `features`."
_SLOT_KEYS = {
    "label": ("label", "slot_name", "slotName", "slot", "entity", "entity_group", "type", "name"),
    "start": ("start", "begin"),
    "end": ("end",),
    "value": ("value",),
    "role": ("role",),
    "group": ("group",),
}

_RUN = 1000

_known_tags: dict[str, str] = {}
"""Those that have passed the check. A file has few, and each so often that one copy must do."""

_strictly = msgspec.json.Decoder(Utterance).decode
_encode = msgspec.json.Encoder().encode


def record(utterance: Utterance, line: int = 1) -> Record:
    """What a format yields for an utterance that it has read."""
    text = utterance.text or " ".join(utterance.tokens or ())
    encoded = body(utterance)
    if not text and encoded != "{}\n":  # An empty text is a case; a missing one is a mistake.
        encoded = '{"text":"",' + encoded[1:]
    tags = tuple(utterance.case_tags or ())
    return Record(utterance.id, text, encoded, line, tags, context=_context(utterance.context))


def _context(turns: list[Any] | None) -> str:
    return json.dumps({"context": turns}, ensure_ascii=False, sort_keys=True) if turns else ""


def attempt(
    read: Callable[[], Utterance], line: int, text: object = "", id: object = None
) -> Record:
    """A record, or one that carries its error and enough to be paired with its case."""
    try:
        return record(read(), line)
    except InputError as error:
        return broken(error, line, text, id)


def broken(error: InputError, line: int, text: object = "", id: object = None) -> Record:
    id = label(id)
    return Record(_encodable(id) or None, _encodable(text), "\n", line, error=error)


def _encodable(text: object) -> str:
    return text.encode(errors="replace").decode() if isinstance(text, str) else ""


def as_written(utterance: Utterance) -> Utterance:
    """Ready to be encoded: a list of intents is back under `intent`."""
    if utterance.listed_intents is None:
        return utterance
    listed = utterance.intent_list
    intent = utterance.intent if listed is None else listed
    return replace(utterance, intent=intent, listed_intents=None)


def body(utterance: Utterance) -> str:
    try:
        return _encode(as_written(utterance)).decode() + "\n"
    except UnicodeEncodeError:
        raise InputError("the text holds half a surrogate pair", "Remove it.") from None


def in_runs(records: Iterator[Record]) -> Iterator[Record | Records]:
    """The same records, in columns wherever a run of them has only ids, texts and bodies."""
    while run := list(islice(records, _RUN)):
        if any(one.tags or one.error or one.metadata or one.context for one in run):
            yield from run
            continue
        bodies = [one.body.encode(errors="replace") for one in run]
        yield Records(
            [one.id for one in run],
            [one.text for one in run],
            b"".join(bodies),
            list(map(len, bodies)),
            [one.line for one in run],
        )


def utterance(line: str, default_text: str = "", is_lean: bool = False) -> Utterance:
    """A checked record. An answer need not repeat its text, which is then `default_text`.

    A lean one has no `tokens` where they are just its text's words, which spares a batch most of
    its objects.
    """
    try:
        found = _strictly(line)
        plain = (found.intent is not None or '"intent"' not in line) and (
            found.tags is None or found.tokens is not None
        )
    except (ValueError, RecursionError):
        plain = False
    may_nest = plain and (found.slots or found.origin or found.other_keys or found.context)
    if not plain or (may_nest and line.count("[") + line.count("{") > limits.NESTING):
        found = from_dict(loads(line.rstrip("\n")))
        body(found)
    if found.tags is not None and found.slots is None:
        if found.tokens is None:
            found.tokens = (found.text or default_text).split()
        found.tags = check_tags(found.tokens, found.tags)
        if found.text != (spaced := " ".join(found.tokens)):
            found.text = found.text or spaced
            locate(found.tokens, found.text)
        elif is_lean and spaced.count(" ") + 1 == len(found.tokens) and spaced:
            found.tokens = None
    if not found.text:
        found.text = default_text or " ".join(found.tokens or ())
    if len(found.text) > limits.SENTENCE_WORDS:
        _check_length(found.text.split())
    for slot in found.slots or ():
        if not 0 <= slot.start < slot.end <= len(found.text):
            _check_spanless(slot, found.text)
    return found


def _check_spanless(slot: Slot, text: str) -> None:
    if (slot.start, slot.end) != (NOWHERE, NOWHERE):
        raise InputError(
            f"the slot {slot.label!r} runs from {slot.start} to {slot.end}, which is no span "
            f"of a text of {len(text)} characters",
            "Count code points from 0, with the end exclusive.",
        )
    if slot.value is None:
        cause = f"the slot {slot.label!r} has neither a span nor a value"
        raise InputError(cause, "Give it `start` and `end`, or `value`.")


def check_tags(tokens: list[str], tags: list[str]) -> list[str]:
    """The tags, as shared strings. Raises unless each token has one that can be read."""
    try:
        if len(tokens) == len(tags) <= limits.SENTENCE_WORDS:
            return [_known_tags[tag] for tag in tags]
    except KeyError:
        pass
    if len(tokens) != len(tags):
        raise InputError(
            f"there are {len(tokens)} tokens but {len(tags)} tags", "Give each token one tag."
        )
    _check_length(tokens)
    if tags and all(tag.removeprefix("-").isdecimal() for tag in tags):
        raise InputError("the tags are class numbers, and the file lacks their names", _NAME_TAGS)
    for tag in tags:
        read_tag(tag)
    return [_known_tags.setdefault(tag, tag) for tag in tags]


def _check_length(words: list[str]) -> None:
    if len(words) > limits.SENTENCE_WORDS:
        cause = f"the utterance is over the limit of {limits.SENTENCE_WORDS:,} words"
        raise InputError(cause, "Split it.")


def label(value: Any) -> Any:
    """A label or id that was written as a number or a boolean, as text."""
    return json.dumps(value) if isinstance(value, int | float) else value


@lru_cache(maxsize=1 << 8)
def fields_of(keys: tuple[str, ...]) -> dict[str, str]:
    """The key that gives each field. A field's own name beats any other."""
    own = {key: key for key in keys if key in Utterance.__struct_fields__}
    others = [key for key in keys if key not in own and _names.meant(key) not in own]
    found = {field: others[place] for field, place in _names.assigned(others, "key").items()} | own
    _names.check_spelling((key for key in others if key not in found.values()), found, "key")
    return found


def from_dict(given: Any) -> Utterance:
    """A record from parsed JSON. It checks types only; `utterance` checks the rest."""
    if isinstance(given, InputError):
        raise given
    if not isinstance(given, dict):
        raise InputError("the record is not a JSON object", _SHAPE)
    fields = {field: given[key] for field, key in fields_of(tuple(given)).items()}
    for key in fields.keys() & ("id", "text", "intent"):
        fields[key] = label(fields[key])
    if fields.get("intent", "") is None:
        fields["intent"] = ""
    if isinstance(fields.get("intent"), list):
        fields["listed_intents"] = list(map(label, fields.pop("intent")))
    if not isinstance(fields.get("context"), list):
        fields.pop("context", None)  # Many servers keep their own state under this key.
    if _has_case_tags(fields):
        fields["case_tags"] = fields.pop("tags")
    if isinstance(fields.get("case_tags"), str):
        fields["case_tags"] = list(split_tags(fields["case_tags"]))
    for key in fields.keys() & ("tokens", "tags", "case_tags"):
        if isinstance(fields[key], str):
            fields[key] = fields[key].split()
        elif isinstance(fields[key], list):
            fields[key] = list(map(label, fields[key]))
    for key in fields.keys() & ("intent_probs", "tag_probs"):
        tables = fields[key]
        fields[key] = list(map(_known, tables)) if isinstance(tables, list) else _known(tables)
    if fields.get("slots") is not None:
        fields["slots"] = slots(fields["slots"])
    elif "tokens" in fields and "tags" not in fields:
        _refuse_stray_tags(given, has_intent=bool({"intent", "listed_intents"} & fields.keys()))
    try:
        found = msgspec.convert(fields, Utterance, strict=False)
    except (ValueError, OverflowError) as error:
        cause = f"the record is malformed: {error}".replace("listed_intents", "intent")
        raise InputError(cause, _SHAPE) from None
    if found.listed_intents is not None:
        found.set_intents(found.listed_intents)
    if found.slots and _is_from_pipeline(given[fields_of(tuple(given))["slots"]]):
        found.slots = [_without_leading_space(slot, found.text) for slot in found.slots]
    _take_confidence(found, given.get("confidence"))
    return found


def _is_from_pipeline(slots: Any) -> bool:
    return all(isinstance(slot, dict) and "word" in slot and "start" in slot for slot in slots)


def _without_leading_space(slot: Slot, text: str) -> Slot:
    """SentencePiece counts the space before a word as a part of it."""
    words = text[slot.start : slot.end]
    return replace(slot, start=slot.start + 1) if words[:1] == " " and words.strip() else slot


def _take_confidence(found: Utterance, share: Any) -> None:
    """A lone confidence is the intent's probability."""
    if type(share) in (int, float) and 0 <= share <= 1 and found.intent and not found.intent_probs:
        found.intent_probs = dict.fromkeys(found.intent_list or [found.intent], float(share))


def _known(table: Any) -> Any:
    """A table of probabilities without those that are NaN: the answer itself still stands."""
    return {k: p for k, p in table.items() if p is not None} if isinstance(table, dict) else table


def _has_case_tags(fields: dict[str, Any]) -> bool:
    """Whether `tags` names the case's topics, as in `"tags": ["smoke"]`, and not its slots."""
    tags = fields.get("tags")
    tags = tags.split() if isinstance(tags, str) else tags
    if not isinstance(tags, list) or "tokens" in fields or "case_tags" in fields:
        return False
    one_a_word = len(tags) == len(str(fields.get("text")).split()) and "slots" not in fields
    return not one_a_word and all(isinstance(t, str) and not TAG.fullmatch(t) for t in tags)


def _refuse_stray_tags(given: dict[str, Any], *, has_intent: bool) -> None:
    for key, value in given.items():
        if not isinstance(value, list) or _names.meant(key) == "tokens":
            continue
        if are_tags(value):
            raise InputError(f"the key {key!r} holds BIO tags", "Call it 'tags'.")
        if not has_intent and set(map(type, value)) == {int}:
            raise InputError(f"the key {key!r} holds numbers, and no key holds tags", _NAME_TAGS)


def are_tags(words: Iterable[object]) -> bool:
    listed = list(words)
    return bool(listed) and all(isinstance(word, str) and TAG.fullmatch(word) for word in listed)


def slots(given: Any) -> list[Slot]:
    """Slots from parsed JSON, under the keys that the usual tools give them."""
    if isinstance(given, dict) and not _is_one_slot(given):
        return list(_named_values(given))
    if not isinstance(given, list):
        raise InputError("the slots are not a list", _SLOT_SHAPE)
    found = [_slot(one) for one in given]
    return _joined_pieces(found, given) if given and all(map(_is_piece, given)) else found


def _is_one_slot(given: dict[str, Any]) -> bool:
    """Whether an object is one slot, and not a table of labels and their values."""
    has_offsets = all(isinstance(given.get(key), int) for key in ("start", "end"))
    return "value" in given or (has_offsets and len(given) > 2)


def _named_values(given: dict[str, Any]) -> Iterator[Slot]:
    """`{"city": "Oslo", "topping": ["ham", "egg"], "date": null}` is three slots."""
    for name, value in given.items():
        for one in value if isinstance(value, list) else [value]:
            if one is not None:
                yield Slot(name, value=one)


def _is_piece(given: Any) -> bool:
    """Whether it is a tagged word piece, as a Hugging Face pipeline gives with no aggregation."""
    if not isinstance(given, dict) or not ("word" in given or "index" in given):
        return False
    return TAG.fullmatch(str(given.get("entity"))) is not None


def _joined_pieces(pieces: list[Slot], given: list[dict[str, Any]]) -> list[Slot]:
    """The slots that pieces spell. A piece inside a word goes with the word, whatever its tag."""
    joined: list[Slot] = []
    following = None
    is_open = False
    for piece, said in zip(pieces, given, strict=True):
        index = said.get("index")
        name = piece.label[2:]
        word = str(said.get("word"))
        in_word = is_open and (word.startswith("##") or word[:1].islower())  # Or `▁Or`, `léans`.
        goes_on = is_open and piece.label[0] in "IEL" and joined[-1].label == name
        if (in_word and joined[-1].end == piece.start) or (goes_on and index == following):
            joined[-1] = Slot(joined[-1].label, joined[-1].start, piece.end)
        elif piece.label == "O":
            is_open = False
        else:
            joined.append(Slot(name, piece.start, piece.end))
            is_open = True
        following = index + 1 if isinstance(index, int) else None
    return joined


def _slot(given: Any) -> Slot:
    if isinstance(given, list) and len(given) == 3:
        given = dict(zip(("start", "end", "label"), given, strict=True))
    if not isinstance(given, dict):
        raise InputError("a slot is not a JSON object", _SLOT_SHAPE)
    fields = {field: given[key] for field, key in slot_fields_of(tuple(given)).items()}
    fields = {field: value for field, value in fields.items() if value is not None}
    for key in fields.keys() & ("label", "role", "group"):
        fields[key] = label(fields[key])
    if "start" not in fields or "end" not in fields:
        _check_no_offsets(given, fields)
    try:
        return msgspec.convert(fields, Slot, strict=False)
    except (ValueError, OverflowError) as error:
        raise InputError(f"a slot is malformed: {error}", _SLOT_SHAPE) from None


def _check_no_offsets(given: dict[str, Any], fields: dict[str, Any]) -> None:
    """A span that is half given, or under other names, must not pass for none."""
    if "start" in fields or "end" in fields:
        raise InputError("a slot has only one of `start` and `end`", _SLOT_SHAPE)
    for key, value in given.items():
        if _OFFSET_KEY.search(key) and value is not None:
            raise InputError(f"a slot has {key!r}, and no `start` and `end`", _SLOT_SHAPE)


@lru_cache(maxsize=1 << 8)
def slot_fields_of(keys: tuple[str, ...]) -> dict[str, str]:
    found = {
        field: key for field, names in _SLOT_KEYS.items() for key in reversed(names) if key in keys
    }
    lacking = tuple(field for field in _SLOT_KEYS if field not in found)
    for key in keys:
        if key not in found.values() and (near := _names.nearest(key, lacking)):
            raise InputError(f"unknown key {key!r} in a slot", f"Did you mean {near!r}?")
    return found
