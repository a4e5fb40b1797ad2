"""`goldsuite history`"""

from typing import Annotated

from typer import Option

from goldsuite.cli import narrowing, options, terminal
from goldsuite.cli.command import Command


def history(
    case: Annotated[
        str | None,
        Option("--case", metavar="ID", help="One case, and the commits that changed its golden."),
    ] = None,
    suites: options.Suites = None,
    by: narrowing.By = None,
    format: options.HistoryFormat = None,
    output: options.Output = None,
) -> None:
    """Show the penalty and the metrics of every recorded version."""
    from goldsuite.cli.reporting import HistoryReport
    from goldsuite.suites import config
    from goldsuite.workflows.history import history

    project = config.find()
    report = HistoryReport(format, output, project.inputs())
    report.send(history(project, suites or (), case, terminal.Bars(), by or ()))


COMMAND = Command(
    history, 110, ("history", "history --suite news --by length", "history --case 18 --suite news")
)
