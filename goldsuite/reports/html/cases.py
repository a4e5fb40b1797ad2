"""A suite's cases as the page's script reads them. Every word and label is stored once."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from goldsuite.analysis import breakdowns
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.digests import digest
from goldsuite.model.scores import SuiteScore
from goldsuite.model.views import Annotated, Figure, Listings, Phrases, Plain, Tree
from goldsuite.reports.html.facets import (
    Facet,
    Facets,
    Listed,
    fault_key,
    has_label,
    key_of,
    rows_of,
)


class Packer:
    """Turns cases into plain data, with a number in place of each word."""

    def __init__(self, scores: Sequence[SuiteScore], facets: Facets, is_diff: bool) -> None:
        self.scores = scores
        self.facets = facets
        self.is_diff = is_diff
        self.task = scores[-1].task
        self.words: dict[str, int] = {}
        self.further_rows: Mapping[tuple[object, ...], set[Facet]] = {}
        """The findings and the slices' rows that count a divergence, by its `fault_key`."""

    def word(self, text: str) -> int:
        return self.words.setdefault(text, len(self.words))

    def case(self, listed: Listed) -> dict[str, Any]:
        last = listed.last
        drawn = [
            score.evidence.figures(case) if case and score.version else None
            for score, case in zip(self.scores, listed.versions, strict=True)
        ]
        golden = next((pair[0] for pair in reversed(drawn) if pair), None)
        if not any(drawn):
            golden = self.scores[-1].evidence.figures(last)[0]
        return {
            "id": last.id,
            "text": last.text,
            "tags": last.tags,
            "penalties": [c.penalty if c and c.status.ran else None for c in listed.versions],
            "digest": self._digest(last),
            "states": listed.states,
            "facets": [self.word(key_of(facet)) for facet in self.facets.of(listed)],
            "golden": self._figure(golden),
            "outputs": [self._figure(pair and pair[1]) for pair in drawn],
            "spots": self._spots(listed.versions),
            "faults": [*self._faults(listed.versions)],
        }

    def _digest(self, case: CaseScore) -> str | None:
        """Of the golden and the output drawn last. None where there is none to accept."""
        if case.status is not Status.ANSWERED:
            return None
        return digest([(case.id, *self.scores[-1].evidence.bodies(case))])

    def _faults(self, versions: Sequence[CaseScore | None]) -> Iterator[list[int]]:
        """Rows of a version, places in the golden and the output, and the rows that count it.

        In a diff, what both versions get wrong alike is left out.
        """
        found = [
            [(fault_key(case.index, d), d) for d in case.divergences] if case else []
            for case in versions
        ]
        known = dict(found[0]).keys() & dict(found[-1]).keys()
        for version, divergences in enumerate(found):
            for key, d in divergences:
                if not (self.is_diff and key in known):
                    rows = (*rows_of(self.task, d), *sorted(self.further_rows.get(key, ())))
                    yield [version, d.place, d.test_place, *map(self.word, map(key_of, rows))]

    def _spots(self, versions: Sequence[CaseScore | None]) -> list[list[int | None]]:
        """Rows of the place, the golden, the kinds, and then each version: None if it agrees."""
        return [
            [
                self.word(change.at),
                self.word(change.gold),
                self.word(", ".join(dict.fromkeys(filter(None, change.kinds)))),
                *(None if test is None else self.word(test) for test in change.tests),
            ]
            for change in breakdowns.changes(self.task, [case for case in versions if case])
        ]

    def _figure(self, figure: Figure | None) -> dict[str, Any] | None:
        if figure is None:
            return None
        if isinstance(figure, Tree):
            return {
                "tree": self._tree(figure),
                "tokens": [[t.first, t.stop, self.word(t.form)] for t in figure.tokens],
                "note": self.word(figure.note),
            }
        if isinstance(figure, Phrases):
            rows = [[self.word(n.label), self.word(n.word), n.depth, n.marks] for n in figure.nodes]
            return {"phrases": rows}
        if isinstance(figure, Annotated):
            return {
                "annotated": self.word(figure.text),
                "label": self.word(figure.label),
                "marks": figure.marks,
                "confidence": figure.confidence,
                "spans": [[s.start, s.end, self.word(s.label), s.marks] for s in figure.spans],
            }
        if isinstance(figure, Listings):
            return {
                "listings": [
                    [
                        self.word(listing.title),
                        self.word(listing.note),
                        [
                            [self.word(e.text), self.word(e.detail), e.marks]
                            for e in listing.entries
                        ],
                    ]
                    for listing in figure.listings
                ]
            }
        if isinstance(figure, Plain):
            return {"plain": figure.text, "marks": figure.marks}
        return {"remark": figure.text}

    def _tree(self, tree: Tree) -> list[int]:
        """Six numbers a word, the last of them 1 for a wrong arc plus 2 for a wrong word."""
        flat: list[int] = []
        for node in tree.nodes:
            marks = sum({1 if has_label(self.task, kind) else 2 for kind in node.marks})
            texts = map(self.word, (node.form, node.lexeme, node.features, node.relation))
            flat += (*texts, -1 if node.head is None else node.head, marks)
        return flat
