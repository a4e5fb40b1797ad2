"""Writing waivers into `goldsuite.toml`, and leaving the rest of it as it is."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.items import AoT

from goldsuite.formats.editing.changes import FileChange
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.editing.text import Text
from goldsuite.suites.config import FILE_NAME, Project, Waiver


def waived(project: Project, name: str, waivers: Sequence[Waiver]) -> FileChange:
    """The settings with these waivers, each in place of any that its case has."""
    text = Text(project.root / FILE_NAME)
    fields = [waiver.model_dump(exclude_none=True) for waiver in waivers]
    suite = project.suites[name].table
    for entry in fields:
        if project.suites[name].group:
            entry["suite"] = name
        if "max_penalty" in entry and float(entry["max_penalty"]).is_integer():
            entry["max_penalty"] = int(entry["max_penalty"])
    try:
        expected = tomllib.loads(text.plain)
        listed = expected["suites"][suite].setdefault("waive", [])
        known = {_target(entry): entry for entry in listed}
        edited = _renewed(text.plain, suite, [f for f in fields if _target(f) in known])
        edited = _added(edited, suite, [f for f in fields if _target(f) not in known])
        for entry in fields:
            if _target(entry) in known:
                _renew(known[_target(entry)], entry)
            else:
                listed.append(entry)
        sound = tomllib.loads(edited) == expected
    except (ValueError, LookupError, TypeError):
        sound = False
    if not sound:
        raise text.source.error(
            f"the waiver cannot be written into suites.{suite} safely",
            f"Add a [[suites.{suite}.waive]] table by hand.",
        )
    return text.change([Splice(0, len(text.plain), edited)])


def _target(waiver: Any) -> tuple[str, str]:
    return str(waiver.get("suite", "")), str(waiver["case"])


def _renew(old: Any, new: dict[str, Any]) -> None:
    for key in ("reason", "until", "max_penalty"):
        if key in new:
            old[key] = new[key]
        elif key in old:
            del old[key]


def _renewed(text: str, suite: str, entries: Sequence[dict[str, Any]]) -> str:
    if not entries:
        return text
    document: Any = tomlkit.parse(text)
    for old in document["suites"][suite]["waive"]:
        for entry in entries:
            if _target(old) == _target(entry):
                _renew(old, entry)
    return tomlkit.dumps(document)


def _added(text: str, suite: str, entries: Sequence[dict[str, Any]]) -> str:
    """New tables follow the suite's own, ahead of the comments that introduce the next one."""
    if not entries:
        return text
    document: Any = tomlkit.parse(text)
    listed = document["suites"][suite].get("waive")
    if listed is not None and not isinstance(listed, AoT):
        for entry in entries:
            table = tomlkit.inline_table()
            table.update(entry)
            listed.append(table)
        return tomlkit.dumps(document)
    tables = "\n" + tomlkit.dumps({"suites": {suite: {"waive": list(entries)}}})
    lines = text.split("\n")[:-1]
    at = _end_of_suite(lines, suite)
    return "".join(f"{line}\n" for line in (*lines[:at], tables.rstrip("\n"), *lines[at:]))


def _end_of_suite(lines: Sequence[str], suite: str) -> int:
    end, inside = len(lines), False
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("["):
            with suppress(ValueError):  # A line of an array is no header.
                inside = suite in tomllib.loads(line).get("suites", ())
        if inside and line.strip() and not line.lstrip().startswith("#"):
            end = number
    return end
