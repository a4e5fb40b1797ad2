"""The native format: one JSON record a line, or an array. A line may be logged, or a transcript."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.format import Format, Part, Written
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.tasks.calls import conversations, matchers, records, tools
from goldsuite.tasks.calls.formats import logs
from goldsuite.tasks.calls.formats._first import first_records
from goldsuite.tasks.calls.formats.logs import Purpose

_HINT = re.compile(
    r'"(calls|tool_calls|tools|choices|role|stop_reason|custom_id|candidates|conversations|json'
    r'|reply|output)"\s*:|"type"\s*:\s*"(ai|human|constructor)"'
)
_KEYS_OF_UTTERANCES = ("intent", "slots", "tags", "entities")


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
    reads_failures = True

    def __init__(self, reading: Purpose = Purpose.GOLDEN) -> None:
        self._reading = reading

    def for_answers(self) -> "CallsJsonl":
        return CallsJsonl(Purpose.ANSWERS)

    def for_inputs(self) -> "CallsJsonl":
        return CallsJsonl(Purpose.INPUTS)

    def recognises(self, source: Source) -> bool:
        if not _HINT.search(source.head):
            return False
        first = first_records(source)
        if any(key in line for line in first for key in _KEYS_OF_UTTERANCES):
            return False
        return any(_is_native(line) or logs.is_logged(line) for line in first)

    def is_plausible(self, source: Source) -> bool:
        return jsonfile.opens(source)

    def in_folder(self, parts: list[Part]) -> list[Part]:
        """The tools that `convert` leaves beside a golden are no cases."""
        return [part for part in parts if not part.source.path.name.endswith(tools.FILE_SUFFIX)]

    def read(self, source: Source) -> Iterator[Record]:
        earlier: dict[str, Any] = {}
        for line, value in jsonfile.items(source):
            yield from _records(value, line, self._reading, earlier)

    def read_printed(self, text: str) -> Iterator[Record]:
        return (_next_turn(value, n) for n, value in jsonfile.parsed(jsonfile.printed(text)))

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
        return [f"key {key!r}" for key in sorted(keys) if logs.LIKE_A_REFERENCE.fullmatch(key)]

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
    """The record of a JSON value that is meant as one case."""
    first, *others = _records(value, line, Purpose.GOLDEN, {})
    if others:
        cure = "Put the transcript in a file, or give one turn with its `calls`."
        first.error = InputError(f"it is a transcript of {1 + len(others)} cases", cure)
    return first


def _next_turn(value: Any, line: int) -> Record:
    """A system may repeat the conversation before its answer, but answers one turn."""
    *before, last = _records(value, line, Purpose.ANSWERS, {})
    if before and before[-1].text == last.text and not last.error:
        cause = "it is a transcript with several turns after the user's last message"
        last.error = InputError(cause, "Give only the assistant's next turn.")
    if before and last.id:
        last.id = last.id.rpartition("#")[0]
    return last


def _records(value: Any, line: int, reading: Purpose, earlier: dict[str, Any]) -> list[Record]:
    try:
        if isinstance(value, InputError):
            raise InputError(value.cause, value.cure)
        if not isinstance(value, dict):
            raise InputError("the record is not a JSON object", "Write one object a line.")
        value = jsonfile.loads(records.body(value))  # It is rid of what no file can hold.
        if not logs.is_logged(value):
            return [_record(value, dict, line)]
        exchanges = logs.exchanges(value, reading, earlier)
    except InputError as error:
        id = value.get("id") if isinstance(value, dict) else None
        return [Record(None if id is None else str(id), "", "\n", line, error=error)]
    return [_record(exchange.asked, exchange.answer, line) for exchange in exchanges]


def _record(fields: dict[str, Any], answer: Callable[[], dict[str, Any]], line: int) -> Record:
    """One whose answer is unusable still pairs with its case."""
    found = Record(None, "", "\n", line)
    try:
        heading = _heading(fields)
        found.id = None if heading.id is None else str(heading.id)
        found.tags = heading.case_tags
        found.metadata = {key: str(v) for key, v in (heading.metadata or {}).items()} or None
        found.text = conversations.text_of(fields)
        found.context = conversations.context_of(fields)
        found.body = records.body(fields | answer())
    except InputError as error:
        found.error = error
    return found


def _is_native(line: dict[str, Any]) -> bool:
    is_structured = "text" in line and isinstance(line.get("json"), dict)
    is_only_words = "reply" in line and line.keys() <= {"id", "text", "reply"}
    is_matched = is_only_words or matchers.matcher_of(line.get("reply")) is not None
    return is_structured or is_matched or bool(line.keys() & {"calls", "messages", "tools"})


def _heading(fields: dict[str, Any]) -> _CallsKeys:
    try:
        return msgspec.convert(dict(fields), _CallsKeys)
    except msgspec.ValidationError as error:
        cure = 'Write "id": "7", "case_tags": ["a", "b"] and "metadata": {"source": "chat"}.'
        raise InputError(f"not a record: {error}", cure) from None


PLUGIN = CallsJsonl()
