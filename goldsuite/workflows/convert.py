"""Writing a golden or answers in another format, and saying what that leaves behind."""

from dataclasses import dataclass
from pathlib import Path

from goldsuite.files import disk
from goldsuite.files.source import Source
from goldsuite.formats import alternatives, recognition
from goldsuite.formats.format import Format, Part, Unwritable, Written
from goldsuite.formats.lookup import format_named, formats_of
from goldsuite.model.abilities import SetApart
from goldsuite.model.cases import Case, Record
from goldsuite.model.errors import InputError
from goldsuite.model.task import Task
from goldsuite.scoring.rules import Rules
from goldsuite.scoring.scorer import Scorer
from goldsuite.suites import ownership
from goldsuite.suites.cases import Cases, records, tags_of_file
from goldsuite.tasks.lookup import task_named


@dataclass(frozen=True)
class Converted:
    cases: int
    source: str
    target: str
    warnings: list[str]
    moved: SetApart | None = None


def convert(
    source: Path,
    output: Path,
    to: str | None = None,
    *,
    force: bool = False,
    input_format: str | None = None,
    encoding: str | None = None,
    tools: Path | None = None,
) -> Converted:
    parts = [] if input_format else _as_its_suite_reads_it(source)
    parts = parts or recognition.parts(source, input_format, encoding)
    task = task_named(parts[0].format.task)()
    target = _target(to, output, task)
    disk.protect([source], output)
    read = _checked(parts, task)
    if not read:
        raise InputError("the file holds no cases", "Check the path.", disk.shown(source))
    given = [record for _, record in read]
    set_apart = task.inputs.set_apart
    if tools and not set_apart:
        raise InputError(f"cases of the {task.name} task have no tools", "Leave out --tools.")
    moved = set_apart(source, parts, given, tools, output) if set_apart else None
    try:
        written = target.write(given)
    except Unwritable as error:
        raise read[error.index][0].source.error(error.cause, error.cure, error.line) from None
    _check_alternatives(read, written, target)
    unread = [
        f"left out of {part.source.name}, as no part of a case: {what}"
        for part in parts
        for what in part.format.unread(part.source)
    ]
    _protect_project(written, source, output)
    _make_way(written, output, force)
    if moved:  # First, so that no golden lacks its tools.
        moved.save()
    written.save(output)
    names = ", ".join(dict.fromkeys(part.format.name for part in parts))
    warnings = written.warnings(target.name) + unread + ([*moved.warnings] if moved else [])
    return Converted(len(read), names, target.name, warnings, moved)


def _check_alternatives(read: list[tuple[Part, Record]], written: Written, target: Format) -> None:
    """Without its mark, another right answer would become a case of its own."""
    marked = [pair for pair in read if alternatives.original_of(pair[1]) is not None]
    contents = filter(None, written.contents.values()) if marked else ()
    if sum(content.lower().count(alternatives.KEY.encode()) for content in contents) < len(marked):
        part, record = marked[0]
        cause = f"{target.name} cannot hold `{alternatives.KEY}`"
        raise part.source.error(cause, "Choose another format, or remove the record.", record.line)


def _as_its_suite_reads_it(source: Path) -> list[Part]:
    """A project's golden whose suite states `columns` or `fields`. No parts for any other file."""
    from goldsuite.suites import config

    path = source.resolve()
    try:
        project = config.find(path.parent)
    except InputError:  # A file can be converted with no project, or in a broken one.
        return []
    for suite in project.suites.values():
        settings = suite.settings
        is_stated = settings.golden and (settings.columns or settings.fields)
        if is_stated and path.is_relative_to(project.path(settings.golden or "").resolve()):
            return suite.golden_parts(source)
    return []


def _target(name: str | None, output: Path, task: Task) -> Format:
    fitting = [format for format in formats_of(task.name) if format.writable]
    if not fitting:
        raise InputError(f"no format of the {task.name} task can be written", "Keep the file.")
    cure = f"Give --to one of: {', '.join(sorted(format.name for format in fitting))}."
    if name is None:
        own = [format for format in fitting if format.suffixes[:1] == (output.suffix.lower(),)]
        if len(fitting) == 1 and output.suffix.lower() in (*fitting[0].suffixes, ".txt"):
            return fitting[0]
        # The native format comes last, and shares its suffix with others.
        if not own or output.suffix.lower() in (".json", ".in"):
            raise InputError(f"the name {output.name!r} does not say which format to write", cure)
        return own[-1]
    target = format_named(name, task.name)
    if target.task != task.name:
        raise InputError(f"{name} is a format of the {target.task} task, not of {task.name}", cure)
    if target not in fitting:
        raise InputError(f"{name} can be read but not written", cure)
    return target


def _protect_project(written: Written, source: Path, output: Path) -> None:
    """Not even --force replaces what a project needs. A golden that is not there yet is free."""

    def holds_cases(path: Path) -> bool:
        return path.name in written.contents or recognition.recognise(Source(path)) is not None

    for path in (output, *(output / name for name in written.contents)):
        if path.exists():
            ownership.protect_data(path, [source])
            ownership.protect_others(path, "a file of cases", holds_cases, [source])


def _checked(parts: list[Part], task: Task) -> list[tuple[Part, Record]]:
    """The records, each with its file. Raises at one that is malformed."""
    read = list(records(parts, task))
    cases = Cases()
    for number, (part, record) in enumerate(read):
        file = part.source.name
        if record.error:
            raise record.error if record.error.path else record.error.at(file, record.line)
        record.tags += tags_of_file(part.name)  # In a folder it is a tag, and must stay one.
        cases.add(Case(str(number), record.text, golden=record.body), None, file, record.line)
    if read:
        Scorer("", task, cases, Rules()).unanswered()
    return read


def _make_way(written: Written, output: Path, force: bool) -> None:
    for path in (output / name for name in written.contents):
        if path.is_dir():
            raise InputError("this is a folder", "Name a file to write.", disk.shown(path))
        if path.is_file() and not force:
            cure = "Choose another name, or replace it with --force."
            raise InputError("the file exists already", cure, disk.shown(path))
