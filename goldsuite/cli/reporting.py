"""Sending a result where, and in the format that, the flags ask."""

import sys
from collections.abc import Iterable
from pathlib import Path

from goldsuite import files, reports
from goldsuite.cli import terminal
from goldsuite.model.diffs import Result, warnings

_BY_SUFFIX = {".json": "json", ".md": "markdown", ".html": "html", ".xml": "junit"}


class Report:
    """Made before the work, so that a wrong flag is found before a night's run, not after."""

    def __init__(
        self,
        format: str | None,
        output: Path | None,
        inputs: Iterable[Path],
        everything: bool = False,
        ignored: bool = False,
    ) -> None:
        self.render = reports.named(
            format or _BY_SUFFIX.get(output.suffix if output else "", "text")
        )
        self.output = output
        if output:
            files.protect(inputs, output)
        colour = output is None and terminal.has_colour(sys.stdout)
        self.style = reports.Style(
            everything=everything, ignored=ignored, colour=colour, width=terminal.width()
        )

    def send(self, result: Result) -> None:
        for warning in warnings(result):
            terminal.warn(warning)
        pieces = self.render(result, self.style)
        if self.output is None:
            terminal.write(pieces)
            return
        with files.replacing(self.output) as file:
            file.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
