"""Where a penalty, or a change in it, comes from: by kind, label and tag, and word by word."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.divergences import NO_OUTPUT, Divergence
from goldsuite.model.scores import SuiteScore, total
from goldsuite.model.task import Task
from goldsuite.model.views import Cell, Spot, Table

ASPECTS = {"by_kind": "kind", "by_label": "label", "by_tag": "tag", "by_rule": "rule"}
"""What the rows of each of the core's tables are."""

_CONFUSIONS = 2


def of_score(score: SuiteScore) -> list[Table]:
    noun = score.task.label_name
    kinds = _points_by_kind(score)
    labels, confusions = _points_by_label(score), _confusions(score)
    tags = _by_tag(score.cases)
    by_kind: list[tuple[Cell, ...]] = [(k, n, kinds[k]) for k, n in score.kinds.items()]
    by_label: list[tuple[Cell, ...]] = [
        (label, points, _commonest(confusions[label])) for label, points in _largest(labels)
    ]
    by_tag: list[tuple[Cell, ...]] = [
        (tag, len(tags[tag]), sum(p > 0 for p in tags[tag]), points)
        for tag, points in _largest({tag: total(p) for tag, p in tags.items()})
    ]
    return [
        Table("by_kind", "By kind", ("kind", "count", "penalty"), by_kind),
        Table("by_rule", "Ignored", ("rule", "count"), list(score.ignored.items())),
        Table("by_label", f"By {noun}", (noun, "penalty", "mistaken for"), by_label),
        Table("by_tag", "By tag", ("tag", "cases", "wrong", "penalty"), by_tag),
        *_of_first_run(score.task.tables(score.in_run(0).cases), score.varies),
    ]


def of_diff(diff: SuiteDiff) -> list[Table]:
    """Rows are in points, worst change first. Those that did not change are left out."""
    old, new, noun = diff.old, diff.new, diff.new.task.label_name
    was, now = _confusions(old), _confusions(new)
    # A label can keep its penalty and yet be mistaken for something else now.
    shifted = [label for label in {*was, *now} if was[label] != now[label]]
    by_label = [
        (*row, _shifts(was[str(row[0])], now[str(row[0])]))
        for row in _changed(_points_by_label(old), _points_by_label(new), shifted)
    ]
    old_tags, new_tags = ({t: total(p) for t, p in _by_tag(s.cases).items()} for s in (old, new))
    columns = ("old", "new", "change")
    by_kind = _changed(_points_by_kind(old), _points_by_kind(new))
    own = new.task.diff_tables(old.in_run(0).cases, new.in_run(0).cases)
    return [
        Table("by_kind", "By kind", ("kind", *columns), by_kind),
        Table("by_label", f"By {noun}", (noun, *columns, "mistaken for"), by_label),
        Table("by_tag", "By tag", ("tag", *columns), _changed(old_tags, new_tags)),
        *_of_first_run(own, old.varies or new.varies),
    ]


def first_row(table: Table) -> str | None:
    """What `--list` takes for a table's first row, where the table is one of the core's."""
    aspect = ASPECTS.get(table.key)
    return aspect and f"{aspect}={table.rows[0][0]}"


def _of_first_run(tables: list[Table], runs_differ: bool) -> list[Table]:
    """A task's own tables are of one run, and say so where that matters."""
    if not runs_differ:
        return tables
    return [replace(table, title=f"{table.title}, in the first run") for table in tables]


def _largest(points: Mapping[str, float]) -> list[tuple[str, float]]:
    return sorted(((k, p) for k, p in points.items() if p), key=lambda row: (-row[1], row[0]))


