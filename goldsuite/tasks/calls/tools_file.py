"""Moving the tools that records repeat into one file, which then belongs to the system."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from goldsuite.files import disk
from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.formats.format import Part
from goldsuite.model.abilities import SetApart
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, counted
from goldsuite.tasks.calls import conversations, records, tools
from goldsuite.tasks.calls.formats import logs
from goldsuite.tasks.calls.formats.jsonl import CallsJsonl

_NONE = "[]"


def set_apart(
    source: Path, parts: Sequence[Part], given: Sequence[Record], path: Path | None, output: Path
) -> SetApart | None:
    """Move the tools to `path` or, from a log that repeats them, to a file beside the output."""
    if path is None and not disk.is_stream(output) and _are_repeated_in_a_log(parts, given):
        path = output.with_suffix(tools.FILE_SUFFIX)
    if path is None:
        return None
    disk.protect([source], path)
    if path.resolve() == output.resolve():
        raise InputError("--tools names OUT", "Give the tools a file of their own.")
    return _move_out(given, path)


def _are_repeated_in_a_log(parts: Sequence[Part], given: Sequence[Record]) -> bool:
    """Whether some logged requests offer the same tools, which are then the system's."""
    sources = (part.source for part in parts if isinstance(part.format, CallsJsonl))
    lines = (line for source in sources for _, line in jsonfile.items(source))
    logged = (isinstance(line, dict) and logs.is_logged(line) for line in lines)
    return any(logged) and _commonest(_lists(given))[1] > 1


def _move_out(given: Sequence[Record], path: Path) -> SetApart:
    """Take the commonest list of tools out of the records. Each is still offered what it was."""
    lists = _lists(given)
    commonest, cases = _commonest(lists)
    if not cases:
        raise InputError("no record has tools that a file can hold", "Leave out --tools.")
    if path.exists() and not _holds(path, commonest):
        cause = "this exists already, and does not hold the records' tools"
        raise InputError(cause, "Give another name with --tools FILE.", disk.shown(path))
    for record, spelled in zip(given, lists, strict=True):
        if spelled == commonest:
            _set_tools(record, None)
        elif spelled == _NONE:
            _set_tools(record, [])
    warnings = []
    if others := len(given) - cases:
        warnings.append(
            f"{path.name} is not offered in {counted(others, 'case')} with other tools or none; "
            "remove a record's `tools` to offer it"
        )
    whose = counted(cases, "case")
    message = f"The tools of {whose} are in {path}: name it as the suite's `tools`."
    return SetApart(lambda: _save(path, json.loads(commonest)), message, warnings)


def _save(path: Path, offered: list[dict[str, Any]]) -> None:
    """A file that is there holds these tools already."""
    if not path.exists():
        disk.write(path, json.dumps(offered, ensure_ascii=False, indent=2) + "\n")


def _lists(given: Sequence[Record]) -> list[str]:
    """Each record's tools. Nothing for the leaderboard's, whose verdicts need their own schemas."""
    goldens = (records.golden(record.body) for record in given)
    return ["" if gold.is_leaderboard else _spelled(gold.tools or ()) for gold in goldens]


def _commonest(lists: Sequence[str]) -> tuple[str, int]:
    counts = Counter(spelled for spelled in lists if spelled not in ("", _NONE))
    return counts.most_common(1)[0] if counts else ("", 0)


def _spelled(listed: Sequence[tools.Tool]) -> str:
    """The keys stay in their order, since a model sees it."""
    return json.dumps([tool.offered for tool in listed])


def _holds(path: Path, spelled: str) -> bool:
    try:
        found = tools.read_file(Source(path))
    except InputError:
        return False
    return [tool.offered for tool in found] == list(json.loads(spelled))


def _set_tools(record: Record, own: list[Any] | None) -> None:
    fields = records.fields_of(record.body)
    fields.pop("tools", None)
    if own is not None:
        fields["tools"] = own
    record.body = records.body(fields)
    record.context = conversations.context_of(fields)
