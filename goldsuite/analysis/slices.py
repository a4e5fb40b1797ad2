"""The figures of each row of a slice, in one version or in two."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from goldsuite.analysis.dimensions import NONE, Slicer
from goldsuite.analysis.table import Ledger, entries, ledgers
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.metrics import Metric
from goldsuite.model.scores import SuiteScore, total
from goldsuite.model.slices import Answered, CaseSlice, PartSlice
from goldsuite.statistics import resampling, welch


@dataclass
class Figures:
    """One row in one version. With several runs, all but `runs` are means."""

    metrics: dict[str, Metric]
    runs: list[float]
    """The row's penalty in each run."""
    cases: set[int] = field(default_factory=set)
    """The indices of the cases that are in the row, or have a part in it."""
    points: dict[int, float] = field(default_factory=dict)
    """What each of them costs in the row, where that is anything."""

    @property
    def penalty(self) -> float:
        return total([fmean(self.runs)])


@dataclass(frozen=True)
class Compared:
    """One row in two versions."""

    old: Figures
    new: Figures
    changes: dict[int, float]
    """By the index of each case whose points in the row changed."""
    p_value: float

    @property
    def delta(self) -> float:
        return total((self.new.penalty, -self.old.penalty))


def check_names(scores: Sequence[SuiteScore], names: Sequence[str]) -> None:
    """Raise for a slice that none of the suites has."""
    slicers = [Slicer(score) for score in scores]
    for name in names:
        if not any(slicer.aspect(name) in slicer.slices for slicer in slicers):
            known = {own for slicer in slicers for own in slicer.slices}
            raise InputError(f"there is no slice or metadata key {name!r}", suggest(name, known))


def of_score(score: SuiteScore, names: Sequence[str]) -> dict[str, dict[str, Figures]]:
    """By slice and row. A slice that the suite lacks is left out."""
    slicer = Slicer(score)
    return {
        name: _ordered(slicer.slices[aspect], _rows(score, slicer, aspect))
        for name, aspect in _aspects(slicer, names)
    }


def of_diff(diff: SuiteDiff, names: Sequence[str]) -> dict[str, dict[str, Compared]]:
    """By slice and row. A row's p-value is not corrected for the number of rows."""
    slicer = Slicer(diff.new)
    found = {}
    for name, aspect in _aspects(slicer, names):
        own = slicer.slices[aspect]
        old = _rows(diff.old, slicer, aspect)
        new = _rows(diff.new, slicer, aspect)
        rows = {
            row: _compared(
                diff, old.get(row) or _blank(diff.old, own), new.get(row) or _blank(diff.new, own)
            )
            for row in _ordered(own, old | new)
        }
        by_change = sorted(rows.items(), key=lambda row: (row[1].delta <= 0, -abs(row[1].delta)))
        found[name] = rows if own.order else dict(by_change)
    return found


def _aspects(slicer: Slicer, names: Sequence[str]) -> Iterator[tuple[str, str]]:
    for name in names:
        if (aspect := slicer.aspect(name)) and aspect in slicer.slices:
            yield name, aspect


def _ordered(own: CaseSlice | PartSlice, rows: dict[str, Figures]) -> dict[str, Figures]:
    """In the slice's own order, or else the costliest first."""
    places = {name: place for place, name in enumerate(own.order)}
    names = sorted(rows, key=lambda n: (places.get(n, 0), n == NONE, -rows[n].penalty, n))
    return {name: rows[name] for name in names}


def _compared(diff: SuiteDiff, old: Figures, new: Figures) -> Compared:
    changes = {
        index: change
        for index in old.points | new.points
        if (change := total((new.points.get(index, 0), -old.points.get(index, 0))))
    }
    if diff.old.varies or diff.new.varies:
        return Compared(old, new, changes, welch.p_value(old.runs, new.runs))
    return Compared(old, new, changes, resampling.p_value(list(changes.values())))


def _blank(score: SuiteScore, own: CaseSlice | PartSlice) -> Figures:
    metrics = own.metrics(Counter()) if isinstance(own, PartSlice) else {}
    return Figures(metrics, [0] * score.run_count)


def _rows(score: SuiteScore, slicer: Slicer, aspect: str) -> dict[str, Figures]:
    own = slicer.slices[aspect]
    if isinstance(own, CaseSlice):
        return _of_cases(score, own)
    return _of_parts(score, slicer, aspect, own)


def _of_cases(score: SuiteScore, own: CaseSlice) -> dict[str, Figures]:
    members: defaultdict[str, list[CaseScore]] = defaultdict(list)
    for case in score.cases:
        if case.status.ran:
            for row in own.rows(score.evidence.case(case)):
                members[row].append(case)
    found = {}
    for row, cases in members.items():
        part = score.only(cases)
        points = {case.index: case.penalty for case in cases if case.penalty}
        found[row] = Figures(part.metrics, part.runs, {case.index for case in cases}, points)
    return found


def _of_parts(score: SuiteScore, slicer: Slicer, aspect: str, own: PartSlice) -> dict[str, Figures]:
    found: defaultdict[str, Figures] = defaultdict(lambda: _blank(score, own))
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for run in range(score.run_count):
        for case in score.in_run(run).cases:
            if case.status.ran:
                for (row, name), number in Counter(own.counts(_answered(score, case))).items():
                    counts[row][name] += number
                    found[row].cases.add(case.index)
    for ledger in ledgers(slicer, ([case] for case in score.cases), [score.run_count]):
        _charge(found, ledger, aspect)
    for row, figures in found.items():
        means = {name: total([n / score.run_count]) for name, n in counts[row].items()}
        figures.metrics = own.metrics(defaultdict(int, means))
    return dict(found)


def _answered(score: SuiteScore, case: CaseScore) -> Answered:
    cases, index = score.evidence.covered(case)
    return Answered(case, cases, index, score.evidence.bodies(case)[1])


def _charge(found: Mapping[str, Figures], ledger: Ledger, aspect: str) -> None:
    """Add each divergence's points to its rows."""
    names, member, row = entries(ledger.rows(aspect))
    (run_count,) = ledger.runs
    for run in range(run_count):
        costly = (ledger.in_run(run) & (ledger.penalties != 0))[member]
        columns = (row, ledger.case_of[member], ledger.penalties[member])
        for number, place, points in zip(*(c[costly].tolist() for c in columns), strict=True):
            figures = found[names[number]]
            index = ledger.cases[place][0].index
            figures.runs[run] += points
            figures.points[index] = figures.points.get(index, 0) + points / run_count
