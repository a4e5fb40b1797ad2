"""`goldsuite compare`"""

from typing import Annotated

from typer import Argument

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command


def compare(
    versions: Annotated[
        list[str],
        Argument(
            metavar="VERSION...",
            autocompletion=options.version_names,
            help="Versions or git revisions. One will do where several suites are compared.",
        ),
    ],
    suites: options.Suites = None,
    format: options.DocumentFormat = None,
    output: options.Output = None,
) -> None:
    """Test whether search engines, or versions of one, differ in their failure rates."""
    from goldsuite.cli.reporting import Destination
    from goldsuite.reports import contrasts, documents
    from goldsuite.suites import config
    from goldsuite.workflows.compare import compare

    project = config.find()
    report = Destination(format, output, project.inputs())
    render = documents.renderer("compare", report.format, contrasts.outline, contrasts.fields)
    result = compare(project, versions, suites or (), terminal.Bars())
    report.deliver(result.warnings, render(result, report.style))


COMMAND = Command(
    compare, 120, ("compare v1 v2 v3", "compare latest --suite solr --suite opensearch")
)
