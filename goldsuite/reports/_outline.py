"""What a report for people says, and in which order."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from goldsuite.model.cases import Status
from goldsuite.model.diffs import CaseDiff, Diff, Result, Shown, SuiteDiff, SuiteVerdict, Verdict
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import CaseScore, Score, SuiteScore, total
from goldsuite.model.views import Cell, Remark, Table, Tree
from goldsuite.reports import Style
from goldsuite.reports import _wording as wording
from goldsuite.reports._document import (
    Block,
    Drawings,
    Grid,
    Heading,
    Item,
    Paragraph,
    Phrase,
    tone_of,
)
from goldsuite.reports._drawing import draw
from goldsuite.reports._wording import number
from goldsuite.scoring import breakdowns

T = TypeVar("T")

_ROWS, _CASES, _FEW_CASES, _SPOTS, _CHARACTERS = 12, 10, 3, 12, 400


def outline(result: Result, style: Style) -> Iterator[Block]:
    writer = _Outline(style)
    if isinstance(result, Score):
        return writer.score(result)
    if isinstance(result, Diff):
        return writer.diff(result)
    return writer.verdict(result) if isinstance(result, Verdict) else writer.shown(result)


def _say(*lines: str) -> Paragraph:
    return Paragraph([[(line, "")] for line in lines])


def _change(old: float, new: float) -> list[Phrase]:
    change = total((new, -old))
    return [(f"{number(old)} → {number(new)} ", ""), (f"({number(change, True)})", tone_of(change))]


class _Outline:
    def __init__(self, style: Style) -> None:
        self.style = style

    def cut(self, items: Sequence[T], most: int) -> tuple[Sequence[T], list[Block]]:
        """The items to show, and the line that tells of the rest."""
        if self.style.everything or len(items) <= most + 1:
            return items, []
        rest = f"… and {len(items) - most:,} more; --all shows them"
        return items[:most], [Paragraph([[(rest, "faint")]])]

    def score(self, score: Score) -> Iterator[Block]:
        if len(score.suites) > 1:
            yield Paragraph([[(f"Total penalty {number(score.penalty)}", "strong")]])
        for suite in score.suites:
            yield Heading(f"{suite.name}: {suite.version}", 1)
            yield self.summary(suite)
            yield from _waivers(suite)
            yield from self.metrics([suite])
            yield from self.tables(breakdowns.of_score(suite))
            listed = [c for c in suite.cases if c.penalty or c.status is Status.FAILED]
            if self.style.ignored:
                listed = [case for case in suite.cases if case.divergences]
            listed.sort(key=lambda case: -case.penalty)
            yield from self.cases("Worst cases", [suite], [[case] for case in listed], _CASES)

    def summary(self, suite: SuiteScore) -> Paragraph:
        ran = [case for case in suite.cases if case.status.ran]
        wrong = sum(case.penalty > 0 for case in ran)
        parts = [f"{len(ran) - wrong:,} right", f"{wrong:,} with a penalty"]
        if failed := sum(case.status is Status.FAILED for case in ran):
            parts.append(f"{failed:,} with no output")
        if not_run := len(suite.cases) - len(ran):
            parts.append(f"{not_run:,} not run")
        if unstable := sum(case.unstable for case in ran):
            parts.append(f"{unstable:,} unstable")
        rules = f" under the rules {suite.rules}" if suite.rules else ""
        return Paragraph(
            [
                [(f"Penalty {number(suite.penalty)}", "strong"), (rules, "")],
                [(f"{counted(len(suite.cases), 'case')}: {', '.join(parts)}", "")],
            ]
        )

    def diff(self, diff: Diff) -> Iterator[Block]:
        if len(diff.suites) > 1:
            old, new = (total(s.penalty for s in side) for side in _sides(diff.suites))
            yield Paragraph([[("Total penalty ", "strong"), *_change(old, new)]])
        for suite in diff.suites:
            yield Heading(f"{suite.name}: {suite.old.version} → {suite.new.version}", 1)
            yield self.comparison(suite)
            yield from _waivers(suite.new)
            if suite.cases:
                yield from self.tables(breakdowns.of_diff(suite))
                yield from self.metrics([suite.old, suite.new])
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
                yield from self.cases(title, [suite.old, suite.new], pairs, most)

    def comparison(self, diff: SuiteDiff) -> Paragraph:
        penalties = _change(diff.old.penalty, diff.new.penalty)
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
        for what, ids in (
            ("added, and not compared", [case.id for case in diff.added]),
            ("removed", diff.removed),
            ("not run", [case.id for case in diff.not_run]),
            ("unstable", [case.id for case in diff.new.cases if case.unstable]),
        ):
            if ids:
                listed = some(ids, len(ids) if self.style.everything else 5)
                lines.append([(f"{counted(len(ids), 'case')} {what}: {listed}", "")])
        return Paragraph(lines)

    def verdict(self, verdict: Verdict) -> Iterator[Block]:
        for suite in verdict.suites:
            yield from self.suite_verdict(suite)
        failed = [suite.name for suite in verdict.suites if not suite.passed]
        closing: Phrase = (
            (f"Gate failed: {', '.join(failed)}", "bad") if failed else ("Gate passed", "good")
        )
        yield Heading(closing[0], 1, closing[1])

    def suite_verdict(self, suite: SuiteVerdict) -> Iterator[Block]:
        against = f" against {suite.diff.old.version}" if suite.diff else ""
        title = f"{suite.name} ({suite.mode}, {suite.score.version}{against})"
        state: Phrase = ("passed", "good") if suite.passed else ("FAILED", "bad")
        yield Heading(f"{title}: {state[0]}", 1, state[1])
        if suite.breaches:
            yield Paragraph([[(f"✗ {reason}", "bad")] for reason in suite.reasons])
        yield self.comparison(suite.diff) if suite.diff else self.summary(suite.score)
        yield from _waivers(suite.score)
        if suite.passed:
            return
        blamed = {id for breach in suite.breaches for id in breach.cases}
        if suite.diff:
            yield from self.tables(breakdowns.of_diff(suite.diff))
            pairs = [[case.old, case.new] for case in suite.diff.cases if case.id in blamed]
            blamed -= {new.id for _, new in pairs}
            yield from self.cases(
                "Cases that changed", [suite.diff.old, suite.diff.new], pairs, _CASES
            )
        rest = sorted((c for c in suite.score.cases if c.id in blamed), key=lambda c: -c.penalty)
        yield from self.cases("Cases that fail", [suite.score], [[case] for case in rest], _CASES)

    def shown(self, shown: Shown) -> Iterator[Block]:
        scores = [score for score in shown.scores if score.version]
        first = shown.scores[0]
        case = first.cases[0]
        yield Heading(f"{first.name}: case {case.id}", 1)
        yield _say(case.text, *([f"Tags: {', '.join(case.tags)}"] if case.tags else ()))
        gold = shown.scores[-1].evidence.figures(shown.scores[-1].cases[0])[0]
        panels = [("golden", draw(gold))] if gold else []
        for score in scores:
            own = score.cases[0]
            title = score.version + (f", penalty {number(own.penalty)}" if own.status.ran else "")
            title += ", unstable" * own.unstable
            panels.append((title, draw(score.evidence.figures(own)[1])))
        yield Drawings(panels)
        yield from self.spots(scores, [score.cases[0] for score in scores], only_changed=False)

    def metrics(self, scores: Sequence[SuiteScore]) -> Iterator[Block]:
        rows: list[list[Phrase]] = []
        for name, metric in scores[-1].metrics.items():
            values = [score.metrics[name].value for score in scores]
            if not any(score.metrics[name].applies for score in scores):
                continue
            row: list[Phrase] = [(name, ""), *((wording.percent(value), "") for value in values)]
            if len(scores) == 1:
                rows.append([*row, (metric.detail, "faint")])
            elif change := values[1] - values[0]:
                tone = tone_of(change if metric.lower_is_better else -change)
                rows.append([*row, (wording.percent(change, signed=True), tone)])
        columns = (
            ("metric", "%", "") if len(scores) == 1 else ("metric", "old %", "new %", "change")
        )
        if rows:
            yield Grid(
                columns, rows, [bool(i and name) for i, name in enumerate(columns)], "Metrics"
            )

    def tables(self, tables: Sequence[Table]) -> Iterator[Block]:
        for table in tables:
            # A matrix's diagonal is what went right, and samples are for plots.
            rows = [r for r in table.rows if table.shape != "matrix" or r[0] != r[1]]
            if not rows or table.shape == "samples":
                continue
            kept, rest = self.cut(rows, _ROWS)
            yield grid(table, kept)
            yield from rest

    def cases(
        self,
        title: str,
        scores: Sequence[SuiteScore],
        cases: Sequence[Sequence[CaseScore]],
        most: int,
    ) -> Iterator[Block]:
        """`cases` holds, for each case, its score in each of `scores`."""
        if cases:
            kept, rest = self.cut(cases, most)
            yield Heading(title, 2)
            yield from (self.case(scores, versions) for versions in kept)
            yield from rest

    def case(self, scores: Sequence[SuiteScore], versions: Sequence[CaseScore]) -> Item:
        last = versions[-1]
        penalties = [case.penalty for case in versions]
        penalty = _change(*penalties) if len(versions) == 2 else [(number(last.penalty), "")]
        notes = [*last.tags, *["unstable"] * any(case.unstable for case in versions)]
        title: list[Phrase] = [(last.id, "strong"), ("  penalty ", ""), *penalty]
        title += [(f"  [{', '.join(notes)}]", "faint")] if notes else []
        names = ("old", "new") if len(versions) == 2 else ("output",)
        figures = [
            score.evidence.figures(case) for score, case in zip(scores, versions, strict=True)
        ]
        named = [("golden", figures[-1][0]), *zip(names, (f[1] for f in figures), strict=True)]
        # Trees are too large for a list, and a version with nothing wrong has no lists to show.
        quiet = {name for name, case in zip(names, versions, strict=True) if not case.divergences}
        panels = [
            (name, draw(figure))
            for name, figure in named
            if figure and not isinstance(figure, Tree) and (named[0][1] or name not in quiet)
        ]
        body: list[Block] = [Drawings(panels)] if panels else []
        if not named[0][1] or isinstance(named[0][1], Tree | Remark):
            long = len(last.text) > _CHARACTERS and not self.style.everything
            body.insert(0, _say(last.text[:_CHARACTERS] + "…" if long else last.text))
        return Item(title, [*body, *self.spots(scores, versions, len(versions) == 2, names)])

    def spots(
        self,
        scores: Sequence[SuiteScore],
        versions: Sequence[CaseScore],
        only_changed: bool,
        names: Sequence[str] = (),
    ) -> Iterator[Block]:
        changes = breakdowns.changes(scores[0].task, versions, only_changed) if scores else []
        kept, rest = self.cut(changes, _SPOTS)
        rows = []
        for change in kept:
            row: list[Phrase] = [(change.at, "strong"), (change.gold, "")]
            for case, test in zip(versions, change.tests, strict=True):
                agrees: Phrase = ("✓", "good") if case.status is Status.ANSWERED else ("–", "faint")
                row.append(agrees if test is None else (test, "bad"))
            rows.append([*row, (", ".join(dict.fromkeys(filter(None, change.kinds))), "faint")])
        if rows:
            columns = ("at", "golden", *(names or (score.version for score in scores)), "kind")
            yield Grid(columns, rows, [False] * len(columns))
            yield from rest


def _waivers(score: SuiteScore) -> Iterator[Block]:
    if score.waivers:
        yield _say(*map(wording.waiver, score.waivers))


def _sides(suites: Sequence[SuiteDiff]) -> tuple[list[SuiteScore], list[SuiteScore]]:
    return [suite.old for suite in suites], [suite.new for suite in suites]


def _better(suite: SuiteDiff) -> Iterator[CaseDiff]:
    return (case for case in suite.cases if case.delta < 0)


def grid(table: Table, rows: Sequence[Sequence[Cell]]) -> Grid:
    """Some of a table's rows, less the columns in which they have nothing."""
    used = [i for i in range(len(table.columns)) if any(row[i] not in ("", None) for row in rows)]
    return Grid(
        [table.columns[i] for i in used],
        [[_phrase(table.columns[i], row[i]) for i in used] for row in rows],
        [any(isinstance(row[i], int | float) for row in rows) for i in used],
        table.title,
    )


def _phrase(column: str, value: Cell) -> Phrase:
    if column == "change" and isinstance(value, int | float):
        return wording.cell(value, signed=True), tone_of(value)
    return wording.cell(value), ""
