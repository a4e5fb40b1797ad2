"""`goldsuite add`"""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import InputError

if TYPE_CHECKING:
    from goldsuite.workflows.add import NewCase


def add(
    suite: Annotated[str, Argument(metavar="SUITE", autocompletion=options.suite_names)],
    sentence: Annotated[
        str,
        Argument(metavar="SENTENCE", help="In a grammar suite, a leading * marks one to reject."),
    ],
    tags: Annotated[
        list[str] | None,
        Option("--tag", metavar="TAG", help="A rule that the sentence illustrates. Repeatable."),
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Add the answer without asking.")] = False,
) -> None:
    """Run the system on one sentence, and append its answer to the golden."""
    from goldsuite.cli import patches
    from goldsuite.files.disk import shown
    from goldsuite.suites import config
    from goldsuite.workflows.add import NewCase

    new = NewCase(config.find(), suite, sentence, tags or (), terminal.Bars())
    _draw(new)
    if not yes and not _is_confirmed(new, suite):
        terminal.say("Nothing was added.")
        return
    id, patch = new.save()
    for remark in patches.grouped(patch.notes):
        terminal.warn(f"{suite}: {remark}")
    paths = ", ".join(shown(file.path) for file in patch.files)
    wrong = "; the system does not get it right yet" if new.score().penalty else ""
    terminal.say(f"{suite}: added case {id} to {paths}{wrong}")


def _draw(new: "NewCase") -> None:
    from goldsuite.cli.reporting import Destination
    from goldsuite.reports import new_case

    terminal.write(new_case.render(new.score(), Destination(None, None, ()).style))


def _is_confirmed(new: "NewCase", suite: str) -> bool:
    while (reply := _asked(f"\nAdd it to {suite}? [y]es, [e]dit first, [n]o: ")) != "y":
        if reply == "n":
            return False
        if reply == "e":
            _edit(new)
    return True


def _asked(question: str) -> str:
    """The first letter of the reply."""
    terminal.write([question])
    reply = sys.stdin.readline() if sys.stdin else ""
    if not reply:
        terminal.say("")
        raise InputError("there was no reply, so nothing was added", "In a script, give --yes.")
    return reply.strip().lower()[:1]


def _edit(new: "NewCase") -> None:
    from goldsuite.cli.editing import edited

    try:
        new.edit(edited)
    except InputError as error:
        terminal.complain(str(error))
    else:
        _draw(new)


COMMAND = Command(
    add,
    85,
    ('add grammar "The owl sleeps." --tag subject', 'add agreement "*the dogs barks" --yes'),
)
