"""A command line that could not be parsed is still an attempt, if it was meant to run a system."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path


def note_attempt(arguments: list[str]) -> None:
    """Outdate `latest` and the gate's report, so that neither is taken for this attempt's."""
    if arguments[:1] == ["gate"] and (output := _value(arguments, "--output")):
        from goldsuite.cli import unjudged
        from goldsuite.model.diffs import NoVerdict

        cause = NoVerdict("the command line is wrong", "See `goldsuite gate --help`.")
        unjudged.withdraw(cause, _value(arguments, "--format"), Path(output))
    if _meant_a_run(arguments):
        from goldsuite.runner.attempting import attempting

        with attempting(Path.cwd()):
            pass


def _value(arguments: Sequence[str], flag: str) -> str | None:
    words = [part for word in arguments for part in word.split("=", word.startswith("--"))]
    return next((word for before, word in pairwise(words) if before == flag), None)


def _meant_a_run(arguments: Sequence[str]) -> bool:
    command = arguments[0] if arguments else None
    if command == "run":
        return not any(word.partition("=")[0] == "--at" for word in arguments)
    # A word after a flag may be that flag's value, so only another surely names a version.
    names_a_version = any(
        not word.startswith("-") and (not before.startswith("-") or "=" in before)
        for before, word in pairwise(arguments)
    )
    return command == "gate" and not names_a_version
