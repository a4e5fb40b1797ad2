"""What the reports of `history` and `bisect` say, as blocks and as JSON fields."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from goldsuite.model.commits import Commit
from goldsuite.model.errors import counted, some
from goldsuite.model.histories import Bisection, GoldenEdit, History, Point, SuiteHistory
from goldsuite.model.scores import total
from goldsuite.model.spots import spots_of
from goldsuite.reports.document.blocks import (
    Block,
    Grid,
    Heading,
    Paragraph,
    Phrase,
    say,
    tidy,
    tone_of,
)
from goldsuite.reports.document.wording import column, figure, number, points

_METRICS_IN_A_ROW = 5
_MOST_ROWS = 50
_MOST_BROKEN = 4
_DROP = " ▼"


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
        yield from () if suite.case else _distance(suite)
        yield tidy(_versions(suite))
        yield from () if suite.case else map(tidy, (*_metrics(suite.points), *_slices(suite)))
    if suite.case and suite.case.edits:
        rows = [row for edit in suite.case.edits for row in _edit(edit)]
        columns = ("commit", "date", "author", "subject", "change")
        yield Grid(columns, rows, [False] * len(columns), "Golden")


def _distance(suite: SuiteHistory) -> Iterator[Paragraph]:
    """How far the last version is from the best one."""
    last, best = suite.points[-1], suite.best
    loss, metric = suite.from_best(last), suite.main(last)
    if len(suite.points) < 2 or loss is None or not (best and metric):
        return
    if not loss:
        yield say(f"No version has a better {suite.main_metric} than {last.version}")
        return
    distance = figure(metric, loss, unit=" points")
    line = f"{last.version} is {distance} of {suite.main_metric} from the best, {best.version}"
    yield Paragraph([[(line, "bad")]])


def _versions(suite: SuiteHistory) -> Grid:
    """A column that no version has anything in is left out."""
    pairs = zip([None, *suite.points], suite.points, strict=False)
    rows = [_version(suite, before, point) for before, point in pairs]
    columns = [name for name in rows[0] if any(row[name][0] for row in rows)]
    cells = [[row[name] for name in columns] for row in rows]
    words = ("version", "recorded (UTC)", "commit", "broke")
    return Grid(columns, cells, [name not in words for name in columns], "Versions")


def _version(suite: SuiteHistory, before: Point | None, point: Point) -> dict[str, Phrase]:
    penalty = points(point.penalty, point.is_mean)
    cells: dict[str, Phrase] = {
        "version": (point.version, "strong"),
        "recorded (UTC)": ((point.recorded or "")[:16].replace("T", " "), ""),
        "commit": ((point.commit or "")[:10] + " (dirty)" * bool(point.dirty), "faint"),
        "cases": ("" if suite.case else number(point.cases), ""),
        "penalty": (penalty, "") if point.cases else ("not run", "faint"),
        "change": ("", ""),
    }
    if before and before.cases == point.cases > 0:
        delta = total((point.penalty, -before.penalty))
        change = points(delta, point.is_mean or before.is_mean, signed=True)
        cells["change"] = change, tone_of(delta)
    if suite.case or len(suite.points) < 2:
        return cells
    if suite.best and (metric := suite.main(suite.best)):
        cells[column(str(suite.main_metric), metric)] = _main(suite, before, point)
        loss = suite.from_best(point)
        distance = "" if loss is None else figure(metric, loss) if loss else "best"
        cells["from best"] = distance, "" if loss else "good"
    return cells | {"broke": (some(point.broken, _MOST_BROKEN), "bad")}


def _main(suite: SuiteHistory, before: Point | None, point: Point) -> Phrase:
    """The main metric, with a mark where it got worse."""
    if not (metric := suite.main(point)):
        return "–", "faint"
    has_dropped = before is not None and (suite.loss(before, point) or 0) > 0
    value = figure(metric, metric.value)
    return (value + _DROP, "bad") if has_dropped else (value, "")


def _slices(suite: SuiteHistory) -> Iterator[Grid]:
    """Each row's penalty in each version, with a mark where it rose."""
    for name in dict.fromkeys(name for point in suite.points for name in point.slices):
        sides = [point.slices.get(name, {}) for point in suite.points]
        names = list(dict.fromkeys(row for side in reversed(sides) for row in side))
        rows = [_of_row(row, [side.get(row) for side in sides]) for row in names[:_MOST_ROWS]]
        columns = [name, *(point.version for point in suite.points)]
        more = len(names) - len(rows)
        note = f"… and {more:,} more; --format json has them" if more else ""
        yield Grid(columns, rows, [i > 0 for i in range(len(columns))], f"Penalty by {name}", note)


def _of_row(name: str, versions: Sequence[Point | None]) -> list[Phrase]:
    cells: list[Phrase] = [(name, "")]
    for before, point in zip([None, *versions], versions, strict=False):
        if point is None:
            cells.append(("–", "faint"))
        elif before and point.penalty > before.penalty:
            cells.append((points(point.penalty, point.is_mean) + _DROP, "bad"))
        else:
            cells.append((points(point.penalty, point.is_mean), ""))
    return cells


def metric_names(points: Sequence[Point]) -> list[str]:
    """Those that mean something in any of the versions."""
    return list(dict.fromkeys(n for p in points for n, m in p.metrics.items() if m.is_telling))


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
    what = "is worse" if found.is_worse else "changed"
    yield Heading(f"{found.after.name}: the first commit at which case {new.id} {what}", 1)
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
            "broken": point.broken,
            "from_best": suite.from_best(point),
            "slices": {name: _row_fields(rows) for name, rows in point.slices.items()},
        }
        for point in suite.points
    ]
    found = {
        "name": suite.name,
        "warnings": suite.warnings,
        "main_metric": suite.main_metric,
        "best": suite.best.version if suite.best else None,
        "versions": versions,
    }
    if (case := suite.case) is None:
        return found
    edits = None if case.edits is None else [*map(_edit_fields, case.edits)]
    return {**found, "id": case.id, "text": case.text, "golden": edits}


def _row_fields(rows: Mapping[str, Point]) -> list[dict[str, Any]]:
    return [
        {"name": name, "cases": row.cases, "penalty": row.penalty, "metrics": row.metrics}
        for name, row in rows.items()
    ]


def _edit_fields(edit: GoldenEdit) -> dict[str, Any]:
    changes = [
        {"kind": c.kinds[0], "at": c.at, "old": c.tests[0], "new": c.gold} for c in edit.changes
    ]
    return {**_commit_fields(edit.commit), "edit": edit.what, "changes": changes}
