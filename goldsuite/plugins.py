"""Finding plug-ins by name, and importing each only when it is asked for.

A plug-in of a group, such as `formats`, is a module that sets `PLUGIN`, in a folder named after the
group. Its name is the module's, with `-` for `_`. One in a task's folder serves that task alone.
Other distributions add theirs through the entry-point group `goldsuite.GROUP`.
"""

from collections.abc import Container, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from goldsuite.model.errors import InputError, suggest

_ROOT = Path(__file__).parent


@cache
def _modules(group: str) -> list[tuple[str, str | None, str]]:
    """The name, task and module of each one that is built in. A task's own come first."""
    if group == "tasks":
        folders = sorted(path.parent.name for path in _ROOT.glob("tasks/*/task.py"))
        return [(name, None, f"goldsuite.tasks.{name}.task") for name in folders]
    found = []
    for pattern in (f"tasks/*/{group}", f"*/{group}", group):
        for folder in sorted(_ROOT.glob(pattern)):
            steps = folder.relative_to(_ROOT.parent).parts
            task = steps[2] if steps[1] == "tasks" else None
            for name in _setting_plugin(folder):
                found.append((name.replace("_", "-"), task, ".".join([*steps, name])))
    return found


def _setting_plugin(folder: Path) -> list[str]:
    """The modules that speak of `PLUGIN`. To import those that serve them would slow the start."""
    modules = {path.stem: path for path in folder.glob("[!_]*.py")}
    packages = {path.parent.name: path for path in folder.glob("[!_]*/__init__.py")}
    sources = modules | packages
    return sorted(name for name, path in sources.items() if b"PLUGIN" in path.read_bytes())


@cache
def _installed() -> Any:
    from importlib.metadata import entry_points

    return entry_points()


@cache
def _entry_points(group: str) -> Any:
    return _installed().select(group=f"goldsuite.{group}")


def every(
    group: str, name: str | None = None, task: str | None = None, but: Container[str] = ()
) -> Iterator[Any]:
    """The plug-ins of that name, or of any, less those that are built in for another task.

    `but` leaves out more, each as `TASK/NAME`.
    """
    for own_name, own_task, module in _modules(group):
        fits = name in (None, own_name) and (task is None or own_task in (None, task))
        fits = fits and f"{own_task}/{own_name}" not in but
        if fits and (plugin := getattr(import_module(module), "PLUGIN", None)):
            yield plugin
    yield from (entry.load() for entry in _entry_points(group) if name in (None, entry.name))


def find(group: str, name: str, task: str | None = None) -> Any | None:
    """The first plug-in of that name, or None."""
    return next(every(group, name, task), None)


def names(group: str, task: str | None = None) -> list[str]:
    """Every plug-in's name. This imports the whole group."""
    listed = {name for name, _, _ in _modules(group)} | _entry_points(group).names
    return sorted(name for name in listed if find(group, name, task))


def load(group: str, name: str) -> Any:
    """The plug-in of that name. Raises `InputError`, with the nearest name, if there is none."""
    if (plugin := find(group, name)) is None:
        what = "report format" if group == "reports" else group.removesuffix("s")
        raise InputError(f"unknown {what} {name!r}", suggest(name, names(group)))
    return plugin
