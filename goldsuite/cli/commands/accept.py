"""`goldsuite accept`"""

from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.commands import Command
from goldsuite.model.names import LATEST


def accept(
    suite: Annotated[
        str | None,
        Argument(metavar="SUITE", autocompletion=options.suite_names, help="Default: any."),
    ] = None,
    cases: Annotated[
        list[str] | None,
        Option("--case", metavar="ID", help="Repeatable. Default: all changes in snapshot suites."),
    ] = None,
    version: Annotated[
        str,
        Option(
            "--version",
            metavar="VERSION",
            autocompletion=options.version_names,
            help="Whose outputs to take.",
        ),
    ] = LATEST,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the patch; write nothing.")] = False,
    digest: Annotated[
        str | None,
        Option(
            "--digest",
            metavar="DIGEST",
            help="From an HTML report: refuse unless the outputs are those that it showed.",
        ),
    ] = None,
) -> None:
    """Write a system's output into the golden, and change nothing else there."""
    from goldsuite.cli import patches
    from goldsuite.suites import config
    from goldsuite.workflows.accept import accept

    say = terminal.tell if dry_run else terminal.say
    results = accept(config.find(), suite, cases or (), version, dry_run, terminal.Bars(), digest)
    for result in results:
        patch = result.patch
        if dry_run:
            patches.show(patch.files)
        for remark in patches.grouped(result.skipped):
            terminal.warn(f"{result.suite}: skipped {remark}")
        for remark in patches.grouped(patch.notes):
            terminal.warn(f"{result.suite}: {remark}")
        done = patches.summary(
            "would accept" if dry_run else "accepted", len(patch.done), patch.files
        )
        say(f"{result.suite}: {done if patch.done else 'nothing to accept'}")


COMMAND = Command(
    accept,
    90,
    ("accept", "accept news --case 18 --dry-run", "accept news --case 7 --case 18 --version v54_2"),
)
