"""The keys of a JSON record that stand for no field of an utterance."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats import _names
from goldsuite.tasks.nlu.formats.records import fields_of, slot_fields_of
from goldsuite.tasks.nlu.utterance import Utterance

# These only repeat a slot's words, or say how a tool found it.
_ABOUT_A_SLOT = re.compile(r"text|word|score|confidence.*|extractor|processors")

_strictly = msgspec.json.Decoder(Utterance).decode


def of_record(given: Any) -> dict[str, Any]:
    """Those keys with their values. A key of its slots is `slots.KEY`, with a value for each.

    A malformed record has none: its reader says what is wrong with it.
    """
    if not isinstance(given, dict):
        return {}
    try:
        fields = fields_of(tuple(given))
        found = {key: given[key] for key in _names.left_over(given, fields.values())}
        return found | of_slots(given.get(fields.get("slots")))
    except InputError:
        return {}


def of_slots(slots: Any) -> dict[str, list[Any]]:
    """The same for a list of slots alone."""
    found: dict[str, list[Any]] = {}
    for slot in slots if isinstance(slots, list) else ():
        if not isinstance(slot, dict):
            continue
        read = slot_fields_of(tuple(slot)).values()
        for key, value in slot.items():
            if key not in read and not _ABOUT_A_SLOT.fullmatch(key):
                found.setdefault(f"slots.{key}", []).append(value)
    return found


def of_line(line: str) -> dict[str, Any]:
    """The same for a record that is not parsed yet. It is quick where there are none."""
    try:
        _strictly(line)
        return {}
    except (ValueError, RecursionError):
        pass
    try:
        return of_record(jsonfile.loads(line.rstrip("\n")))
    except InputError:
        return {}


def named(keys: Iterable[str], usual: Iterable[str] = ()) -> Iterator[str]:
    """As `Format.unscored` words them, less those that the format usually has."""
    return (f"key {key!r}" for key in sorted(set(keys).difference(usual)))
