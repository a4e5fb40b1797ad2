"""File formats, one plug-in each, and how a file's content picks one."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

from goldsuite import files, plugins
from goldsuite.files.source import Source
from goldsuite.formats import folders
from goldsuite.model.cases import Record, Records
from goldsuite.model.errors import InputError, counted, some


class Unwritable(InputError):
    """A record that a format would change beyond recognition."""

    index = 0
    """Its place among the records that were given."""

    def of(self, index: int) -> Self:
        self.index = index
        return self


@dataclass(frozen=True)
class Written:
    """Records in a format, not yet on disk."""

    contents: Mapping[str, bytes | None]
    """By name in a folder, or under `""` for one file. None: there must be no such file."""
    losses: Mapping[str, int]
    """What the format cannot hold, and how many records had it."""

    def save(self, path: Path) -> None:
        for name, content in self.contents.items():
            if content is not None:
                files.write(path / name, content)
            else:
                with files.writing_to(path / name):
                    (path / name).unlink(missing_ok=True)

    def warnings(self, format: str) -> list[str]:
        losses = self.losses.items()
        return [f"{format} cannot hold {what} ({counted(n, 'case')})" for what, n in losses]


@dataclass(frozen=True)
class Layout:
    """What a suite's settings state about a golden whose dialect its content does not show."""

    columns: Sequence[str] = ()
    """What each column of a token's line holds."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Where each part of a record is."""


class Format(ABC):
    """A way to store goldens and answers. Formats of different tasks may share a name.

    It keeps no state between files. Each record that it reads has a body that its task can compare,
    or else an error, and no record of a file is passed over without one.
    """

    name: ClassVar[str]
    task: str
    suffixes: ClassVar[tuple[str, ...]]
    """They break ties, and pick the files of a folder that must be readable."""
    precedence: ClassVar[int] = 0
    """Where several formats recognise a file, the highest reads it."""
    editor: ClassVar[Any] = None
    """Its `Editor`, unless that is a plug-in of the same name."""
    variant_of: ClassVar[str] = ""
    """The format by whose name people also know its files. That name then covers them."""

    @property
    def writable(self) -> bool:
        """Whether `convert` can write it."""
        return type(self).write is not Format.write

    @abstractmethod
    def recognises(self, source: Source) -> bool:
        """Whether the file, or folder, looks like this format. It never raises."""

    def is_plausible(self, source: Source) -> bool:
        """Whether a suite of its own task may read the file so, though nothing in it shows that."""
        return False

    @abstractmethod
    def read(self, source: Source) -> Iterator[Record]:
        """The records in order. Raises `InputError` only where the rest cannot be read."""

    def read_bulk(self, source: Source) -> Iterator[Record | Records]:
        """What `read` gives. A format that is read by the million may give runs as columns."""
        return self.read(source)

    def with_layout(self, layout: Layout) -> "Format | None":
        """This format, reading as the layout states. None if it takes no such layout."""
        return None

    def in_folder(self, parts: list["Part"]) -> list["Part"]:
        """The parts of a folder, for a format whose files add to one another."""
        return parts

    def check_golden(self, source: Source) -> None:  # noqa: B027
        """Raise if a file that is given as a golden leaves open what in it is the reference."""

    def check_answers(self, source: Source) -> None:  # noqa: B027
        """Raise if a file that is given as answers may be read as the golden that it quotes."""

    def for_answers(self) -> "Format":
        """This format, reading the predictions of a file that holds the reference beside them."""
        return self

    def read_printed(self, text: str) -> Iterator[Record]:
        """The records in what a system printed, which may hold banners and may break off."""
        return self.read(Source(Path("output"), content=text.encode(errors="replace")))

    def read_answer(self, answer: object) -> list[Record]:
        """The records in what a function returned or a reply held: text, or a JSON value."""
        printed = answer if isinstance(answer, str) else json.dumps(answer)
        return list(self.read_printed(printed.encode(errors="replace").decode()))

    def describe(self, source: Source) -> str:
        """How it understood the file, where its name does not say all: "columns: token tag"."""
        return ""

    def unread(self, source: Source) -> list[str]:
        """What the file holds besides its records, in a few words each."""
        return []

    def unscored(self, source: Source) -> Iterable[str]:
        """What a golden's cases hold that may be a reference, and that nothing scores.

        Each is worded like "key 'arguments'" or "column 'Reply'".
        """
        return ()

    def companions(self, source: Source) -> Collection[Path]:
        """The other files, in or under its folder, that it needs to read a file."""
        return ()

    def members(self, source: Source) -> Collection[Path]:
        """The files that it reads in a folder that it recognises."""
        return ()

    def write(self, records: Sequence[Record]) -> Written:
        """Well-formed records of its task, from any format, as a new file. Raises `Unwritable`."""
        raise InputError(f"{self.name} can be read but not written", "Choose another format.")


