"""Judgements or hits as JSON: objects by query and record, or a record for each."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.tasks.search.formats import _rows
from goldsuite.tasks.search.formats._rows import Row

SHAPE = (
    'Write {"QUERY": {"RECORD": 2}}, or objects such as '
    '{"query_id": "1", "doc_id": "a", "score": 2}.'
)

KEY = r'"(?:[^"\\]|\\.)*+"\s*:\s*'
_SCORE = rf'{KEY}"?(-?[0-9][0-9.eE+-]*+|NaN|-?Infinity|null)"?\s*'
_NESTED = re.compile(
    rf"\s*\{{\s*(?:{KEY}\{{\s*\}}\s*,\s*)*+{KEY}\{{\s*(?:{_SCORE},?\s*)++"
    rf"(?:\}}\s*(?:\}}\s*\Z|,\s*{KEY}\{{\s*(?:\}}|{_SCORE}))|[^{{}}\[\]]*\Z)"
)
_FIRST_RECORD = re.compile(r'\s*\[?\s*(\{(?:[^"{}]++|"(?:[^"\\]|\\.)*+")*+\})')
_OF_OTHER_TASKS = {"text", "utterance", "sentence", "tokens", "intent", "calls", "messages"}


def is_nested(source: Source) -> bool:
    """Whether it begins as `{"QUERY": {"RECORD": 2}}` does."""
    return _NESTED.match(source.head) is not None


def keys(source: Source) -> dict[str, str]:
    """The key of each role, in a file of records. Empty for any other."""
    names = _first_keys(source)
    return {role: names[place] for role, place in _rows.roles(names).items()}


def may_be_another_tasks(source: Source) -> bool:
    """A labelled text may name its topic and its document too."""
    return not _OF_OTHER_TASKS.isdisjoint(_first_keys(source))


def _first_keys(source: Source) -> list[str]:
    first = _FIRST_RECORD.match(source.head)
    with suppress(InputError):
        return list(jsonfile.loads(first[1])) if first else []
    return []


def sample(source: Source) -> list[Row]:
    """Rows that show what the file holds. Empty if it has neither shape."""
    if is_nested(source):
        return [{"score": score} for score in re.findall(_SCORE, source.head)]
    found: list[Row] = []
    with suppress(InputError):  # Reading names the line.
        found.extend(row for _, row in islice(rows(source) if keys(source) else (), _rows.SAMPLE))
    # Utterances may have a `label` too, and that is a word.
    return [row for row in found if _rows.NUMBER.fullmatch(row.get("label", "0"))]


def rows(source: Source) -> Iterator[tuple[int, Row]]:
    """Each row after its line."""
    if not (named := keys(source)):
        yield from _nested_rows(source)
        return
    for line, value in jsonfile.items(source):
        if isinstance(value, InputError):
            raise value.at(source.name, line)
        if not isinstance(value, dict):
            raise source.error("the record is not a JSON object", SHAPE, line)
        yield line, {role: _text(value.get(key)) for role, key in named.items()}


def _nested_rows(source: Source) -> Iterator[tuple[int, Row]]:
    for value in jsonfile.document(source):
        if not isinstance(value, dict):
            raise source.error("the file is not a JSON object of queries", SHAPE, 1)
        for query, scores in value.items():
            if not isinstance(scores, jsonfile.Object):
                cause = f"the query {query[:40]!r} has no object of records"
                raise source.error(cause, SHAPE, jsonfile.line_of(value))
            for record, score in scores.items():
                row = {"id": _text(query), "record": _text(record), "score": _text(score)}
                yield scores.line, row


def _text(value: Any) -> str:
    text = value if isinstance(value, str) else "" if value is None else jsonfile.dumps(value)
    return text.encode(errors="replace").decode()
