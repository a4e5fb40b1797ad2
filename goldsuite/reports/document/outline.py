"""What a report for people says, and in which order."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from goldsuite.analysis.summary import Summary, summaries
from goldsuite.model.diffs import Diff, Result, Shown, SuiteDiff, SuiteVerdict, Verdict
from goldsuite.model.errors import counted, some
from goldsuite.model.pairwise import UnlabelledDiff
from goldsuite.model.scores import Score, SuiteScore, total
from goldsuite.model.spots import spots_of
from goldsuite.model.views import Table
from goldsuite.reports.document import changes, findings, slices, unlabelled, wording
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
    tidy,
    tone_of,
)
from goldsuite.reports.document.cases import case_item, case_list, spots
from goldsuite.reports.document.drawing import draw
from goldsuite.reports.document.fitting import AMPLE, Amounts, fitted
from goldsuite.reports.document.overview import overview
from goldsuite.reports.document.wording import has_means, points
from goldsuite.reports.style import Style

_SLICE_ROWS = 50

_TITLES = {
    "worse": "Worse",
    "accepted": "Accepted",
    "better": "Better",
    "same": "Changed, at the same penalty",
}


@dataclass(frozen=True)
class SuiteOutline:
    """What is said of one suite, in the order of the text report."""

    heading: Heading
    reasons: Sequence[Block]
    figures: Sequence[Block]
    news: Sequence[Block]
    """What happened to the tests, and the findings."""
    asked: Sequence[Block] = ()
    """What `--by` and `--list` ask for, in full."""
    details: Sequence[Block] = ()
    """Tables and cases, fitted with the rest into two screens."""

    @property
    def blocks(self) -> list[Block]:
        return [self.heading, *self.reasons, *self.figures, *self.news, *self.asked, *self.details]


def outline(result: Result, style: Style) -> Iterator[Block]:
    """The blocks of a report that is read from top to bottom."""
    if isinstance(result, Shown):
        yield from _shown(style, result)
        return
    suites = summaries(result)
    if len(suites) > 1:
        yield Heading("Suites", 1)
        yield from of_all(result, suites)
    for suite in suites:
        yield from of_suite(style, suite).blocks
    yield from ending(result)


def of_all(result: Result, suites: Sequence[Summary]) -> Iterator[Block]:
    """The table of several suites, and their total."""
    yield replace(overview(suites), title="")
    is_mean = any(map(has_means, suites))
    if isinstance(result, Score):
        yield Paragraph([[(f"Total penalty {points(result.penalty, is_mean)}", "strong")]])
    elif isinstance(result, Diff):
        old = total(suite.old.penalty for suite in result.suites)
        new = total(suite.new.penalty for suite in result.suites)
        yield Paragraph([[("Total penalty ", "strong"), *movement(old, new, is_mean)]])


def of_suite(style: Style, suite: Summary) -> SuiteOutline:
    if suite.verdict:
        return _verdict(style, suite, suite.verdict)
    return _diff(style, suite, suite.diff) if suite.diff else _score(style, suite)


def ending(result: Result) -> Iterator[Block]:
    if isinstance(result, Verdict):
        failed = ", ".join(suite.name for suite in result.suites if not suite.passed)
        yield (
            Heading(f"Gate failed: {failed}", 1, "bad")
            if failed
            else Heading("Gate passed", 1, "good")
        )


def _completed(
    style: Style, suite: Summary, first: SuiteOutline, details: Callable[[Amounts], Iterable[Block]]
) -> SuiteOutline:
    asked: list[Block] = []
    for table in slices.grids(suite, style.by).values():
        kept, rest = cut(style, table.rows, _SLICE_ROWS)
        asked += [replace(table, rows=kept), *rest] if kept else []
    if style.rows:
        return replace(first, asked=[*asked, *_listed(style, suite)])
    return replace(first, asked=asked, details=fitted(style, first.blocks, details))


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


def _score(style: Style, suite: Summary) -> SuiteOutline:
    score = suite.score
    figures = [_counts(suite), *_waivers(score), *_metrics([score])]
    first = SuiteOutline(Heading(f"{score.name}: {score.version}", 1), (), figures, ())
    worst = suite.worst(style.ignored)

    def details(amounts: Amounts) -> Iterator[Block]:
        yield from _tables(style, suite, amounts)
        yield from case_list(style, "Worst cases", [score], worst, amounts.cases, amounts)

    return _completed(style, suite, first, details)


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
        [(f"Penalty {points(score.penalty, score.is_mean)}", "strong"), (rules, "")],
        [(f"{counted(len(score.cases), 'case')}: {', '.join(parts)}", "")],
    ]
    if score.run_count > 1:
        lines.append([(wording.spread(score), "")])
    return Paragraph(lines)


def _diff(style: Style, suite: Summary, diff: SuiteDiff) -> SuiteOutline:
    heading = Heading(f"{diff.name}: {diff.old.version} → {diff.new.version}", 1)
    figures = [_comparison(style, diff), *_waivers(diff.new)]
    news = [*changes.blocks(style, diff), *_findings(style, suite)]
    news += unlabelled.blocks(style, suite.changed_answers)
    first = SuiteOutline(heading, (), figures, news)
    groups = {way: [(c.old, c.new) for c in cases] for way, cases in suite.changed.items()}

    def details(amounts: Amounts) -> Iterator[Block]:
        if not diff.cases:
            return
        yield from _tables(style, suite, amounts)
        yield from _metrics(suite.scores)
        most = amounts.cases
        for way, pairs in groups.items():
            yield from case_list(style, _TITLES[way], suite.scores, pairs, most, amounts)
            most = amounts.lesser_cases if pairs else most

    return _completed(style, suite, first, details)


def _findings(style: Style, suite: Summary) -> Iterator[Block]:
    if suite.diff and suite.diff.cases and not style.rows:
        yield from findings.blocks(style, suite, suite.diff)


def _comparison(style: Style, diff: SuiteDiff) -> Paragraph:
    penalties = movement(diff.old.penalty, diff.new.penalty, diff.is_mean)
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
    remarks: list[list[Phrase]] = [[(line, "")] for line in wording.remarks(diff)]
    is_unlabelled = isinstance(diff, UnlabelledDiff)
    lines = [*remarks, *unlabelled.judged(diff)] if is_unlabelled else [*lines, *remarks]
    lines += ([(line, "faint")] for line in wording.reach(diff))
    for what, ids in (
        *changes.uncompared(diff),
        ("unstable", [case.id for case in diff.new.cases if case.unstable]),
    ):
        if ids:
            listed = some(ids, len(ids) if style.everything else 5)
            lines.append([(f"{counted(len(ids), 'case')} {what}: {listed}", "")])
    return Paragraph(lines)


def _verdict(style: Style, summary: Summary, suite: SuiteVerdict) -> SuiteOutline:
    against = f" against {suite.diff.old.version}" if suite.diff else ""
    title = f"{suite.name} ({suite.mode}, {suite.score.version}{against})"
    state: Phrase = ("passed", "good") if suite.passed else ("FAILED", "bad")
    lines: list[list[Phrase]] = [[(f"✗ {reason}", "bad")] for reason in suite.reasons]
    lines += ([(note, "")] for note in suite.notes)
    heading = Heading(f"{title}: {state[0]}", 1, state[1])
    figures = [_comparison(style, suite.diff) if suite.diff else _counts(summary)]
    news = list(changes.blocks(style, suite.diff)) if suite.diff else []
    if not suite.passed:
        news += _findings(style, summary)
    if command := findings.shrink_command(summary, suite):
        news.append(Paragraph([[(f"For a shorter input: {command}", "faint")]]))
    first = SuiteOutline(heading, [Paragraph(lines)], [*figures, *_waivers(suite.score)], news)
    details = partial(_failure_details, style, summary, suite)
    return _completed(style, summary, first, details)


def _failure_details(
    style: Style, summary: Summary, suite: SuiteVerdict, amounts: Amounts
) -> Iterator[Block]:
    if suite.diff and not suite.passed:
        yield from _tables(style, summary, amounts)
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
        title = score.version + (
            f", penalty {points(own.penalty, score.is_mean)}" if own.status.ran else ""
        )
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
        if not any(score.metrics[name].is_telling for score in scores):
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
        numeric = [bool(i and name) for i, name in enumerate(columns)]
        yield tidy(Grid(columns, rows, numeric, "Metrics"))


def _tables(style: Style, suite: Summary, amounts: Amounts) -> Iterator[Block]:
    for table in suite.tables:
        # A matrix's diagonal is what went right, and samples are for plots.
        rows = [r for r in table.rows if table.shape != "matrix" or r[0] != r[1]]
        if not rows or table.shape == "samples":
            continue
        # A curve is short, and its first rows matter no more than its last.
        kept = rows if table.shape == "curve" else cut(style, rows, amounts.rows)[0]
        note = _table_note(table, len(rows) - len(kept))
        yield tidy(replace(grid(table, kept, has_means(suite)), note=note))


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
