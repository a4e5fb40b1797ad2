"""The report for programs. It is written as a stream, one case a line."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from goldsuite.analysis.summary import Figures, SliceRow, Summary, macro_average, summaries
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.changes import SuiteChanges
from goldsuite.model.diffs import CaseDiff, Diff, Result, Shown, SuiteDiff, SuiteVerdict, Verdict
from goldsuite.model.divergences import Divergence
from goldsuite.model.scores import SuiteScore, total
from goldsuite.model.views import Note, Table
from goldsuite.reports import marks
from goldsuite.reports.document import unlabelled
from goldsuite.reports.style import Style

SCHEMA = 1

Fields = dict[str, Any]
_encode = msgspec.json.Encoder().encode


def render(result: Result, style: Style) -> Iterator[str]:
    return document(_result(result, style))


def document(fields: Fields) -> Iterator[str]:
    yield from _pieces({"schema": SCHEMA, "generator": marks.NAME, **fields}, "")
    yield "\n"


def _pieces(fields: Fields, indent: str) -> Iterator[str]:
    """An object with a field a line. `suites` is laid out likewise, other lists an item a line."""
    inner = indent + "  "
    for position, (key, value) in enumerate(fields.items()):
        yield f'{"," if position else "{"}\n{inner}"{key}": '
        if key not in ("suites", "cases", "versions", "findings"):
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


def _result(result: Result, style: Style) -> Fields:
    if isinstance(result, Shown):
        return _shown(result)
    if isinstance(result, Verdict):
        fields = _verdict(result)
    elif isinstance(result, Diff):
        old = macro_average(suite.old for suite in result.suites)
        new = macro_average(suite.new for suite in result.suites)
        fields = {"delta": result.delta, "macro_average": {"old": old, "new": new}}
    else:
        fields = {"penalty": result.penalty, "macro_average": macro_average(result.suites)}
    return {**fields, "suites": (_suite(suite, style) for suite in summaries(result))}


def _suite(suite: Summary, style: Style) -> Fields:
    details = _diff(suite, suite.diff, style) if suite.diff else _score(suite, style)
    return _judged(suite.verdict, details) if suite.verdict else details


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


def _slices(suite: Summary, names: Sequence[str]) -> Fields:
    def side(figures: Figures) -> Fields:
        return {"cases": figures.cases, "penalty": figures.penalty, "metrics": figures.metrics}

    def fields(row: SliceRow) -> Fields:
        if not suite.diff:
            return side(row.new)
        sides = {"old": side(row.old), "new": side(row.new)}
        return {**sides, "delta": row.delta, "p_value": row.p_value}

    return {
        name: [{"name": row, **fields(own)} for row, own in rows.items()]
        for name, rows in suite.slices(names).items()
    }


def _findings(suite: Summary) -> list[Fields]:
    return [
        {
            "name": finding.name,
            "direction": finding.direction,
            "p_value": finding.p_value,
            "delta": finding.delta,
            "rows": list(map(str, finding.rows)),
            "cases": [case.id for case in finding.cases],
        }
        for finding in suite.findings
    ]


def _cases(suite: Summary, rows: Sequence[str]) -> Iterator[Fields]:
    """All of a score, the changed ones of a diff, or those that `--list` asks for."""
    changed = {case.new.index: case for case in suite.diff.cases} if suite.diff else {}

    def fields(versions: Sequence[CaseScore]) -> Fields:
        stage = {"stage": suite.stages.of(versions)} if suite.stages.names else {}
        if suite.diff:
            return _changed(changed[versions[-1].index], *versions) | stage
        return _case(versions[0]) | stage

    if not rows and suite.diff:
        yield from (fields([case.old, case.new]) for case in suite.diff.cases)
    elif not rows:
        yield from (fields([case]) for case in suite.score.cases)
    else:
        has_runs = any(score.run_count > 1 for score in suite.scores)
        for listed in suite.listed(rows):
            yield fields(listed.versions) | ({"in_runs": listed.runs} if has_runs else {})


def _score(suite: Summary, style: Style) -> Fields:
    score = suite.score
    return {
        "name": score.name,
        "task": score.task.name,
        **_totals(score),
        **_remarks(score.remarks),
        "slices": _slices(suite, style.by),
        "tables": _tables(suite.tables),
        "waivers": score.waivers,
        "warnings": score.warnings,
        "cases": _cases(suite, style.rows),
    }


def _divergences(divergences: Sequence[Divergence]) -> list[Fields]:
    return [
        {
            "kind": d.kind,
            "penalty": d.penalty,
            "at": d.at,
            "word": d.word,
            "gold": d.gold,
            "test": d.test,
            "rule": d.rule,
            "ignored": d.ignored,
        }
        for d in divergences
    ]


def _state(case: CaseScore) -> Fields:
    return {
        "tags": case.tags,
        "status": case.status,
        "reason": case.reason or None,
        "unstable": case.unstable,
        "divergences": _divergences(case.divergences),
    }


def _case(case: CaseScore) -> Fields:
    return {"id": case.id, "text": case.text, "penalty": case.penalty, **_state(case)}


def _diff(suite: Summary, diff: SuiteDiff, style: Style) -> Fields:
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
        "accepted": diff.accepted,
        "p_value": diff.p_value,
        "interval": diff.interval,
        "detectable": diff.significance.detectable,
        **_remarks(diff.remarks),
        **unlabelled.fields(suite.changed_answers, style.by),
        "added": [case.id for case in diff.added],
        "removed": diff.removed,
        "not_run": [case.id for case in diff.not_run],
        "tests": _tests(diff.tests),
        "findings": _findings(suite),
        "general": suite.is_general,
        "knock_on": suite.knock_on and suite.knock_on._asdict(),
        "slices": _slices(suite, style.by),
        "tables": _tables(suite.tables),
        "waivers": diff.new.waivers,
        "warnings": diff.warnings,
        "cases": _cases(suite, style.rows),
    }


def _tests(tests: SuiteChanges) -> Fields:
    edited = [
        {"id": edit.id, "text": edit.text, "divergences": _divergences(edit.divergences)}
        for edit in tests.edited
    ]
    return {
        "added": tests.added,
        "removed": tests.removed,
        "edited": edited,
        "settings": tests.settings,
    }


def _changed(case: CaseDiff, old: CaseScore, new: CaseScore) -> Fields:
    return {
        "id": case.id,
        "text": case.text,
        "old": case.old.penalty,
        "new": case.new.penalty,
        "accepted": case.accepted,
        **_state(new),
        "old_divergences": _divergences(old.divergences),
    }


def _verdict(verdict: Verdict) -> Fields:
    fields: Fields = {
        "passed": verdict.passed,
        "penalty": total(suite.score.penalty for suite in verdict.suites),
    }
    if diffs := [suite.diff for suite in verdict.suites if suite.diff]:
        fields["delta"] = Diff(diffs).delta
    return {**fields, "macro_average": macro_average(suite.score for suite in verdict.suites)}


def _judged(suite: SuiteVerdict, details: Fields) -> Fields:
    judged = {
        "name": suite.name,
        "mode": suite.mode,
        "passed": suite.passed,
        "reasons": suite.reasons,
        "compared": suite.compared,
        "notes": suite.notes,
        "tests": _tests(SuiteChanges()),
    }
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
