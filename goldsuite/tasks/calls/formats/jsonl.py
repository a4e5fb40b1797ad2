"""The native format: one JSON record a line, or an array. Any record may be a logged exchange."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.format import Format, Part, Written
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.calls import conversations, records, tools
from goldsuite.tasks.calls.formats import logs
from goldsuite.tasks.calls.formats._first import first_records

_HINT = re.compile(r'"(calls|tool_calls|tools|choices|role|stop_reason|custom_id)"\s*:')
_KEYS_OF_UTTERANCES = ("intent", "slots", "tags", "entities")
_LIKE_A_REFERENCE = re.compile(r"(?i).*(expect|gold|answer|call|truth).*")


class _CallsKeys(msgspec.Struct):
    id: str | int | None = None
    case_tags: tuple[str, ...] = ()
    metadata: dict[str, Any] | None = None


class CallsJsonl(Format):
    """Records with `text` or `messages`, and `calls`."""

    name = "jsonl"
    record_end = r"\}[ \t]*\n"
    task = "calls"
    suffixes = (".jsonl", ".ndjson", ".json")

    def recognises(self, source: Source) -> bool:
        if not _HINT.search(source.head):
            return False
        first = first_records(source)
        if any(key in line for line in first for key in _KEYS_OF_UTTERANCES):
            return False
        return any(
            line.keys() & {"calls", "messages", "tools"} or logs.is_logged(line) for line in first
        )

    def is_plausible(self, source: Source) -> bool:
        return jsonfile.opens(source)

    def in_folder(self, parts: list[Part]) -> list[Part]:
        """The tools that `convert` leaves beside a golden are no cases."""
        return [part for part in parts if not part.source.path.name.endswith(tools.FILE_SUFFIX)]

    def read(self, source: Source) -> Iterator[Record]:
        return (record(value, line) for line, value in jsonfile.items(source))

    def read_printed(self, text: str) -> Iterator[Record]:
        return (record(value, line) for line, value in jsonfile.parsed(jsonfile.printed(text)))

    def read_answer(self, answer: object) -> list[Record]:
        """A bare list is the calls, and text may be JSON on several lines."""
        try:
            value = jsonfile.loads(answer) if isinstance(answer, str) else answer
        except InputError:
            return super().read_answer(answer)
        return super().read_answer({"calls": value} if isinstance(value, list) else value)

    def unscored(self, source: Source) -> list[str]:
        lines = (value for _, value in jsonfile.items(source) if isinstance(value, dict))
        keys = {key for line in lines if not logs.is_logged(line) for key in line} - {"calls"}
        return [f"key {key!r}" for key in sorted(keys) if _LIKE_A_REFERENCE.fullmatch(key)]

    def write(self, given: Sequence[Record]) -> Written:
        return Written({"": "".join(records.body(as_golden(one)) for one in given).encode()}, {})


def as_golden(record: Record) -> dict[str, Any]:
    """The fields of a new golden record, whose body may be an answer."""
    fields = records.fields_of(record.body) if record.body else {}
    context = jsonfile.loads(record.context or conversations.context_of(fields) or "{}")
    heading = {
        "id": record.id,
        "text": None if "messages" in context else record.text,
        "messages": context.get("messages"),
        "case_tags": list(record.tags) or None,
    }
    rest = {key: value for key, value in (fields | context).items() if key not in heading}
    return {key: value for key, value in heading.items() if value is not None} | rest


def record(value: Any, line: int = 1) -> Record:
    """The record of a JSON value. One whose reply is unusable still pairs with its case."""
    found = Record(None, "", "\n", line)
    try:
        if isinstance(value, InputError):
            raise InputError(value.cause, value.cure)
        if not isinstance(value, dict):
            raise InputError("the record is not a JSON object", "Write one object a line.")
        value = jsonfile.loads(records.body(value))  # It is rid of what no file can hold.
        is_logged = logs.is_logged(value)
        fields = logs.native(value) if is_logged else value
        heading = _heading(fields)
        found.id = None if heading.id is None else str(heading.id)
        found.tags = heading.case_tags
        found.metadata = {key: str(v) for key, v in (heading.metadata or {}).items()} or None
        found.text = conversations.text_of(fields)
        found.context = conversations.context_of(fields)
        found.body = records.body(fields | logs.answered(value) if is_logged else fields)
    except InputError as error:
        found.error = error
    return found


def _heading(fields: dict[str, Any]) -> _CallsKeys:
    try:
        return msgspec.convert(dict(fields), _CallsKeys)
    except msgspec.ValidationError as error:
        cure = 'Write "id": "7", "case_tags": ["a", "b"] and "metadata": {"source": "chat"}.'
        raise InputError(f"not a record: {error}", cure) from None


PLUGIN = CallsJsonl()
