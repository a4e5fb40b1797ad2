"""Putting the hook in place, as the `sitecustomize` of a Python that is starting."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

from .imports import RevisionFinder
from .reads import ReadWatcher
from .trees import Trees


def start(customiser: str) -> None:
    """`customiser` is the file that calls this, in a folder beside the worktree."""
    folder = Path(customiser).parent
    trees = Trees.read(folder.parent)
    sys.path[:] = trees.search_path([entry for entry in sys.path if entry != str(folder)])
    sys.meta_path.insert(0, RevisionFinder(trees))
    ReadWatcher(trees).install()
    # The one that Python would have run, had this not been first on its path.
    if (hidden := PathFinder.find_spec("sitecustomize")) and hidden.loader:
        sys.modules["sitecustomize"] = module = module_from_spec(hidden)
        hidden.loader.exec_module(module)
