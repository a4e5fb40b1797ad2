"""What the page says about each kind of result. The template and the script only draw it."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from goldsuite.analysis import breakdowns
from goldsuite.model.diffs import (
    Diff,
    NoVerdict,
    Result,
    Shown,
    SuiteDiff,
    SuiteVerdict,
    Verdict,
    warnings,
)
from goldsuite.model.histories import Bisection, History, SuiteHistory
from goldsuite.model.scores import Score, SuiteScore, total
from goldsuite.model.views import Table
from goldsuite.reports.document import changes, history_outline, wording
from goldsuite.reports.document.blocks import Grid, Phrase, tone_of
from goldsuite.reports.document.overview import overview
from goldsuite.reports.html import cards, summary
from goldsuite.reports.html.cards import Card, Histogram, Matrix, RowLinks
from goldsuite.reports.html.cases import Packer
from goldsuite.reports.html.facets import Facets, Filter, Listed, key_of
from goldsuite.reports.html.slices import Found, Sliced
from goldsuite.reports.html.summary import Tile
from goldsuite.reports.style import Style

MOST_CASES = 5000


@dataclass
class Section:
    """One suite."""

    name: str
    badge: Phrase = ("", "")
    lines: list[Sequence[Phrase]] = field(default_factory=list)
    passed: bool | None = None
    """None where nothing was judged."""
    reasons: Sequence[str] = ()
    tiles: Sequence[Tile] = ()
    metrics: Sequence[Tile] = ()
    findings: Sequence[Found] | None = None
    """None where nothing was searched."""
    slices: Sequence[Card] = ()
    cards: list[Card] = field(default_factory=list)
    matrices: list[Matrix] = field(default_factory=list)
    breakdowns: list[Card] = field(default_factory=list)
    glossary: Mapping[str, str] = field(default_factory=dict)
    states: Sequence[tuple[str, Filter]] = ()
    left_out: int = 0
    data: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Page:
    title: str
    headline: Phrase
    sections: Sequence[Section]
    warnings: Sequence[str]
    overview: Card | None = None


def page(result: Result | NoVerdict | History | Bisection, style: Style) -> Page:
    if isinstance(result, NoVerdict):
        section = Section("gate", lines=[[(line, "")] for line in result.lines])
        section.data["name"] = section.name
        return Page("Gate", ("No verdict", "bad"), [section], ())
    if isinstance(result, History):
        return Page("History", ("", ""), [*map(_history, result.suites)], result.warnings)
    if isinstance(result, Bisection):
        section = _Builder(style).shown([result.before, result.after])
        section.lines += history_outline.culprit(result).lines
        title = f"Case {result.after.cases[0].id} got worse at {result.commit.short}"
        return Page(title, ("", ""), [section], result.warnings)
    title, headline, sections = _Builder(style).sections(result)
    noted = [*warnings(result), *(style.trend.warnings if style.trend else ())]
    return Page(title, headline, sections, noted, _overview(result))


def _overview(result: Result) -> Card | None:
    if isinstance(result, Shown) or len(result.suites) < 2:
        return None
    grid = overview(result)
    rows = [RowLinks(suite=suite.name) for suite in result.suites]
    return Card(grid, [*rows, *(RowLinks() for _ in grid.rows[len(rows) :])])


def _history(suite: SuiteHistory) -> Section:
    section = Section(suite.name, data={"name": suite.name, "trend": cards.trend(suite, ())})
    for block in history_outline.of_suite(suite):
        if isinstance(block, Grid):
            section.cards.append(Card(block))
        else:
            section.lines += block.lines
    return section


class _Builder:
    def __init__(self, style: Style) -> None:
        self.style = style

    def sections(self, result: Result) -> tuple[str, Phrase, list[Section]]:
        if isinstance(result, Score):
            headline: Phrase = (f"Penalty {wording.number(result.penalty)}", "")
            return result.suites[0].version, headline, [*map(self.score, result.suites)]
        if isinstance(result, Diff):
            first = result.suites[0]
            headline = (f"Penalty {wording.number(result.delta, True)}", tone_of(result.delta))
            title = f"{first.old.version} → {first.new.version}"
            return title, headline, [*map(self.diff, result.suites)]
        if isinstance(result, Verdict):
            headline = ("✓ Gate passed", "good") if result.passed else ("✗ Gate failed", "bad")
            return result.suites[0].score.version, headline, [*map(self.verdict, result.suites)]
        assert isinstance(result, Shown)
        return f"Case {result.scores[0].cases[0].id}", ("", ""), [self.shown(result.scores)]

    def score(self, score: SuiteScore, blamed: frozenset[str] = frozenset()) -> Section:
        histogram = Histogram([case.penalty for case in score.cases if case.status.ran])
        section = Section(score.name, (wording.number(score.penalty), ""))
        section.tiles = summary.score_tiles(score)
        section.lines += ([(line, "")] for line in wording.remarks(score))
        if score.run_count > 1:
            section.lines.append([(wording.spread(score), "")])
        listed = summary.scored(score, blamed, histogram)
        self._fill(section, score, listed, histogram, breakdowns.of_score(score))
        return section

    def diff(self, diff: SuiteDiff, blamed: frozenset[str] = frozenset()) -> Section:
        histogram = Histogram(diff.changes)
        section = Section(diff.name, (wording.number(diff.delta, True), tone_of(diff.delta)))
        section.tiles = summary.diff_tiles(diff)
        section.lines += ([(line, "")] for line in wording.remarks(diff))
        section.lines += ([(line, "faint")] for line in wording.reach(diff))
        section.lines += ([(line, "")] for line in summary.uncompared(diff))
        if diff.tests:
            section.lines.append([(f"The tests since {diff.old.version}", "strong")])
            section.lines += (
                [(line, "")] for line in changes.sentences(diff, self.style.everything)
            )
        if edits := changes.edits(diff, everything=True):
            section.cards.append(cards.cut(edits, self.style.everything))
        listed = summary.compared(diff, blamed, histogram)
        self._fill(section, diff, listed, histogram, breakdowns.of_diff(diff))
        return section

    def verdict(self, suite: SuiteVerdict) -> Section:
        blamed = frozenset(suite.blamed)
        section = self.diff(suite.diff, blamed) if suite.diff else self.score(suite.score, blamed)
        section.badge = ("✓ passed", "good") if suite.passed else ("✗ failed", "bad")
        section.passed = suite.passed
        section.reasons = suite.reasons
        section.lines[:0] = ([(note, "")] for note in suite.notes)
        section.data["failed"] = not suite.passed
        return section

    def shown(self, scores: Sequence[SuiteScore]) -> Section:
        section = Section(scores[0].name)
        listed = Listed([score.cases[0] for score in scores], ())
        self._list(section, Packer(scores, Facets(scores[0].task, []), is_diff=False), [listed])
        return section

    def _fill(
        self,
        section: Section,
        subject: SuiteScore | SuiteDiff,
        listed: Sequence[Listed],
        histogram: Histogram,
        tables: Sequence[Table],
    ) -> None:
        scores = [subject.old, subject.new] if isinstance(subject, SuiteDiff) else [subject]
        sliced = Sliced(subject, self.style.by)
        plotted = [*_plotted(scores, tables)]
        has_matrix = any(table.shape == "matrix" for versions in plotted for _, table in versions)
        facets = Facets(scores[-1].task, listed, has_matrix, sliced.facets)
        packer = Packer(scores, facets, is_diff=len(scores) == 2)
        kept = listed if self.style.everything else _weightiest(listed)
        section.left_out = len(listed) - len(kept)
        packer.further_rows = sliced.rows(kept)
        self._list(section, packer, kept)
        section.findings = sliced.findings(facets)
        section.slices = sliced.cards(facets, self.style.everything)
        ids = {case["id"] for case in section.data["cases"]}
        section.metrics = [*summary.metric_tiles(scores)]
        for table in tables:
            if table.rows and table.shape in ("rows", "curve"):
                place = section.breakdowns if cards.is_breakdown(table) else section.cards
                place.append(cards.card(table, facets, ids, self.style.everything))
        section.data["boxes"] = []
        section.data["curves"] = []
        for versions in plotted:
            _, table = versions[-1]
            if table.shape == "samples":
                section.data["boxes"].append(cards.boxes(versions))
            elif table.shape == "curve":
                section.data["curves"].append(cards.curves(versions))
            else:
                title = table.title + " in the new version" * packer.is_diff
                section.matrices.append(cards.matrix(table, title, facets))
        section.data["histogram"] = histogram.bars(facets, signed=packer.is_diff)
        for history in self.style.trend.suites if self.style.trend else ():
            if history.name == section.name:
                section.data["trend"] = cards.trend(history, [score.version for score in scores])

    def _list(self, section: Section, packer: Packer, listed: Sequence[Listed]) -> None:
        last = packer.scores[-1]
        section.lines += ([(wording.waiver(waiver), "")] for waiver in last.waivers)
        can_accept = self.style.trend is not None and last.has_golden and last.version
        accept = ["goldsuite", "accept", last.name, "--version", last.version]
        section.data |= {
            "name": section.name,
            "versions": [score.version for score in packer.scores],
            "isDiff": packer.is_diff,
            "accept": shlex.join(accept) if can_accept else None,
            "cases": [*map(packer.case, listed)],
            "words": [*packer.words],
            # Of a page that leaves cases out, a list says how many of its own those are.
            "totals": {key_of(f): n for f, n in packer.facets.totals.items() if section.left_out},
        }
        section.glossary = last.task.glossary()
        section.states = [
            (state, found)
            for state in summary.STATES
            if (found := packer.facets.filter("state", state))
        ]


def _weightiest(listed: Sequence[Listed]) -> Sequence[Listed]:
    """In their order, the cases that fail the gate and those that weigh most either way."""

    def weight(place: int) -> tuple[bool, bool, float]:
        first, *rest = (case.penalty if case else 0 for case in listed[place].versions)
        change = total((rest[-1], -first)) if rest else first
        states = listed[place].states
        return summary.BLAMED in states, summary.UNCHANGED not in states, abs(change)

    if len(listed) <= MOST_CASES:
        return listed
    places = sorted(range(len(listed)), key=weight, reverse=True)[:MOST_CASES]
    return [listed[place] for place in sorted(places)]


def _plotted(
    scores: Sequence[SuiteScore], tables: Sequence[Table]
) -> Iterator[list[tuple[str, Table]]]:
    """Each matrix, curve and set of samples, with the version that it is of."""
    own = [score.task.tables(score.cases) for score in scores] if len(scores) > 1 else [tables]
    for last in own[-1]:
        if last.rows and last.shape != "rows":
            sides = zip(scores, own, strict=True)
            yield [(score.version, t) for score, found in sides for t in found if t.key == last.key]
