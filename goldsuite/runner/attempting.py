"""Noting that a run was asked for, before even the project's settings are read."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from goldsuite.model.names import LATEST
from goldsuite.store import attempts
from goldsuite.store.versions import Store
from goldsuite.suites.config import FILE_NAME


def attempting(
    start: Path, suites: Sequence[str] = (), versions: Sequence[str] = (LATEST,)
) -> AbstractContextManager[None]:
    """Unless the body records them anew, these versions are outdated in the project at `start`."""
    folder = start.absolute()
    for root in (folder, *folder.parents) if folder.is_dir() else ():
        if (root / FILE_NAME).is_file():
            return attempts.attempt(Store(root), versions, suites)
    return nullcontext()
