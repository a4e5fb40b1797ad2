"""Finding plug-ins by name, and importing each only when it is asked for.

A group is a package, such as `formats`. Each of its modules that sets `PLUGIN` is a plug-in named
after the module, with `-` for `_`. Other distributions add theirs through the entry-point group
`goldsuite.<last part of the package's name>`.
"""

import pkgutil
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from goldsuite.model.errors import InputError, suggest

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint


@cache
def _modules(group: str) -> dict[str, str]:
    package = import_module(f"goldsuite.{group}")
    return {
        module.name.replace("_", "-"): f"{package.__name__}.{module.name}"
        for module in pkgutil.iter_modules(package.__path__)
        if not module.name.startswith("_")
    }


@cache
def _outsiders(group: str) -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    found = entry_points(group=f"goldsuite.{group.rpartition('.')[2]}")
    return {entry.name: entry for entry in found}


def find(group: str, name: str) -> Any | None:
    """The plug-in of that name, or None."""
    if name in _modules(group):
        return getattr(import_module(_modules(group)[name]), "PLUGIN", None)
    return _outsiders(group)[name].load() if name in _outsiders(group) else None


def names(group: str) -> list[str]:
    """Every plug-in's name. This imports the whole group."""
    return sorted(n for n in {*_modules(group), *_outsiders(group)} if find(group, n) is not None)


def load(group: str, name: str, what: str) -> Any:
    """The plug-in of that name. `what` is the word for one of them in the error."""
    if (plugin := find(group, name)) is None:
        raise InputError(f"unknown {what} {name!r}", suggest(name, names(group)))
    return plugin
