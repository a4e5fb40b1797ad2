"""Sentences for what changed since a baseline in a suite's settings, rules and waivers."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from goldsuite.files.disk import shown
from goldsuite.gating import known
from goldsuite.gating.past import Earlier, Past
from goldsuite.model.errors import some
from goldsuite.model.names import is_name
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.known import read as read_known


def sentences(suite: OpenSuite, earlier: Earlier, past: Past) -> Iterator[str]:
    """One for each change."""
    if earlier.rules not in (None, suite.rules.digest):
        yield f"the rules have changed since {earlier.name}"
    if earlier.commit is None:
        return
    if earlier.table is None:
        if past.tables(earlier.commit):
            yield f"the suite {suite.name} is new since {earlier.name}"
        return
    if earlier.table != suite.declared.table:
        yield f"the suite {suite.declared.table} was called {earlier.table}"
    then = past.tables(earlier.commit)[earlier.table]
    yield from _of_keys(_flat(then), _flat(suite.table), earlier.name)
    yield from _of_waivers(_waivers(then), _waivers(suite.table))
    failures = past.known_failures(earlier.commit), read_known(suite.project.root)
    yield from known.sentences(suite, *failures)
    yield from _of_files(suite, earlier.name, earlier.commit, past)


def _flat(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """By dotted keys, such as `gate.max_delta`."""
    found: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            found |= _flat(value, f"{prefix}{key}.")
        elif key != "waive":
            found[prefix + key] = value
    return found


def _spelled(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _of_keys(old: dict[str, Any], new: dict[str, Any], baseline: str) -> Iterator[str]:
    # A version is recorded first and named as the baseline afterwards, which is no news.
    if new.get("gate.baseline") == baseline:
        old.setdefault("gate.baseline", baseline)
    for key in old | new:
        if key not in new:
            yield f"{key} = {_spelled(old[key])} was removed"
        elif key not in old:
            yield f"{key} = {_spelled(new[key])} was added"
        elif old[key] != new[key]:
            yield f"{key} changed from {_spelled(old[key])} to {_spelled(new[key])}"


def _waivers(table: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """By their cases."""
    listed = table.get("waive")
    found = {}
    for waiver in listed if isinstance(listed, list) else ():
        if isinstance(waiver, dict):
            where = f" of {waiver['suite']}" if "suite" in waiver else ""
            found[f"{waiver.get('case')}{where}"] = waiver
    return found


def _of_waivers(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    changed = [case for case in new if case in old and old[case] != new[case]]
    for what, cases in (
        ("added", [case for case in new if case not in old]),
        ("changed", changed),
        ("removed", [case for case in old if case not in new]),
    ):
        if cases:
            waivers = "a waiver was" if len(cases) == 1 else f"{len(cases):,} waivers were"
            yield f"{waivers} {what}, for {some(cases, 10)}"


def _of_files(suite: OpenSuite, baseline: str, commit: str, past: Past) -> Iterator[str]:
    settings = suite.settings
    paths = list(suite.task.inputs.files)
    if settings.inventory:
        paths.append(suite.project.path(settings.inventory))
    for path in paths:
        if past.has_changed(commit, path):
            yield f"{shown(path)} has changed since {baseline}"
    own = settings.gate.baseline or ""
    is_other = is_name(own) and own != baseline
    if is_other and past.has_changed(commit, suite.project.root / "reports" / own):
        yield f"the recorded baseline {own} has changed since {baseline}"
