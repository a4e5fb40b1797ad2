"""Whether a revision had all that its system needs. A crippled baseline excuses a regression."""

import filecmp
import glob
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from goldsuite.git.contents import Hole
from goldsuite.git.repository import Repository, ignored
from goldsuite.model.errors import InputError
from goldsuite.suites.config import SystemSpec
from goldsuite.systems.process.checkout import trees_around
from goldsuite.systems.process.hook.trees import NOTES, Trees, is_source_in

_HOLES = "holes.json"
_WORD = re.compile(r"""[^\s'"=:;,<>|&()]+""")
_BY_PRODUCT = re.compile(
    r"(?:^|/)(?:__pycache__|[^/]*\.(?:egg-info|py[co]|log|swp|bak|orig)|[^/]*~|\.DS_Store"
    r"|\.git\w*|\.goldsuite|\.\w+_cache)(?:/|$)"
)


def keep(holes: Sequence[Hole], trees: Trees) -> None:
    """They are judged after the build, which may fill them."""
    (trees.then.parent / _HOLES).write_text(json.dumps([astuple(hole) for hole in holes]))


def check_filled(root: Path) -> None:
    """Raise `InputError` if a worktree lacks a submodule or an LFS file that today's tree has."""
    if trees := trees_around(root):
        for hole in _open_holes(trees):
            if not hole.is_todays_too:
                raise _unfilled(hole)


def check_run(root: Path, spec: SystemSpec, went_well: bool) -> None:
    """Raise `InputError` if a revision's run did without something, or used something of today's.

    It comes after the run, so that what a system makes for itself, such as a cache, is no lack.
    """
    if not (trees := trees_around(root)):
        return
    wanted: set[Path] = set()
    for what, name, module in _notes(trees):
        path = Path(name)
        if what == "imports":
            _check_import(trees, module, path, went_well)
        elif what == "reads":
            _check_read(trees, path)
        elif what == "opens":
            wanted.add(path)
        elif path != root / "*":  # The project's own folder holds much that is not the system's.
            wanted.update(_matches(trees, path))
    for word in _named_paths(spec, root):
        wanted.update(_matches(trees, root / word))
    for hole in _open_holes(trees):
        if any(path.is_relative_to(trees.then / hole.path) for path in wanted):
            raise _unfilled(hole)
    for path in _ignored(trees, sorted(wanted)):
        raise InputError(
            f"at another revision, the system looks for {path.relative_to(trees.today)}, which "
            "only today's tree has: git ignores it",
            "Commit it, or make or copy it with `build`, or keep it outside the repository.",
        )


def _open_holes(trees: Trees) -> list[Hole]:
    holes = [Hole(*fields) for fields in json.loads((trees.then.parent / _HOLES).read_text())]
    return [hole for hole in holes if hole.is_open(trees.then)]


def _unfilled(hole: Hole) -> InputError:
    if hole.is_submodule:
        return InputError(
            f"the revision has the submodule {hole.path} at {hole.content[:12]}, and no clone on "
            "this machine has that commit",
            "Run `git submodule update --init --recursive`, and `git submodule foreach --recursive "
            "git fetch`, with --unshallow for a shallow one. If it has been removed since, "
            "initialise it once at the revision, or in `build`.",
        )
    return InputError(
        f"at another revision, {hole.path} is a Git LFS pointer whose file is not on this machine",
        "Install Git LFS, and run `git lfs fetch origin REVISION` and `git lfs pull`.",
    )


def _notes(trees: Trees) -> list[list[str]]:
    path = trees.then.parent / NOTES
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in dict.fromkeys(lines)]


def _check_import(trees: Trees, module: str, file: Path, went_well: bool) -> None:
    """A revision may well do without a module that was written later, but not without its own."""
    if file.name.endswith(tuple(EXTENSION_SUFFIXES)) or _is_generated(trees, module, file):
        raise InputError(
            f"at another revision, the module {module} is missing: today's {file} is compiled or "
            "generated, and git does not hold it",
            "Give the system a `build` that makes it in the checkout, such as "
            '["python", "setup.py", "build_ext", "--inplace"]. If it is a copy of a folder with '
            "another name, install that with `pip install -e`.",
        )
    if not went_well:
        raise InputError(
            f"the module {module} exists only today, as {file}: the revision does not have it",
            "Name a revision that has it, or record the baseline with `goldsuite run --as NAME`.",
        )


def _is_generated(trees: Trees, module: str, file: Path) -> bool:
    if trees.is_todays(file):
        return bool(ignored(file.parent, [file.name]))
    spelled = "/" + module.replace(".", "/")
    sources = Repository.around(trees.today).working_files()
    return not any(f"/{s}".endswith((f"{spelled}.py", f"{spelled}/__init__.py")) for s in sources)


def _check_read(trees: Trees, path: Path) -> None:
    if path.parent.name == "__pycache__":  # Python reads that in place of the source.
        path = path.parent.with_name(path.name.partition(".")[0] + ".py")
    own = trees.at_revision(path)
    name = path.relative_to(trees.today).as_posix()
    is_comparable = path.is_file() and own.is_file() and not _BY_PRODUCT.search(name)
    if is_comparable and not filecmp.cmp(path, own, shallow=False):
        raise InputError(
            f"at another revision, the system still reads today's {path}, which has changed since",
            "Name it by a path from the project's folder, in the code and in the environment.",
        )


def _named_paths(spec: SystemSpec, root: Path) -> set[str]:
    """What may be a path or a pattern in a system's command, which may be a line for a shell."""
    commands = spec.kind.commands(spec.settings, root)
    words = [word for command in commands for word in _WORD.findall(" ".join(command))]
    arguments = [argument for command in commands for argument in command[1:]]
    return {*arguments, *(word for word in words if "/" in word or "." in word)} - {"*", "**"}


def _matches(trees: Trees, pattern: Path) -> Iterator[Path]:
    """The pattern, and the places in the worktree of what it finds in today's tree."""
    if pattern.is_relative_to(trees.then) and "\0" not in str(pattern):
        yield pattern
        relative = str(pattern.relative_to(trees.then))
        found = glob.iglob(relative, root_dir=trees.today, recursive=True)  # noqa: PTH207
        yield from (trees.then / name for name in found)


def _ignored(trees: Trees, wanted: Iterable[Path]) -> Iterator[Path]:
    """The files that git ignores in today's tree, at places where the worktree has nothing."""
    lacking: dict[Path, list[str]] = {}
    for path in wanted:
        todays = trees.in_todays_tree(path)
        if _is_lacking(path, todays) and is_source_in(todays, trees.today):
            lacking.setdefault(todays.parent, []).append(todays.name)
    for folder, names in lacking.items():
        for path in (folder / name for name in ignored(folder, names)):
            is_by_product = _BY_PRODUCT.search(path.relative_to(trees.today).as_posix())
            if not is_by_product and is_source_in(path, trees.today):
                yield path


def _is_lacking(path: Path, todays: Path) -> bool:
    """A folder that holds nothing but a `.gitkeep` or a README is as good as none."""
    try:
        if path.is_dir():
            return all(inner.name.startswith((".", "README")) for inner in path.iterdir())
        return not path.exists() and todays.exists()
    except (OSError, ValueError):  # A word of a command need not be a possible path.
        return False
