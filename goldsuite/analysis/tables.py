"""The tables that say where a penalty, or a change in it, comes from: by kind, label and tag."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from goldsuite.analysis.breakdown import Breakdown
from goldsuite.analysis.dimensions import KIND, LABEL, RULE, TAG, Dimensions
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.scores import SuiteScore, total
from goldsuite.model.views import Cell, Table

_CONFUSIONS = 2

BreakdownOf = Callable[[str], Breakdown]
"""Gives the suite's breakdown by a dimension."""


def of_score(score: SuiteScore, dimensions: Dimensions, by: BreakdownOf) -> list[Table]:
    noun = score.task.wording.label
    kinds = by(KIND).amounts()
    by_kind: list[tuple[Cell, ...]] = [(k, *kinds[k]) for k in score.task.kinds if k in kinds]
    confusions = _confusions(score, dimensions)
    by_label: list[tuple[Cell, ...]] = [
        (label, points, _commonest(confusions[label]))
        for label, points in _largest(_points(by(LABEL)))
    ]
    sizes = Counter(tag for case in score.cases for tag in set(case.tags))
    by_tag: list[tuple[Cell, ...]] = [
        (tag, sizes[tag], by(TAG).size(tag), points)
        for tag, points in _largest(_points_by_tag(score, by))
    ]
    return [
        _table(KIND, "By kind", ("kind", "count", "penalty"), by_kind),
        _table(RULE, "Ignored", ("rule", "count"), list(score.ignored.items())),
        _table(LABEL, f"By {noun}", (noun, "penalty", "mistaken for"), by_label),
        _table(TAG, "By tag", ("tag", "cases", "wrong", "penalty"), by_tag),
        *of_task(score),
    ]


def of_task(score: SuiteScore) -> list[Table]:
    """The task's own, of one version."""
    return _titled(score.task.tables(score.by_run), score.varies)


def of_diff(diff: SuiteDiff, dimensions: Dimensions, by: BreakdownOf) -> list[Table]:
    """Rows are in points, worst change first. Those that did not change are left out."""
    old, new, noun = diff.old, diff.new, diff.new.task.wording.label
    was, now = _confusions(old, dimensions), _confusions(new, dimensions)
    # A label can keep its penalty and yet be mistaken for something else now.
    shifted = [label for label in {*was, *now} if was[label] != now[label]]
    by_label = [
        (*row, _shifts(was[str(row[0])], now[str(row[0])]))
        for row in _changed(_points(by(LABEL), 0), _points(by(LABEL), 1), shifted)
    ]
    by_kind = _changed(_points(by(KIND), 0), _points(by(KIND), 1))
    by_tag = _changed(_points_by_tag(old, by, 0), _points_by_tag(new, by, 1))
    columns = ("old", "new", "change")
    return [
        _table(KIND, "By kind", ("kind", *columns), by_kind),
        _table(LABEL, f"By {noun}", (noun, *columns, "mistaken for"), by_label),
        _table(TAG, "By tag", ("tag", *columns), by_tag),
        *_titled(new.task.diff_tables(old.by_run, new.by_run), old.varies or new.varies),
    ]


def _table(
    dimension: str, title: str, columns: tuple[str, ...], rows: list[tuple[Cell, ...]]
) -> Table:
    return Table(f"by_{dimension}", title, columns, rows, dimension=dimension)


def _titled(tables: list[Table], runs_differ: bool) -> list[Table]:
    """A table of one run says so, where that matters."""
    return [
        replace(table, title=f"{table.title}, in the first run")
        if runs_differ and table.is_of_one_run
        else table
        for table in tables
    ]


def _points(breakdown: Breakdown, version: int = -1) -> dict[str, float]:
    return {row: amount.points for row, amount in breakdown.amounts(version).items()}


def _points_by_tag(score: SuiteScore, by: BreakdownOf, version: int = -1) -> dict[str, float]:
    """Cases with no tag have no row here."""
    tags = {tag for case in score.cases for tag in case.tags}
    found = _points(by(TAG), version) if tags else {}
    return {tag: points for tag, points in found.items() if tag in tags}


def _confusions(score: SuiteScore, dimensions: Dimensions) -> defaultdict[str, Counter[str]]:
    """For each golden label, how often it is taken for each other label."""
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (gold, test), amount in score.amounts(dimensions.confused_labels).items():
        found[gold][test] = amount.divergences  # type: ignore[assignment]
    return found


def _largest(points: Mapping[str, float]) -> list[tuple[str, float]]:
    return sorted(((k, p) for k, p in points.items() if p), key=lambda row: (-row[1], row[0]))


def _changed(
    old: Mapping[str, float], new: Mapping[str, float], also: Sequence[str] = ()
) -> list[tuple[Cell, ...]]:
    spots_of = {key: total((new.get(key, 0), -old.get(key, 0))) for key in {*old, *new}}
    listed = [key for key, change in spots_of.items() if change or key in also]
    # Every rise comes first, and then the largest falls, so that cutting the list hides least.
    order = sorted(listed, key=lambda k: (spots_of[k] <= 0, -abs(spots_of[k]), k))
    return [(key, old.get(key, 0), new.get(key, 0), spots_of[key]) for key in order]


def _commonest(confusions: Counter[str]) -> str:
    return ", ".join(f"{label} {round(n, 1):,}" for label, n in confusions.most_common(_CONFUSIONS))


def _shifts(old: Counter[str], new: Counter[str]) -> str:
    moved = [label for label in old | new if old[label] != new[label]]
    labels = sorted(moved, key=lambda label: (-max(old[label], new[label]), label))[:_CONFUSIONS]
    return ", ".join(f"{k} {round(old[k], 1):,} → {round(new[k], 1):,}" for k in labels)
