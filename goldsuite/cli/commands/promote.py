"""`goldsuite promote`"""

from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import counted, some


def promote(
    origin: Annotated[
        str,
        Argument(
            metavar="FROM",
            autocompletion=options.suite_names,
            help="A suite, or a reviewed file of generated cases.",
        ),
    ],
    target: Annotated[
        str, Argument(metavar="TO", autocompletion=options.suite_names, help="A regression suite.")
    ],
    version: Annotated[
        str | None,
        Option(
            "--version",
            metavar="VERSION",
            autocompletion=options.version_names,
            help="The version that must get them right. Default: latest.",
        ),
    ] = None,
    tags: options.Tags = None,
    where: options.Where = None,
    cases: options.CaseNames = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the patch; write nothing.")] = False,
) -> None:
    """Copy the cases that now work into a regression suite, so that they stay working."""
    from goldsuite.cli import patches
    from goldsuite.suites import config
    from goldsuite.suites.known import FILE_NAME
    from goldsuite.suites.selection import Selection
    from goldsuite.workflows.promote import promote

    project = config.find()
    selection = Selection(tags or (), where or (), cases or ())
    result = promote(project, origin, target, version, dry_run, terminal.Bars(), selection)
    patch, known = result.patch, result.known
    if dry_run:
        patches.show([*patch.files, *known.files])
    for remark in patches.grouped([(id, error.cause) for id, error in patch.refused.items()]):
        terminal.warn(f"{origin}: skipped {remark}")
    for remark in patches.grouped(patch.notes):
        terminal.warn(f"{origin}: {remark}")
    done = patches.summary("would promote" if dry_run else "promoted", len(patch.done), patch.files)
    left = "not right" if origin in project.suites else "not accepted"
    counts = ((result.duplicates, "already there"), (result.left, left))
    rest = "".join(f"; {number:,} {what}" for number, what in counts if number)
    if patch.files and not patch.done:
        rest += f"; the corpus {'would gain' if dry_run else 'gains'} the texts that it lacked"
    say = terminal.tell if dry_run else terminal.say
    say(f"{origin}: {done if patch.done else 'nothing to promote'}{rest}")
    record, release = ("would record", "would hold") if dry_run else ("recorded", "now holds")
    if known.recorded:
        say(f"{target}: {record} {counted(len(known.recorded), 'known failure')} in {FILE_NAME}")
    if known.mended:
        say(f"{target}: {release} {counted(len(known.mended), 'mended case')} to passing")
    if known.unexcused:
        had = f"{counted(len(known.unexcused), 'case')} that it had already"
        terminal.warn(f"{target}: its gate fails on {had}: {some(known.unexcused)}")


COMMAND = Command(
    promote,
    100,
    (
        "promote news grammar",
        "promote news grammar --version v54_2 --dry-run",
        "promote variants.jsonl assistant-regression",
    ),
)
