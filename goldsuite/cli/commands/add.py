"""`goldsuite add`"""

from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command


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
    from goldsuite.cli import adding
    from goldsuite.suites import config
    from goldsuite.workflows.add import NewCase

    new = NewCase(config.find(), suite, sentence, tags or (), terminal.Bars())
    adding.draw(new)
    if yes or adding.is_confirmed(new, suite):
        terminal.say(adding.saved(new, suite))
    else:
        terminal.say("Nothing was added.")


COMMAND = Command(
    add,
    85,
    ('add grammar "The owl sleeps." --tag subject', 'add agreement "*the dogs barks" --yes'),
)
