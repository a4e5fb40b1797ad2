"""What the page says about each kind of result. The template and the script only draw it."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import asdict

from goldsuite.analysis.summary import (
    BLAMED,
    FINDING,
    STATES,
    UNCHANGED,
    CaseState,
    Summary,
    of_slice,
    summaries,
)
from goldsuite.model.diffs import (
    Diff,
    NoVerdict,
    Result,
    Shown,
    SuiteDiff,
    Verdict,
    warnings,
)
from goldsuite.model.histories import Bisection, History, SuiteHistory
from goldsuite.model.offers import Offer
from goldsuite.model.scores import Score, SuiteScore, total
from goldsuite.model.slices import CaseSlice
from goldsuite.reports.document import (
    changes,
    findings,
    history_outline,
    slices,
    unlabelled,
    wording,
)
from goldsuite.reports.document.blocks import Grid, Phrase, tone_of
from goldsuite.reports.document.overview import overview
from goldsuite.reports.html import cards, tiles
from goldsuite.reports.html.cards import Card, Histogram, Matrix, RowLinks
from goldsuite.reports.html.cases import Packer
from goldsuite.reports.html.facets import Filter, Filters, key_of
from goldsuite.reports.html.tiles import Tile
from goldsuite.reports.style import Style

MOST_CASES = 5000
_MOST_SLICED = 20_000
_MOST_SLICED_BY_PARTS = 1000
"""In a larger suite, slices of cases, and of words, take long enough to be worth asking for."""
MOST_OFFERED = 1000
"""How many cases can be ticked. Each takes a trial of its edit."""
_NOT_OFFERED = Offer(refusal=f"only the first {MOST_OFFERED:,} cases can be, without --all")


@dataclass(frozen=True)
class Found:
    """A finding as the page shows it."""

    summary: Sequence[Phrase]
    filter: Filter | None
    examples: Sequence[tuple[str, Sequence[Phrase]]]
    """Each after its case's id."""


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
    remarks: Sequence[str] = ()
    """On the findings."""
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
        verb = "got worse" if result.is_worse else "changed"
        title = f"Case {result.after.cases[0].id} {verb} at {result.commit.short}"
        return Page(title, ("", ""), [section], result.warnings)
    noted = [*warnings(result), *(style.trend.warnings if style.trend else ())]
    if isinstance(result, Shown):
        title = f"Case {result.scores[0].cases[0].id}"
        return Page(title, ("", ""), [_Builder(style).shown(result.scores)], noted)
    suites = summaries(result)
    sections = [_Builder(style).section(suite) for suite in suites]
    return Page(*_title(result), sections, noted, _overview(suites))


def _title(result: Score | Diff | Verdict) -> tuple[str, Phrase]:
    """And the headline."""
    if isinstance(result, Score):
        penalty = wording.points(result.penalty, any(suite.is_mean for suite in result.suites))
        return result.suites[0].version, (f"Penalty {penalty}", "")
    if isinstance(result, Diff):
        first = result.suites[0]
        change = wording.points(result.delta, any(s.is_mean for s in result.suites), signed=True)
        headline = (f"Penalty {change}", tone_of(result.delta))
        return f"{first.old.version} → {first.new.version}", headline
    verdict: Phrase = ("✓ Gate passed", "good") if result.passed else ("✗ Gate failed", "bad")
    return result.suites[0].score.version, verdict


