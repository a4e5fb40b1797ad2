"""Starting a process in a revision's worktree, so that the revision's own code comes first.

All that it takes lies beside the worktree, so goldsuite's own environment stays as it is.
"""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile

from goldsuite.systems.process import hook
from goldsuite.systems.process.hook.trees import PLAN, Trees, is_source_in
from goldsuite.systems.process.packaging import Packaging

HOLDER_PREFIX = "goldsuite-worktree-"
_CUSTOMISER = "from _goldsuite_hook.startup import start\n\nstart(__file__)\n"
_SCRIPT_BYTES = 4096
# As pip and uv write a console script. What comes first says which Python runs it.
_CONSOLE_SCRIPT = re.compile(
    r"(?P<start>#!.*?\n)(?:import \w+\n)+from (?P<module>[\w.]+) import .*sys\.exit\(.*", re.DOTALL
)


def prepare(today: Path, todays_files: Sequence[str], then: Path, files: Sequence[str]) -> Trees:
    """Lay the hook, its plan and the revision's console scripts beside the worktree `then`."""
    todays, own = Packaging(today, todays_files), Packaging(then, files)
    package = Path(hook.__file__).resolve().parent
    trees = Trees(
        today=today,
        then=then,
        goldsuite=package.parents[2],
        projects=sorted(todays.projects() | own.projects()),
        modules=own.modules(),
        todays_modules=sorted(todays.modules()),
        roots=own.roots(),
    )
    trees.write()
    copy = then.parent / "python" / "_goldsuite_hook"
    shutil.copytree(package, copy, ignore=shutil.ignore_patterns("__pycache__"))
    copy.with_name("sitecustomize.py").write_text(_CUSTOMISER)
    _write_scripts(trees, own.entry_points())
    return trees


def trees_around(root: Path) -> Trees | None:
    """None unless the folder is in a revision's worktree."""
    for folder in root.parents:
        if folder.name.startswith(HOLDER_PREFIX) and (folder / PLAN).exists():
            return Trees.read(folder)
    return None


def as_started(
    command: Sequence[str], root: Path, env: Mapping[str, str | None]
) -> tuple[list[str], dict[str, str | None]]:
    """A command and what is added to its environment. Outside a worktree, they are unchanged."""
    if not (trees := trees_around(root)):
        return list(command), dict(env)
    variables = {**os.environ, **env}
    added = dict(env)
    for name, first in (("PYTHONPATH", "python"), ("PATH", "bin")):
        value = variables.get(name) or (os.defpath if name == "PATH" else "")
        folders = trees.search_path(value.split(os.pathsep)) if value else []
        added[name] = os.pathsep.join([str(trees.then.parent / first), *folders])
    return [_program(command[0], root, trees), *command[1:]], added


def _program(name: str, root: Path, trees: Trees) -> str:
    """A program that is named by its path may be one of a virtual environment's."""
    if "/" not in name:
        return name
    path = Path(os.path.normpath(root / name))
    if path.is_relative_to(trees.then):
        path = trees.in_todays_tree(path)
        if (root / name).exists() or not path.exists() or is_source_in(path, trees.today):
            return name
    return str(_script(trees, path) or path)


def _write_scripts(trees: Trees, entry_points: Mapping[str, tuple[str, str]]) -> None:
    for folder in ("bin", "calls", "scripts"):
        (trees.then.parent / folder).mkdir()
    for name, (module, function) in entry_points.items():
        owner = function.partition(".")[0]
        call = f"import sys\nfrom {module} import {owner}\n"
        call += f"if __name__ == '__main__':\n    sys.exit({function}())\n"
        (trees.then.parent / "calls" / f"{name}.py").write_text(call)
        if (installed := shutil.which(name)) and (script := _script(trees, Path(installed))):
            (trees.then.parent / "bin" / name).symlink_to(script)


def _script(trees: Trees, installed: Path) -> Path | None:
    """An installed console script of the repository's, made to call the revision's entry point."""
    call = trees.then.parent / "calls" / f"{installed.name}.py"
    if not call.exists() or not (found := _CONSOLE_SCRIPT.fullmatch(script_text(installed))):
        return None
    package = found["module"].partition(".")[0]
    if package == "goldsuite" or package not in (*trees.modules, *trees.todays_modules):
        return None
    start = re.sub(r" -[EI]\b", "", found["start"])  # pipx adds one, which would keep the hook out.
    # Under a name of its own first, as another job may be starting the same script.
    with NamedTemporaryFile("w", dir=trees.then.parent / "scripts", delete=False) as file:
        file.write(start + call.read_text())
    written = Path(file.name)
    written.chmod(0o755)
    return written.replace(written.with_name(installed.name))


def script_text(path: Path) -> str:
    """The start of a file that begins with `#!` or is a shell script; else nothing."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            start = file.read(_SCRIPT_BYTES)
    except (OSError, ValueError):
        return ""
    is_script = start.startswith(b"#!") or path.suffix == ".sh"
    return start.decode(errors="replace") if is_script else ""
