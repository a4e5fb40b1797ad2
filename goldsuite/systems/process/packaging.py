"""What a tree's files say of the Python packages in it, without running any of them."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from goldsuite.systems.process.hook.installed import normalised

_DECLARATIONS = ("pyproject.toml", "setup.cfg", "setup.py")
SOURCE_FOLDERS = ("src", "lib", "python", "")
"""Where packages lie, from the folder that declares them."""
_NAME = re.compile(r"""\bname\s*=\s*["']?([\w.-]+)""")
# It is spelled alike in all three kinds of file.
_ENTRY_POINT = re.compile(r"""([\w.-]+)["']?\s*=\s*["']?([\w.]+)\s*:\s*([\w.]+)""")


class Packaging:
    """`files` are relative to `top`."""

    def __init__(self, top: Path, files: Iterable[str]) -> None:
        self._top = top
        self._files = [PurePosixPath(file) for file in files]
        self._declarations = {
            file: (top / file).read_text("utf-8", errors="replace")
            for file in self._files
            if file.name in _DECLARATIONS and (top / file).is_file()
        }

    def projects(self) -> set[str]:
        """The names under which it is installed. A submodule's may be a published library's."""
        return {
            normalised(name)
            for file, text in self._declarations.items()
            if not any((self._top / folder / ".git").exists() for folder in file.parents[:-1])
            for name in (_toml_names(text) if file.suffix == ".toml" else _NAME.findall(text))
        }

    def entry_points(self) -> dict[str, tuple[str, str]]:
        """The module and the function of each, by name."""
        found = (
            entry for text in self._declarations.values() for entry in _ENTRY_POINT.findall(text)
        )
        return {name: (module, function) for name, module, function in found}

    def roots(self) -> list[str]:
        """The folders from which a packaging tool would take packages."""
        folders = sorted({file.parent for file in self._declarations})
        return [str(folder / inner) for folder in folders for inner in SOURCE_FOLDERS]

    def modules(self) -> dict[str, list[str]]:
        """By name: the paths, less `.py`, of the modules and packages that are in no package."""
        sources = [file for file in self._files if file.suffix == ".py"]
        packages = {file.parent for file in sources if file.stem == "__init__"}
        modules = {file.with_suffix("") for file in sources if file.stem != "__init__"}
        roots = set(self.roots())

        def is_root(folder: PurePosixPath) -> bool:
            return str(folder) in roots or folder.name in ("", "src")

        def rank(path: PurePosixPath) -> tuple[bool, bool, int, PurePosixPath]:
            return not is_root(path.parent), path not in packages, len(path.parts), path

        named = defaultdict(list)
        for path in sorted(packages | modules, key=rank):
            if path.name and (path.parent not in packages or is_root(path.parent)):
                named[path.name].append(str(path))
        return dict(named)


def _toml_names(text: str) -> list[str]:
    try:
        data = tomllib.loads(text)
        tables = data.get("project", {}), data.get("tool", {}).get("poetry", {})
        return [str(table["name"]) for table in tables if "name" in table]
    except (ValueError, AttributeError, TypeError):  # A template, which nobody has installed.
        return []
