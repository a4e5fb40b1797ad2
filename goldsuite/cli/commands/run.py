"""`goldsuite run`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from goldsuite.cli import narrowing, options, terminal
from goldsuite.cli.command import Command
from goldsuite.model.names import LATEST


def run(
    context: Context,
    suites: Annotated[
        list[str] | None,
        Argument(metavar="SUITE", autocompletion=options.suite_names, help="Default: all."),
    ] = None,
    version: Annotated[
        str, Option("--as", metavar="VERSION", help="Record the run in reports/VERSION.")
    ] = LATEST,
    force: Annotated[bool, Option("--force", help="Replace outputs that the version has.")] = False,
    from_files: Annotated[
        list[Path] | None,
        Option(
            "--from",
            metavar="FILE",
            help="Record this output file instead of running, or a folder with a file for each "
            "suite. Give it once for each run.",
        ),
    ] = None,
    revision: Annotated[
        str | None,
        Option("--at", metavar="REVISION", help="Run the systems as they were in git. Needs --as."),
    ] = None,
    jobs: options.Jobs = 1,
    cluster: Annotated[
        str | None,
        Option("--cluster", metavar="ADDRESS", help="Run on the workers of this Dask scheduler."),
    ] = None,
    repeat: Annotated[
        int, Option("--repeat", metavar="N", min=1, help="Run N times, and keep every run.")
    ] = 1,
    resume: Annotated[
        bool, Option("--resume", help="Do only what an unfinished run has left.")
    ] = False,
    tags: options.Tags = None,
    where: options.Where = None,
    cases: options.CaseNames = None,
    by: narrowing.By = None,
    rows: narrowing.Rows = None,
    format: options.Format = None,
    output: options.Output = None,
    everything: options.Everything = False,
    ignored: options.Ignored = False,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Run the systems, record their outputs and print the score."""
    from goldsuite.cli.reporting import Report
    from goldsuite.runner.attempting import attempting
    from goldsuite.runner.passes import Workload
    from goldsuite.runner.recording import RunOptions
    from goldsuite.scoring.suites import open_suites
    from goldsuite.suites import config
    from goldsuite.suites.selection import Selection
    from goldsuite.workflows.run import run

    wanted = RunOptions(
        version=version,
        force=force,
        resume=resume,
        revision=revision,
        workload=Workload(
            jobs=jobs, repeat=repeat, cluster=cluster, may_use_cache=version == LATEST
        ),
        from_file=from_files[0] if from_files else None,
        later_files=from_files[1:] if from_files else (),
        input_format=input_format,
        encoding=encoding,
    )
    selection = Selection(tags or (), where or (), cases or ())
    # Picked cases never replace a whole named version, so a refusal must not outdate one.
    replaces = [name for name in wanted.replaces if name == LATEST or not (where or cases)]
    with attempting(Path.cwd(), suites or (), replaces):
        project = config.find()
        inputs = [*project.inputs(), *(from_files or ())]
        report = Report(format, output, inputs, everything, ignored)
        report.narrow(context)
        score = run(open_suites(project, suites or (), selection), wanted, terminal.Bars())
    report.send(score, project, selection)
    for suite in score.suites:
        suite.check_complete()


COMMAND = Command(
    run,
    30,
    (
        "run",
        "run news --as v54_3 --jobs 4",
        "run news --as v54_3 --resume",
        "run news --as v54_3 --from parsed.conllu",
        "run treebanks --as v54_3 --from parsed/",
        "run --as v54_3 --repeat 5",
        "run --as v53 --at v53.0",
    ),
)
