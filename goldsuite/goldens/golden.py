"""A suite's golden, open for change: the file that holds each case, or is to hold it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from goldsuite import formats
from goldsuite.files.source import Source
from goldsuite.formats import Format, Part, editing
from goldsuite.formats.editing import Editor, EditRules
from goldsuite.formats.editing.changes import FileChange, changed_meanwhile
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.goldens.patching import Change, Edit, Patch
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.scoring.rules import Rules
from goldsuite.store import transaction
from goldsuite.suites.cases import Cases, read_golden
from goldsuite.suites.config import Project, Suite


def commit(project: Project, changes: Sequence[FileChange]) -> None:
    """Make all of the changes, or raise and make none."""
    if changes:
        transaction.save(project.root, changes)


class Golden:
    """A suite's golden as it is on disk now. `edit_rules` gives those for a kind of editor."""

    def __init__(
        self,
        project: Project,
        suite: Suite,
        rules: Rules,
        edit_rules: Callable[[type[Editor]], EditRules] = lambda _: EditRules(),
    ) -> None:
        if suite.settings.golden is None:
            raise InputError(
                f"{suite.name} is a {suite.task.name} suite, which has no golden",
                "A known failure can be waived instead.",
            )
        self.suite, self.rules, self.edit_rules = suite, rules, edit_rules
        self.path = project.path(suite.settings.golden)
        self.parts: list[Part] = []
        if _holds_something(self.path):
            self.parts = suite.golden_parts(self.path)
        self._files: dict[Path, GoldenFile] = {}

    @cached_property
    def cases(self) -> Cases:
        return read_golden(self.parts, self.suite.task)

    @cached_property
    def _places(self) -> dict[str, tuple[Part, int]]:
        """Each case's file, and its place among that file's records."""
        parts, places = {part.source.name: part for part in self.parts}, {}
        firsts: dict[str, int] = {}
        for index, id in enumerate(self.cases.ids):
            name = self.cases.place(index)[0]
            places[id] = parts[name], index - firsts.setdefault(name, index)
        return places

    def draft(self, case: Case, output: str) -> tuple[str, str]:
        """The case for a person to edit, as the output would leave it if it can, and a suffix."""
        file, index = self._locate(case)
        edit_rules = self.edit_rules(type(file.editor))
        try:
            return file.editor.draft(index, output, edit_rules)
        except InputError:
            return file.editor.draft(index, "", edit_rules)

    def patch(self, changes: Sequence[Change]) -> Patch:
        """As many of the changes as are safe. Raises where a whole file cannot be edited."""
        by_file: defaultdict[GoldenFile, list[tuple[Change, int | None]]] = defaultdict(list)
        for change in changes:
            file, index = (self._home(change), None) if change.added else self._locate(change.case)
            by_file[file].append((change, index))
        patch = Patch()
        for file, placed in by_file.items():
            edit_rules = self.edit_rules(type(file.editor))
            Edit(file, self.suite.task, self.rules, edit_rules, patch).make(placed)
        return patch

    def format_for(self, change: Change) -> Format:
        """That of the file which a new case would go into."""
        return self._home(change).part.format

    def _file(self, part: Part) -> GoldenFile:
        if part.source.path not in self._files:
            self._files[part.source.path] = GoldenFile(part, new=part not in self.parts)
        return self._files[part.source.path]

    def _locate(self, case: Case) -> tuple[GoldenFile, int]:
        if case.id not in self._places:
            raise changed_meanwhile(self.path)
        part, index = self._places[case.id]
        records = self._file(part).editor.records
        if index >= len(records) or records[index].body != case.golden:
            raise changed_meanwhile(part.source.path)
        return self._file(part), index

    def _home(self, change: Change) -> GoldenFile:
        """The file that a new case goes into."""
        for part in self.parts:
            if not part.name or Path(part.name).with_suffix("") == Path(change.file):
                return self._file(part)
        assert change.added
        path, format = self.path, self._new_format(change.added.body)
        whole = Part(Source(path), format)
        is_file = "" in editing.for_part(whole).files(whole)
        if self.parts or (is_file and (path.is_dir() or not path.suffix)):
            path /= change.file + format.suffixes[0] * is_file
            if _holds_something(path):
                cause = "the golden does not read this file, and it would be written over"
                raise Source(path).error(cause, "Move it away.")
        return self._file(Part(Source(path, self.suite.settings.encoding), format))

    def _new_format(self, body: str) -> Format:
        """The one that the settings name, or else that the suffix does, or else the task's own."""
        task = self.suite.task
        if self.suite.settings.format:
            return formats.named(self.suite.settings.format, task.name)
        own = task.container(body).suffix
        for suffix in (self.path.suffix.lower(), own):
            claims = [
                f for f in formats.every(task.name) if f.task == task.name and suffix in f.suffixes
            ]
            if claims:
                return min(claims, key=lambda f: (own not in f.suffixes, f.suffixes.index(suffix)))
        raise InputError(f"no format is known for {self.path.name}", "Set the suite's `format`.")


def _holds_something(path: Path) -> bool:
    if path.is_dir():
        return any(not child.name.startswith(".") for child in path.iterdir())
    return path.exists() and path.stat().st_size > 0
