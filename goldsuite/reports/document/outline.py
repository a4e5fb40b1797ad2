"""What a report for people says, and in which order."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from goldsuite.analysis.summary import Summary, summaries
from goldsuite.model.diffs import Diff, Result, Shown, SuiteDiff, SuiteVerdict, Verdict
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import Score, SuiteScore, total
from goldsuite.model.spots import spots_of
from goldsuite.model.views import Table
from goldsuite.reports.document import changes, findings, slices, wording
from goldsuite.reports.document.blocks import (
    Block,
    Drawings,
    Grid,
    Heading,
    Paragraph,
    Phrase,
    cut,
    grid,
    metric_change,
    movement,
    say,
    tone_of,
)
from goldsuite.reports.document.cases import case_item, case_list, spots
from goldsuite.reports.document.drawing import draw
from goldsuite.reports.document.fitting import AMPLE, Amounts, fitted
from goldsuite.reports.document.overview import overview
from goldsuite.reports.document.wording import number
from goldsuite.reports.style import Style

_SLICE_ROWS = 50

_TITLES = {
    "worse": "Worse",
    "accepted": "Accepted",
    "better": "Better",
    "same": "Changed, at the same penalty",
}


def outline(result: Result, style: Style) -> Iterator[Block]:
    """The blocks of a text or Markdown report."""
    if isinstance(result, Shown):
        yield from _shown(style, result)
        return
    suites = summaries(result)
    if len(suites) > 1:
        yield overview(suites)
        yield from _total(result)
    for suite in suites:
        if suite.verdict:
            yield from _verdict(style, suite, suite.verdict)
        elif suite.diff:
            yield from _diff(style, suite, suite.diff)
        else:
            yield from _score(style, suite)
    if isinstance(result, Verdict):
        failed = ", ".join(suite.name for suite in result.suites if not suite.passed)
        yield (
            Heading(f"Gate failed: {failed}", 1, "bad")
            if failed
            else Heading("Gate passed", 1, "good")
        )


def _total(result: Result) -> Iterator[Block]:
    if isinstance(result, Score):
        yield Paragraph([[(f"Total penalty {number(result.penalty)}", "strong")]])
    elif isinstance(result, Diff):
        old = total(suite.old.penalty for suite in result.suites)
        new = total(suite.new.penalty for suite in result.suites)
        yield Paragraph([[("Total penalty ", "strong"), *movement(old, new)]])


def _suite(
    style: Style, suite: Summary, first: list[Block], details: Callable[[Amounts], Iterable[Block]]
) -> Iterator[Block]:
    """What was asked for is shown in full, and what was not is fitted into two screens."""
    yield from first
    for table in slices.grids(suite, style.by).values():
        kept, rest = cut(style, table.rows, _SLICE_ROWS)
        yield from [replace(table, rows=kept), *rest] if kept else []
    yield from _listed(style, suite) if style.rows else fitted(style, first, details)


def _listed(style: Style, suite: Summary) -> Iterator[Block]:
    """Every case that `--list` asks for, the easiest to read first."""
    found = suite.listed(style.rows)
    if suite.diff:
        order = {case.new.index: place for place, case in enumerate(suite.diff.easiest_first)}
        found.sort(key=lambda listed: order[listed.versions[-1].index])
    else:
        found.sort(key=lambda listed: len(listed.versions[-1].text))
    yield Heading(f"{', '.join(style.rows)}: {counted(len(found), 'case')}", 2)
    for one in found:
        yield case_item(style, suite.scores, one.versions, AMPLE, one.divergences, one.runs)


def _score(style: Style, suite: Summary) -> Iterator[Block]:
    score = suite.score
    first = [Heading(f"{score.name}: {score.version}", 1), _counts(suite), *_waivers(score)]
    first += _metrics([score])
    worst = suite.worst(style.ignored)

    def details(amounts: Amounts) -> Iterator[Block]:
        yield from _tables(style, suite.tables, amounts)
        yield from case_list(style, "Worst cases", [score], worst, amounts.cases, amounts)

    yield from _suite(style, suite, first, details)


def _counts(suite: Summary) -> Paragraph:
    score, counts = suite.score, suite.counts
    lines: list[list[Phrase]] = [[(line, "")] for line in wording.remarks(score)]
    if score.notes and not score.cases:
        return Paragraph(lines)
    parts = [f"{counts['right']:,} right", f"{counts['wrong']:,} with a penalty"]
    for state in ("not tested", "no output", "not run", "unstable"):
        if counts[state]:
            parts.append(f"{counts[state]:,} {'with ' * (state == 'no output')}{state}")
    rules = f" under the rules {score.rules}" if score.rules else ""
    lines += [
        [(f"Penalty {number(score.penalty)}", "strong"), (rules, "")],
        [(f"{counted(len(score.cases), 'case')}: {', '.join(parts)}", "")],
    ]
    if score.run_count > 1:
        lines.append([(wording.spread(score), "")])
    return Paragraph(lines)


def _diff(style: Style, suite: Summary, diff: SuiteDiff) -> Iterator[Block]:
    first = [
        Heading(f"{diff.name}: {diff.old.version} → {diff.new.version}", 1),
        _comparison(style, diff),
        *_waivers(diff.new),
        *changes.blocks(style, diff),
        *_findings(style, suite),
    ]
    groups = {way: [(c.old, c.new) for c in cases] for way, cases in suite.changed.items()}

    def details(amounts: Amounts) -> Iterator[Block]:
        if not diff.cases:
            return
        yield from _tables(style, suite.tables, amounts)
        yield from _metrics(suite.scores)
        most = amounts.cases
        for way, pairs in groups.items():
            yield from case_list(style, _TITLES[way], suite.scores, pairs, most, amounts)
            most = amounts.lesser_cases if pairs else most

    yield from _suite(style, suite, first, details)


def _findings(style: Style, suite: Summary) -> Iterator[Block]:
    if suite.diff and suite.diff.cases and not style.rows:
        yield from findings.blocks(style, suite.diff, suite.findings)


def _comparison(style: Style, diff: SuiteDiff) -> Paragraph:
    penalties = movement(diff.old.penalty, diff.new.penalty)
    lines: list[list[Phrase]] = [
        [("Penalty ", "strong"), *penalties, (f", standard deviation {diff.stdev:.2f}", "")],
        [
            (f"{diff.better:,} better", tone_of(-diff.better)),
            (", ", ""),
            (f"{diff.worse:,} worse", tone_of(diff.worse)),
            (f", {diff.same:,} same; {diff.fixed:,} fixed, {diff.broken:,} broken", ""),
            (f", {diff.accepted:,} accepted" if diff.accepted else "", ""),
        ],
        [(wording.significance(diff), "")],
    ]
    if not diff.cases:
        same = f"; no change in {counted(diff.same, 'case')}"
        lines = [[("Penalty ", "strong"), *penalties, (same, "")]]
    lines += ([(line, "")] for line in wording.remarks(diff))
    lines += ([(line, "faint")] for line in wording.reach(diff))
    for what, ids in (
        *changes.uncompared(diff),
        ("unstable", [case.id for case in diff.new.cases if case.unstable]),
    ):
        if ids:
            listed = some(ids, len(ids) if style.everything else 5)
            lines.append([(f"{counted(len(ids), 'case')} {what}: {listed}", "")])
    return Paragraph(lines)


def _verdict(style: Style, summary: Summary, suite: SuiteVerdict) -> Iterator[Block]:
    against = f" against {suite.diff.old.version}" if suite.diff else ""
    title = f"{suite.name} ({suite.mode}, {suite.score.version}{against})"
    state: Phrase = ("passed", "good") if suite.passed else ("FAILED", "bad")
    lines: list[list[Phrase]] = [[(f"✗ {reason}", "bad")] for reason in suite.reasons]
    lines += ([(note, "")] for note in suite.notes)
    first = [
        Heading(f"{title}: {state[0]}", 1, state[1]),
        Paragraph(lines),
        _comparison(style, suite.diff) if suite.diff else _counts(summary),
        *_waivers(suite.score),
    ]
    if suite.diff:
        first += changes.blocks(style, suite.diff)
    tables: Sequence[Table] = []
    if suite.diff and not suite.passed:
        first += _findings(style, summary)
        tables = summary.tables
    details = partial(_failure_details, style, suite, tables)
    yield from _suite(style, summary, first, details)


def _failure_details(
    style: Style, suite: SuiteVerdict, tables: Sequence[Table], amounts: Amounts
) -> Iterator[Block]:
    yield from _tables(style, tables, amounts)
    gone = {id for breach in suite.breaches for id in breach.removed_cases}
    for removed in suite.removed:
        pairs = [(case.old, case.new) for case in removed.easiest_first if case.id in gone]
        sides = [removed.old, removed.new]
        yield from case_list(
            style, "Removed cases that got worse", sides, pairs, amounts.cases, amounts
        )
    blamed = set(suite.blamed)
    if (diff := suite.diff) and blamed:
        pairs = [(case.old, case.new) for case in diff.easiest_first if case.id in blamed]
        blamed -= {new.id for _, new in pairs}
        sides = [diff.old, diff.new]
        yield from case_list(style, "Cases that changed", sides, pairs, amounts.cases, amounts)
    rest = sorted((c for c in suite.score.cases if c.id in blamed), key=lambda c: -c.penalty)
    cases = [[case] for case in rest]
    yield from case_list(style, "Cases that fail", [suite.score], cases, amounts.cases, amounts)


def _shown(style: Style, shown: Shown) -> Iterator[Block]:
    scores = [score for score in shown.scores if score.version]
    first = shown.scores[0]
    case = first.cases[0]
    yield Heading(f"{first.name}: case {case.id}", 1)
    yield say(case.text, *([f"Tags: {', '.join(case.tags)}"] if case.tags else ()))
    gold = shown.scores[-1].evidence.figures(shown.scores[-1].cases[0])[0]
    panels = [("golden", draw(gold))] if gold else []
    for score in scores:
        own = score.cases[0]
        title = score.version + (f", penalty {number(own.penalty)}" if own.status.ran else "")
        title += ", unstable" * own.unstable
        panels.append((title, draw(score.evidence.figures(own)[1])))
    yield Drawings(panels)
    versions = [score.cases[0] for score in scores]
    found = spots_of(first.task, versions)
    yield from spots(style, found, versions, [score.version for score in scores], AMPLE.spots)


def _metrics(scores: Sequence[SuiteScore]) -> Iterator[Block]:
    rows: list[list[Phrase]] = []
    for name, metric in scores[-1].metrics.items():
        values = [score.metrics[name].value for score in scores]
        if not any(score.metrics[name].applies for score in scores):
            continue
        row: list[Phrase] = [
            (wording.title(name, metric), ""),
            *((wording.figure(metric, value), "") for value in values),
        ]
        if len(scores) == 1:
            rows.append([*row, (metric.detail, "faint")])
        elif change := values[1] - values[0]:
            rows.append([*row, metric_change(metric, change)])
    columns = ("metric", "%", "") if len(scores) == 1 else ("metric", "old %", "new %", "change")
    if rows:
        yield Grid(columns, rows, [bool(i and name) for i, name in enumerate(columns)], "Metrics")


def _tables(style: Style, tables: Sequence[Table], amounts: Amounts) -> Iterator[Block]:
    for table in tables:
        # A matrix's diagonal is what went right, and samples are for plots.
        rows = [r for r in table.rows if table.shape != "matrix" or r[0] != r[1]]
        if not rows or table.shape == "samples":
            continue
        # A curve is short, and its first rows matter no more than its last.
        kept = rows if table.shape == "curve" else cut(style, rows, amounts.rows)[0]
        yield replace(grid(table, kept), note=_table_note(table, len(rows) - len(kept)))


def _table_note(table: Table, left_out: int) -> str:
    """How to see more of a long table: its other rows, and the cases behind one."""
    if not left_out:
        return ""
    more = f"… and {left_out:,} more; --all shows them"
    if table.is_breakdown:
        row = shlex.quote(f"{table.dimension}={table.rows[0][0]}")
        return f"{more}, and --list {row} a row's cases"
    return more


def _waivers(score: SuiteScore) -> Iterator[Block]:
    if score.waivers:
        yield say(*map(wording.waiver, score.waivers))
