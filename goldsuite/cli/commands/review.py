"""`goldsuite review`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.files.disk import shown
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.names import LATEST


def review(
    what: Annotated[
        str | None,
        Argument(
            metavar="SUITE",
            autocompletion=options.suite_names,
            help="Or a file of generated cases. Default: all suites.",
        ),
    ] = None,
    version: Annotated[
        str | None,
        Option(
            "--version",
            metavar="VERSION",
            autocompletion=options.version_names,
            help="Whose outputs to review. Default: latest.",
        ),
    ] = None,
    baseline: Annotated[
        str | None,
        Option(
            "--baseline",
            metavar="VERSION",
            autocompletion=options.version_names,
            help="In evaluation suites, only what changed since this. Default: the gate's.",
        ),
    ] = None,
    again: Annotated[bool, Option("--again", help="Also those rejected before.")] = False,
) -> None:
    """Go through changed cases one by one: accept, reject, skip, waive, edit or grade."""
    from goldsuite.cli.review import screen
    from goldsuite.cli.review.desk import summary
    from goldsuite.cli.review.suites import SuiteDesk
    from goldsuite.cli.review.variants import VariantDesk
    from goldsuite.suites import config
    from goldsuite.workflows.review import SuiteReview, VariantReview

    project = config.find()
    queue: SuiteReview | VariantReview
    if what and what not in project.suites and Path(what).is_file():
        if version or baseline:
            cure = "Leave out --version and --baseline."
            raise InputError("a file of generated cases has no versions", cure)
        queue = VariantReview(project, Path(what), again)
    else:
        queue = SuiteReview(project, what, version or LATEST, baseline, again, terminal.Bars())
    if queue.size:
        screen.check_terminal()
        try:
            with screen.Screen() as opened:
                if isinstance(queue, SuiteReview):
                    SuiteDesk(queue, opened).run()
                else:
                    VariantDesk(queue, opened).run()
        finally:
            changed = f"; changed {some(map(shown, queue.files()))}" if queue.files() else ""
            terminal.say(summary(queue) + changed)
    else:
        terminal.say("Nothing to review.")
    if queue.rejected_before:
        terminal.say(
            f"{counted(queue.rejected_before, 'case')} rejected before; --again shows them."
        )


COMMAND = Command(
    review, 80, ("review", "review news --version v54_2 --baseline v54_1", "review variants.jsonl")
)
