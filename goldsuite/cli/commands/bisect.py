"""`goldsuite bisect`"""

from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command


def bisect(
    good: Annotated[str, Argument(metavar="GOOD", help="A revision from before it got worse.")],
    bad: Annotated[str, Argument(metavar="BAD", help="A later one, at which it is worse.")],
    case: Annotated[str, Option("--case", metavar="ID", help="Its id, or a prefix of that.")],
    changed: Annotated[
        bool, Option("--changed", help="Find where its output changed, for better or worse.")
    ] = False,
    suites: options.Suites = None,
    format: options.HistoryFormat = None,
    output: options.Output = None,
) -> None:
    """Find the first commit at which a case got worse, or at which its output changed."""
    from goldsuite.cli.reporting import HistoryReport
    from goldsuite.suites import config
    from goldsuite.workflows.bisect import bisect

    project = config.find()
    report = HistoryReport(format, output, project.inputs())
    report.send(bisect(project, good, bad, case, suites or (), terminal.Bars(), changed=changed))


COMMAND = Command(
    bisect, 115, ("bisect v2.0 HEAD --case 18", "bisect origin/main HEAD --case 18 --suite news")
)
