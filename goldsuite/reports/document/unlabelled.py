"""How a report shows the answers that changed, without calling them better or worse."""

from collections.abc import Iterator, Sequence
from typing import Any

from goldsuite.analysis.summary import ChangeSummary, Finding
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.errors import counted
from goldsuite.model.pairwise import AnswerChange
from goldsuite.model.text import one_line
from goldsuite.reports.document.blocks import Grid, Paragraph, Phrase, movement, say
from goldsuite.reports.style import Style

_TRANSITIONS = 12
_SLICE_ROWS = 50
_CASES = 10
_SPOTS = 3
_CHARACTERS = 48

Row = list[Phrase]


def judged(diff: SuiteDiff) -> Iterator[Row]:
    """The line on the cases that do have a golden, if there are any."""
    if diff.new.cases:
        start = f"On the {counted(len(diff.new.cases), 'case')} with a golden: penalty "
        counts = f", {diff.better:,} better, {diff.worse:,} worse"
        counts += f"; {diff.fixed:,} fixed, {diff.broken:,} broken"
        yield [(start, ""), *movement(diff.old.penalty, diff.new.penalty), (counts, "")]


def blocks(style: Style, changes: ChangeSummary | None) -> Iterator[Grid | Paragraph]:
    """Nothing for a suite that has all its goldens, or where no answer changed."""
    if not (changes and changes.answers.order) or style.rows:
        return
    rows = [
        _plain(f"{_short(style, one.old)} → {_short(style, one.new)}", f"{one.times:,}", one.kind)
        for one in changes.transitions
    ]
    yield _grid(style, "Transitions", ("old → new", "count", "kind"), rows, _TRANSITIONS)
    for name, shares in changes.slices(style.by).items():
        rows = [
            _plain(
                row, f"{cases:,}", f"{changed:,}", f"{100 * changed / cases:.1f}" if cases else ""
            )
            for row, cases, changed in shares
        ]
        yield _grid(style, f"Changes by {name}", (name, "cases", "changed", "%"), rows, _SLICE_ROWS)
    if changes.findings:
        yield say("The changes gather in", *map(_finding, changes.findings))
    if queue := changes.answers.queue:
        shown = queue if style.everything else queue[:_CASES]
        rows = [row for change in shown for row in _rows(style, changes, change)]
        columns = ("case", "text", "at", "old", "new", "kind")
        note = _more(len(queue) - len(shown))
        yield Grid(columns, rows, [False] * len(columns), "Changed, and not judged", note)


def _plain(*cells: str) -> Row:
    return [(cell, "") for cell in cells]


def _more(left_out: int) -> str:
    return f"… and {left_out:,} more; --all shows them" if left_out else ""


def _grid(style: Style, title: str, columns: Sequence[str], rows: list[Row], most: int) -> Grid:
    kept = rows if style.everything else rows[:most]
    numeric = [bool(place) and name != "kind" for place, name in enumerate(columns)]
    return Grid(columns, kept, numeric, title, _more(len(rows) - len(kept)))


def _short(style: Style, text: str) -> str:
    text = one_line(text)
    return text if style.everything or len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]}…"


def _name(finding: Finding) -> str:
    """A finding's words for a mistake do not fit a change that nobody has judged."""
    return finding.name.replace(" taken for ", " → ").replace(" errors", " changes")


def _finding(finding: Finding) -> str:
    return f"  {_name(finding)}: {counted(len(finding.cases), 'case')} (p = {finding.p_value:.2g})"


def _rows(style: Style, changes: ChangeSummary, change: AnswerChange) -> Iterator[Row]:
    start: Row = [(change.id, "strong"), (_short(style, change.text), "")]
    shown = change.divergences if style.everything else change.divergences[:_SPOTS]
    for found in shown:
        cells = (_short(style, cell) for cell in (found.at, *changes.sides(found)))
        yield [*start, *_plain(*cells), (found.kind, "faint")]
        start = _plain("", "")
    if rest := len(change.divergences) - len(shown):
        yield [*start, (f"… {rest:,} more", "faint"), *_plain("", "", "")]
    elif not shown:
        yield [*start, *_plain("", change.old.obstacle, change.new.obstacle, "")]


def fields(changes: ChangeSummary | None, by: Sequence[str]) -> dict[str, Any]:
    """The same for programs, with every changed case in the order of review."""
    return {"changes": _fields(changes, by)} if changes else {}


def _fields(changes: ChangeSummary, by: Sequence[str]) -> dict[str, Any]:
    return {
        "transitions": [
            {"old": old, "new": new, "kind": kind, "count": times}
            for old, new, kind, times in changes.transitions
        ],
        "slices": {
            name: [row._asdict() for row in rows] for name, rows in changes.slices(by).items()
        },
        "findings": [
            {"name": _name(one), "p_value": one.p_value, "cases": [case.id for case in one.cases]}
            for one in changes.findings
        ],
        "cases": [
            {
                "id": change.id,
                "text": change.text,
                "judged": change.is_judged,
                "divergences": [
                    {"kind": d.kind, "at": d.at, "old": d.gold, "new": d.test}
                    for d in change.divergences
                ],
            }
            for change in changes.answers.order
        ],
    }
