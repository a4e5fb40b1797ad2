"""`goldsuite retrain`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.dialtest.plan import REPEAT
from goldsuite.model.errors import InputError, counted

_GENERATED = "From generate. Variants of the --test cases become the transformed test set."


def retrain(
    golden: Annotated[Path, Argument(metavar="GOLDEN", help="The original training data.")],
    generated: Annotated[list[Path], Argument(metavar="VARIANTS", help=_GENERATED)],
    output: Annotated[
        Path, Option("--output", metavar="PATH", help="The new model's folder, or the export.")
    ],
    test: Annotated[
        Path | None, Option("--test", metavar="GOLDEN", help="Held-out cases to measure on.")
    ] = None,
    model: Annotated[
        Path | None,
        Option("--model", metavar="DIR", help="The model before. Default: one is trained."),
    ] = None,
    to: Annotated[
        str | None,
        Option("--to", metavar="FORMAT", help="Do not train: export the data in this format."),
    ] = None,
    repeat: Annotated[
        int, Option("--repeat", metavar="N", min=1, help="Seeds to train, before and after.")
    ] = REPEAT,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Train the built-in model on a golden and its variants, or export them for another."""
    from goldsuite.dialtest.training import Reader
    from goldsuite.reports import dialtest
    from goldsuite.reports.style import Style
    from goldsuite.workflows.retrain import Sources, export, retrain

    sources = Sources(golden, generated, test, Reader(input_format, encoding))
    if to and model:
        raise InputError("--to exports the data, and runs no --model", "Keep one of the two.")
    if to:
        written = export(sources, to, output, terminal.Bars())
        terminal.say(f"Wrote {counted(written, 'utterance')} to {output}.")
        return
    result = retrain(sources, model, output, terminal.Bars(), repeat)
    terminal.write([dialtest.retraining(result, Style(colour=terminal.has_colour(sys.stdout)))])


COMMAND = Command(
    retrain,
    230,
    (
        "retrain train.yml more.jsonl hard.jsonl --test test.yml --model v1 --output v2",
        "retrain train.yml more.jsonl --to rasa --output augmented.yml",
    ),
)
