"""Noting the files that a revision looks for in vain, and those of today's that it reads."""

from __future__ import annotations

import glob
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

from .trees import STANDARD_LIBRARY, Trees, is_below, is_site, is_source_in

_EVENTS = {"open", "os.listdir", "os.scandir", "glob.glob", "sqlite3.connect"}
_PATH_EVENTS = {"pathlib.Path.glob": "", "pathlib.Path.rglob": "**"}
_SEARCHERS = ("glob", "importlib.metadata")
_HOOK = str(Path(__file__).parent)


class ReadWatcher:
    """It changes nothing that the system sees."""

    def __init__(self, trees: Trees) -> None:
        self._trees = trees
        self._seen: set[tuple[str, str]] = set()
        self._thread = threading.local()

    def install(self) -> None:
        sys.addaudithook(self._audit)
        # `exists` and its kin raise no audit event, and all end in `os.stat`.
        watched: Any = _WatchedStat(self)
        for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if os.stat in abilities:
                abilities.add(watched)
        os.stat = watched

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _PATH_EVENTS:
            folder, pattern = arguments
            self.see("glob.glob", Path(glob.escape(str(folder)), _PATH_EVENTS[event], pattern))
        elif event in _EVENTS and not (event == "open" and arguments[2] & os.O_CREAT):
            self.see(event, arguments[0])

    def see(self, event: str, name: Any) -> None:
        if getattr(self._thread, "is_busy", False):
            return
        self._thread.is_busy = True
        try:
            with suppress(OSError, TypeError, ValueError, RuntimeError):
                self._consider(event, os.path.normpath(Path.cwd() / os.fsdecode(name)))
        finally:
            self._thread.is_busy = False

    def _consider(self, event: str, name: str) -> None:
        trees = self._trees
        if (event, name) in self._seen or is_site(path := Path(name)):
            return
        if event == "open" and trees.is_todays(path.resolve()):
            trees.note("reads", path.resolve())
        elif not is_below(path, trees.then) or _is_pythons_own(event):
            return
        elif event == "open":
            trees.note("opens", path)
        elif not self._is_called_by_the_project():  # Libraries look for much that is optional.
            return
        elif event == "glob.glob":
            trees.note("lists", path)
        elif event in ("os.listdir", "os.scandir"):
            trees.note("lists", Path(glob.escape(name), "*"))
        else:
            trees.note("opens", path)
        self._seen.add((event, name))

    def _is_called_by_the_project(self) -> bool:
        files = (frame.f_code.co_filename for frame in _callers())
        caller = next((file for file in files if not _is_on_the_way(file)), "/")
        return is_source_in(Path(caller).resolve(), self._trees.then)


class _WatchedStat:
    """No function, which would become a method where `os.stat` is kept in a class."""

    def __init__(self, watcher: ReadWatcher) -> None:
        self._watcher = watcher
        self._stat = os.stat
        self.__module__, self.__name__ = "os", "stat"

    def __call__(self, path: Any, **options: Any) -> os.stat_result:
        try:
            return self._stat(path, **options)
        except FileNotFoundError:
            if options.get("dir_fd") is None:
                self._watcher.see("os.stat", path)
            raise

    def __reduce__(self) -> str:
        return "stat"


def _is_on_the_way(file: str) -> bool:
    """Whether code only passes a request on: the standard library's, and the hook's."""
    is_standard = file.startswith(("<frozen", str(STANDARD_LIBRARY))) and not is_site(Path(file))
    return is_standard or file.startswith(_HOOK)


def _callers() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def _is_pythons_own(event: str) -> bool:
    """Whether it is a step of an import, or of a search whose pattern has been noted."""
    is_listing = event in ("os.listdir", "os.scandir")
    for frame in _callers():
        file, function = frame.f_code.co_filename, frame.f_code.co_name
        if not _is_on_the_way(file):
            break
        is_search = frame.f_globals.get("__name__") in _SEARCHERS or function in ("glob", "rglob")
        if file.startswith("<frozen importlib") or (is_listing and is_search):
            return True
    return False
