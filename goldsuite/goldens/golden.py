"""A suite's golden, open for change: the file that holds each case, or is to hold it."""

import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from goldsuite.files.source import Source
from goldsuite.formats import alternatives
from goldsuite.formats.editing.changes import FileChange, changed_meanwhile
from goldsuite.formats.editing.editor import Editor, EditRules, editor_of
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.editing.sections import Sections
from goldsuite.formats.format import Format, Part
from goldsuite.formats.lookup import format_named, formats_of
from goldsuite.goldens import removing
from goldsuite.goldens.patching import CaseChange, FileEdit, Patch
from goldsuite.model.cases import Alternative, Case
from goldsuite.model.errors import InputError
from goldsuite.model.progress import counting_cases
from goldsuite.scoring.rules import Rules
from goldsuite.store import transaction
from goldsuite.suites.cases import Cases, read_golden
from goldsuite.suites.config import Project, Suite

_END = sys.maxsize
"""As the line of a change: after the last."""


def commit(project: Project, changes: Sequence[FileChange]) -> None:
    """Make all of the changes, or raise and make none."""
    if changes:
        transaction.save(project.root, changes)


class GoldenFiles:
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

    @cached_property
    def cases(self) -> Cases:
        return read_golden(self.parts, self.suite.task)

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {id: index for index, id in enumerate(self.cases.ids)}

    @cached_property
    def _firsts(self) -> dict[str, tuple[Part, int]]:
        """By a file's name, its part and the index of its first case."""
        parts, firsts = {part.source.name: part for part in self.parts}, {}
        for index in reversed(range(len(self.cases))):
            name, _ = self.cases.place(index)
            firsts[name] = parts[name], index
        return firsts

    def draft(self, case: Case, output: str) -> tuple[str, str]:
        """The case for a person to edit, as the output would leave it if it can, and a suffix."""
        part, line = self._place(case)
        sections = Sections(part)
        number = sections.holding(line)
        file = sections.open(number)
        index = self._index_in(file, sections.first_lines[number], case)
        edit_rules = self.edit_rules(type(file.editor))
        try:
            return file.editor.draft(index, output, edit_rules)
        except InputError:
            return file.editor.draft(index, "", edit_rules)

    def patch(self, changes: Sequence[CaseChange]) -> Patch:
        """As many of the changes as are safe. Raises where a whole file cannot be edited."""
        return self.patch_each(range(len(changes)), changes.__getitem__)

    def patch_each(
        self, numbers: Iterable[int], change_of: Callable[[int], CaseChange], by_case: bool = False
    ) -> Patch:
        """`patch`, for changes that are made on demand. Only one section's are held at a time."""
        parts: dict[Path, Part] = {}
        lines: defaultdict[Path, dict[int, int]] = defaultdict(dict)
        for number in numbers:
            change = change_of(number)
            part, line = (self._home(change), _END) if change.added else self._place(change.case)
            parts.setdefault(part.source.path, part)
            lines[part.source.path][number] = line
        patch = Patch(lines={} if by_case else None)
        for path, part in parts.items():
            sections = Sections(part, new=part not in self.parts)
            patch.files += sections.joined(self._edited(sections, change_of, lines[path], patch))
        return patch

    def without(self, removed: Sequence[Case]) -> list[FileChange]:
        """The changes that remove these cases, which come in order. Raises unless all can go."""
        sizes = Counter(self.cases.place(index)[0] for index in range(len(self.cases)))
        by_file: defaultdict[str, list[tuple[int, Case]]] = defaultdict(list)
        for case in removed:
            part, line = self._place(case)
            by_file[part.source.name].append((line, case))
        changes = []
        for name, leaving in by_file.items():
            part, _ = self._firsts[name]
            if len(leaving) < sizes[name]:
                sections = Sections(part)
                changes += sections.joined(self._cut(sections, leaving))
                continue
            changes += removing.deleted(part)
            # Its last reading comes after its bytes were taken, so no new case goes with it.
            if read_golden([part], self.suite.task).texts != [case.text for _, case in leaving]:
                raise changed_meanwhile(part.source.path)
        return changes

    def _cut(
        self, sections: Sections, leaving: Sequence[tuple[int, Case]]
    ) -> Iterator[tuple[int, FileChange]]:
        """What becomes of each section. Each case comes after its line."""
        by_section = defaultdict(list)
        others = defaultdict(list)
        for line, case in leaving:
            by_section[sections.holding(line)].append(case)
            for other in case.alternatives:
                others[sections.holding(other.line)].append(other)
        for section in sorted({*by_section, *others}):
            file, first_line = sections.open(section), sections.first_lines[section]
            indices = {self._index_in(file, first_line, case) for case in by_section[section]}
            indices |= {_index_of(other, file, first_line) for other in others[section]}
            yield from ((section, change) for change in removing.without_records(file, indices))

    def format_for(self, change: CaseChange) -> Format:
        """That of the file which a new case would go into."""
        return self._home(change).format

    def _edited(
        self,
        sections: Sections,
        change_of: Callable[[int], CaseChange],
        lines: Mapping[int, int],
        patch: Patch,
    ) -> Iterator[tuple[int, FileChange]]:
        """What becomes of each section. `lines` has the line of each change, by its number."""
        by_section = defaultdict(list)
        for number, line in lines.items():
            by_section[sections.holding(line)].append(number)
        with counting_cases(f"editing {self.suite.name}", len(lines)) as step:
            for section, numbers in sorted(by_section.items()):
                file, first_line = sections.open(section), sections.first_lines[section]
                placed = (
                    (
                        change,
                        None if change.added else self._index_in(file, first_line, change.case),
                    )
                    for change in map(change_of, numbers)
                )
                edit_rules = self.edit_rules(type(file.editor))
                edit = FileEdit(file, self.suite.task, self.rules, edit_rules, patch)
                yield from ((section, change) for change in edit.make(placed))
                step(len(numbers))

    def _place(self, case: Case) -> tuple[Part, int]:
        """The file that holds a case, and the line of the record whose golden it has."""
        if case.id not in self._indices:
            raise changed_meanwhile(self.path)
        name, line = self.cases.place(self._indices[case.id])
        other = self._alternative(case)
        return self._firsts[name][0], other.line if other else line

    def _alternative(self, case: Case) -> Alternative | None:
        """The one whose golden a case comes with, unless that is its first right answer."""
        index = self._indices[case.id]
        others = self.cases.alternatives.get(index, ())
        if not others or case.golden == self.cases[index].golden:
            return None
        return next((other for other in others if other.golden == case.golden), None)

    def _index_in(self, file: GoldenFile, first_line: int, case: Case) -> int:
        """A case's place among the records of the section that starts on that line."""
        if other := self._alternative(case):
            return _index_of(other, file, first_line)
        own = self._indices[case.id]
        name, _ = self.cases.place(own)
        _, first = self._firsts[name]
        indices = range(first, own + 1)
        above = bisect_left(indices, (name, first_line), key=self.cases.place)
        number, places = own - first - above, file.case_places
        if number >= len(places) or file.editor.records[places[number]].body != case.golden:
            raise changed_meanwhile(file.part.source.path)
        return places[number]

    def _home(self, change: CaseChange) -> Part:
        """The file that a new case goes into."""
        for part in self.parts:
            if not part.name or Path(part.name).with_suffix("") == Path(change.file):
                return part
        assert change.added
        path, format = self.path, self._new_format(change.added.body)
        whole = Part(Source(path), format)
        is_file = "" in editor_of(whole).files(whole)
        if self.parts or (is_file and (path.is_dir() or not path.suffix)):
            path /= change.file + format.suffixes[0] * is_file
            if _holds_something(path):
                cause = "the golden does not read this file, and it would be written over"
                raise Source(path).error(cause, "Move it away.")
        return Part(Source(path, self.suite.settings.encoding), format)

    def _new_format(self, body: str) -> Format:
        """The one that the settings name, or else that the suffix does, or else the task's own."""
        task = self.suite.task
        if self.suite.settings.format:
            return format_named(self.suite.settings.format, task.name)
        own = task.outputs.container(body).suffix
        for suffix in (self.path.suffix.lower(), own):
            own_formats = sorted(formats_of(task.name), key=lambda format: format.name)
            claims = [format for format in own_formats if suffix in format.suffixes]
            if claims:
                return min(claims, key=lambda f: (own not in f.suffixes, f.suffixes.index(suffix)))
        raise InputError(f"no format is known for {self.path.name}", "Set the suite's `format`.")


def _index_of(other: Alternative, file: GoldenFile, first_line: int) -> int:
    """An alternative's place among the records of the section that starts on that line."""
    for index, record in enumerate(file.editor.records):
        is_there = record.line + first_line - 1 == other.line
        if is_there and alternatives.unmarked(record.body) == other.golden:
            return index
    raise changed_meanwhile(file.part.source.path)


def _holds_something(path: Path) -> bool:
    if path.is_dir():
        return any(not child.name.startswith(".") for child in path.iterdir())
    return path.exists() and path.stat().st_size > 0
