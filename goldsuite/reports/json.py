"""The report for programs. It is written as a stream, one case a line."""

from collections.abc import Iterator
from typing import Any

import msgspec

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.diffs import CaseDiff, Diff, Result, Shown, SuiteDiff, SuiteVerdict, Verdict
from goldsuite.model.scores import Score, SuiteScore, total
from goldsuite.model.views import Note, Table
from goldsuite.reports import Style
from goldsuite.scoring import breakdowns

SCHEMA = 1

Fields = dict[str, Any]
_encode = msgspec.json.Encoder().encode


def render(result: Result, style: Style) -> Iterator[str]:
    return document(_result(result))


def document(fields: Fields) -> Iterator[str]:
    yield from _pieces({"schema": SCHEMA, **fields}, "")
    yield "\n"


def _pieces(fields: Fields, indent: str) -> Iterator[str]:
    """An object with a field a line. `suites` is laid out likewise, other lists an item a line."""
    inner = indent + "  "
    for position, (key, value) in enumerate(fields.items()):
        yield f'{"," if position else "{"}\n{inner}"{key}": '
        if key not in ("suites", "cases", "versions"):
            yield _encode(value).decode()
            continue
        yield "["
        for index, item in enumerate(value):
            start = f"{',' if index else ''}\n{inner}  "
            if key != "suites":
                yield start + _encode(item).decode()
            else:
                yield start
                yield from _pieces(item, inner + "  ")
        yield f"\n{inner}]"
    yield f"\n{indent}}}"


def _result(result: Result) -> Fields:
    if isinstance(result, Score):
        return {"penalty": result.penalty, "suites": map(_score, result.suites)}
    if isinstance(result, Diff):
        return {"delta": result.delta, "suites": map(_diff, result.suites)}
    return _verdict(result) if isinstance(result, Verdict) else _shown(result)


def _totals(score: SuiteScore) -> Fields:
    return {
        "version": score.version,
        "penalty": score.penalty,
        "runs": score.runs,
        "kinds": score.kinds,
        "ignored": score.ignored,
        "metrics": score.metrics,
        "usage": score.usage,
    }


def _remarks(remarks: list[Note]) -> Fields:
    return {key: value for note in remarks for key, value in note.fields.items()}


def _tables(tables: list[Table]) -> Fields:
    return {
        table.key: [dict(zip(table.columns, row, strict=True)) for row in table.rows]
        for table in tables
    }


def _score(score: SuiteScore) -> Fields:
    return {
        "name": score.name,
        "task": score.task.name,
        **_totals(score),
        **_remarks(score.remarks),
        "tables": _tables(breakdowns.of_score(score)),
        "waivers": score.waivers,
        "warnings": score.warnings,
        "cases": map(_case, score.cases),
    }


def _divergences(case: CaseScore) -> list[Fields]:
    return [
        {
            "kind": d.kind,
            "penalty": d.penalty,
            "at": d.at,
            "gold": d.gold,
            "test": d.test,
            "rule": d.rule,
            "ignored": d.ignored,
        }
        for d in case.divergences
    ]


def _state(case: CaseScore) -> Fields:
    return {
        "tags": case.tags,
        "status": case.status,
        "reason": case.reason or None,
        "unstable": case.unstable,
        "divergences": _divergences(case),
    }


def _case(case: CaseScore) -> Fields:
    return {"id": case.id, "text": case.text, "penalty": case.penalty, **_state(case)}


def _diff(diff: SuiteDiff) -> Fields:
    return {
        "name": diff.name,
        "task": diff.new.task.name,
        "old": _totals(diff.old),
        "new": _totals(diff.new),
        "delta": diff.delta,
        "stdev": round(diff.stdev, 4),
        "better": diff.better,
        "worse": diff.worse,
        "same": diff.same,
        "broken": diff.broken,
        "fixed": diff.fixed,
        "p_value": diff.p_value,
        "interval": diff.interval,
        "detectable": diff.significance.detectable,
        **_remarks(diff.remarks),
        "added": [case.id for case in diff.added],
        "removed": diff.removed,
        "not_run": [case.id for case in diff.not_run],
        "tables": _tables(breakdowns.of_diff(diff)),
        "waivers": diff.new.waivers,
        "warnings": diff.warnings,
        "cases": map(_changed, diff.cases),
    }


def _changed(case: CaseDiff) -> Fields:
    return {
        "id": case.id,
        "text": case.text,
        "old": case.old.penalty,
        "new": case.new.penalty,
        **_state(case.new),
        "old_divergences": _divergences(case.old),
    }


def _verdict(verdict: Verdict) -> Fields:
    fields: Fields = {
        "passed": verdict.passed,
        "penalty": total(suite.score.penalty for suite in verdict.suites),
    }
    if diffs := [suite.diff for suite in verdict.suites if suite.diff]:
        fields["delta"] = Diff(diffs).delta
    return {**fields, "suites": map(_suite_verdict, verdict.suites)}


def _suite_verdict(suite: SuiteVerdict) -> Fields:
    judged = {
        "name": suite.name,
        "mode": suite.mode,
        "passed": suite.passed,
        "reasons": suite.reasons,
        "compared": suite.compared,
        "notes": suite.notes,
    }
    details = _diff(suite.diff) if suite.diff else _score(suite.score)
    return {**judged, **details, "waivers": suite.score.waivers, "warnings": suite.warnings}


def _shown(shown: Shown) -> Fields:
    first = shown.scores[0]
    case = first.cases[0]
    versions = [
        {
            "version": score.version,
            "penalty": score.cases[0].penalty,
            **_state(score.cases[0]),
            "output": score.evidence.bodies(score.cases[0])[1],
        }
        for score in shown.scores
        if score.version
    ]
    golden = first.evidence.bodies(case)[0] if first.has_golden else None
    return {
        "suite": first.name,
        "id": case.id,
        "text": case.text,
        "golden": golden,
        "versions": versions,
    }


PLUGIN = render
