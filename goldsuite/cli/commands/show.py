"""`goldsuite show`"""

from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import InputError


def show(
    case: Annotated[str, Argument(metavar="CASE", help="Its id, a unique prefix, or its text.")],
    versions: Annotated[
        list[str] | None,
        Argument(
            metavar="VERSION",
            autocompletion=options.version_names,
            help="Default: the last run.",
        ),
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


COMMAND = Command(show, 70, ("show 18", "show 18 v54_1 v54_2 --suite news", "show 18 v54_2 --xml"))
