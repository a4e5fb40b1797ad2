"""A suite's cases as the page's script reads them. Every word and label is stored once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from goldsuite.analysis.summary import CaseState, Facet, FirstStages
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.divergences import Divergence
from goldsuite.model.scores import SuiteScore
from goldsuite.model.spots import spots_of
from goldsuite.model.views import Figure, Plain
from goldsuite.reports.document import wording
from goldsuite.reports.html.facets import Filters, key_of
from goldsuite.reports.html.packing import Causes, FigurePacker

_MOST_TRACED = 12
"""Of more faults than this in one text, the page does not tell which causes which mark."""


class _Fault(NamedTuple):
    version: int
    divergence: Divergence
    rows: Sequence[Facet]
    """Those that count it."""


class Packer:
    """Turns cases into plain data, with a number in place of each word."""

    def __init__(self, scores: Sequence[SuiteScore], facets: Filters, is_diff: bool) -> None:
        self.scores = scores
        self.facets = facets
        self.is_diff = is_diff
        self.task = scores[-1].task
        self.words: dict[str, int] = defaultdict(count().__next__)
        self.word = self.words.__getitem__
        self._facet = cache(lambda facet: self.word(key_of(facet)))
        self._figures = FigurePacker(self.task, self.word)
        self._stages = FirstStages(scores)

    def case(self, listed: CaseState, rows: Iterator[list[Sequence[Facet]]]) -> dict[str, Any]:
        """`rows` gives, for each of its versions in turn, those that count each divergence."""
        facets = self.facets.of(listed)
        last = listed.last
        faults = list(self._faults(listed.versions, rows))
        return {
            "id": last.id,
            "text": last.text,
            "tags": last.tags,
            "notes": list(self._notes(listed.versions)),
            "penalties": [c.penalty if c and c.status.ran else None for c in listed.versions],
            "states": listed.states,
            "facets": list(map(self._facet, facets)),
            "runs": self._runs(facets),
            **self._drawn(listed, faults),
            "spots": self._spots(listed.versions),
            "faults": [self._row(fault) for fault in faults],
        }

    def _notes(self, versions: Sequence[CaseScore | None]) -> Iterator[str]:
        scores = [score for score, case in zip(self.scores, versions, strict=True) if case]
        cases = [case for case in versions if case]
        if len(cases) == len(versions) and (stage := self._stages.of(cases)):
            yield f"stage {stage}"
        if any(score.run_count > 1 for score in scores):
            yield wording.wrong_runs(scores, cases)

    def _drawn(self, listed: CaseState, faults: Sequence[_Fault]) -> dict[str, Any]:
        """Each version's output, and the golden as that version misses it."""
        goldens: list[dict[str, Any] | None] = [None] * len(self.scores)
        outputs = goldens.copy()
        shown: Figure | None = None
        for version, case in reversed(list(enumerate(listed.versions))):
            score = self.scores[version]
            if case and score.version:
                pair = _whole(score.evidence.figures(case))
                causes = self._causes(version, case, pair, faults)
                goldens[version] = self._figures.pack(pair[0], causes[0], beside=shown)
                outputs[version] = self._figures.pack(pair[1], causes[1])
                shown = shown or pair[0]
        if not any(outputs):
            goldens[-1] = self._figures.pack(self.scores[-1].evidence.figures(listed.last)[0])
        return {"goldens": goldens, "outputs": outputs}

    def _causes(
        self, version: int, case: CaseScore, pair: Sequence[Figure | None], faults: Sequence[_Fault]
    ) -> list[Causes]:
        """Plain text has no places, so its task is asked what it marks for each fault alone."""
        found: list[defaultdict[tuple[int, int], list[int]]] = [defaultdict(list) for _ in pair]
        if not any(isinstance(figure, Plain) and figure.marks for figure in pair):
            return [{}, {}]
        own = {n: fault.divergence for n, fault in enumerate(faults) if fault.version == version}
        evidence = self.scores[version].evidence
        is_traced = len(case.divergences) > 1 and len(own) <= _MOST_TRACED
        for number, divergence in own.items():
            if is_traced:
                cases, index = evidence.covered(case)
                output = evidence.bodies(case)[1]
                pair = _whole(self.task.figures(cases, index, output, [divergence]))
            for causes, figure in zip(found, pair, strict=True):
                for mark in figure.marks if isinstance(figure, Plain) else ():
                    causes[mark].append(number)
        return [*found]

    def _runs(self, facets: Mapping[Facet, Sequence[int]]) -> list[list[int]]:
        """With several runs: rows of a facet, and then in how many of each version's it holds."""
        if all(score.run_count == 1 for score in self.scores):
            return []
        return [[self._facet(facet), *runs] for facet, runs in facets.items() if runs]

    def _faults(
        self, versions: Sequence[CaseScore | None], rows: Iterator[list[Sequence[Facet]]]
    ) -> Iterator[_Fault]:
        """In a diff, what both versions get wrong alike is left out."""
        found = [case.divergences if case else [] for case in versions]
        known = set(map(_fault, found[0])) & set(map(_fault, found[-1])) if self.is_diff else ()
        for version, case in enumerate(versions):
            for d, own in zip(found[version], next(rows) if case else (), strict=True):
                if _fault(d) not in known:
                    yield _Fault(version, d, own)

    def _row(self, fault: _Fault) -> list[int]:
        """Its version, its places in the golden and the output, and the rows that count it."""
        rows = map(self._facet, fault.rows)
        return [fault.version, fault.divergence.place, fault.divergence.test_place, *rows]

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


def _whole(figures: Sequence[Figure | None]) -> list[Figure | None]:
    """Excerpts leave out other lines in each version, and the page folds what it has to."""
    return [(one.whole or one) if isinstance(one, Plain) else one for one in figures]


def _fault(d: Divergence) -> tuple[object, ...]:
    """What a divergence shares with the same one in another version."""
    return d.kind, d.at, d.place, d.test, d.test_label
