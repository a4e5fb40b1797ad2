"""Whether today's system would run an installed copy of code that has been edited since.

After `pip install .`, an edit reaches no run, so the gate would find no change.
"""

import csv
import filecmp
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from goldsuite.model.errors import InputError
from goldsuite.systems.process.checkout import script_text, trees_around
from goldsuite.systems.process.hook.installed import origin_of
from goldsuite.systems.process.isolation import program_names
from goldsuite.systems.process.packaging import SOURCE_FOLDERS


def check_function_is_current(root: Path) -> None:
    _check(map(Path, sys.path), root, [root])


def check_command_is_current(command: Sequence[str], root: Path) -> None:
    if any("PYTHONPATH=" in word for word in command):
        return
    scripts = [(root / word).parent for word in command if word.endswith(".py")]
    first = [root] if {"-m", "-c"} & {*command} else scripts
    for name in program_names(command):
        on_path = shutil.which(name) or name
        program = root / (name if "/" in name else on_path)
        if program.name.startswith("python") or "python" in script_text(program).partition("\n")[0]:
            _check(program.parent.parent.glob("lib/python*/site-packages"), root, first)


def _check(sites: Iterable[Path], root: Path, first: Sequence[Path]) -> None:
    """`first` are folders in which Python looks before it comes to the `sites`."""
    if trees_around(root):
        return
    named = [Path(name) for name in os.environ.get("PYTHONPATH", "").split(os.pathsep) if name]
    searched = {(root / folder).resolve() for folder in (*first, *named)}
    for info in (info for site in sites for info in site.glob("*.dist-info")):
        origin = origin_of(info)
        if not origin or info.name.startswith("goldsuite-"):
            continue
        is_related = origin.is_relative_to(root.resolve()) or root.resolve().is_relative_to(origin)
        folders = {origin / inner for inner in SOURCE_FOLDERS} - searched
        for source in _edited(info, folders) if is_related else ():
            raise InputError(
                f"{source} has changed since it was installed, so the system would run the old "
                f"copy in {info.parent}",
                f"Install it again, or once and for all with `pip install -e {origin}`.",
            )


def _edited(info: Path, folders: Iterable[Path]) -> Iterator[Path]:
    """One that differs and is older than its copy was rewritten by the installer."""
    if not (record := info / "RECORD").is_file():
        return
    names = [row[0] for row in csv.reader(record.read_text("utf-8").splitlines()) if row]
    for folder in folders:
        for name in names:
            source, copy = folder / name, info.parent / name
            if name.startswith("..") or not (source.is_file() and copy.is_file()):
                continue
            is_newer = source.stat().st_mtime > copy.stat().st_mtime
            if is_newer and not filecmp.cmp(source, copy, shallow=False):
                yield source
