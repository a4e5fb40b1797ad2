"""`goldsuite init`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import InputError, counted


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to start it.")] = Path(),
    demo: Annotated[bool, Option("--demo", help="The demo, with two recorded versions.")] = False,
    golden: Annotated[
        Path | None,
        Option("--golden", metavar="FILE", help="Your own file or folder of references."),
    ] = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Start a project: the demo, or one around your own golden."""
    from goldsuite.cli import understanding
    from goldsuite.workflows import init

    if demo and golden:
        raise InputError("--demo and --golden exclude each other", "Give one of them.")
    if demo:
        init.demo(folder)
        steps = "goldsuite diff v54_1 v54_2\n  goldsuite run\n  goldsuite gate"
    else:
        if started := init.around(folder, golden, input_format, encoding):
            for warning in started.warnings:
                terminal.warn(warning)
            terminal.say(f"{golden} ({started.task}): {counted(started.understood.cases, 'case')}")
            terminal.say("\n".join(understanding.lines(started.understood)))
        wanted = "your system" if golden else "your system and your golden"
        steps = f"edit goldsuite.toml to name {wanted}\n  goldsuite check\n  goldsuite run --as v1"
        if started and started.has_system:
            steps = "goldsuite gate"
    enter = "" if folder.resolve() == Path.cwd() else f"cd {folder}\n  "
    terminal.say(
        f"Started a project {f'in {folder}' if enter else 'here'}. Next:\n  {enter}{steps}"
    )


COMMAND = Command(init, 10, ("init demo --demo", "init --golden treebank/test.conllu"))
