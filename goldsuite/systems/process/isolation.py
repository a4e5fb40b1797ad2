"""Whether the settings of a system that runs in a worktree still lead to today's tree.

Python's imports are not judged here, as the hook leads them to the revision's code.
"""

import filecmp
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from goldsuite.git.repository import Repository
from goldsuite.model.errors import InputError
from goldsuite.systems.process.checkout import as_started, script_text, trees_around
from goldsuite.systems.process.hook.installed import InstalledCopies
from goldsuite.systems.process.hook.trees import Trees, is_source_in

_ABSOLUTE = re.compile(r"""(?<![\w.})])/[^\s'":;,]+""")
_STATEMENT = re.compile(r"""(?:^|[;&|(])\s*(?:exec\s+)?([\w.-]+)""")
_PYTHON = re.compile(r"""([\w./-]*\bpython[\d.]*)["']?((?:[ \t]+-[A-Za-z]+\b)*)""")
_OWN_PYTHONPATH = re.compile(r"""\bPYTHONPATH=((?:\$\([^)]*\)|[^\s;])*)""")
_SHELL_FOLDER = re.compile(r".*(?:\$\w+|[)}])/?")
_PROBE = """
import importlib.util, sys
for name in sys.argv[1:]:
    spec = importlib.util.find_spec(name) if name not in sys.modules else None
    if spec and spec.has_location:
        print(name, spec.origin)
"""


def check_command(command: Sequence[str], root: Path, today: Path) -> None:
    trees = trees_around(root)
    check_paths(command, trees.today if trees else today)
    check_programs(command, root, today)


def check_build(command: Sequence[str], root: Path, trees: Trees) -> None:
    """A build may copy from today's tree what git does not hold."""
    for path in _absolute(command):
        if _is_todays(path, trees.today) and trees.at_revision(path.resolve()).exists():
            raise _leads_to_today("`build`", path)
    check_programs(command, root, trees.today)


def check_paths(settings: Sequence[str], today: Path) -> None:
    for path in _absolute(settings):
        if _is_todays(path, today):
            raise _leads_to_today("the system's settings", path)


def check_programs(command: Sequence[str], root: Path, today: Path) -> None:
    trees = trees_around(root)
    started, env = as_started(command, root, {})
    programs = []
    for name in program_names(started):
        if "/" in name:
            programs.append(root / name)
        elif found := shutil.which(name, path=env.get("PATH")):
            programs.append(root / found)
    for program in programs:
        if _is_todays(program, trees.today if trees else today):
            raise _leads_to_today(f"the program {program.name}", program.resolve())
        if trees and not program.is_relative_to(trees.then.parent):
            _check_not_copied(program, trees)
    if trees:
        scripts = [*programs, *(root / word for word in command[1:])]
        for text in (" ".join(started), *map(script_text, scripts)):
            _check_hooked(text, root, trees)


def program_names(command: Sequence[str]) -> list[str]:
    """The command's own, and those in a line that it gives to a shell."""
    is_shell = command[0].endswith("sh")
    lines = [line for flag, line in pairwise(command) if is_shell and re.fullmatch(r"-\w*c", flag)]
    return [command[0], *(name for line in lines for name in _STATEMENT.findall(line))]


def _absolute(settings: Sequence[str]) -> Iterator[Path]:
    for setting in settings:
        for name in (setting, setting.partition("=")[2], *_ABSOLUTE.findall(setting)):
            if name.startswith("/"):
                yield Path(name)


def _is_todays(path: Path, today: Path) -> bool:
    try:
        place = path.resolve()
        # The temporary folder, and so the worktree, may lie in today's tree.
        return is_source_in(place, today.resolve()) and not trees_around(place)
    except (OSError, RuntimeError, ValueError):
        return False


def _leads_to_today(what: str, path: Path) -> InputError:
    return InputError(
        f"at another revision, {what} would still lead to today's {path}",
        "Name the project's files by relative paths, and make the others with `build`.",
    )


def _check_not_copied(program: Path, trees: Trees) -> None:
    """An installer copies a script as it is, but for its first line."""
    if not script_text(program):
        return
    body = program.read_bytes().partition(b"\n")[2]
    for name in Repository.around(trees.today).working_files():
        source, own = trees.today / name, trees.then / name
        is_namesake = program.name in (source.name, source.stem) and source.is_file()
        if not is_namesake or source.read_bytes().partition(b"\n")[2] != body:
            continue
        if not own.is_file() or not filecmp.cmp(source, own, shallow=False):
            raise InputError(
                f"the program {program} is a copy of today's {name}, which has changed since "
                "the revision",
                f"Run {name} by its path from the project's folder.",
            )


def _check_hooked(text: str, root: Path, trees: Trees) -> None:
    """A Python that is kept from PYTHONPATH runs no hook, so ask it what it would import."""
    kept = [value for value in _OWN_PYTHONPATH.findall(text) if "PYTHONPATH" not in value]
    for python, flags in _PYTHON.findall(text):
        deaf = [f"-{flag}" for flag in "IES" if flag in flags]
        if not deaf and not kept:
            continue
        folders = os.environ.get("PYTHONPATH", "")
        if kept:  # A folder that the shell works out is taken for the project's.
            given = kept[-1].replace('"', "").replace("'", "").split(":")
            folders = ":".join(_SHELL_FOLDER.sub("./", folder) for folder in given)
        for name, file in _imported([python, *deaf], folders, root, trees):
            raise InputError(
                f"at another revision, {name} would still be imported from {file}, because "
                f"{f'python {deaf[0]}' if deaf else 'the command'} drops goldsuite's PYTHONPATH",
                "Run Python without -I, -E or -S, and add to the variable in place of replacing "
                'it: PYTHONPATH="lib:$PYTHONPATH".',
            )


def _imported(
    python: Sequence[str], folders: str, root: Path, trees: Trees
) -> Iterator[tuple[str, Path]]:
    """The repository's modules that a Python with no hook finds outside the worktree."""
    names = [name for name in trees.modules if name.isidentifier() and name != "goldsuite"]
    probe = [as_started(python, root, {})[0][0], *python[1:], "-B", "-c", _PROBE, *names]
    env = {**os.environ, "PYTHONPATH": folders}
    try:
        found = subprocess.run(probe, cwd=root, env=env, capture_output=True, input=b"", timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return
    copies = InstalledCopies(trees, [])
    for line in os.fsdecode(found.stdout).splitlines():
        name, _, origin = line.partition(" ")
        file = (root / origin).resolve()
        site = file.parent.parent if file.stem == "__init__" else file.parent
        if name in names and (trees.is_todays(file) or copies.is_copy(name, file, site)):
            yield name, file
