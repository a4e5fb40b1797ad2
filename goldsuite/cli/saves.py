"""Noticing the changes that a person makes to a project's files."""

import re
from collections.abc import Iterable
from pathlib import Path

import watchfiles

from goldsuite.cli import terminal
from goldsuite.files.disk import shown
from goldsuite.model.errors import some

_QUIET_MS = 20
"""An editor saves in several steps; so long a pause ends them."""


class Saves:
    """Watching starts when one is made. `output` is the report, which a run writes."""

    def __init__(self, root: Path, inputs: Iterable[Path], output: Path | None) -> None:
        outside = {path.resolve().parent for path in inputs if path.exists()}
        outside = {path for path in outside if not path.is_relative_to(root.resolve())}
        self._output = output and output.resolve()
        self._filter = watchfiles.DefaultFilter(
            ignore_dirs=[*watchfiles.DefaultFilter.ignore_dirs, ".goldsuite", ".ruff_cache"]
        )
        self._batches = watchfiles.watch(
            root,
            *outside,
            watch_filter=self._filter,
            step=_QUIET_MS,
            rust_timeout=_QUIET_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        self._written_by_runs: set[str] | None = None
        """What has changed during every run so far, such as a log or a trained model."""
        next(self._batches)

    def after_a_run(self) -> list[Path]:
        """Wait for a change. One that was made during the run counts, unless runs make it."""
        changed = self._changed()
        patterns = set(map(_pattern, changed))
        if self._written_by_runs is None:
            self._written_by_runs = patterns
        else:
            self._written_by_runs &= patterns
            own = [path for path in changed if _pattern(path) in self._written_by_runs]
            changed = [path for path in changed if path not in own]
            if own and not changed:  # A person may have saved it during each run so far.
                names = some(map(shown, own))
                terminal.tell(f"{names} changed in every run; if that was you, save again.")
        while not changed:
            changed = self._changed()
        return changed

    def _changed(self) -> list[Path]:
        batch = next(self._batches)
        added = {name for change, name in batch if change is watchfiles.Change.added}
        paths = [Path(name) for name in sorted({name for _, name in batch})]
        # A file that came and went, as a temporary one does, has changed nothing.
        lasting = [path for path in paths if path.is_file() or str(path) not in added]
        return [path for path in lasting if path.resolve() != self._output and not path.is_dir()]


def _pattern(path: Path) -> str:
    """The same for logs whose names differ only in a time or a count."""
    return re.sub(r"\d+", "0", str(path))
