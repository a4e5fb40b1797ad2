"""`goldsuite show`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import InputError


def show(
    case: Annotated[
        str | None, Argument(metavar="CASE", help="Its id, a unique prefix, or its text.")
    ] = None,
    versions: Annotated[
        list[str] | None,
        Argument(
            metavar="VERSION",
            autocompletion=options.version_names,
            help="Default: the last run.",
        ),
    ] = None,
    text: Annotated[
        str | None,
        Option("--run", metavar="TEXT", help="Run any text, today and at the revisions named."),
    ] = None,
    suites: options.Suites = None,
    xml: Annotated[
        bool, Option("--xml", help="List the raw XML edits, unscored attributes included.")
    ] = False,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Draw one case: the golden and the outputs side by side."""
    from goldsuite.cli.reporting import Report
    from goldsuite.suites import config
    from goldsuite.workflows.show import show

    if text is not None:
        if xml:
            raise InputError("--xml compares with a golden, and --run has none", "Leave one out.")
        _run(text, [*filter(None, [case]), *(versions or ())], suites or (), format, output)
        return
    if case is None:
        raise InputError("show needs a case", 'Give its id, or try any text with --run "TEXT".')
    if xml and (format or output):
        raise InputError("--xml prints plain text to stdout", "Leave out --format and --output.")
    project = config.find()
    report = Report(format, output, project.inputs(), everything=True)
    shown = show(project, case, versions or (), suites or (), terminal.Bars())
    if not xml:
        report.send(shown, project)
        return
    from goldsuite.tasks.parse.xml_edits import xml_edits

    for score in shown.scores:
        edits = xml_edits(score) or ["no difference"]
        terminal.say("\n  ".join([f"golden → {score.version}", *edits]))


def _run(
    text: str, names: Sequence[str], suites: Sequence[str], format: str | None, output: Path | None
) -> None:
    from goldsuite.cli.reporting import Destination
    from goldsuite.reports.text_answers import renderer
    from goldsuite.suites import config
    from goldsuite.workflows.show import show_run

    project = config.find()
    report = Destination(format, output, project.inputs())
    render = renderer(report.format)
    report.deliver(
        (), render(show_run(project, text, names, suites, terminal.Bars()), report.style)
    )


COMMAND = Command(
    show,
    70,
    (
        "show 18",
        "show 18 v54_1 v54_2 --suite news",
        "show 18 v54_2 --xml",
        'show --run "The owl sleeps." origin/main --suite news',
    ),
)
