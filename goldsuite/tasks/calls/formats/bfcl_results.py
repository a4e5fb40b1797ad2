"""What a model answered on the Berkeley Function Calling Leaderboard, in function-calling mode."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.format import Format, Part
from goldsuite.model.cases import Record
from goldsuite.tasks.calls.formats import jsonl
from goldsuite.tasks.calls.formats._first import first_records

_HINT = re.compile(r'"result"\s*:\s*["\[]')


class _Result(msgspec.Struct):
    id: str
    result: str | list[dict[str, Any] | str]
    """Prose, whole or in pieces, or the calls, each as `{name: arguments}`."""


class Results(Format):
    """Objects with `id` and `result`, one a line."""

    name = "bfcl-results"
    task = "calls"
    suffixes = (".json",)
    reads_failures = True

    def recognises(self, source: Source) -> bool:
        if not _HINT.search(source.head):
            return False
        return any(
            line.keys() >= {"id", "result"} and line.keys().isdisjoint(("text", "calls", "intent"))
            for line in first_records(source)
        )

    def in_folder(self, parts: list[Part]) -> list[Part]:
        """Ids need no file's name, so a folder may hold only one run."""
        seen: dict[str, Part] = {}
        for part in (part for part in parts if part.format is self):
            other = seen.setdefault(part.source.path.name, part)
            if other is not part:
                cause = f"{other.source.name} has results for the same cases"
                raise part.source.error(cause, "Give the folder of one run.")
        return [replace(part, name="") if part.format is self else part for part in parts]

    def check_golden(self, source: Source) -> None:
        cure = "Give the leaderboard's questions as the golden."
        raise source.error("these are a model's results, which have no questions", cure)

    def read(self, source: Source) -> Iterator[Record]:
        return (jsonl.record(_native(value), line) for line, value in jsonfile.items(source))


def _native(value: Any) -> Any:
    try:
        given = msgspec.convert(value, _Result)
    except ValueError:
        return value  # It fails as a native record, under its id if it has one.
    pieces = [given.result] if isinstance(given.result, str) else given.result
    calls = [
        {"name": name, "arguments": arguments}
        for call in pieces
        if isinstance(call, dict)
        for name, arguments in call.items()
    ]
    prose = [piece for piece in pieces if isinstance(piece, str)]
    return {"id": given.id, "calls": calls} | ({"reply": "\n".join(prose)} if prose else {})


PLUGIN = Results()
