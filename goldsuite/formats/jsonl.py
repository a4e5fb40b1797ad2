"""The native NLU format: one JSON record a line. Every NLU format is read into its records."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from goldsuite.formats import Format, split_tags
from goldsuite.model import limits
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.utterance import Utterance, chunks, locate
from goldsuite.source import Source

_SHAPE = 'A record looks like {"text": "play jazz", "intent": "play", "slots": []}.'
_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*"?|([\[\]{}])')


class _Heading(msgspec.Struct, gc=False):
    """As much of a record as pairing needs; the rest is skipped unread."""

    text: str
    id: str | int | None = None
    case_tags: tuple[str, ...] = ()


_heading = msgspec.json.Decoder(_Heading).decode
_strictly = msgspec.json.Decoder(Utterance).decode
_encode = msgspec.json.Encoder().encode


class Jsonl(Format):
    name = "jsonl"
    task = "nlu"
    suffixes = (".jsonl", ".ndjson")
    precedence = 10

    def recognises(self, source: Source) -> bool:
        return re.match(r'\s*\{[ \t]*"', source.head) is not None

    def read(self, source: Source) -> Iterator[Record]:
        return (_read_line(line, number) for number, line in source.lines() if line.strip())

    def read_printed(self, text: str) -> Iterator[Record]:
        lines = enumerate(text.lstrip("\ufeff").split("\n"), 1)
        return (_read_line(line.strip(), n) for n, line in lines if line.lstrip().startswith("{"))


def _read_line(line: str, number: int) -> Record:
    try:
        heading = _heading(line)
    except (ValueError, RecursionError):
        try:
            return record(_leniently(line), number)
        except InputError as error:
            return Record(None, "", "\n", number, error=error)
    id = None if heading.id is None else str(heading.id) or None
    return Record(id, heading.text, line + "\n", number, heading.case_tags)


def record(utterance: Utterance, line: int = 1) -> Record:
    """What a format yields for an utterance that it has read."""
    text = utterance.text or " ".join(utterance.tokens or ())
    return Record(utterance.id, text, body(utterance), line, tuple(utterance.case_tags or ()))


def body(utterance: Utterance) -> str:
    try:
        return _encode(utterance).decode() + "\n"
    except UnicodeEncodeError:
        raise InputError("the text holds half a surrogate pair", "Remove it.") from None


def utterance(line: str, default_text: str = "") -> Utterance:
    """A checked record. An answer need not repeat its text, which is then `default_text`."""
    try:
        found = _strictly(line)
        if found.intent is None and '"intent"' in line:
            found = _leniently(line)
    except (ValueError, RecursionError):
        found = _leniently(line)
    if found.tags is not None and found.slots is None:
        _check_tags(found, default_text)
    found.text = found.text or default_text
    for slot in found.slots or ():
        if not 0 <= slot.start < slot.end <= len(found.text):
            raise InputError(
                f"the slot {slot.label!r} runs from {slot.start} to {slot.end}, which is no span "
                f"of a text of {len(found.text)} characters",
                "Count code points from 0, with the end exclusive.",
            )
    return found


def _check_tags(found: Utterance, default_text: str) -> None:
    if found.tokens is None:
        found.tokens = (found.text or default_text).split()
    tokens, tags = found.tokens, found.tags or []
    if len(tokens) != len(tags):
        raise InputError(
            f"there are {len(tokens)} tokens but {len(tags)} tags", "Give each token one tag."
        )
    chunks(tuple(tags))
    if found.text != (spaced := " ".join(tokens)):
        found.text = found.text or spaced
        locate(tokens, found.text)


def loads(text: str) -> Any:
    """Any JSON, with errors that give the line, and a limit on nesting."""
    if text.count("[") + text.count("{") > limits.NESTING:
        depth = 0
        for found in _BRACKET.finditer(text):
            depth += 0 if not found[1] else 1 if found[1] in "[{" else -1
            if depth > limits.NESTING:
                raise InputError(
                    f"the JSON is nested beyond the limit of {limits.NESTING} levels",
                    "Flatten it.",
                    line=text.count("\n", 0, found.start()) + 1,
                )
    try:
        # NaN, which Python writes and JSON lacks, reads as zero.
        return json.loads(text, strict=False, parse_constant=lambda _: 0.0)
    except ValueError as error:
        raise InputError(
            f"not valid JSON: {getattr(error, 'msg', error)}",
            "Correct the syntax; if the file was cut short, restore it.",
            line=getattr(error, "lineno", 1),
        ) from None


def _leniently(line: str) -> Utterance:
    return from_dict(loads(line.rstrip("\n")))


def label(value: Any) -> Any:
    """A label or id that was written as a number or a boolean, as text."""
    return json.dumps(value) if isinstance(value, int | float) else value


def from_dict(fields: Any) -> Utterance:
    """A record from parsed JSON. It checks types only; `utterance` checks the rest."""
    if not isinstance(fields, dict):
        raise InputError("the record is not a JSON object", _SHAPE)
    fields = {key: label(v) if key in ("id", "text", "intent") else v for key, v in fields.items()}
    if fields.get("intent", "") is None:
        fields["intent"] = ""
    if isinstance(fields.get("case_tags"), str):
        fields["case_tags"] = list(split_tags(fields["case_tags"]))
    for key in ("tokens", "tags"):
        if isinstance(fields.get(key), str):
            fields[key] = fields[key].split()
    if isinstance(fields.get("slots"), list):
        fields["slots"] = [
            {key: label(v) if key in ("label", "role", "group") else v for key, v in slot.items()}
            if isinstance(slot, dict)
            else slot
            for slot in fields["slots"]
        ]
    try:
        return msgspec.convert(fields, Utterance, strict=False)
    except (ValueError, OverflowError) as error:
        raise InputError(f"the record is malformed: {error}", _SHAPE) from None


PLUGIN = Jsonl()