@dataclass(frozen=True)
class Part:
    """One file of a golden or of answers. In a folder, `name` is its path there."""

    source: Source
    format: Format
    name: str = ""
    skipped: Sequence[Path] = field(default=(), compare=False)
    """On the first part of a folder: what was not read there."""

    def as_answers(self) -> "Part":
        """The part, to be read for what a system said. Raises if that is open to doubt."""
        format = self.format.for_answers()
        format.check_answers(self.source)
        return replace(self, format=format)


def named(name: str, task: str | None = None) -> Format:
    """The format of that name: the task's own, where several have it, or else the plainest."""
    found = [format for format in every(task) if format.name == name]
    found.sort(key=lambda format: (format.task != task, format.precedence))
    plugin: Format = found[0] if found else plugins.load("formats", name)
    return plugin


@cache
def every(task: str | None = None) -> list[Format]:
    """All formats by name, with those of the task first."""
    from goldsuite.formats.json_lines import JsonLines

    found: list[Format] = list(plugins.every("formats"))
    if task and all(format.task != task for format in found):
        found.append(JsonLines(task))
    return sorted(found, key=lambda format: (format.task != task, format.name))


def recognise(source: Source, task: str | None = None, name: str | None = None) -> Format | None:
    """The format that the content shows, or None. `task` says which to prefer."""
    suffix = source.path.suffix.lower()
    fitting = (format for format in every(task) if name in (None, format.name))
    ranked = sorted(
        fitting, key=lambda f: (f.task != task, -f.precedence, suffix not in f.suffixes)
    )
    for format in ranked:
        if format.recognises(source) or (format.task == task and format.is_plausible(source)):
            return format
    return None


def parts(
    path: Path,
    format: str | None = None,
    encoding: str | None = None,
    task: str | None = None,
    layout: Layout | None = None,
) -> list[Part]:
    """The files behind a path, each with its format, in a stable order."""
    source = Source(path, encoding)
    forced = named(format, task) if format else None
    if forced and not task:
        forced = recognise(source, name=format) or forced
    if layout:
        forced = _stated(layout, _family(forced, task))
    if not path.is_dir():
        return [Part(source, _variant(forced, source) if forced else _format_of(source, task))]
    skipped: list[Path] = []
    claimed = list(_folder(source, path, forced, task, skipped))
    found = _without_strays(claimed)
    kept = {part.source.path for part in found}
    skipped += (part.source.path for part in claimed if part.source.path not in kept)
    for present in dict.fromkeys(part.format for part in found):
        found = present.in_folder(found)
    if not found:
        raise source.error("the folder holds no file in a known format", _known())
    if len(tasks := {part.format.task for part in found}) > 1:
        raise source.error(
            f"the folder mixes files for the tasks {some(sorted(tasks))}",
            "Give each task a folder of its own.",
        )
    return [replace(found[0], skipped=skipped), *found[1:]]


def _variant(format: Format, source: Source) -> Format:
    """The format, or a variant of it that the file shows. A stated layout has no variants."""
    _, *variants = _family(format, format.task)
    if not variants or format not in every():
        return format
    ranked = sorted(variants, key=lambda variant: -variant.precedence)
    return next((variant for variant in ranked if variant.recognises(source)), format)


