"""The native NLU format: one JSON record a line, or else an array of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.format import Lack
from goldsuite.formats.jsonfile import is_lines, loads
from goldsuite.model import limits
from goldsuite.model.cases import Record, Records
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.nlu.formats import _names, other_keys
from goldsuite.tasks.nlu.formats.records import (
    body,
    broken,
    fields_of,
    from_dict,
    label,
    record,
    slot_fields_of,
    utterance,
)
from goldsuite.tasks.nlu.formats.writing import Contents, NluFormat, one_file
from goldsuite.tasks.nlu.utterance import Detail, Utterance

__all__ = ["body", "from_dict", "is_lines", "label", "loads", "record", "utterance"]

_ABSENT = msgspec.Raw()


class _UtteranceKeys(msgspec.Struct, gc=False):
    """As much of a record as pairing needs; the rest is skipped unread."""

    text: str | None = None
    id: str | int | None = None
    case_tags: tuple[str, ...] = ()
    tokens: msgspec.Raw = _ABSENT
    tags: msgspec.Raw = _ABSENT
    context: msgspec.Raw = _ABSENT


class _Native(_UtteranceKeys, forbid_unknown_fields=True, gc=False):
    """The same of a record with no other key, and so with no metadata to look for."""

    intent: msgspec.Raw = _ABSENT
    slots: msgspec.Raw = _ABSENT
    intent_probs: msgspec.Raw = _ABSENT
    tag_probs: msgspec.Raw = _ABSENT


class _Plain(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """A native record with a text, and with no case tags or context."""

    text: str
    id: str | int | None = None
    tokens: msgspec.Raw = _ABSENT
    tags: msgspec.Raw = _ABSENT
    intent: msgspec.Raw = _ABSENT
    slots: msgspec.Raw = _ABSENT
    intent_probs: msgspec.Raw = _ABSENT
    tag_probs: msgspec.Raw = _ABSENT


_plain = msgspec.json.Decoder(_Plain).decode
_native = msgspec.json.Decoder(_Native).decode
_heading = msgspec.json.Decoder(_UtteranceKeys).decode
_words = msgspec.json.Decoder(list[str]).decode


class UtterancesJsonl(NluFormat[str]):
    name = "jsonl"
    takes_fields = True
    record_end = r"\}[ \t]*\n"
    suffixes = (".jsonl", ".ndjson", ".json")
    holds = ~Detail.NOTHING
    holds_spanless = True

    def recognises(self, source: Source) -> bool:
        return jsonfile.opens(source)

    def lacks(self, source: Source) -> Lack:
        keys: set[str] = set()
        with suppress(InputError):  # Reading names the line.
            for _, value in jsonfile.items(source):
                fresh = value.keys() - keys if isinstance(value, dict) else set()
                keys |= fresh
                if fresh and _names.lack_in(keys) is Lack.NOTHING:
                    break
        return _names.lack_in(keys) if keys else Lack.NOTHING

    def read(self, source: Source) -> Iterator[Record]:
        if is_lines(source):
            return (_from_line(line, number) for number, line in source.lines() if line.strip())
        return (_from_value(value, number) for number, value in jsonfile.items(source))

    def read_bulk(self, source: Source) -> Iterator[Record | Records]:
        if not is_lines(source):
            yield from self.read(source)
            return
        first = 1
        for block in source.encoded_chunks():
            if len(block) > limits.LINE_CHARACTERS:  # `read` holds each line to that limit.
                yield from (found for found in self.read(source) if found.line >= first)
                return
            lines = block.split(b"\n")[:-1]
            if columns := _in_columns(block, lines, first):
                yield columns
            else:
                numbered = enumerate(map(bytes.decode, lines), first)
                yield from (_from_line(line, number) for number, line in numbered if line.strip())
            first += len(lines)

    def read_printed(self, text: str) -> Iterator[Record]:
        return (_from_line(line, number) for number, line in jsonfile.printed(text))

    def check_answers(self, source: Source) -> None:
        other_keys.check_no_predictions(source, (value for _, value in jsonfile.items(source)))

    def describe(self, source: Source) -> str:
        _, first = next(jsonfile.items(source), (1, None))
        return _names.described(fields_of(tuple(first))) if isinstance(first, dict) else ""

    def unread(self, source: Source) -> list[str]:
        keys: set[str] = set()
        for _, value in jsonfile.items(source):
            fields = fields_of(tuple(value))
            keys |= (value.keys() - fields.values()) | other_keys.of_keys(value).keys()
            for slot in value.get(fields.get("slots")) or ():
                if isinstance(slot, dict):
                    keys |= slot.keys() - slot_fields_of(tuple(slot)).values()
        return [f"the keys {some(sorted(keys))}"] if keys else []

    def unscored(self, source: Source) -> Iterator[str]:
        if is_lines(source):
            found = (other_keys.of_line(line) for _, line in source.lines())
        else:
            found = (other_keys.of_record(value) for _, value in jsonfile.items(source))
        return other_keys.named(key for keys in found for key in keys)

    def entry(self, utterance: Utterance) -> str:
        return record(utterance).body

    def assemble(self, entries: Sequence[str]) -> Contents:
        return one_file("".join(entries))


def _in_columns(block: bytes, lines: Sequence[bytes], first: int) -> Records | None:
    """The records of some lines, unless one needs a closer look than for its id and its text."""
    try:
        headings = list(map(_plain, lines))
    except (ValueError, RecursionError):
        return None
    if any(heading.tags and not heading.tokens for heading in headings):  # They may be the case's.
        return None
    return Records(
        [None if heading.id is None else str(heading.id) or None for heading in headings],
        [heading.text for heading in headings],
        block,
        [len(line) + 1 for line in lines],
        list(range(first, first + len(lines))),
    )


def _from_line(line: str, number: int) -> Record:
    """A record whose body is its line, which `utterance` checks when it is scored."""
    try:
        heading, metadata = _read_heading(line)
        if (heading.tokens or not heading.tags) and not heading.context:
            text = " ".join(_words(heading.tokens)) if heading.text is None else heading.text
            id = None if heading.id is None else str(heading.id) or None
            return Record(id, text, line + "\n", number, heading.case_tags, None, metadata)
    except (ValueError, RecursionError):
        pass
    try:
        return _from_value(loads(line), number, line)
    except InputError as error:
        return broken(error, number)


def _read_heading(line: str) -> tuple[_UtteranceKeys, dict[str, str] | None]:
    try:
        return _native(line), None
    except msgspec.ValidationError:
        return _heading(line), other_keys.metadata(other_keys.of_keys(msgspec.json.decode(line)))


def _from_value(value: Any, number: int, line: str = "") -> Record:
    try:
        found = record(from_dict(value), number)
    except InputError as error:
        given = value if isinstance(value, dict) else {}
        return broken(error, number, given.get("text"), given.get("id"))
    found.id = found.id or None
    found.metadata = other_keys.metadata(other_keys.of_keys(value))
    found.body = (line or jsonfile.dumps(value)).encode(errors="replace").decode() + "\n"
    return found


PLUGIN = UtterancesJsonl()
