"""How a report says what happened to a suite's tests."""

from collections.abc import Iterator

from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.divergences import OTHER
from goldsuite.model.errors import counted, some
from goldsuite.model.text import one_line
from goldsuite.reports.document.blocks import Block, Grid, Heading, Phrase, cut, say
from goldsuite.reports.style import Style

_MOST_IDS = 5
_MOST_SENTENCES = 10
_MOST_EDITS = 6
_CHARACTERS = 50


def blocks(style: Style, diff: SuiteDiff) -> Iterator[Block]:
    """Nothing where the tests are the same."""
    if not diff.tests:
        return
    yield Heading(f"The tests since {diff.old.version}", 2)
    said, rest = cut(style, list(sentences(diff, style.everything)), _MOST_SENTENCES)
    yield say(*said)
    yield from rest
    if table := edits(diff, style.everything):
        rows, rest = cut(style, table.rows, _MOST_EDITS)
        yield Grid(table.columns, rows, table.numeric)
        yield from rest


def sentences(diff: SuiteDiff, everything: bool) -> Iterator[str]:
    """Of the cases, and then of all else."""
    tests = diff.tests
    for noun, what, ids in (
        ("case", "added", tests.added),
        ("case", "removed", tests.removed),
        ("golden", "edited", [edit.id for edit in tests.edited]),
    ):
        if ids:
            listed = some(ids, len(ids) if everything else _MOST_IDS)
            yield f"{counted(len(ids), noun)} {what}: {listed}"
    yield from tests.settings


def edits(diff: SuiteDiff, everything: bool) -> Grid | None:
    """A row for each value that was edited. Those that followed the system's output come first."""
    accepted = {case.id for case in diff.cases if case.accepted}
    rows: list[list[Phrase]] = []
    for edit in sorted(diff.tests.edited, key=lambda edit: edit.id not in accepted):
        text = one_line(edit.text)
        if len(text) > _CHARACTERS and not everything:
            text = f"{text[:_CHARACTERS]}…"
        for number, found in enumerate(edit.divergences):
            is_raw = found.kind == OTHER and not found.at
            old, new = (found.gold, found.test) if is_raw else diff.new.task.wording.describe(found)
            case: list[Phrase] = [(edit.id, "strong"), ("" if number else text, "")]
            rows.append([*case, (found.at, ""), (old or "–", ""), (new or "–", "")])
    columns = ("case", "text", "at", "was", "is")
    return Grid(columns, rows, [False] * len(columns), "Edited goldens") if rows else None


def uncompared(diff: SuiteDiff) -> Iterator[tuple[str, list[str]]]:
    """The cases that only one version has, each group after what became of it."""
    removed = set(diff.tests.removed)
    yield "added, and not compared", [case.id for case in diff.added]
    yield "removed", [id for id in diff.removed if id not in removed]
    yield "not run", [case.id for case in diff.not_run]
