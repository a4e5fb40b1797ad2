"""`goldsuite convert`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.model.errors import counted

_TO = (
    "jsonl, seq, bio, rasa, rasa-json, rasa-replies, snips, massive, csv, tsv or xlsx; "
    "for trees, conllu or etap. Default: by the suffix of OUT."
)
_TOOLS = "For calls: move the records' tools to this file. Default for a log: beside OUT."


def convert(
    source: Annotated[Path, Argument(metavar="IN", help="A file or a folder.")],
    output: Annotated[Path, Argument(metavar="OUT", help="The file to write; for seq, a folder.")],
    to: Annotated[str | None, Option("--to", metavar="FORMAT", help=_TO)] = None,
    force: Annotated[bool, Option("--force", help="Replace OUT if it exists.")] = False,
    tools: Annotated[Path | None, Option("--tools", metavar="FILE", help=_TOOLS)] = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Write a golden or answers in another format, and say what it cannot hold."""
    from goldsuite.workflows.convert import convert

    done = convert(
        source, output, to, force=force, input_format=input_format, encoding=encoding, tools=tools
    )
    for warning in done.warnings:
        terminal.warn(warning)
    # OUT may be /dev/stdout.
    report = terminal.say if output.is_dir() or output.resolve().is_file() else terminal.tell
    report(f"Wrote {counted(done.cases, 'case')} to {output} ({done.source} to {done.target}).")
    if done.moved:
        report(done.moved.message)


COMMAND = Command(
    convert,
    200,
    (
        "convert data/nlu.yml golden/bot.jsonl",
        "convert golden/bot.jsonl export/test --to seq",
        "convert log.jsonl golden/agent.jsonl --tools tools.json",
        "convert news.tgt news.conllu --to conllu",
    ),
)
