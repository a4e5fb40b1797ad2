"""`goldsuite rank`"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command


def rank(
    versions: Annotated[
        list[str],
        Argument(
            metavar="VERSION...",
            autocompletion=options.version_names,
            help="Two or more versions or git revisions; with --gold, files.",
        ),
    ],
    suites: options.Suites = None,
    tags: options.Tags = None,
    where: options.Where = None,
    gold: Annotated[
        Path | None, Option("--gold", metavar="GOLD", help="Rank files against this golden.")
    ] = None,
    rules: options.Rules = None,
    format: options.DocumentFormat = None,
    output: options.Output = None,
    everything: options.Everything = False,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Put several systems side by side, and say which differences hold."""
    from goldsuite.cli.reporting import Destination
    from goldsuite.reports import documents, rankings
    from goldsuite.scoring.files import FileOptions
    from goldsuite.suites import config
    from goldsuite.suites.selection import Selection
    from goldsuite.workflows.rank import rank, rank_files

    selection = Selection(tags or (), where or ())
    reading = FileOptions(
        rules=rules, selection=selection, input_format=input_format, encoding=encoding
    )
    reading.check_use(has_gold=gold is not None, has_suites=bool(suites))
    if gold:
        paths = list(map(Path, versions))
        inputs = [gold, *paths, *reading.inputs()]
        ranked = partial(rank_files, gold, paths, reading)
    else:
        project = config.find()
        inputs = project.inputs()
        ranked = partial(rank, project, versions, suites or (), selection, terminal.Bars())
    report = Destination(format, output, inputs)
    render = documents.renderer("rank", report.format, rankings.outline, rankings.fields)
    result = ranked()
    report.deliver(result.warnings, render(result, replace(report.style, everything=everything)))


COMMAND = Command(
    rank, 55, ("rank v1 v2 v3", "rank --gold gold.conllu stanza.conllu udpipe.conllu spacy.conllu")
)
