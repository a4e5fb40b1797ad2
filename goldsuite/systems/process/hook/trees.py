"""Today's tree and a revision's, as goldsuite and the hook both see them."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import NamedTuple

PLAN, NOTES = "plan.json", "notes.jsonl"
STANDARD_LIBRARY = Path(os.__file__).parent
_SITES = {"site-packages", "dist-packages"}
_MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")


def is_below(path: Path, folder: Path) -> bool:
    return path.parts[: len(folder.parts)] == folder.parts


def is_site(path: Path) -> bool:
    return not _SITES.isdisjoint(path.parts)


def is_source_in(path: Path, tree: Path) -> bool:
    """A virtual environment may lie in a tree, but holds none of its code."""
    if not is_below(path, tree) or is_site(path.relative_to(tree)):
        return False
    inner = [folder for folder in (path, *path.parents) if len(folder.parts) > len(tree.parts)]
    return not any((f / mark).exists() for f in inner for mark in _MARKS_OF_AN_ENVIRONMENT)


class Trees(NamedTuple):
    today: Path
    then: Path
    """The top of the worktree. Its parent holds the plan, the notes and the hook."""
    goldsuite: Path
    """The package that is running, which is today's even where it lies in the repository."""
    projects: list[str]
    """The names of the distributions that either tree declares, normalised."""
    modules: dict[str, list[str]]
    """By name: the revision's modules and packages that are in no package, the likeliest first."""
    todays_modules: list[str]
    """The same names for today's tree."""
    roots: list[str]
    """The revision's folders from which a packaging tool takes packages."""

    @classmethod
    def read(cls, holder: Path) -> Trees:
        today, then, goldsuite, *rest = json.loads((holder / PLAN).read_bytes())
        return cls(Path(today), Path(then), Path(goldsuite), *rest)

    def write(self) -> None:
        (self.then.parent / PLAN).write_bytes(json.dumps(self, default=str).encode())

    def is_todays(self, path: Path) -> bool:
        """Whether a resolved path is part of today's system."""
        spared = self.goldsuite, self.then.parent, STANDARD_LIBRARY
        return not any(is_below(path, one) for one in spared) and is_source_in(path, self.today)

    def at_revision(self, path: Path) -> Path:
        return self.then / path.relative_to(self.today)

    def in_todays_tree(self, path: Path) -> Path:
        return self.today / path.relative_to(self.then)

    def places(self, module: str) -> list[Path]:
        """Where the revision may have a module of this dotted name, less the suffix."""
        parts = tuple(module.split("."))
        paths = [self.then / path for path in self.modules.get(parts[-1], ())]
        return [path for path in paths if path.parts[-len(parts) :] == parts]

    def search_path(self, folders: list[str]) -> list[str]:
        """The folders, each of today's preceded by the revision's."""
        searched = []
        for folder in folders:
            path = Path(folder).resolve()
            is_movable = Path(folder).is_absolute() and path != self.goldsuite.parent
            if is_movable and self.is_todays(path):
                searched.append(str(self.at_revision(path)))
            searched.append(folder)
        return list(dict.fromkeys(searched))

    def note(self, what: str, path: Path | str, module: str = "") -> None:
        """Leave word for goldsuite, which judges it once the run is over."""
        with (self.then.parent / NOTES).open("ab", buffering=0) as notes:
            notes.write(json.dumps([what, str(path), module]).encode() + b"\n")
