"""The report for a spreadsheet: a row a case."""

import csv
import io
from collections.abc import Iterator

from goldsuite.analysis.summary import Summary, summaries
from goldsuite.formats.delimited import guarded
from goldsuite.model.diffs import Result, Shown
from goldsuite.reports import marks, records
from goldsuite.reports.style import Style

_OF_A_CHANGE = ("old", "new", "delta", "broken", "fixed", "accepted")


def render(result: Result, style: Style) -> Iterator[str]:
    if isinstance(result, Shown):
        suites = [Summary(score) for score in result.scores if score.version]
    else:
        suites = summaries(result)
    columns = [*marks.COLUMNS, "kinds"]
    columns += _OF_A_CHANGE if any(suite.diff for suite in suites) else ()
    columns += ["fails"] if any(suite.verdict for suite in suites) else []
    yield _row(columns)
    for suite in suites:
        for case in records.cases(suite, style.rows):
            values = map(case.get, columns)
            yield _row([guarded(value) if isinstance(value, str) else value for value in values])


def _row(cells: list[str] | list[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().removesuffix("\r\n") + "\n"


PLUGIN = render
