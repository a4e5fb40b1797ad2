"""Which files are a project's own, so that no output takes their place.

The settings are searched for paths and never loaded: a project needs its files most while its
settings are broken, and a command that needs no project must not fail over them.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from goldsuite import files
from goldsuite.files.source import Source
from goldsuite.model.errors import InputError

_SETTINGS = "goldsuite.toml"
_DATA_KEYS = ("golden", "corpus", "rules", "sqlite", "catalogue")
_COMMENT_OR_STRING = re.compile(r"""#.*|(?:(\w+)[ \t]*=[ \t]*)?(["'])(.*?)(?:\2|$)""", re.MULTILINE)


def protect_data(output: Path, near: Iterable[Path] = ()) -> None:
    """Refuse an output on or among a project's settings, goldens, corpora, rules or versions.

    The projects are those that hold the output, the current folder or one of the paths `near`.
    """
    for root in _projects(output, near):
        data = [path for key, path in _named(root) if key in _DATA_KEYS]
        versions = [path.parent for path in root.glob("reports/*/manifest.json")]
        files.protect([root / _SETTINGS, *data, *versions, root / ".goldsuite/latest"], output)


def protect_others(
    output: Path, kind: str, is_of_kind: Callable[[Path], bool], near: Iterable[Path] = ()
) -> None:
    """Refuse to replace a file of a project, unless it is empty or of the output's own kind."""
    if files.is_stream(output) or not output.exists():
        return
    is_empty = output.stat().st_size == 0
    if not is_empty and is_of_kind(output):
        return
    for root in _projects(output, near):
        if _is_used(output, root) or (not is_empty and root in _folders_above(output)):
            raise InputError(
                f"this would write over a file of the project that is not {kind}",
                "Choose another place for the output, or delete the file first.",
                files.shown(output),
            )


def _folders_above(path: Path) -> list[Path]:
    """Those that hold the path as it is spelled, and those that hold what it links to."""
    spelled = [] if ".." in path.parts else list(path.absolute().parents)
    return [folder.resolve() for folder in (*spelled, *path.resolve().parents)]


def _projects(output: Path, near: Iterable[Path]) -> list[Path]:
    places = (output, Path(_SETTINGS), *near)
    folders = dict.fromkeys(folder for place in places for folder in _folders_above(place))
    return [folder for folder in folders if (folder / _SETTINGS).is_file()]


def _named(root: Path) -> Iterator[tuple[str, Path]]:
    """Every string of the settings as a path, each with its key unless it stands in a list."""
    text = ""
    with suppress(InputError):
        text = Source(root / _SETTINGS).text()
    for key, quote, value in _COMMENT_OR_STRING.findall(text):
        with suppress(OSError, ValueError):  # Most strings are no paths at all.
            path = root / value.replace("\\", "/")
            if quote and not root.is_relative_to(path.resolve()):
                yield key, path


def _is_used(output: Path, root: Path) -> bool:
    """Whether the settings lead to the file, wherever it lies and through whichever links."""
    for path in (*root.glob("*.py"), *(path for _, path in _named(root))):
        with suppress(OSError):
            members = path.rglob("*") if path.is_dir() else [path]
            if any(member.is_file() and member.samefile(output) for member in members):
                return True
    return False
