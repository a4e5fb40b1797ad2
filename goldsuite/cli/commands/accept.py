"""`goldsuite accept`"""

from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.names import LATEST
from goldsuite.model.text import one_line, printable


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
            help="From an HTML report: refuse unless goldens and outputs are as it showed.",
        ),
    ] = None,
    prune: Annotated[
        bool,
        Option("--prune", help="Only remove the cases of a snapshot that its corpus lacks."),
    ] = False,
) -> None:
    """Write a system's output into the golden, and change nothing else there."""
    from goldsuite.cli import patches
    from goldsuite.suites import config
    from goldsuite.workflows.accept import accept

    if prune:
        if cases or digest is not None or version != LATEST:
            cure = "Leave out --case, --version and --digest, and accept with a second command."
            raise InputError("--prune removes cases, and accepts no output", cure)
        _prune(suite, dry_run)
        return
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


def _prune(suite: str | None, dry_run: bool) -> None:
    from goldsuite.cli import patches
    from goldsuite.files.disk import shown
    from goldsuite.suites import config
    from goldsuite.workflows.accept import prune

    say = terminal.tell if dry_run else terminal.say
    for result in prune(config.find(), suite, dry_run):
        if dry_run:
            patches.show(result.files)
        for warning in result.warnings:
            terminal.warn(f"{result.suite}: {warning}")
        verb = "would remove" if dry_run else "removed"
        places = some(shown(change.path) for change in result.files)
        done = f"{verb} {counted(len(result.cases), 'case')} from {places}"
        say(f"{result.suite}: {done if result.cases else 'nothing to remove'}")
        for case in result.cases:
            say("  " + printable(one_line(f"{case.id}: {case.text}")))


COMMAND = Command(
    accept,
    90,
    (
        "accept",
        "accept news --case 18 --dry-run",
        "accept news --case 7 --case 18 --version v54_2",
        "accept --prune",
    ),
)
