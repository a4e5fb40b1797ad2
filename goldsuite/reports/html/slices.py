"""A suite's findings and slices, with the facets through which each leads to its cases."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

from goldsuite.analysis import slices
from goldsuite.analysis.dimensions import Slicer
from goldsuite.analysis.findings import findings
from goldsuite.analysis.table import ledgers
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.scores import SuiteScore
from goldsuite.model.slices import PartSlice
from goldsuite.reports.document import findings as finding_words
from goldsuite.reports.document import slices as slice_grids
from goldsuite.reports.document.blocks import Grid, Phrase
from goldsuite.reports.html import cards
from goldsuite.reports.html.cards import Card
from goldsuite.reports.html.facets import (
    BETTER,
    WORSE,
    WRONG,
    Facet,
    Facets,
    Filter,
    Listed,
    fault_key,
)

_FINDING = "finding"
_MOST_CASES = 20_000
"""In a larger suite, slices take long enough to be worth asking for."""


@dataclass(frozen=True)
class Found:
    """A finding as the page shows it."""

    summary: Sequence[Phrase]
    filter: Filter | None
    examples: Sequence[tuple[str, Sequence[Phrase]]]
    """Each after its case's id."""


class Sliced:
    """`names` are the slices asked for. Without any, those whose rows have an order are shown."""

    def __init__(self, subject: SuiteScore | SuiteDiff, names: Sequence[str]) -> None:
        self._diff = subject if isinstance(subject, SuiteDiff) else None
        self._scores = [subject.old, subject.new] if isinstance(subject, SuiteDiff) else [subject]
        self._slicer = Slicer(self._scores[-1])
        self._grids: dict[str, Grid] = {}
        self._findings = findings.of(self._diff) if self._diff else []
        self.facets: defaultdict[int, list[Facet]] = defaultdict(list)
        """By the index of each case."""
        if isinstance(subject, SuiteScore):
            self._slice_score(subject, names or self._ordered_slices())
        elif subject.cases or names:
            self._slice_diff(subject, names or self._ordered_slices())
        if not names:
            self._grids = {name: grid for name, grid in self._grids.items() if len(grid.rows) > 1}
        for finding in self._findings:
            for case in finding.cases:
                self.facets[case.new.index].append((_FINDING, finding.name, finding.direction))

    def _ordered_slices(self) -> list[str]:
        score = self._scores[-1]
        if len(score.cases) > _MOST_CASES:
            return []
        return sorted(name for name, own in score.task.slicing.slices.items() if own.order)

    def _slice_score(self, score: SuiteScore, names: Sequence[str]) -> None:
        for name, rows in slices.of_score(score, names).items():
            self._grids[name] = slice_grids.of_score(score.task, name, rows)
            for row, figures in rows.items():
                for index in figures.points:
                    self.facets[index].append((_sort(name), row, WRONG))

    def _slice_diff(self, diff: SuiteDiff, names: Sequence[str]) -> None:
        for name, rows in slices.of_diff(diff, names).items():
            self._grids[name] = slice_grids.of_diff(diff.new.task, name, rows)
            for row, compared in rows.items():
                for index, change in compared.changes.items():
                    self.facets[index].append((_sort(name), row, WORSE if change > 0 else BETTER))

    def cards(self, facets: Facets, everything: bool) -> list[Card]:
        """A card a slice."""
        return [
            cards.slice_card(grid, _sort(name), facets, everything)
            for name, grid in self._grids.items()
            if grid.rows
        ]

    def findings(self, facets: Facets) -> list[Found] | None:
        """None where nothing changed, and so nothing was searched."""
        if not (self._diff and self._diff.cases):
            return None
        task = self._diff.new.task
        return [
            Found(
                finding_words.summary(self._diff, finding),
                facets.filter(_FINDING, finding.name, finding.direction),
                [(one.case.id, finding_words.example(task, one)) for one in finding.examples],
            )
            for finding in self._findings
        ]

    def rows(self, listed: Sequence[Listed]) -> Mapping[tuple[object, ...], set[Facet]]:
        """The findings and the slices' rows that count each divergence, by its `fault_key`."""
        found: defaultdict[tuple[object, ...], set[Facet]] = defaultdict(set)
        cases = ([case for case in one.versions if case] for one in listed if all(one.versions))
        for ledger in ledgers(self._slicer, cases, [score.run_count for score in self._scores]):
            indices = (ledger.cases[place][-1].index for place in ledger.case_of.tolist())
            keys = list(map(fault_key, indices, ledger.charges.divergences))
            for finding in self._findings:
                for key in compress(keys, ledger.held(finding.rows)):
                    found[key].add((_FINDING, finding.name))
            for name, aspect in self._part_slices():
                for key, rows in zip(keys, ledger.rows(aspect).tolist(), strict=True):
                    found[key].update((_sort(name), row) for row in rows)
        return found

    def _part_slices(self) -> Iterator[tuple[str, str]]:
        for name in self._grids:
            aspect = self._slicer.aspect(name)
            if aspect and isinstance(self._slicer.slices[aspect], PartSlice):
                yield name, aspect


def _sort(name: str) -> str:
    """That of a slice's facets, which no other facet has."""
    return f"by {name}"
