"""The report of `rank`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.errors import counted
from goldsuite.model.rankings import LEVEL, Rankings, SuiteRanking
from goldsuite.model.scores import SuiteScore
from goldsuite.reports import json
from goldsuite.reports.document.blocks import Block, Grid, Heading, Phrase, cut, say
from goldsuite.reports.document.wording import figure, number, title
from goldsuite.reports.style import Style

_MOST_CASES = 10
_MOST_CHARACTERS = 70


def fields(result: Rankings) -> json.Fields:
    return {"suites": map(_fields, result.suites), "warnings": result.warnings}


def _fields(suite: SuiteRanking) -> json.Fields:
    return {
        "name": suite.name,
        "compared": len(suite.scores[0].cases),
        "versions": [_version_fields(suite, score) for score in suite.scores],
        "pairs": [{**asdict(gap), "significant": gap.holds} for gap in suite.gaps],
        "cases": [_case_fields(suite, own) for own in suite.all_wrong],
    }


def _version_fields(suite: SuiteRanking, score: SuiteScore) -> json.Fields:
    return {
        "version": score.version,
        "rank": suite.rank(score),
        "penalty": score.penalty,
        "metrics": score.metrics,
    }


def _case_fields(suite: SuiteRanking, own: Sequence[CaseScore]) -> json.Fields:
    penalties = {s.version: case.penalty for s, case in zip(suite.scores, own, strict=True)}
    return {"id": own[0].id, "text": own[0].text, "penalties": penalties}


def outline(result: Rankings, style: Style) -> Iterator[Block]:
    for suite in result.suites:
        cases = len(suite.scores[0].cases)
        yield Heading(suite.name, 1)
        yield say(f"Ranked {len(suite.scores)} versions by penalty, on {counted(cases, 'case')}")
        yield _figures(suite)
        yield _gaps(suite)
        if not suite.all_wrong:
            yield say("No case is wrong in every version.")
            continue
        shown, rest = cut(style, suite.all_wrong, _MOST_CASES)
        heading = f"Wrong in every version: {counted(len(suite.all_wrong), 'case')}"
        rows = [_case_row(own, style) for own in shown]
        yield Grid(["case", "penalties", "text"], rows, [False] * 3, heading)
        yield from rest


def _figures(suite: SuiteRanking) -> Grid:
    """A column for each version, with the best of each row in bold."""
    scores = suite.scores
    rows = [
        _plain("rank", *(str(suite.rank(score)) for score in scores)),
        _plain("penalty", *(number(score.penalty) for score in scores)),
    ]
    for name in scores[0].metrics:
        own = [score.metrics[name] for score in scores]
        values = [metric.value for metric in own if metric.applies]
        if not values:
            continue
        best = min(values) if own[0].lower_is_better else max(values)
        row = _plain(title(name, own[0]))
        for metric in own:
            stands_out = metric.value == best and len(set(values)) > 1
            shown = figure(metric, metric.value) if metric.applies else ""
            row.append((shown, "strong" if stands_out else ""))
        rows.append(row)
    return Grid(["", *(score.version for score in scores)], rows, [False] + [True] * len(scores))


def _gaps(suite: SuiteRanking) -> Grid:
    rows = [
        _plain(
            gap.ahead,
            gap.behind,
            number(gap.delta),
            f"{gap.p_value:.2g}",
            f"{gap.p_holm:.2g}",
            "yes" if gap.holds else "no",
        )
        for gap in suite.gaps
    ]
    columns = ["ahead", "behind", "by", "p", "Holm p", "holds"]
    heading = f"Differences in penalty, after Holm's correction at {LEVEL:g}"
    return Grid(columns, rows, [False, False, True, True, True, False], heading)


def _case_row(own: Sequence[CaseScore], style: Style) -> list[Phrase]:
    words = own[0].text
    if len(words) > _MOST_CHARACTERS and not style.everything:
        words = words[: _MOST_CHARACTERS - 1] + "…"
    return _plain(own[0].id, " / ".join(number(case.penalty) for case in own), words)


def _plain(*cells: str) -> list[Phrase]:
    return [(cell, "") for cell in cells]
