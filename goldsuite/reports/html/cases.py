"""A suite's cases as the page's script reads them. Every word and label is stored once."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from goldsuite.analysis.summary import CaseState, Facet
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.digests import digest
from goldsuite.model.divergences import Divergence
from goldsuite.model.scores import SuiteScore
from goldsuite.model.spots import spots_of
from goldsuite.model.views import Annotated, Figure, Listings, Phrases, Plain, Tree
from goldsuite.reports.html.facets import Filters, key_of


class Packer:
    """Turns cases into plain data, with a number in place of each word."""

    def __init__(self, scores: Sequence[SuiteScore], facets: Filters, is_diff: bool) -> None:
        self.scores = scores
        self.facets = facets
        self.is_diff = is_diff
        self.task = scores[-1].task
        self.words: dict[str, int] = {}

    def word(self, text: str) -> int:
        return self.words.setdefault(text, len(self.words))

    def case(self, listed: CaseState, rows: Iterator[list[set[Facet]]]) -> dict[str, Any]:
        """`rows` gives, for each of its versions in turn, those that count each divergence."""
        facets = self.facets.of(listed)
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
            "facets": [self.word(key_of(facet)) for facet in facets],
            "runs": self._runs(facets),
            "golden": self._figure(golden),
            "outputs": [self._figure(pair and pair[1]) for pair in drawn],
            "spots": self._spots(listed.versions),
            "faults": [*self._faults(listed.versions, rows)],
        }

    def _digest(self, case: CaseScore) -> str | None:
        """Of the golden and the output drawn last. None where there is none to accept."""
        if case.status is not Status.ANSWERED:
            return None
        return digest([(case.id, *self.scores[-1].evidence.bodies(case))])

    def _runs(self, facets: Mapping[Facet, Sequence[int]]) -> list[list[int]]:
        """With several runs: rows of a facet, and then in how many of each version's it holds."""
        if all(score.run_count == 1 for score in self.scores):
            return []
        return [[self.word(key_of(facet)), *runs] for facet, runs in facets.items() if runs]

    def _faults(
        self, versions: Sequence[CaseScore | None], rows: Iterator[list[set[Facet]]]
    ) -> Iterator[list[int]]:
        """Rows of a version, places in the golden and the output, and the rows that count it.

        In a diff, what both versions get wrong alike is left out.
        """
        found = [case.divergences if case else [] for case in versions]
        known = set(map(_fault, found[0])) & set(map(_fault, found[-1]))
        for version, case in enumerate(versions):
            for d, own in zip(found[version], next(rows) if case else (), strict=True):
                if not (self.is_diff and _fault(d) in known):
                    yield [
                        version,
                        d.place,
                        d.test_place,
                        *(self.word(key_of(r)) for r in sorted(own)),
                    ]

    def _spots(self, versions: Sequence[CaseScore | None]) -> list[list[int | None]]:
        """Rows of the place, the golden, the kinds, and then each version: None if it agrees."""
        return [
            [
                self.word(change.at),
                self.word(change.gold),
                self.word(", ".join(dict.fromkeys(filter(None, change.kinds)))),
                *(None if test is None else self.word(test) for test in change.tests),
            ]
            for change in spots_of(self.task, [case for case in versions if case])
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
            marks = sum(
                {
                    1 if self.task.kinds[kind].group in self.task.wording.label_groups else 2
                    for kind in node.marks
                }
            )
            texts = map(self.word, (node.form, node.lexeme, node.features, node.relation))
            flat += (*texts, -1 if node.head is None else node.head, marks)
        return flat


def _fault(d: Divergence) -> tuple[object, ...]:
    """What a divergence shares with the same one in another version."""
    return d.kind, d.at, d.place, d.test, d.test_label
