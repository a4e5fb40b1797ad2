"""Importing the revision's module wherever Python would import today's."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

from .installed import InstalledCopies
from .trees import Trees, is_below

_STAMPS = ("_version", "__version__")
"""Modules that a packaging tool writes, with a version's number and no behaviour."""


class RevisionFinder:
    """The first of `sys.meta_path`. It sees what the others find, however that was installed."""

    def __init__(self, trees: Trees) -> None:
        self._trees = trees
        self._copies = InstalledCopies(trees, sys.path)
        self._replaced: dict[str, list[str]] = {}
        """For each package that comes from the revision, the folders of today's."""
        self._thread = threading.local()

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] == "goldsuite" or getattr(self._thread, "is_busy", False):
            return None
        self._thread.is_busy = True
        try:
            return self._find(name, path, target)
        finally:
            self._thread.is_busy = False

    def _find(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None
    ) -> ModuleSpec | None:
        finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
        found = next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
        if found is None:
            return self._not_installed(name, path)
        if found.origin and found.has_location:
            return self._module(name, found, Path(found.origin))
        if found.submodule_search_locations and not found.origin:
            return self._namespace(name, found, list(found.submodule_search_locations))
        return found

    def _module(self, name: str, found: ModuleSpec, origin: Path) -> ModuleSpec:
        file = origin.resolve()
        site = _site(name, file, found.submodule_search_locations is not None)
        if is_below(file, self._trees.then):
            return found
        if self._trees.is_todays(file) and not self._copies.is_recorded(file, site):
            own = self._in_same_place(name, file, found) or self._by_name(name, [])
        elif self._copies.is_copy(name, file, site):
            own = self._by_name(name, self._copies.folders_of_origin(file, site))
        else:
            return found
        if own:
            self._replaced[name] = list(found.submodule_search_locations or ())
            return own
        if self._lacks(name, found):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return found

    def _in_same_place(self, name: str, file: Path, found: ModuleSpec) -> ModuleSpec | None:
        own = self._trees.at_revision(file)
        if own.is_file():
            return spec_from_file_location(name, own)
        is_package = found.submodule_search_locations is not None
        return _first(name, [own.parents[int(is_package)]])

    def _by_name(self, name: str, origins: list[Path]) -> ModuleSpec | None:
        """The layout may have changed, and a copy does not say where each file lay."""
        places = self._trees.places(name)
        preferred = [self._trees.at_revision(origin) for origin in origins]
        places.sort(key=lambda place: not any(is_below(place, folder) for folder in preferred))
        return _first(name, [place.parent for place in places])

    def _namespace(self, name: str, found: ModuleSpec, folders: list[str]) -> ModuleSpec:
        """Others may share a namespace, so the revision's folders go before today's, which stay."""
        searched = self._trees.search_path(folders)
        for folder in (Path(folder).resolve() for folder in folders):
            site = _site(name, folder, is_package=False)
            if self._trees.is_todays(folder) or self._copies.is_copy(name, folder, site):
                if package := self._in_roots(name):  # It had an __init__.py then.
                    return package
                own = [Path(self._trees.then, root, *name.split(".")) for root in self._trees.roots]
                searched = [str(path) for path in own if path.is_dir()] + searched
        if searched != folders:
            found.submodule_search_locations = list(dict.fromkeys(searched))
        return found

    def _in_roots(self, name: str) -> ModuleSpec | None:
        roots = [self._trees.then / root for root in self._trees.roots]
        depth = name.count(".")
        places = [place for place in self._trees.places(name) if place.parents[depth] in roots]
        return _first(name, [place.parent for place in places])

    def _not_installed(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """It has been renamed since, or only today's tree has it, or nobody does."""
        if path is None and (own := self._in_roots(name)):
            return own
        trees, parent = self._trees, name.rpartition(".")[0]
        folders = [Path(folder) for folder in self._replaced.get(parent, ())]
        for folder in (Path(folder).absolute() for folder in path or sys.path):
            if is_below(folder, trees.then):
                folders.append(trees.in_todays_tree(folder))
        if parent and (outer := self._replaced.get(name.partition(".")[0])):
            folders += [Path(folder, *name.split(".")[1:-1]) for folder in outer]
        todays = _first(name, folders)
        return None if todays is None or self._lacks(name, todays) else todays

    def _lacks(self, name: str, todays: ModuleSpec) -> bool:
        """Whether the revision must do without a module that only today's system has."""
        if name.rpartition(".")[2] in _STAMPS:
            return False
        self._trees.note("imports", str(todays.origin), name)
        return True


def _site(name: str, path: Path, is_package: bool) -> Path:
    """The folder from which a module's dotted name is spelled."""
    return path.parents[min(name.count(".") + is_package, len(path.parents) - 1)]


def _first(name: str, folders: Iterable[Path]) -> ModuleSpec | None:
    """A module or a package, but no namespace, which any folder would be."""
    found = PathFinder.find_spec(name, [str(folder) for folder in folders])
    return found if found and found.origin else None
