"""The report of `coverage`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from goldsuite.model.coverage import SuiteCoverage
from goldsuite.model.errors import counted, some
from goldsuite.reports.document.blocks import Block, Grid, Heading, Paragraph, Phrase, say
from goldsuite.reports.style import Style


def outline(suites: Sequence[SuiteCoverage], style: Style) -> Iterator[Block]:
    for suite in suites:
        yield Heading(f"{suite.name}: coverage", 1)
        share = f"{suite.covered:,} of {counted(len(suite.rules), 'rule')} illustrated"
        yield Paragraph([[(share, "strong"), (f" ({suite.share:.1%})", "")], [_failures(suite)]])
        if suite.uncovered:
            yield Heading("No case", 2)
            yield say(*(rule.name for rule in suite.uncovered))
        if suite.failing:
            yield Heading("Every case fails", 2)
            rows: list[list[Phrase]] = [
                [(rule.name, ""), (some(rule.cases), "")] for rule in suite.failing
            ]
            yield Grid(("rule", "cases"), rows, (False, False))


def _failures(suite: SuiteCoverage) -> Phrase:
    if suite.version is None:
        return "Nothing has been run; after `goldsuite run` this shows the rules that fail", "faint"
    if not suite.failing:
        return f"No rule fails in all its cases in {suite.version}", ""
    return f"{counted(len(suite.failing), 'rule')} whose cases all fail in {suite.version}", "bad"


def fields(suites: Sequence[SuiteCoverage]) -> dict[str, Any]:
    return {
        "suites": [
            {
                "name": suite.name,
                "version": suite.version,
                "coverage": suite.share,
                "uncovered": [rule.name for rule in suite.uncovered],
                "failing": [rule.name for rule in suite.failing],
                "rules": list(map(asdict, suite.rules)),
                "warnings": list(suite.warnings),
            }
            for suite in suites
        ]
    }