def _family(format: Format | None, task: str | None) -> list[Format]:
    """A format and its variants, or with none all of the task's."""
    if format is None:
        return [other for other in every() if other.task == task]
    return [format, *(other for other in every() if other.variant_of == format.name)]


def _stated(layout: Layout, candidates: Sequence[Format]) -> Format:
    for candidate in candidates:
        if format := candidate.with_layout(layout):
            return format
    setting = "columns" if layout.columns else "fields"
    raise InputError(f"the golden's format takes no `{setting}`", "Remove it, or `format`.")


def plainly_other(path: Path, format: str, encoding: str | None) -> bool:
    """Whether both the content and the suffix show another format than the one named."""
    source = Source(path, encoding)
    if not (path.is_file() or path.is_dir()) or named(format).recognises(source):
        return False
    own = recognise(source)
    return own is not None and (path.is_dir() or path.suffix.lower() in own.suffixes)


def _folder(
    source: Source, top: Path, forced: Format | None, task: str | None, skipped: list[Path]
) -> Iterator[Part]:
    path, encoding = source.path, source.encoding
    name = "" if path == top else path.relative_to(top).as_posix()
    own = recognise(source, task)
    if not path.is_dir():
        if not own:
            source.check_unpacked()
        # A damaged file must stop the run, or its cases would vanish from the suite.
        if own or any(path.suffix.lower() in format.suffixes for format in every()):
            format = _variant(forced, source) if forced else own or _format_of(source, task)
            yield Part(source, format, name)
        else:
            skipped.append(path)
        return
    children = folders.children(path, folders.is_not_data, skipped)
    if not own:
        for child in children:
            yield from _folder(Source(child, encoding), top, forced, task, skipped)
        return
    for child in sorted(set(children).difference(own.members(source))):
        other = Source(child, encoding)
        if not recognise(other):
            other.check_unpacked()
        skipped.append(child)
    yield Part(source, own, name)


def _without_strays(found: list[Part]) -> list[Part]:
    """Drop what only its suffix claims for another task, such as a `meta.json` among treebanks."""
    if len({part.format.task for part in found}) < 2:
        return found
    tasks = {part.format.task for part in found if part.format.recognises(part.source)}
    suffixes = {suffix for f in every() if f.task in tasks for suffix in f.suffixes}
    return [p for p in found if p.format.task in tasks or p.source.path.suffix.lower() in suffixes]


def _format_of(source: Source, task: str | None) -> Format:
    if format := recognise(source, task):
        return format
    # Reading it as text finds a wrong encoding or a merge conflict, which are the better message.
    if not any(line.strip() for _, line in source.lines()):
        raise source.error("the file is empty", "Check that it was saved, or written, in full.")
    for _ in source.chunks():
        pass
    claims = [format for format in every(task) if source.path.suffix.lower() in format.suffixes]
    if claims:  # Its reader can name the line that is wrong. A first suffix is the format's own.
        suffix = source.path.suffix.lower()
        return min(claims, key=lambda f: (f.task != task, f.suffixes[0] != suffix, f.precedence))
    raise source.error("the format is not recognised", _known(), 1)


def _known() -> str:
    names = ", ".join(dict.fromkeys(format.name for format in every()))
    return (
        f"Use one of {names}, or name it with --input-format. "
        "For a golden in another shape, state its `columns` or `fields` in the suite."
    )


def split_tags(tags: str) -> tuple[str, ...]:
    """Tags as files list them: separated by commas or semicolons, or else by white space."""
    listed = tags.replace(";", ",")
    return tuple(
        dict.fromkeys(filter(None, map(str.strip, listed.split("," if "," in listed else None))))
    )


def joined_tags(tags: Sequence[str]) -> str:
    """Tags as `split_tags` reads them: a lone one with a space needs a comma."""
    return ", ".join(tags) + ("," if len(tags) == 1 and " " in tags[0] else "")


def wrong_task(part: Part, task: str) -> InputError:
    return part.source.error(
        f"this is {part.format.name}, a format of the {part.format.task} task, not of {task}",
        "Check the path and the task, or name the format with --input-format.",
    )
