"""`goldsuite shrink`"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import InputError

if TYPE_CHECKING:
    from goldsuite.suites.config import Project
    from goldsuite.workflows.shrink import ShrunkCases


def shrink(
    case: Annotated[
        str | None, Argument(metavar="CASE", help="Its id, a unique prefix, or its text.")
    ] = None,
    word: Annotated[
        str | None,
        Option("--word", metavar="WORD", help="The fault at this word. Default: the best to cut."),
    ] = None,
    rows: Annotated[
        list[str] | None,
        Option("--list", metavar="NAME=ROW", help="A finding's cases, as in `diff`. Repeatable."),
    ] = None,
    baseline: Annotated[
        str | None,
        Option(
            "--baseline",
            metavar="VERSION",
            autocompletion=options.version_names,
            help="A version or a git revision that must stay right. Default: the gate's.",
        ),
    ] = None,
    suites: options.Suites = None,
    to: Annotated[
        str | None,
        Option(
            "--to",
            metavar="SUITE",
            autocompletion=options.suite_names,
            help="Offer the results for this suite's golden, tagged with their cause.",
        ),
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="With --to, add them without asking.")] = False,
    everything: Annotated[bool, Option("--all", help="Take every case of a long list.")] = False,
    format: options.DocumentFormat = None,
    output: options.Output = None,
) -> None:
    """Find the shortest input on which the system makes the same mistake."""
    from goldsuite.cli.reporting import Destination
    from goldsuite.reports.shrunk import renderer
    from goldsuite.suites import config
    from goldsuite.workflows.shrink import MOST_CASES, shrink, shrink_listed

    _check_flags(case, word, rows, to, yes)
    project = config.find()
    report = Destination(format, output, project.inputs())
    render = renderer(report.format)
    is_stdout_free = report.format == "text" or output is not None
    if to:
        project.one(to)
        if not (yes or is_stdout_free):
            cause = f"--to would ask its questions in the middle of the {report.format}"
            raise InputError(cause, "Give --yes, or send the report to a file with --output.")
    if case is None:
        most = None if everything else MOST_CASES
        found = shrink_listed(project, rows or (), baseline, suites or (), most, terminal.Bars())
    else:
        found = shrink(project, case, word, baseline, suites or (), terminal.Bars())
    report.deliver((), render(found, report.style))
    if to:
        _offer(project, found, to, yes, is_stdout_free)


def _check_flags(
    case: str | None, word: str | None, rows: list[str] | None, to: str | None, yes: bool
) -> None:
    if (case is None) == (not rows):
        cure = "Give one of the two, such as `shrink 18` or `shrink --list kind=head`."
        raise InputError("shrink takes a case, or else --list", cure)
    if word is not None and rows:
        raise InputError("--word picks a fault of one case", "Narrow a list with --list word=WORD.")
    if yes and not to:
        raise InputError("--yes answers the questions of --to", "Give --to SUITE, or leave it out.")


def _offer(project: "Project", found: "ShrunkCases", to: str, yes: bool, on_stdout: bool) -> None:
    from goldsuite.cli import adding
    from goldsuite.workflows.add import KnownSentence, NewCase

    source, target = project.one(found.suite), project.one(to)
    if source.task.name != target.task.name:
        cause = f"{to} is a {target.task.name} suite, and these are {source.task.name} cases"
        raise InputError(cause, "Nothing was added. Name a suite of the same task.")
    say = terminal.say if on_stdout else terminal.tell
    for result in found.results:
        if result.fault is None:
            continue
        outcome = result.answer.outcome if source.system == target.system else None
        try:
            new = NewCase(project, to, found.record(result), (), terminal.Bars(), outcome)
        except KnownSentence as error:
            say(f"{error.cause}: {result.answer.case.text}")
            continue
        if not yes:
            adding.draw(new)
        say(adding.saved(new, to) if yes or adding.is_confirmed(new, to) else "It was not added.")


COMMAND = Command(
    shrink,
    72,
    (
        "shrink 18 --suite news",
        "shrink 18 --word villages --baseline origin/main",
        "shrink --suite news --list 'confusion=attrib taken for adverb' --to grammar",
    ),
)
