"""`goldsuite train`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import counted
from goldsuite.tasks.nlu.neural.recipe import Architecture, TrainingRecipe


def train(
    goldens: Annotated[
        list[Path], Argument(metavar="GOLDEN", help="Labelled utterances, in any NLU format.")
    ],
    output: Annotated[Path, Option("--output", metavar="DIR", help="Save the model here.")],
    architecture: Annotated[
        Architecture, Option("--architecture", help="Read both ways, or only forward.")
    ] = Architecture.BILSTM,
    epochs: Annotated[
        int | None,
        Option("--epochs", metavar="N", min=1, help="Default: 12, or more for little data."),
    ] = None,
    seed: Annotated[int, Option("--seed", metavar="N", help="Fixes every random choice.")] = 0,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Train the built-in intent and slot model. Needs the torch extra."""
    from goldsuite.dialtest.training import Reader
    from goldsuite.workflows.train import train

    recipe, read = TrainingRecipe(architecture, seed, epochs), Reader(input_format, encoding)
    size, model = train(goldens, output, recipe, read, terminal.Bars())
    terminal.say(
        f"Trained the {architecture} on {counted(size, 'utterance')} with "
        f"{counted(len(model.intents), 'intent')} and {counted(len(model.labels), 'slot label')}, "
        f"for {counted(model.epochs, 'epoch')}.\n"
        f'A system runs it with: model = "{output.as_posix()}"'
    )


COMMAND = Command(
    train,
    210,
    ("train nlu.yml --output models/v1", "train snips/train --output lstm --architecture lstm"),
)
