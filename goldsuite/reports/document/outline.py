"""What a report for people says, and in which order."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from goldsuite.analysis import breakdowns
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.diffs import Diff, Result, Shown, SuiteDiff, SuiteVerdict, Verdict
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import Score, SuiteScore, total
from goldsuite.model.views import Table
from goldsuite.reports.document import changes, wording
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

CaseVersions = Sequence[Sequence[CaseScore]]


def outline(result: Result, style: Style) -> Iterator[Block]:
    """The blocks of a text or Markdown report."""
    if isinstance(result, Shown):
        yield from _shown(style, result)
        return
    if len(result.suites) > 1:
        yield overview(result)
    if isinstance(result, Score):
        yield from _score(style, result)
    elif isinstance(result, Diff):
        yield from _diff(style, result)
    else:
        yield from _verdict(style, result)


def _suite(
    style: Style,
    subject: SuiteScore | SuiteDiff,
    first: list[Block],
    details: Callable[[Amounts], Iterable[Block]],
) -> Iterator[Block]:
    """What was asked for is shown in full, and what was not is fitted into two screens."""
    yield from first
    if style.by:
        from goldsuite.reports.document import slices  # It brings numpy.

        for table in slices.grids(subject, style.by):
            kept, rest = cut(style, table.rows, _SLICE_ROWS)
            yield from [replace(table, rows=kept), *rest] if kept else []
    yield from _listed(style, subject) if style.rows else fitted(style, first, details)


def _listed(style: Style, subject: SuiteScore | SuiteDiff) -> Iterator[Block]:
    """Every case that `--list` asks for, the easiest to read first."""
    from goldsuite.analysis import listing

    if isinstance(subject, SuiteDiff):
        scores = [subject.old, subject.new]
        order = {case.new.index: place for place, case in enumerate(subject.easiest_first)}
        found = listing.of_diff(subject, style.rows)
        found.sort(key=lambda held: order[held.versions[-1].index])
    else:
        scores = [subject]
        found = listing.of_score(subject, style.rows)
        found.sort(key=lambda held: len(held.versions[-1].text))
    yield Heading(f"{', '.join(style.rows)}: {counted(len(found), 'case')}", 2)
    for held in found:
        yield case_item(style, scores, held.versions, AMPLE, held.divergences)


def _score(style: Style, score: Score) -> Iterator[Block]:
    if len(score.suites) > 1:
        yield Paragraph([[(f"Total penalty {number(score.penalty)}", "strong")]])
    for suite in score.suites:
        first = [Heading(f"{suite.name}: {suite.version}", 1), _summary(suite), *_waivers(suite)]
        first += _metrics([suite])
        listed = [c for c in suite.cases if c.penalty or c.status is Status.FAILED]
        if style.ignored:
            listed = [case for case in suite.cases if case.divergences]
        listed.sort(key=lambda case: case.penalty, reverse=True)
        tables = breakdowns.of_score(suite)
        details = partial(_score_details, style, suite, tables, listed)
        yield from _suite(style, suite, first, details)


def _score_details(
    style: Style,
    suite: SuiteScore,
    tables: Sequence[Table],
    cases: Sequence[CaseScore],
    room: Amounts,
) -> Iterator[Block]:
    yield from _tables(style, tables, room)
    yield from case_list(style, "Worst cases", [suite], cases, room.cases, room)


def _summary(suite: SuiteScore) -> Paragraph:
    ran = [case for case in suite.cases if case.status.ran]
    wrong = sum(case.penalty > 0 for case in ran)
    untested = sum(case.untested and not case.penalty for case in ran)
    parts = [f"{len(ran) - wrong - untested:,} right", f"{wrong:,} with a penalty"]
    if untested:
        parts.append(f"{untested:,} not tested")
    if failed := sum(case.status is Status.FAILED for case in ran):
        parts.append(f"{failed:,} with no output")
    if not_run := len(suite.cases) - len(ran):
        parts.append(f"{not_run:,} not run")
    if unstable := sum(case.unstable for case in ran):
        parts.append(f"{unstable:,} unstable")
    rules = f" under the rules {suite.rules}" if suite.rules else ""
    lines: list[list[Phrase]] = [[(line, "")] for line in wording.remarks(suite)]
    if suite.notes and not suite.cases:
        return Paragraph(lines)
    lines += [
        [(f"Penalty {number(suite.penalty)}", "strong"), (rules, "")],
        [(f"{counted(len(suite.cases), 'case')}: {', '.join(parts)}", "")],
    ]
    if suite.run_count > 1:
        lines.append([(wording.spread(suite), "")])
    return Paragraph(lines)


def _diff(style: Style, diff: Diff) -> Iterator[Block]:
    if len(diff.suites) > 1:
        old, new = (total(s.penalty for s in side) for side in _sides(diff.suites))
        yield Paragraph([[("Total penalty ", "strong"), *movement(old, new)]])
    for suite in diff.suites:
        first = [
            Heading(f"{suite.name}: {suite.old.version} → {suite.new.version}", 1),
            _comparison(style, suite),
            *_waivers(suite.new),
            *changes.blocks(style, suite),
            *_findings(style, suite),
        ]
        tables = breakdowns.of_diff(suite) if suite.cases else []
        details = partial(_diff_details, style, suite, tables, _by_direction(suite))
        yield from _suite(style, suite, first, details)


def _findings(style: Style, diff: SuiteDiff) -> Iterator[Block]:
    if diff.cases and not style.rows:
        from goldsuite.reports.document import findings  # It brings numpy.

        yield from findings.blocks(style, diff)


def _by_direction(diff: SuiteDiff) -> dict[str, CaseVersions]:
    cases = diff.easiest_first
    return {
        "Worse": [(c.old, c.new) for c in cases if c.delta > 0],
        "Accepted": [(c.old, c.new) for c in cases if c.accepted],
        "Better": [(c.old, c.new) for c in cases if c.delta < 0 and not c.accepted],
        "Changed, at the same penalty": [(c.old, c.new) for c in cases if not c.delta],
    }


def _diff_details(
    style: Style,
    diff: SuiteDiff,
    tables: Sequence[Table],
    groups: dict[str, CaseVersions],
    room: Amounts,
) -> Iterator[Block]:
    if not diff.cases:
        return
    yield from _tables(style, tables, room)
    yield from _metrics([diff.old, diff.new])
    most = room.cases
    for title, pairs in groups.items():
        yield from case_list(style, title, [diff.old, diff.new], pairs, most, room)
        most = room.lesser_cases if pairs else most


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


def _verdict(style: Style, verdict: Verdict) -> Iterator[Block]:
    for suite in verdict.suites:
        yield from _suite_verdict(style, suite)
    failed = [suite.name for suite in verdict.suites if not suite.passed]
    closing: Phrase = (
        (f"Gate failed: {', '.join(failed)}", "bad") if failed else ("Gate passed", "good")
    )
    yield Heading(closing[0], 1, closing[1])


def _suite_verdict(style: Style, suite: SuiteVerdict) -> Iterator[Block]:
    against = f" against {suite.diff.old.version}" if suite.diff else ""
    title = f"{suite.name} ({suite.mode}, {suite.score.version}{against})"
    state: Phrase = ("passed", "good") if suite.passed else ("FAILED", "bad")
    lines: list[list[Phrase]] = [[(f"✗ {reason}", "bad")] for reason in suite.reasons]
    lines += ([(note, "")] for note in suite.notes)
    first = [
        Heading(f"{title}: {state[0]}", 1, state[1]),
        Paragraph(lines),
        _comparison(style, suite.diff) if suite.diff else _summary(suite.score),
        *_waivers(suite.score),
    ]
    if suite.diff:
        first += changes.blocks(style, suite.diff)
    tables: Sequence[Table] = []
    if suite.diff and not suite.passed:
        first += _findings(style, suite.diff)
        tables = breakdowns.of_diff(suite.diff)
    details = partial(_failure_details, style, suite, tables)
    yield from _suite(style, suite.diff or suite.score, first, details)


def _failure_details(
    style: Style, suite: SuiteVerdict, tables: Sequence[Table], room: Amounts
) -> Iterator[Block]:
    yield from _tables(style, tables, room)
    gone = {id for breach in suite.breaches for id in breach.removed_cases}
    for removed in suite.removed:
        pairs = [(case.old, case.new) for case in removed.easiest_first if case.id in gone]
        sides = [removed.old, removed.new]
        yield from case_list(style, "Removed cases that got worse", sides, pairs, room.cases, room)
    blamed = set(suite.blamed)
    if (diff := suite.diff) and blamed:
        pairs = [(case.old, case.new) for case in diff.easiest_first if case.id in blamed]
        blamed -= {new.id for _, new in pairs}
        sides = [diff.old, diff.new]
        yield from case_list(style, "Cases that changed", sides, pairs, room.cases, room)
    rest = sorted((c for c in suite.score.cases if c.id in blamed), key=lambda c: -c.penalty)
    cases = [[case] for case in rest]
    yield from case_list(style, "Cases that fail", [suite.score], cases, room.cases, room)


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
    found = breakdowns.changes(first.task, versions)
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


def _tables(style: Style, tables: Sequence[Table], room: Amounts) -> Iterator[Block]:
    for table in tables:
        # A matrix's diagonal is what went right, and samples are for plots.
        rows = [r for r in table.rows if table.shape != "matrix" or r[0] != r[1]]
        if not rows or table.shape == "samples":
            continue
        # A curve is short, and its first rows matter no more than its last.
        kept = rows if table.shape == "curve" else cut(style, rows, room.rows)[0]
        yield replace(grid(table, kept), note=_table_note(table, len(rows) - len(kept)))


def _table_note(table: Table, left_out: int) -> str:
    """How to see more of a long table: its other rows, and the cases behind one."""
    if not left_out:
        return ""
    more = f"… and {left_out:,} more; --all shows them"
    if row := breakdowns.first_row(table):
        return f"{more}, and --list {shlex.quote(row)} a row's cases"
    return more


def _waivers(score: SuiteScore) -> Iterator[Block]:
    if score.waivers:
        yield say(*map(wording.waiver, score.waivers))


def _sides(suites: Sequence[SuiteDiff]) -> tuple[list[SuiteScore], list[SuiteScore]]:
    return [suite.old for suite in suites], [suite.new for suite in suites]