def _changed(
    old: Mapping[str, float], new: Mapping[str, float], also: Sequence[str] = ()
) -> list[tuple[Cell, ...]]:
    changes = {key: total((new.get(key, 0), -old.get(key, 0))) for key in {*old, *new}}
    listed = [key for key, change in changes.items() if change or key in also]
    # Every rise comes first, and then the largest falls, so that cutting the list hides least.
    order = sorted(listed, key=lambda k: (changes[k] <= 0, -abs(changes[k]), k))
    return [(key, old.get(key, 0), new.get(key, 0), changes[key]) for key in order]


def _summed(pairs: Sequence[tuple[str, float]]) -> dict[str, float]:
    grouped = defaultdict(list)
    for key, points in pairs:
        grouped[key].append(points)
    return {key: total(points) for key, points in grouped.items()}


def _points_by_kind(score: SuiteScore) -> dict[str, float]:
    return _summed([(kind, points) for (kind, _, _), points in score.tally.points.items()])


def _labelled(task: Task, kind: str) -> bool:
    return task.kinds[kind].group in task.label_groups


def _points_by_label(score: SuiteScore) -> dict[str, float]:
    tallied = score.tally.points.items()
    return _summed([(g or t, p) for (kind, g, t), p in tallied if _labelled(score.task, kind)])


def _confusions(score: SuiteScore) -> defaultdict[str, Counter[str]]:
    confusions: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (kind, gold, test), number in score.tally.counts.items():
        if _labelled(score.task, kind) and gold and test and gold != test:
            confusions[gold][test] += number
    return confusions


def _commonest(confusions: Counter[str]) -> str:
    return ", ".join(f"{label} {round(n, 1):,}" for label, n in confusions.most_common(_CONFUSIONS))


def _shifts(old: Counter[str], new: Counter[str]) -> str:
    moved = [label for label in old | new if old[label] != new[label]]
    labels = sorted(moved, key=lambda label: (-max(old[label], new[label]), label))[:_CONFUSIONS]
    return ", ".join(f"{k} {round(old[k], 1):,} → {round(new[k], 1):,}" for k in labels)


def _by_tag(cases: Sequence[CaseScore]) -> dict[str, list[float]]:
    penalties = defaultdict(list)
    for case in cases:
        for tag in case.tags:
            penalties[tag].append(case.penalty)
    return penalties


def changes(
    task: Task,
    versions: Sequence[CaseScore],
    only_changed: bool = False,
    only: Sequence[Divergence] | None = None,
) -> list[Spot]:
    """The spots at which any of a case's versions diverges, or has one of `only`, left to right."""
    spots: dict[tuple[int, str, str, int], list[Divergence | None]] = {}
    for column, case in enumerate(versions):
        seen: Counter[tuple[int, str, str]] = Counter()
        for d in case.divergences:
            if d.kind != NO_OUTPUT:
                seen[spot := (d.place, task.kinds[d.kind].group, d.at)] += 1
                spots.setdefault((*spot, seen[spot]), [None] * len(versions))[column] = d
    if only is not None:
        spots = {spot: own for spot, own in spots.items() if any(d in only for d in own)}
    found = []
    for (_, group, at, _), column_wise in sorted(
        spots.items(), key=lambda s: (not s[0][2], s[0][0] < 0, s[0][0])
    ):
        if only_changed and len({d and (d.kind, d.test, d.test_label) for d in column_wise}) == 1:
            continue
        tests = tuple(task.describe(d)[1] if d else None for d in column_wise)
        kinds = tuple(_named(d) if d else None for d in column_wise)
        found.append(Spot(at or f"({group})", _expected(task, column_wise), tests, kinds))
    return found


def _expected(task: Task, divergences: Sequence[Divergence | None]) -> str:
    """The golden's side. Versions may miss different things there, such as a lemma and a case."""
    sides = dict.fromkeys(task.describe(d)[0] for d in divergences if d)
    return " / ".join(s for s in sides if not any(other.startswith(f"{s} ") for other in sides))


def _named(divergence: Divergence) -> str:
    return divergence.kind + (f" (ignored: {divergence.rule})" if divergence.ignored else "")