def _overview(suites: Sequence[Summary]) -> Card | None:
    if len(suites) < 2:
        return None
    grid = overview(suites)
    rows = [RowLinks(suite=suite.name) for suite in suites]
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

    def section(self, suite: Summary) -> Section:
        section = self._diff(suite.diff) if suite.diff else self._score(suite)
        for block in unlabelled.blocks(self.style, suite.changed_answers):
            if isinstance(block, Grid):
                section.cards.append(Card(block))
            else:
                section.lines += block.lines
        self._fill(section, suite)
        if verdict := suite.verdict:
            section.badge = ("✓ passed", "good") if verdict.passed else ("✗ failed", "bad")
            section.passed = verdict.passed
            section.reasons = verdict.reasons
            section.lines[:0] = ([(note, "")] for note in verdict.notes)
            section.data["failed"] = not verdict.passed
        return section

    def shown(self, scores: Sequence[SuiteScore]) -> Section:
        section = Section(scores[0].name)
        case = CaseState([score.cases[0] for score in scores])
        packer = Packer(scores, Filters([], {}, Histogram([]).bar), is_diff=False)
        self._list(section, Summary(scores[-1]), packer, [case])
        return section

    def _score(self, suite: Summary) -> Section:
        score = suite.score
        section = Section(score.name, (wording.points(score.penalty, score.is_mean), ""))
        section.tiles = tiles.score_tiles(suite)
        section.lines += ([(line, "")] for line in wording.remarks(score))
        if score.run_count > 1:
            section.lines.append([(wording.spread(score), "")])
        return section

    def _diff(self, diff: SuiteDiff) -> Section:
        everything = self.style.everything
        change = wording.points(diff.delta, diff.is_mean, signed=True)
        section = Section(diff.name, (change, tone_of(diff.delta)))
        section.tiles = tiles.diff_tiles(diff)
        section.lines += ([(line, "")] for line in wording.remarks(diff))
        section.lines += ([(line, "faint")] for line in wording.reach(diff))
        section.lines += ([(line, "")] for line in tiles.uncompared(diff))
        if diff.tests:
            section.lines.append([(f"The tests since {diff.old.version}", "strong")])
            section.lines += ([(line, "")] for line in changes.sentences(diff, everything))
        if edits := changes.edits(diff, everything=True):
            section.cards.append(cards.cut(edits, everything))
        return section

    def _fill(self, section: Section, suite: Summary) -> None:
        everything = self.style.everything
        penalties = (case.penalty for case in suite.score.cases if case.status.ran)
        histogram = Histogram(suite.diff.changes if suite.diff else list(penalties))
        names = self.style.by or _ordered_slices(suite)
        grids = slices.grids(suite, names)
        filters = Filters(suite.states, suite.facets(names), histogram.bar)
        kept = suite.states if everything else _weightiest(suite.states)
        section.left_out = len(suite.states) - len(kept)
        shown = [name for name, grid in grids.items() if len(grid.rows) > (not self.style.by)]
        self._list(section, suite, Packer(suite.scores, filters, bool(suite.diff)), kept, shown)
        section.findings = _findings(suite, filters)
        section.remarks = [] if section.findings is None else list(findings.remarks(suite))
        section.slices = [
            cards.slice_card(grids[name], of_slice(name), filters, everything) for name in shown
        ]
        ids = {case.last.id for case in kept}
        section.metrics = [*tiles.metric_tiles(suite.scores)]
        for table in suite.tables:
            if table.rows and table.shape in ("rows", "curve"):
                place = section.breakdowns if table.is_breakdown else section.cards
                place.append(cards.card(table, filters, ids, everything, wording.has_means(suite)))
        self._plot(section, suite, filters)
        section.data["histogram"] = histogram.bars(filters, signed=bool(suite.diff))

    def _plot(self, section: Section, suite: Summary, filters: Filters) -> None:
        section.data["boxes"] = []
        section.data["curves"] = []
        for versions in suite.plots:
            _, table = versions[-1]
            if table.shape == "samples":
                section.data["boxes"].append(cards.boxes(versions))
            elif table.shape == "curve":
                section.data["curves"].append(cards.curves(versions))
            else:
                title = table.title + " in the new version" * bool(suite.diff)
                section.matrices.append(cards.matrix(table, title, filters))
        for history in self.style.trend.suites if self.style.trend else ():
            if history.name == section.name:
                section.data["trend"] = cards.trend(history, [s.version for s in suite.scores])

    def _list(
        self,
        section: Section,
        suite: Summary,
        packer: Packer,
        listed: Sequence[CaseState],
        sliced: Sequence[str] = (),
    ) -> None:
        rows = suite.faults((case for one in listed for case in one.versions if case), sliced)
        last = packer.scores[-1]
        section.lines += ([(wording.waiver(waiver), "")] for waiver in last.waivers)
        cases = [packer.case(case, rows) for case in listed]
        offers = self._offers(last, listed)
        for case in cases if offers else ():
            case["offer"] = asdict(offers.get(case["id"], _NOT_OFFERED))
        accept = ["goldsuite", "accept", last.name, "--version", last.version]
        section.data |= {
            "name": section.name,
            "versions": [score.version for score in packer.scores],
            "runs": [score.run_count for score in packer.scores],
            "isDiff": packer.is_diff,
            "accept": shlex.join(accept) if offers else None,
            "cases": cases,
            "words": [*packer.words],
            # Of a page that leaves cases out, a list says how many of its own those are.
            "totals": {key_of(f): n for f, n in packer.facets.totals.items() if section.left_out},
        }
        section.glossary = last.task.wording.glossary
        section.states = [
            (state, found) for state in STATES if (found := packer.facets.filter("state", state))
        ]

    def _offers(self, score: SuiteScore, listed: Sequence[CaseState]) -> Mapping[str, Offer]:
        if not (self.style.offers and score.has_golden and score.version and listed):
            return {}
        offered = listed if self.style.everything else listed[:MOST_OFFERED]
        return self.style.offers(score, [case.last for case in offered])


def _weightiest(listed: Sequence[CaseState]) -> Sequence[CaseState]:
    """In their order, the cases that fail the gate and those that weigh most either way."""

    def weight(place: int) -> tuple[bool, bool, float]:
        first, *rest = (case.penalty if case else 0 for case in listed[place].versions)
        change = total((rest[-1], -first)) if rest else first
        states = listed[place].states
        return BLAMED in states, UNCHANGED not in states, abs(change)

    if len(listed) <= MOST_CASES:
        return listed
    places = sorted(range(len(listed)), key=weight, reverse=True)[:MOST_CASES]
    return [listed[place] for place in sorted(places)]


def _ordered_slices(suite: Summary) -> list[str]:
    """Those whose rows have an order are shown unasked."""
    if len(suite.score.cases) > _MOST_SLICED or (suite.diff and not suite.diff.cases):
        return []
    is_small = len(suite.score.cases) <= _MOST_SLICED_BY_PARTS
    return sorted(
        name
        for name, own in suite.task.slicing.slices.items()
        if own.order and (is_small or isinstance(own, CaseSlice))
    )


def _findings(suite: Summary, filters: Filters) -> list[Found] | None:
    """None where nothing changed, and so nothing was searched."""
    if not (suite.diff and suite.diff.cases):
        return None
    return [
        Found(
            findings.summary(suite.diff, finding),
            filters.filter(FINDING, finding.name, finding.direction),
            [(one.case.id, findings.example(suite.task, one)) for one in finding.examples],
        )
        for finding in suite.findings
    ]
