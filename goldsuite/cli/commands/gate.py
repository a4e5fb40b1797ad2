"""`goldsuite gate`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from goldsuite.cli import narrowing, options, terminal
from goldsuite.cli.command import Command
from goldsuite.cli.exits import GateFailed
from goldsuite.model.diffs import Verdict
from goldsuite.model.errors import GoldsuiteError, InputError
from goldsuite.model.names import LATEST


def gate(
    context: Context,
    version: Annotated[
        str | None,
        Argument(
            metavar="VERSION",
            autocompletion=options.version_names,
            help="A recorded version. Default: run the systems now.",
        ),
    ] = None,
    baseline: Annotated[
        str | None,
        Option(
            "--baseline",
            metavar="VERSION",
            autocompletion=options.version_names,
            help="A version or a git revision, instead of each suite's own baseline.",
        ),
    ] = None,
    suites: options.Suites = None,
    tags: options.Tags = None,
    where: options.Where = None,
    cases: options.CaseNames = None,
    jobs: options.Jobs = 1,
    repeat: Annotated[
        int, Option("--repeat", metavar="N", min=1, help="Run N times, and judge all the runs.")
    ] = 1,
    watch: Annotated[
        bool, Option("--watch", help="Run again whenever a file is saved, and show what changed.")
    ] = False,
    by: narrowing.By = None,
    rows: narrowing.Rows = None,
    format: options.Format = None,
    output: options.Output = None,
    everything: options.Everything = False,
) -> None:
    """Guard a release: exit 1 on a regression, and 0 only if every case is accounted for."""
    from goldsuite.cli.reporting import Report
    from goldsuite.cli.unjudged import until_judged
    from goldsuite.gating.gate import gate
    from goldsuite.runner.attempting import attempting
    from goldsuite.suites import config
    from goldsuite.suites.selection import Selection

    selection = Selection(tags or (), where or (), cases or ())

    def judge(project: config.Project) -> Verdict:
        bars = terminal.Bars()
        return gate(project, version, baseline, suites or (), selection, bars, jobs, repeat)

    with until_judged(format, output):
        _check_flags(version, repeat, watch)
        with attempting(Path.cwd(), suites or (), [LATEST] if version is None else []):
            project = config.find()
            report = Report(format, output, project.inputs(), everything)
            report.narrow(context)
            if watch:
                from goldsuite.cli.watching import Watch

                Watch(judge, report, suites or (), selection).run(project)
            verdict = judge(project)
    try:
        report.send(verdict, project, selection)
    except GoldsuiteError as error:
        if verdict.passed:
            raise
        terminal.complain(str(error))  # A regression is the greater news.
    if not verdict.passed:
        raise GateFailed


def _check_flags(version: str | None, repeat: int, watch: bool) -> None:
    if version is not None and repeat > 1:
        cure = f"Leave out one of them, or first run `goldsuite run --as NAME --repeat {repeat}`."
        raise InputError(f"--repeat runs the systems, but {version} is judged as it stands", cure)
    if version is not None and watch:
        cause = f"--watch runs the systems, but {version} is judged as it stands"
        raise InputError(cause, "Leave out one of them.")


COMMAND = Command(
    gate,
    60,
    (
        "gate",
        "gate v54_2 --baseline v54_1",
        "gate --baseline origin/main --output gate.xml",
        "gate --watch",
    ),
)
