"""`goldsuite score`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from goldsuite.cli import narrowing, options
from goldsuite.cli.command import Command


def score(
    context: Context,
    gold: Annotated[Path, Argument(metavar="GOLD", help="The references: a file or a folder.")],
    test: Annotated[Path, Argument(metavar="TEST", help="The system's output.")],
    rules: options.Rules = None,
    tags: options.Tags = None,
    where: options.Where = None,
    by: narrowing.By = None,
    rows: narrowing.Rows = None,
    format: options.Format = None,
    output: options.Output = None,
    everything: options.Everything = False,
    ignored: options.Ignored = False,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Score an output file against a golden. Needs no project."""
    from goldsuite.cli.reporting import Report
    from goldsuite.scoring.files import FileOptions, score_files
    from goldsuite.suites.selection import Selection

    selection = Selection(tags or (), where or ())
    reading = FileOptions(
        rules=rules, selection=selection, input_format=input_format, encoding=encoding
    )
    report = Report(format, output, [gold, test, *reading.inputs()], everything, ignored)
    report.narrow(context)
    report.send(score_files(gold, test, reading))


COMMAND = Command(
    score,
    40,
    ("score gold.conllu parsed.conllu", "score gold.tgt parsed.tgt --rules etap --format json"),
)
