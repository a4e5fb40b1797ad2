"""`goldsuite coverage`"""

from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command


def coverage(
    suites: Annotated[
        list[str] | None,
        Argument(
            metavar="[SUITE...]",
            autocompletion=options.suite_names,
            help="Default: all that have an inventory.",
        ),
    ] = None,
    version: Annotated[
        str | None,
        Option(
            "--version",
            metavar="VERSION",
            autocompletion=options.version_names,
            help="The version whose failures count. Default: the last one run.",
        ),
    ] = None,
    format: options.DocumentFormat = None,
    output: options.Output = None,
) -> None:
    """List the rules that no case illustrates, and those whose cases all fail."""
    from goldsuite.cli.reporting import Destination
    from goldsuite.reports import documents
    from goldsuite.reports.coverage import fields, outline
    from goldsuite.suites import config
    from goldsuite.workflows.coverage import coverage

    project = config.find()
    report = Destination(format, output, project.inputs())
    render = documents.renderer("coverage", report.format, outline, fields)
    result = coverage(project, suites or (), version, terminal.Bars())
    warnings = [f"{suite.name}: {text}" for suite in result for text in suite.warnings]
    report.deliver(warnings, render(result, report.style))


COMMAND = Command(coverage, 105, ("coverage", "coverage grammar --version v54_1 --format json"))
