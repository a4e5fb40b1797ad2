"""The keys of a JSON record that stand for no field of an utterance."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats import _names
from goldsuite.tasks.nlu.formats.records import fields_of, label, slot_fields_of
from goldsuite.tasks.nlu.utterance import Utterance

# These only repeat a slot's words, or say how a tool found it.
_ABOUT_A_SLOT = re.compile(r"text|word|index|score|confidence.*|extractor|processors")

_SPLIT = re.compile(r"(?i)(.*[\W_])?(train(ing)?|test(ing)?|dev|val(id(ation)?)?)")
_SAMPLE = 100

_strictly = msgspec.json.Decoder(Utterance).decode


def of_record(given: Any) -> dict[str, Any]:
    """Those keys with their values. A key of its slots is `slots.KEY`, with a value for each.

    A malformed record has none: its reader says what is wrong with it.
    """
    if not isinstance(given, dict):
        return {}
    try:
        fields = fields_of(tuple(given))
        return of_keys(given) | of_slots(given.get(fields.get("slots")))
    except InputError:
        return {}


def of_keys(given: dict[str, Any]) -> dict[str, Any]:
    """The same without the keys of its slots, which is quicker."""
    found = {key: given[key] for key in _left_over(tuple(given))}
    if not isinstance(given.get("context"), list | None):
        found["context"] = given["context"]
    return found


@lru_cache(maxsize=1 << 8)
def _left_over(keys: tuple[str, ...]) -> list[str]:
    try:
        return _names.left_over(keys, fields_of(keys).values())
    except InputError:
        return []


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


def metadata(others: Mapping[str, Any]) -> dict[str, str] | None:
    """The scalars among a record's other keys, and in its `meta` or `metadata`, as text."""
    found: dict[str, str] = {}
    for key, value in others.items():
        if isinstance(value, dict) and key in ("meta", "metadata"):
            found |= metadata(value) or {}
        elif isinstance(value, str | int | float) and (text := label(value).strip()):
            found[key] = text.encode(errors="replace").decode()
    return found or None


def split_among(tags: Iterable[str]) -> dict[str, str]:
    """As metadata, the name of a record's list or sheet, if that is a data set's split."""
    return next(({"split": tag} for tag in tags if _SPLIT.fullmatch(tag)), {})


def check_no_prediction(source: Source, keys: Collection[str]) -> None:
    """Refuse answers that also quote the golden, as a report of a model's errors does."""
    if pair := _names.prediction_beside(keys):
        quoted, predicted = pair
        raise source.error(
            f"the answers have both {quoted!r} and {predicted!r}, and either could be the model's",
            f"Keep only the model's, under the name {_names.meant(quoted)!r}.",
        )


def check_no_predictions(source: Source, values: Iterable[Any]) -> None:
    """The same for JSON records, of which the first show what the file is."""
    for value in islice(values, _SAMPLE):
        if isinstance(value, dict):
            check_no_prediction(source, value)


def named(keys: Iterable[str], standard_keys: Iterable[str] = ()) -> Iterator[str]:
    """As `Format.unscored` words them, less those that the format usually has."""
    return (f"key {key!r}" for key in sorted(set(keys).difference(standard_keys)))
