"""The figures of each row of a slice, in one version or in two."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from goldsuite.analysis.breakdown import Breakdown
from goldsuite.analysis.dimensions import NONE, Dimensions
from goldsuite.analysis.parts import PartCounts
from goldsuite.model.case_scores import CaseScore, mean
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.metrics import Metric
from goldsuite.model.scores import SuiteScore, total
from goldsuite.model.slices import CaseSlice, PartSlice
from goldsuite.statistics import resampling, welch

_Measured = tuple[int, dict[str, Metric]]
"""A row's number of cases, and its metrics."""


@dataclass(frozen=True)
class Figures:
    """One row in one version. With several runs, its penalty and metrics are means."""

    cases: int
    """How many are in the row, or have a part in it."""
    metrics: dict[str, Metric]
    runs: list[float]
    """The row's penalty in each run."""

    @property
    def penalty(self) -> float:
        return total([fmean(self.runs)])


@dataclass(frozen=True)
class SliceRow:
    """One row in each version. `old` and `new` are the same where there is one."""

    old: Figures
    new: Figures
    p_value: float | None = None
    """Of the change. It is not corrected for the number of rows."""

    @property
    def delta(self) -> float:
        return total((self.new.penalty, -self.old.penalty))


def check_names(suites: Sequence[Dimensions], names: Sequence[str]) -> None:
    """Raise for a slice that none of the suites has."""
    for name in names:
        if not any(suite.sliced(name) for suite in suites):
            known = {own for suite in suites for own in suite.slices}
            raise InputError(f"there is no slice or metadata key {name!r}", suggest(name, known))


def rows(
    scores: Sequence[SuiteScore], own: CaseSlice | PartSlice, breakdown: Breakdown
) -> dict[str, SliceRow]:
    """In the slice's own order, or else the costliest or the worst change first."""
    measured = [_measured(score, own) for score in scores]
    blank = own.metrics(Counter()) if isinstance(own, PartSlice) else {}
    found = {}
    for name in {*breakdown.rows, *(name for side in measured for name in side)}:
        figures = [
            Figures(*side.get(name, (0, blank)), breakdown.runs(name, version))
            for version, side in enumerate(measured)
        ]
        p_value = _p_value(scores, figures, breakdown, name) if len(scores) > 1 else None
        found[name] = SliceRow(figures[0], figures[-1], p_value)
    places = {name: place for place, name in enumerate(own.order)}
    names = sorted(found, key=lambda n: (places.get(n, 0), n == NONE, -found[n].new.penalty, n))
    if not own.order:
        names.sort(key=lambda name: (found[name].delta <= 0, -abs(found[name].delta)))
    return {name: found[name] for name in names}


def _p_value(
    scores: Sequence[SuiteScore], figures: Sequence[Figures], breakdown: Breakdown, name: str
) -> float:
    if any(score.varies for score in scores):
        return welch.p_value(figures[0].runs, figures[1].runs)
    return resampling.p_value([member.change for member in breakdown.members(name)])


def _measured(score: SuiteScore, own: CaseSlice | PartSlice) -> Mapping[str, _Measured]:
    return _of_cases(score, own) if isinstance(own, CaseSlice) else _of_parts(score, own)


def _of_cases(score: SuiteScore, own: CaseSlice) -> dict[str, _Measured]:
    members: defaultdict[str, list[CaseScore]] = defaultdict(list)
    for case in score.cases:
        if case.status.ran:
            for row in own.rows(score.evidence.case(case)):
                members[row].append(case)
    return {row: (len(cases), score.only(cases).metrics) for row, cases in members.items()}


def _of_parts(score: SuiteScore, own: PartSlice) -> dict[str, _Measured]:
    parts = PartCounts(score, own, score.by_run)
    found = {}
    for row, sums in parts.by_row.items():
        means = {name: total([mean(summed, score.run_count)]) for name, summed in sums.items()}
        found[row] = parts.cases[row], own.metrics(defaultdict(int, means))
    return found
