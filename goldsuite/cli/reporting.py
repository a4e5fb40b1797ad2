"""Sending a result where, and in the format that, the flags ask."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from typer import Context

from goldsuite.cli import narrowing, terminal
from goldsuite.cli.earlier_reports import is_report
from goldsuite.files import disk
from goldsuite.model.diffs import Result, Shown, Verdict, warnings
from goldsuite.model.histories import Bisection, History
from goldsuite.reports.style import Style, renderer_named
from goldsuite.suites import ownership
from goldsuite.suites.selection import ALL, Selection

if TYPE_CHECKING:
    from goldsuite.suites.config import Project

_BY_SUFFIX = {".json": "json", ".md": "markdown", ".html": "html", ".xml": "junit", ".csv": "csv"}


class Destination:
    """Made before the work, so that a wrong flag is found before a night's run, not after."""

    def __init__(self, format: str | None, output: Path | None, inputs: Iterable[Path]) -> None:
        self.format = format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
        self.output = output
        self._inputs = list(inputs)
        if output:
            disk.protect(self._inputs, output)
            ownership.protect_data(output, self._inputs)
            ownership.protect_others(output, "a report", is_report, self._inputs)
        colour = output is None and terminal.has_colour(sys.stdout)
        self.style = Style(colour=colour, width=terminal.width())

    def deliver(self, warnings: Iterable[str], pieces: Iterable[str]) -> None:
        for warning in warnings:
            terminal.warn(warning)
        if self.output is None:
            terminal.write(pieces)
            return
        # The run may have made the file since, as in `run --as v2 --output reports/v2/...`.
        ownership.protect_others(self.output, "a report", is_report, self._inputs)
        with disk.replacing(self.output) as file:
            file.writelines(piece.encode(errors="backslashreplace") for piece in pieces)


class Report(Destination):
    def __init__(
        self,
        format: str | None,
        output: Path | None,
        inputs: Iterable[Path],
        everything: bool = False,
        ignored: bool = False,
    ) -> None:
        super().__init__(format, output, inputs)
        self.render = renderer_named(self.format)
        self.style = replace(self.style, everything=everything, ignored=ignored)

    def narrow(self, context: Context) -> None:
        """Heed the command's --by and --list."""
        self.style = narrowing.narrowed(self.style, self.format, context)

    def send(
        self, result: Result, project: "Project | None" = None, selection: Selection = ALL
    ) -> None:
        style = self.style
        _check_narrowing(result, style)
        if project and self.format == "html":  # A trend costs the scoring of other versions.
            from goldsuite.goldens.offers import offers
            from goldsuite.workflows.history import trend

            history = trend(project, result, selection)
            style = replace(style, trend=history, offers=partial(offers, project))
        if project and isinstance(result, Verdict) and os.environ.get("GITHUB_ACTIONS") == "true":
            from goldsuite.cli.annotations import annotate

            annotate(result, project)
        self.deliver(warnings(result), self.render(result, style))


def _check_narrowing(result: Result, style: Style) -> None:
    """Only a suite's cases tell which metadata keys it has, so this cannot come before the work."""
    if isinstance(result, Shown) or not (style.by or style.rows):
        return
    from goldsuite.analysis import summary

    summary.check(summary.summaries(result), style.by, style.rows)


class HistoryReport(Destination):
    """The report of `history` or `bisect`, which judge nothing and so have no JUnit form."""

    def __init__(self, format: str | None, output: Path | None, inputs: Iterable[Path]) -> None:
        from goldsuite.reports import histories

        super().__init__(format, output, inputs)
        self.render = histories.named(self.format)

    def send(self, result: History | Bisection) -> None:
        self.deliver(result.warnings, self.render(result, self.style))
