"""What a report for people says, and in which order."""

from collections.abc import Iterator, Sequence

from goldsuite.model.cases import Status
from goldsuite.model.diffs import CaseDiff, Diff, Result, Shown, SuiteDiff, SuiteVerdict, Verdict
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import Score, SuiteScore, total
from goldsuite.model.views import Table
from goldsuite.reports import Style
from goldsuite.reports.document import wording
from goldsuite.reports.document.blocks import (
    Block,
    Drawings,
    Grid,
    Heading,
    Paragraph,
    Phrase,
    cut,
    grid,
    movement,
    say,
    tone_of,
)
from goldsuite.reports.document.cases import case_list, spots
from goldsuite.reports.document.drawing import draw
from goldsuite.reports.document.wording import number
from goldsuite.scoring import breakdowns

_ROWS, _CASES, _FEW_CASES = 12, 10, 3


def outline(result: Result, style: Style) -> Iterator[Block]:
    if isinstance(result, Score):
        return _score(style, result)
    if isinstance(result, Diff):
        return _diff(style, result)
    return _verdict(style, result) if isinstance(result, Verdict) else _shown(style, result)


def _score(style: Style, score: Score) -> Iterator[Block]:
    if len(score.suites) > 1:
        yield Paragraph([[(f"Total penalty {number(score.penalty)}", "strong")]])
    for suite in score.suites:
        yield Heading(f"{suite.name}: {suite.version}", 1)
        yield _summary(suite)
        yield from _waivers(suite)
        yield from _metrics([suite])
        yield from _tables(style, breakdowns.of_score(suite))
        listed = [c for c in suite.cases if c.penalty or c.status is Status.FAILED]
        if style.ignored:
            listed = [case for case in suite.cases if case.divergences]
        listed.sort(key=lambda case: -case.penalty)
        yield from case_list(style, "Worst cases", [suite], [[case] for case in listed], _CASES)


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
        yield Heading(f"{suite.name}: {suite.old.version} → {suite.new.version}", 1)
        yield _comparison(style, suite)
        yield from _waivers(suite.new)
        if suite.cases:
            yield from _tables(style, breakdowns.of_diff(suite))
            yield from _metrics([suite.old, suite.new])
        for title, cases, most in (
            ("Worse", [c for c in suite.cases if c.delta > 0], _CASES),
            ("Better", sorted(_better(suite), key=lambda c: c.delta), _FEW_CASES),
            (
                "Changed, at the same penalty",
                [c for c in suite.cases if not c.delta],
                _FEW_CASES,
            ),
        ):
            pairs = [[case.old, case.new] for case in cases]
            yield from case_list(style, title, [suite.old, suite.new], pairs, most)


def _comparison(style: Style, diff: SuiteDiff) -> Paragraph:
    penalties = movement(diff.old.penalty, diff.new.penalty)
    lines: list[list[Phrase]] = [
        [("Penalty ", "strong"), *penalties, (f", standard deviation {diff.stdev:.2f}", "")],
        [
            (f"{diff.better:,} better", tone_of(-diff.better)),
            (", ", ""),
            (f"{diff.worse:,} worse", tone_of(diff.worse)),
            (f", {diff.same:,} same; {diff.fixed:,} fixed, {diff.broken:,} broken", ""),
        ],
        [(wording.significance(diff), "")],
    ]
    if not diff.cases:
        same = f"; no change in {counted(diff.same, 'case')}"
        lines = [[("Penalty ", "strong"), *penalties, (same, "")]]
    lines += ([(line, "")] for line in wording.remarks(diff))
    lines += ([(line, "faint")] for line in wording.reach(diff))
    for what, ids in (
        ("added, and not compared", [case.id for case in diff.added]),
        ("removed", diff.removed),
        ("not run", [case.id for case in diff.not_run]),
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
    yield Heading(f"{title}: {state[0]}", 1, state[1])
    lines: list[list[Phrase]] = [[(f"✗ {reason}", "bad")] for reason in suite.reasons]
    lines += ([(note, "")] for note in suite.notes)
    yield Paragraph(lines)
    yield _comparison(style, suite.diff) if suite.diff else _summary(suite.score)
    yield from _waivers(suite.score)
    if suite.passed:
        return
    blamed = {id for breach in suite.breaches for id in breach.cases}
    if suite.diff:
        yield from _tables(style, breakdowns.of_diff(suite.diff))
        pairs = [[case.old, case.new] for case in suite.diff.cases if case.id in blamed]
        blamed -= {new.id for _, new in pairs}
        yield from case_list(
            style, "Cases that changed", [suite.diff.old, suite.diff.new], pairs, _CASES
        )
    rest = sorted((c for c in suite.score.cases if c.id in blamed), key=lambda c: -c.penalty)
    yield from case_list(style, "Cases that fail", [suite.score], [[case] for case in rest], _CASES)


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
    yield from spots(style, scores, [score.cases[0] for score in scores], only_changed=False)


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
            tone = tone_of(change if metric.lower_is_better else -change)
            rows.append([*row, (wording.figure(metric, change, signed=True), tone)])
    columns = ("metric", "%", "") if len(scores) == 1 else ("metric", "old %", "new %", "change")
    if rows:
        yield Grid(columns, rows, [bool(i and name) for i, name in enumerate(columns)], "Metrics")


def _tables(style: Style, tables: Sequence[Table]) -> Iterator[Block]:
    for table in tables:
        # A matrix's diagonal is what went right, and samples are for plots.
        rows = [r for r in table.rows if table.shape != "matrix" or r[0] != r[1]]
        if not rows or table.shape == "samples":
            continue
        kept, rest = cut(style, rows, _ROWS)
        yield grid(table, kept)
        yield from rest


def _waivers(score: SuiteScore) -> Iterator[Block]:
    if score.waivers:
        yield say(*map(wording.waiver, score.waivers))


def _sides(suites: Sequence[SuiteDiff]) -> tuple[list[SuiteScore], list[SuiteScore]]:
    return [suite.old for suite in suites], [suite.new for suite in suites]


def _better(suite: SuiteDiff) -> Iterator[CaseDiff]:
    return (case for case in suite.cases if case.delta < 0)
