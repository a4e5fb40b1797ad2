"""What the reports of `history` and `bisect` say, as blocks and as JSON fields."""

from collections.abc import Iterator, Sequence
from typing import Any

from goldsuite.model.commits import Commit
from goldsuite.model.errors import counted
from goldsuite.model.histories import Bisection, GoldenEdit, History, Point, SuiteHistory
from goldsuite.model.scores import total
from goldsuite.model.spots import spots_of
from goldsuite.reports.document.blocks import Block, Grid, Heading, Paragraph, Phrase, tone_of
from goldsuite.reports.document.wording import figure, number

_METRICS_IN_A_ROW = 5


def outline(result: History | Bisection) -> Iterator[Block]:
    if isinstance(result, Bisection):
        yield from _bisection(result)
        return
    for suite in result.suites:
        yield Heading(f"{suite.name}: case {suite.case.id}" if suite.case else suite.name, 1)
        yield from of_suite(suite)


def of_suite(suite: SuiteHistory) -> Iterator[Paragraph | Grid]:
    if suite.case:
        yield Paragraph([[(suite.case.text, "")]])
    if not suite.points:
        yield Paragraph([[("No version has it. Record one with `goldsuite run --as NAME`.", "")]])
    else:
        yield _versions(suite)
        yield from () if suite.case else _metrics(suite.points)
    if suite.case and suite.case.edits:
        rows = [row for edit in suite.case.edits for row in _edit(edit)]
        columns = ("commit", "date", "author", "subject", "change")
        yield Grid(columns, rows, [False] * len(columns), "Golden")


def _versions(suite: SuiteHistory) -> Grid:
    rows: list[list[Phrase]] = []
    for before, point in zip([None, *suite.points], suite.points, strict=False):
        change: Phrase = ("", "")
        if before and before.cases == point.cases > 0:
            delta = total((point.penalty, -before.penalty))
            change = (number(delta, signed=True), tone_of(delta))
        cases: list[Phrase] = [] if suite.case else [(number(point.cases), "")]
        rows.append(
            [
                (point.version, "strong"),
                ((point.recorded or "")[:16].replace("T", " "), ""),
                ((point.commit or "")[:10] + " (dirty)" * bool(point.dirty), "faint"),
                *cases,
                (number(point.penalty), "") if point.cases else ("not run", "faint"),
                change,
            ]
        )
    columns = ["version", "recorded (UTC)", "commit", *["cases"] * (not suite.case)]
    columns += ["penalty", "change"]
    return Grid(columns, rows, [i > 2 for i in range(len(columns))], "Versions")


def metric_names(points: Sequence[Point]) -> list[str]:
    """Those that mean something in any of the versions."""
    return list(dict.fromkeys(n for p in points for n, m in p.metrics.items() if m.applies))


def _metrics(points: Sequence[Point]) -> Iterator[Grid]:
    def value(point: Point, name: str) -> Phrase:
        metric = point.metrics.get(name)
        return (figure(metric, metric.value), "") if metric and metric.applies else ("–", "faint")

    names = metric_names(points)
    rows: list[list[Phrase]]
    # The longer of the two lists goes down the page.
    if len(names) > max(len(points), _METRICS_IN_A_ROW):
        columns = ["metric", *(point.version for point in points)]
        rows = [[(name, ""), *(value(point, name) for point in points)] for name in names]
    else:
        columns = ["version", *names]
        rows = [[(p.version, ""), *(value(p, name) for name in names)] for p in points]
    if names:
        yield Grid(columns, rows, [i > 0 for i in range(len(columns))], "Metrics, %")


def _edit(edit: GoldenEdit) -> Iterator[list[Phrase]]:
    commit = edit.commit
    start = (commit.short, commit.date[:10], commit.author, commit.subject) if commit else None
    spots = [f"{c.at}: {c.tests[0]} → {c.gold}".removeprefix(": ") for c in edit.changes]
    for position, spot in enumerate(spots or [edit.what]):
        cells = ("",) * 4 if position else start or ("not committed", "", "", "")
        yield [(cells[0], "strong"), *((cell, "") for cell in cells[1:]), (spot, "")]


def culprit(found: Bisection) -> Paragraph:
    commit = found.commit
    lines: list[list[Phrase]] = [
        [(commit.id, "strong"), (f" {commit.subject}", "")],
        [(f"{commit.author}, {commit.date[:10]}", "")],
    ]
    if skipped := len(found.skipped):
        lines.append([(f"Skipped {counted(skipped, 'commit')} that would not run", "faint")])
    return Paragraph(lines)


def _bisection(found: Bisection) -> Iterator[Block]:
    old, new = found.before.cases[0], found.after.cases[0]
    yield Heading(f"{found.after.name}: the first commit at which case {new.id} is worse", 1)
    yield culprit(found)
    penalties = f"Penalty {number(old.penalty)} → {number(new.penalty)}"
    lines = [new.text, penalties, *[f"No output: {new.reason}"] * bool(new.reason)]
    yield Paragraph([[(line, "")] for line in lines])
    rows: list[list[Phrase]] = [
        [
            (change.at, "strong"),
            (change.gold, ""),
            *(("✓", "good") if test is None else (test, "bad") for test in change.tests),
        ]
        for change in spots_of(found.after.task, [old, new], only_changed=True)
    ]
    if rows and not new.reason:
        yield Grid(("at", "golden", "before", "after"), rows, [False] * 4)


def fields(result: History | Bisection) -> dict[str, Any]:
    if isinstance(result, History):
        return {"suites": map(_suite_fields, result.suites)}
    case = result.after.cases[0]
    return {
        **_commit_fields(result.commit),
        "suite": result.after.name,
        "id": case.id,
        "text": case.text,
        "old": result.before.penalty,
        "new": result.after.penalty,
        "suspects": [commit.id for commit in result.suspects],
        "skipped": [commit.id for commit in result.skipped],
    }


def _commit_fields(commit: Commit | None) -> dict[str, str | None]:
    values = (commit.id, commit.date, commit.author, commit.subject) if commit else (None,) * 4
    return dict(zip(("commit", "date", "author", "subject"), values, strict=True))


def _suite_fields(suite: SuiteHistory) -> dict[str, Any]:
    versions = [
        {
            "version": point.version,
            "recorded": point.recorded,
            "commit": point.commit,
            "dirty": point.dirty,
            "cases": point.cases,
            "penalty": point.penalty if point.cases else None,
            "metrics": point.metrics,
        }
        for point in suite.points
    ]
    found = {"name": suite.name, "warnings": suite.warnings, "versions": versions}
    if (case := suite.case) is None:
        return found
    edits = None if case.edits is None else [*map(_edit_fields, case.edits)]
    return {**found, "id": case.id, "text": case.text, "golden": edits}


def _edit_fields(edit: GoldenEdit) -> dict[str, Any]:
    changes = [
        {"kind": c.kinds[0], "at": c.at, "old": c.tests[0], "new": c.gold} for c in edit.changes
    ]
    return {**_commit_fields(edit.commit), "edit": edit.what, "changes": changes}
