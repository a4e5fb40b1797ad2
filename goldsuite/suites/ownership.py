"""Which files are a project's own, so that no output takes their place.

The loaded settings tell. Where they cannot be loaded, every string in them is taken for a path:
a project needs its files most while its settings are broken, and a command that needs no project
must not fail over them.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from glob import glob, has_magic
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from goldsuite.files import disk
from goldsuite.files.source import Source
from goldsuite.model.errors import GoldsuiteError, InputError
from goldsuite.suites.groups import PLACEHOLDER

_SETTINGS = "goldsuite.toml"
_PIECE = re.compile(
    r"""\#.*
    | ^[ \t]*\[+[ \t]*(?P<table>systems|suites)\b.*
    | \b(?:task|system)[ \t]*=[ \t]*["'][\w.+-]*["']  # A name, which a folder may share.
    | (?P<quote>["'])(?P<string>.*?)(?:(?P=quote)|$)""",
    re.MULTILINE | re.VERBOSE,
)


def protect_data(output: Path, near: Iterable[Path] = ()) -> None:
    """Refuse an output on or among what a project reads: its settings, data and versions.

    The projects are those that hold the output, the current folder or one of the paths `near`.
    """
    for root in _projects(output, near):
        inputs, patterns = _inputs(root)
        disk.protect([*inputs, root / ".goldsuite/latest"], output)
        if output.is_file() and (holder := _holder(output, inputs)):
            raise _refusal(output, f"write over a file of {disk.shown(holder)}")
        for pattern in patterns:
            if _would_match(output, root, pattern):
                raise _refusal(output, f"write over or add to the files that match {pattern!r}")


def protect_others(
    output: Path, kind: str, is_of_kind: Callable[[Path], bool], near: Iterable[Path] = ()
) -> None:
    """Refuse to replace a file of a project, unless it is empty or of the output's own kind."""
    if disk.is_stream(output) or not output.exists():
        return
    is_empty = output.stat().st_size == 0
    if not is_empty and is_of_kind(output):
        return
    for root in _projects(output, near):
        # Only the text can tell which of a command's arguments are files.
        used = [*root.glob("*.py"), *(root / string for _, string in _strings(root))]
        if _holder(output, used) or (not is_empty and root in _folders_above(output)):
            raise InputError(
                f"this would write over a file of the project that is not {kind}",
                "Choose another place for the output, or delete the file first.",
                disk.shown(output),
            )


def _refusal(output: Path, harm: str) -> InputError:
    cause = f"this would {harm}, which goldsuite reads"
    return InputError(cause, "Choose another place for the output.", disk.shown(output))


def _folders_above(path: Path) -> list[Path]:
    """Those that hold the path as it is spelled, and those that hold what it links to."""
    spelled = [] if ".." in path.parts else list(path.absolute().parents)
    return [folder.resolve() for folder in (*spelled, *path.resolve().parents)]


def _projects(output: Path, near: Iterable[Path]) -> list[Path]:
    places = (output, Path(_SETTINGS), *near)
    folders = dict.fromkeys(folder for place in places for folder in _folders_above(place))
    return [folder for folder in folders if (folder / _SETTINGS).is_file()]


def _inputs(root: Path) -> tuple[list[Path], list[str]]:
    """The files and folders that a project reads, and the patterns by which it finds more."""
    from goldsuite.suites import config

    try:
        project = config.load(root)
    except GoldsuiteError:
        return _guessed_inputs(root)
    patterns = dict.fromkeys(suite.settings.each for suite in project.suites.values())
    return project.inputs(), [pattern.replace("\\", "/") for pattern in patterns if pattern]


def _guessed_inputs(root: Path) -> tuple[list[Path], list[str]]:
    """All that a suite names, and the files that a system names: its folders may be outputs."""
    versions = [path.parent for path in root.glob("reports/*/manifest.json")]
    inputs, patterns = [root / _SETTINGS, *versions], []
    for table, string in _strings(root):
        pattern = string.replace(PLACEHOLDER, "*")
        with suppress(OSError, ValueError):
            if table == "systems":
                found = glob(pattern, root_dir=root) if PLACEHOLDER in string else [string]  # noqa: PTH207
                inputs += [root / name for name in found if (root / name).is_file()]
                continue
            inputs.append(root / string)
            if has_magic(pattern):
                patterns.append(pattern)
                inputs += [root / name for name in glob(pattern, root_dir=root)]  # noqa: PTH207
    return inputs, patterns


def _strings(root: Path) -> Iterator[tuple[str, str]]:
    """Every string of the settings that could be a path, after the kind of table that holds it."""
    text, table = "", ""
    with suppress(InputError):
        text = Source(root / _SETTINGS).text()
    for piece in _PIECE.finditer(text):
        table = piece["table"] or table
        string = (piece["string"] or "").replace("\\", "/")
        with suppress(OSError, ValueError):  # Most strings are no paths at all.
            if not root.is_relative_to((root / string).resolve()):
                yield table, string


def _holder(file: Path, paths: Iterable[Path]) -> Path | None:
    """The path that leads to the file, wherever that lies and through whichever links."""
    for path in paths:
        with suppress(OSError):
            members = path.rglob("*") if path.is_dir() else [path]
            if any(member.is_file() and member.samefile(file) for member in members):
                return path
    return None


def _would_match(output: Path, root: Path, pattern: str) -> bool:
    """Whether the pattern would find the output, or a folder made for it.

    `glob` matches only what exists, so it is asked about a stand-in in an empty folder.
    """
    parts = Path(pattern).parts
    fixed = list(takewhile(lambda part: not has_magic(part), parts))
    wild = "/".join(parts[len(fixed) :])
    with suppress(OSError, ValueError), TemporaryDirectory(prefix="goldsuite-") as folder:
        stand_in = folder / output.resolve().relative_to(root.joinpath(*fixed).resolve())
        stand_in.parent.mkdir(parents=True, exist_ok=True)
        stand_in.touch()
        found = glob(wild, root_dir=folder, recursive=True)  # noqa: PTH207
        return any(stand_in.is_relative_to(Path(folder, name)) for name in found)
    return False
