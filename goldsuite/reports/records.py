"""A suite's tables as lists of flat dictionaries, for a data frame or a spreadsheet."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from goldsuite.analysis.summary import SliceRow, Summary
from goldsuite.model.case_scores import CaseScore, Versions
from goldsuite.model.diffs import CaseDiff
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.histories import Point, SuiteHistory
from goldsuite.model.metrics import Metric

Flat = dict[str, Any]


def table(suite: Summary, name: str, by: Sequence[str] = ()) -> list[Flat]:
    """Where a table and a slice share a name, as `tag` does, the slice is meant if `by` has it."""
    own = {"cases": cases, "divergences": _divergences, "versions": _versions}
    if name in own:
        return list(own[name](suite))
    short = name.removeprefix("by_")
    for found in () if short in by else suite.tables:
        if found.key in (name, f"by_{name}"):
            return [dict(zip(found.columns, row, strict=True)) for row in found.rows]
    for rows in suite.slices([short]).values():
        return [{short: row, **_slice_row(suite, figures)} for row, figures in rows.items()]
    known = {*own, *(t.key.removeprefix("by_") for t in suite.tables), *suite.dimensions.slices}
    raise InputError(f"the suite {suite.name} has no table {name!r}", suggest(name, known))


def cases(suite: Summary, rows: Sequence[str] = ()) -> Iterator[Flat]:
    """All of a score; of a diff, those that changed or fail the gate; or those in some `rows`."""
    changed = {case.id: case for case in suite.diff.cases} if suite.diff else {}
    for versions in [one.versions for one in suite.listed(rows)] if rows else _cases(suite):
        case = versions[-1]
        kinds = dict.fromkeys(d.kind for d in case.divergences if not d.ignored)
        flat = {
            "suite": suite.name,
            "version": suite.score.version,
            "id": case.id,
            "text": case.text,
            "tags": ", ".join(case.tags),
            "status": case.status.value,
            "reason": case.reason or None,
            "unstable": case.unstable,
            "penalty": case.penalty,
            "kinds": ", ".join(kinds),
        }
        if suite.diff:
            flat |= _change(versions, changed.get(case.id))
        if suite.verdict:
            flat["fails"] = case.id in suite.verdict.blamed
        yield flat


def _cases(suite: Summary) -> Sequence[Versions]:
    if not suite.diff:
        return [[case] for case in suite.score.cases]
    found: dict[str, list[CaseScore]] = {case.id: [case.old, case.new] for case in suite.diff.cases}
    if verdict := suite.verdict:
        old = {case.id: [case] for case in suite.diff.old.cases}
        for case in verdict.score.cases:
            if case.id in verdict.blamed:
                found.setdefault(case.id, [*old.get(case.id, ()), case])
    return list(found.values())


def _change(versions: Versions, changed: CaseDiff | None) -> Flat:
    is_compared = len(versions) == 2
    return {
        "old": versions[0].penalty if is_compared else None,
        "new": versions[-1].penalty,
        "delta": changed.delta if changed else 0 if is_compared else None,
        "broken": bool(changed and changed.broken),
        "fixed": bool(changed and changed.fixed),
        "accepted": bool(changed and changed.accepted),
    }


def _divergences(suite: Summary) -> Iterator[Flat]:
    """Those of `cases`, in each version."""
    for versions in _cases(suite):
        for score, case in zip(suite.scores[-len(versions) :], versions, strict=True):
            for d in case.divergences:
                yield {
                    "suite": suite.name,
                    "version": score.version,
                    "id": case.id,
                    "kind": d.kind,
                    "penalty": d.penalty,
                    "at": d.at,
                    "word": d.word,
                    "gold": d.gold,
                    "test": d.test,
                    "gold_label": d.gold_label or None,
                    "test_label": d.test_label or None,
                    "rule": d.rule,
                    "ignored": d.ignored,
                }


def _versions(suite: Summary) -> Iterator[Flat]:
    return ({"suite": suite.name, **_point(Point.of(score))} for score in suite.scores)


def _point(point: Point) -> Flat:
    penalty = point.penalty if point.cases else None
    figures = {"version": point.version, "cases": point.cases, "penalty": penalty}
    return figures | _values(point.metrics)


def _values(metrics: Mapping[str, Metric], prefix: str = "") -> Flat:
    return {prefix + name: own.value if own.applies else None for name, own in metrics.items()}


def _slice_row(suite: Summary, row: SliceRow) -> Flat:
    if not suite.diff:
        return {"cases": row.new.cases, "penalty": row.new.penalty, **_values(row.new.metrics)}
    return {
        "cases": row.new.cases,
        "old": row.old.penalty,
        "new": row.new.penalty,
        "change": row.delta,
        "p_value": row.p_value,
        **_values(row.old.metrics, "old_"),
        **_values(row.new.metrics, "new_"),
    }


def of_history(suite: SuiteHistory, name: str) -> list[Flat]:
    """A row a version or, for one of its slices, a row for each version and row of that."""
    if name == "versions":
        return [_recorded(suite, point) for point in suite.points]
    short = name.removeprefix("by_")
    known = {own for point in suite.points for own in point.slices}
    if short not in known:
        cure = f"{suggest(name, {'versions', *known})} A slice must be named in `by`."
        raise InputError(f"the history of {suite.name} has no table {name!r}", cure)
    return [
        {short: row, **_point(own)}
        for point in suite.points
        for row, own in point.slices.get(short, {}).items()
    ]


def _recorded(suite: SuiteHistory, point: Point) -> Flat:
    return {
        "suite": suite.name,
        **_point(point),
        "recorded": point.recorded,
        "commit": point.commit,
        "broken": len(point.broken),
        "from_best": suite.from_best(point),
    }
