"""Telling an installed copy of the repository's own code from anyone else's package."""

from __future__ import annotations

import json
import re
from pathlib import Path
from urllib.parse import unquote

from .trees import Trees, is_below, is_site


def normalised(project: str) -> str:
    return re.sub(r"[-_.]+", "_", project).lower()


class InstalledCopies:
    def __init__(self, trees: Trees, folders: list[str]) -> None:
        self._trees = trees
        self._folders = {Path(folder).resolve() for folder in folders}
        """Those in which Python looks by itself."""
        self._ours: dict[Path, list[Path]] = {}
        self._records: dict[Path, str] = {}

    def is_copy(self, name: str, path: Path, site: Path) -> bool:
        """Whether the module or namespace at `path`, found in `site`, came from today's tree."""
        if site not in self._ours:
            self._ours[site] = [info for info in site.glob("*.dist-info") if self._is_ours(info)]
        if any(self._lists(info, path) for info in self._ours[site]):
            return True
        if name not in self._trees.todays_modules and not self._trees.places(name):
            return False
        # What is left is a copy that no installer has recorded. Debian's own packages are such.
        is_package = path.name == "__init__.py" and site in self._folders
        is_pythons = is_below(site, Path("/usr/lib")) or (site / "os.py").exists()
        if is_pythons or not (is_site(site) or is_package):
            return False
        return not self.is_recorded(path, site)

    def is_recorded(self, path: Path, site: Path) -> bool:
        """Whether an installer put it there."""
        return any(self._lists(info, path) for info in site.glob("*.dist-info"))

    def folders_of_origin(self, path: Path, site: Path) -> list[Path]:
        """The folder of today's tree from which a copy was installed, if that is known."""
        origins = [origin_of(info) for info in self._ours.get(site, ()) if self._lists(info, path)]
        return [origin for origin in origins if origin and self._trees.is_todays(origin)]

    def _is_ours(self, info: Path) -> bool:
        origin = origin_of(info)
        if origin and is_below(origin, self._trees.then):
            return False  # The revision's `build` has installed its own.
        if origin and origin.is_dir() and self._trees.is_todays(origin):
            return True
        return normalised(info.name.partition("-")[0]) in self._trees.projects

    def _lists(self, info: Path, path: Path) -> bool:
        if info not in self._records:
            record = info / "RECORD"
            self._records[info] = "\n" + (record.read_text("utf-8") if record.exists() else "")
        entry = path.relative_to(info.parent).as_posix()
        return any(f"\n{entry}{end}" in self._records[info] for end in ",/")


def origin_of(info: Path) -> Path | None:
    """The folder or file that a distribution was installed from (PEP 610)."""
    try:
        url = json.loads((info / "direct_url.json").read_bytes())["url"]
    except (OSError, ValueError, KeyError):
        return None
    local = re.fullmatch(r"file://[^/]*(.+)", url)
    return Path(unquote(local[1])).resolve() if local else None
