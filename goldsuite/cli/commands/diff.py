"""`goldsuite diff`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from goldsuite.cli import narrowing, options, terminal
from goldsuite.cli.command import Command

_SIDE = "A version or a git revision; with --gold, a file."


def diff(
    context: Context,
    old: Annotated[str, Argument(metavar="OLD", autocompletion=options.version_names, help=_SIDE)],
    new: Annotated[str, Argument(metavar="NEW", autocompletion=options.version_names, help=_SIDE)],
    suites: options.Suites = None,
    tags: options.Tags = None,
    where: options.Where = None,
    cases: options.CaseNames = None,
    gold: Annotated[
        Path | None, Option("--gold", metavar="GOLD", help="Compare two files against this golden.")
    ] = None,
    rules: options.Rules = None,
    by: narrowing.By = None,
    rows: narrowing.Rows = None,
    format: options.Format = None,
    output: options.Output = None,
    everything: options.Everything = False,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Show which cases got better or worse between two versions, and why."""
    from goldsuite.cli.reporting import Report
    from goldsuite.model.case_scores import check_all_ran
    from goldsuite.scoring.files import FileOptions, diff_files
    from goldsuite.suites.selection import Selection

    selection = Selection(tags or (), where or (), cases or ())
    reading = FileOptions(
        rules=rules, selection=selection, input_format=input_format, encoding=encoding
    )
    reading.check_use(has_gold=gold is not None, has_suites=bool(suites))
    if gold:
        report = Report(format, output, [gold, Path(old), Path(new), *reading.inputs()], everything)
        report.narrow(context)
        report.send(diff_files(gold, Path(old), Path(new), reading))
        return
    from goldsuite.suites import config
    from goldsuite.workflows.diff import diff

    project = config.find()
    report = Report(format, output, project.inputs(), everything)
    report.narrow(context)
    result = diff(project, old, new, suites or (), selection, terminal.Bars())
    report.send(result, project, selection)
    for suite in result.suites:
        check_all_ran(suite.name, new, suite.not_run)


COMMAND = Command(
    diff,
    50,
    (
        "diff v54_1 v54_2",
        "diff v54_2 latest --suite news --output diff.html",
        "diff --gold gold.conllu old.conllu new.conllu --rules ud",
    ),
)
