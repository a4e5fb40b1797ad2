"""Whether a system that runs in a worktree would still use the code of today's tree."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from goldsuite.model.errors import InputError

_ABSOLUTE = re.compile(r"""(?<![\w.}])/[^\s'":;,]+""")


def check_command(command: Sequence[str], root: Path, today: Path) -> None:
    check_paths(command, today)
    for what, path in _found_by_name(command, root):
        _check(what, path, today)


def check_paths(settings: Sequence[str], today: Path) -> None:
    for setting in settings:
        for name in (setting, setting.partition("=")[2], *_ABSOLUTE.findall(setting)):
            if name.startswith("/"):
                _check("the system's settings", Path(name), today)


def _check(what: str, path: Path, today: Path) -> None:
    if _is_todays(path, today.resolve()):
        raise InputError(
            f"at another revision, {what} would still lead to today's {path}",
            "Name the project's files by relative paths, and make the others with `build`.",
        )


def _found_by_name(command: Sequence[str], root: Path) -> Iterator[tuple[str, Path]]:
    from importlib.metadata import entry_points

    if "/" not in command[0] and (program := shutil.which(command[0])):
        yield "the PATH", root / program
    if command[0].rpartition("/")[2].startswith("python") or command[-1].endswith(".py"):
        for folder in filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)):
            yield "PYTHONPATH", root / folder
    scripts = entry_points(group="console_scripts", name=command[0].rpartition("/")[2])
    named = [name for flag, name in pairwise(command) if flag == "-m"]
    for module in [*(script.module for script in scripts), *named]:
        top = module.partition(".")[0]
        at_hand = module in named and ((root / top).is_dir() or (root / f"{top}.py").exists())
        if top.isidentifier() and top != "goldsuite" and not at_hand:
            spec = find_spec(top)
            if spec and spec.has_location and spec.origin:
                yield f"the installed module {top}", Path(spec.origin)


def _is_todays(path: Path, today: Path) -> bool:
    """A virtual environment may lie in the tree, but holds none of its code."""
    try:
        place = path.resolve()
        marks = ("pyvenv.cfg", "conda-meta")
        return place.is_relative_to(today) and not any(
            (folder / mark).exists()
            for folder in place.parents
            if folder != today and folder.is_relative_to(today)
            for mark in marks
        )
    except (OSError, RuntimeError):
        return False
