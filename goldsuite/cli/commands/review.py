"""`goldsuite review`"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.files.disk import shown
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.names import LATEST

if TYPE_CHECKING:
    from goldsuite.cli.review.desk import Desk
    from goldsuite.cli.review.screen import Screen
    from goldsuite.goldens.queue import Review
    from goldsuite.scoring.suites import OpenSuite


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
            help="Only what changed since this, where a mode has one. Default: the gate's.",
        ),
    ] = None,
    again: Annotated[bool, Option("--again", help="Also those rejected before.")] = False,
) -> None:
    """Go through changed cases one by one: accept, reject, skip, waive, edit, grade or choose."""
    from goldsuite.cli.review.pairs import PairDesk, standing
    from goldsuite.cli.review.suites import SuiteDesk
    from goldsuite.cli.review.variants import VariantDesk
    from goldsuite.goldens.pairwise import PairReview
    from goldsuite.scoring.suites import open_suite
    from goldsuite.suites import config
    from goldsuite.workflows.review import SuiteReview, VariantReview

    project = config.find()
    if what and what not in project.suites and Path(what).is_file():
        if version or baseline:
            cure = "Leave out --version and --baseline."
            raise InputError("a file of generated cases has no versions", cure)
        variants = VariantReview(project, Path(what), again)
        _go_through(variants, partial(VariantDesk, variants))
        _tell_of_rejected(variants.rejected_before)
        return
    chosen = project.select([what] if what else [])
    pairwise = [suite for suite in chosen if suite.settings.mode == "pairwise"]
    if len(pairwise) < len(chosen):
        queue = SuiteReview(project, what, version or LATEST, baseline, again, terminal.Bars())
        _go_through(queue, partial(SuiteDesk, queue))
        _tell_of_rejected(queue.rejected_before)
        if queue.current is not None:
            return
    for declared in pairwise:
        suite = open_suite(project, declared)
        if len(chosen) > 1 and not _has(suite, version or LATEST):
            continue
        pairs = PairReview(suite, version or LATEST, baseline, terminal.Bars())
        if pairs.size or len(pairwise) == len(chosen):
            _go_through(pairs, partial(PairDesk, pairs))
            terminal.say(f"{suite.name}: {standing(pairs)}")


def _has(suite: "OpenSuite", version: str) -> bool:
    """Among several suites, one that was not run is passed over."""
    from goldsuite.runner import versions

    return versions.recorded(suite, version, terminal.Bars()) is not None


def _go_through(queue: "Review", desk: Callable[["Screen"], "Desk"]) -> None:
    from goldsuite.cli.review import screen
    from goldsuite.cli.review.desk import summary

    if not queue.size:
        terminal.say("Nothing to review.")
        return
    screen.check_terminal()
    try:
        with screen.Screen() as opened:
            desk(opened).run()
    finally:
        changed = f"; changed {some(map(shown, queue.files()))}" if queue.files() else ""
        terminal.say(summary(queue) + changed)


def _tell_of_rejected(cases: int) -> None:
    if cases:
        terminal.say(f"{counted(cases, 'case')} rejected before; --again shows them.")


COMMAND = Command(
    review, 80, ("review", "review news --version v54_2 --baseline v54_1", "review variants.jsonl")
)
