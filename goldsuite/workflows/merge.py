"""Merging, case by case, the goldens and corpora that git has left in conflict."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from goldsuite.files.disk import shown
from goldsuite.files.source import Source
from goldsuite.formats import recognition
from goldsuite.formats.editing.changes import FileChange, Packed, content
from goldsuite.formats.editing.editor import editor_of
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.editing.text import Text
from goldsuite.formats.format import Part
from goldsuite.formats.plain_lines import PlainLines
from goldsuite.git.conflicts import Conflicts, MergeSide
from goldsuite.goldens.golden import commit
from goldsuite.goldens.merging.files import MergedFile, merged
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.task import Task
from goldsuite.model.text import TextIds, one_line
from goldsuite.suites.config import Project, Suite

_MARKER = re.compile(r"([<|=>])\1{6}( .*)?")
_WHOSE = {MergeSide.BASE: "the common", MergeSide.OURS: "our", MergeSide.THEIRS: "their"}


@dataclass
class Merged:
    files: dict[Path, MergedFile] = field(default_factory=dict)
    """By the path of the file, or of the folder that its format reads as a whole."""
    left: list[InputError] = field(default_factory=list)
    """What a person must settle."""
    others: list[Path] = field(default_factory=list)
    """The files in conflict that are no golden, corpus or version."""


def merge(project: Project) -> Merged:
    """Write all that can be merged, and tell git of the files in which nothing is left."""
    conflicts = Conflicts(project.root)
    with TemporaryDirectory(prefix="goldsuite-") as folder:
        merger = _Merger(project, conflicts, Path(folder).resolve() / "ours")
        merger.name_versions()
        for suite in project.suites.values():
            merger.merge_golden(suite)
        for suite in project.suites.values():
            merger.merge_corpus(suite)
    commit(project, merger.changes)
    conflicts.mark_resolved(merger.resolved)
    merger.result.others = sorted(merger.waiting)
    return merger.result


class _Merger:
    def __init__(self, project: Project, conflicts: Conflicts, mirror: Path) -> None:
        self._project, self._conflicts, self._mirror = project, conflicts, mirror
        self.waiting = set(conflicts.sides)
        self.result = Merged()
        self.changes: list[FileChange] = []
        self.resolved: list[Path] = []

    def name_versions(self) -> None:
        """Two runs are of two systems, and neither is the merged one, so none is merged."""
        reports = (self._project.root / "reports").resolve()
        inside = (path.relative_to(reports).parts for path in self._under(reports))
        for name in sorted({parts[0] for parts in inside if len(parts) > 1}):
            self.waiting -= self._under(reports / name)
            folder = shown(reports / name)
            cure = (
                f"Record it anew from the merged system: `git rm -rf {folder}`, then "
                f"`goldsuite run --as {name}` and `git add {folder}`. "
                f"Or keep ours: `git rm -rf {folder}`, then `git checkout HEAD -- {folder}`."
            )
            self.result.left.append(InputError(f"both sides recorded the version {name}", cure))

    def merge_golden(self, suite: Suite) -> None:
        if suite.settings.golden is None:
            return
        golden = self._project.path(suite.settings.golden).resolve()
        # A golden may be a file that only lists the others in its folder.
        if not self._under(golden.parent) or not golden.is_relative_to(self._conflicts.top):
            return
        self._check_both_have(golden)
        try:
            for part in suite.golden_parts(self._mirrored(golden)):
                self._merge(part, suite.task)
        except InputError as error:
            self._leave(self._under(golden), f"it cannot be merged: {error.cause}", error.cure)

    def merge_corpus(self, suite: Suite) -> None:
        if suite.settings.corpus is None:
            return
        corpus, task = self._project.path(suite.settings.corpus).resolve(), suite.task
        self._check_both_have(corpus)
        for path in sorted(self._under(corpus)):
            source = Source(self._mirrored(path), suite.settings.encoding)
            is_plain = task.inputs.corpus or path.suffix.lower() == ".txt"
            format = None if is_plain else recognition.recognise(source, task.name)
            is_own = format and format.task == task.name
            self._merge(Part(source, format if format and is_own else PlainLines(task.name)), task)

    def _under(self, path: Path) -> set[Path]:
        return {waiting for waiting in self.waiting if waiting.is_relative_to(path)}

    def _leave(self, paths: set[Path], cause: str, cure: str) -> None:
        self.result.left += (InputError(cause, cure, shown(path)) for path in sorted(paths))
        self.waiting -= paths

    def _check_both_have(self, path: Path) -> None:
        both = {MergeSide.OURS, MergeSide.THEIRS}
        self._leave(
            {file for file in self._under(path) if not both <= self._conflicts.sides[file]},
            "one side removed or moved the file, and the other changed it",
            "Keep it with `git add`, or remove it with `git rm`.",
        )

    def _mirrored(self, path: Path) -> Path:
        """The path in a tree that has our side of each conflict, where formats can be told."""
        if not self._mirror.exists():
            self._fill(self._conflicts.top, self._mirror)
        return self._mirror / path.relative_to(self._conflicts.top)

    def _fill(self, folder: Path, copy: Path) -> None:
        sides = self._conflicts.sides
        copy.mkdir()
        for child in folder.iterdir():
            if child in sides:
                with suppress(InputError):  # A submodule has no content.
                    if ours := self._conflicts.content(child, MergeSide.OURS):
                        (copy / child.name).write_bytes(ours)
            elif child.is_dir() and any(path.is_relative_to(child) for path in sides):
                self._fill(child, copy / child.name)
            else:
                (copy / child.name).symlink_to(child)

    def _real(self, mirrored: Path) -> Path:
        return self._conflicts.top / mirrored.relative_to(self._mirror)

    def _merge(self, part: Part, task: Task) -> None:
        place = self._real(part.source.path)
        read = [part.source.path, *part.format.companions(part.source)]
        own = [self._real(path) for path in read if path.is_relative_to(self._mirror)]
        if not any(map(self._under, own)):
            return
        try:
            paths = {name: self._real(path) for name, path in editor_of(part).files(part).items()}
            if self.waiting.isdisjoint(paths.values()):
                return
            versions = [self._version(part, paths, side) for side in MergeSide]
            found = merged(task, *versions)
            now = {name: content(path) or b"" for name, path in paths.items()}
            for name, path in paths.items():
                _check_untouched(name, now[name], versions, found, path in self.waiting)
        except InputError as error:
            files = {file for path in own for file in self._under(path)}
            self._leave(files, f"it cannot be merged: {error.cause}", error.cure)
            return
        self.waiting -= set(paths.values())
        self.changes += (
            FileChange(path, Packed.of(now[name] if path.exists() else None), Packed.of(data))
            for name, path in paths.items()
            if (data := found.contents[name]) != now[name]
        )
        self.result.files[place] = found
        left = list(_unsettled(found, task, place))
        self.result.left += left
        if not left:
            self.resolved += (p for name, p in paths.items() if found.contents[name] or p.exists())

    def _version(self, part: Part, paths: Mapping[str, Path], side: MergeSide) -> GoldenFile:
        contents = {name: self._conflicts.content(p, side) or b"" for name, p in paths.items()}
        try:
            file = GoldenFile(part, new=not any(contents.values()), contents=contents)
            for record in file.editor.records:
                if record.error:
                    raise record.error.at(None, record.line)
        except InputError as error:
            line = f", on line {error.line}" if error.line else ""
            cause = f"in {_WHOSE[side]} version{line}, {error.cause}"
            raise InputError(cause, "Merge it by hand, then `git add` it.") from None
        return file


def _check_untouched(
    name: str, now: bytes, versions: Sequence[GoldenFile], found: MergedFile, is_marked: bool
) -> None:
    """Raise if somebody has begun to settle a file, since that work would be lost.

    Git puts no markers in one that it merged itself, or takes for binary, as it does UTF-16.
    """
    _, ours, _ = versions
    source = ours.part.source
    if now in (ours.contents[name], found.contents[name]):
        return

    def lines(data: bytes) -> set[str]:
        return set(Text(source.path, source.encoding, data).plain.split("\n"))

    new = lines(now).difference(*(lines(version.contents[name]) for version in versions))
    markers = set(filter(_MARKER.fullmatch, new))
    if (is_marked and not markers) or new - markers - lines(found.contents[name]):
        raise InputError(
            "it has been edited since git left it in conflict",
            "Finish it and `git add` it, or start again with `git checkout --merge` on it.",
        )


def _unsettled(found: MergedFile, task: Task, path: Path) -> Iterator[InputError]:
    name = shown(path)
    if found.contested:
        named = dict.fromkeys(_named(record, task) for record in found.contested)
        head = f"both sides changed {counted(len(named), 'case')} differently:"
        cause = "\n  ".join([head, *named])
        yield InputError(
            cause, f"Choose between the conflict markers, then `git add {name}`.", name
        )
    if found.lost_lines:
        lines = some(map(repr, found.lost_lines), 3)
        cause = f"their side also has lines for which there is no safe place: {lines}"
        cure = f"Put them in by hand, then `git add {name}`. `git show :3:./{name}` has their file."
        yield InputError(cause, cure, name)


def _named(record: Record, task: Task) -> str:
    id = record.id or TextIds.hashed(task.inputs.identity(record.text, record.context))
    return f"{id}: {one_line(record.text)[:80]}"
