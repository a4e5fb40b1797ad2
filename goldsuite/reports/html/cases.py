"""A suite's cases as the page's script reads them. Every word and label is stored once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from goldsuite.model.cases import Status
from goldsuite.model.divergences import Divergence
from goldsuite.model.scores import CaseScore, SuiteScore
from goldsuite.model.task import Task
from goldsuite.model.views import Annotated, Figure, Listings, Tree
from goldsuite.scoring import breakdowns

Facet = tuple[str, ...]
"""Something to filter the list by: `("kind", "head")`, `("pair", "obl", "nmod")`."""


@dataclass(frozen=True)
class Listed:
    versions: Sequence[CaseScore | None]
    """Its score in each version shown; None where that has none to compare."""
    states: Sequence[str]
    bar: int | None = None
    """Its place in the histogram."""

    @property
    def last(self) -> CaseScore:
        return next(case for case in reversed(self.versions) if case)


class Packer:
    def __init__(self, scores: Sequence[SuiteScore], is_diff: bool) -> None:
        self.scores, self.is_diff, self.task = scores, is_diff, scores[-1].task
        self.words: dict[str, int] = {}
        self.facets: dict[Facet, int] = {}
        """Those that at least one packed case has."""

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
        facets = dict.fromkeys(self._facets(listed))
        return {
            "id": last.id,
            "text": last.text,
            "tags": last.tags,
            "penalties": [c.penalty if c and c.status.ran else None for c in listed.versions],
            "answered": last.status is Status.ANSWERED,
            "states": listed.states,
            "facets": [self.facets.setdefault(facet, len(self.facets)) for facet in facets],
            "golden": self._figure(golden),
            "outputs": [self._figure(pair and pair[1]) for pair in drawn],
            "spots": self._spots(listed.versions),
        }

    def _facets(self, listed: Listed) -> Iterator[Facet]:
        yield from (("state", state) for state in listed.states)
        yield from (("tag", tag) for tag in listed.last.tags)
        yield "case", listed.last.id
        if listed.bar is not None:
            yield "bar", str(listed.bar)
        *older, new = (_counted(self.task, case) for case in listed.versions)
        old = older[0] if self.is_diff else Counter()
        # In a diff a row stands for a change, so it selects the cases that make that change.
        for key in old | new:
            if old[key] != new[key] or key[0][0] == "pair":
                yield key[0]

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
            return {"tree": self._tree(figure)}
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
        return {"remark": figure.text}

    def _tree(self, tree: Tree) -> list[int]:
        """Six numbers a word, the last of them 1 for a wrong arc plus 2 for a wrong word."""
        flat: list[int] = []
        for node in tree.nodes:
            marks = sum({1 if _has_label(self.task, kind) else 2 for kind in node.marks})
            texts = map(self.word, (node.form, node.lexeme, node.features, node.relation))
            flat += (*texts, -1 if node.head is None else node.head, marks)
        return flat


def _has_label(task: Task, kind: str) -> bool:
    return task.kinds[kind].group in task.label_groups


def _counted(task: Task, case: CaseScore | None) -> Counter[tuple[Facet, str]]:
    """A label also counts as changed when it is mistaken for another one than before."""
    return Counter(
        (facet, d.test_label if facet[0] == "label" else "")
        for d in (case.divergences if case else ())
        for facet in _of(task, d)
    )


def _of(task: Task, divergence: Divergence) -> Iterator[Facet]:
    if divergence.ignored:
        yield "rule", divergence.rule or ""
        return
    yield "kind", divergence.kind
    if _has_label(task, divergence.kind):
        yield "label", divergence.gold_label or divergence.test_label
        yield "pair", *task.describe(divergence)
