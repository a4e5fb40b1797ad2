"""What a file format supplies."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, ClassVar, Self

from goldsuite.files import disk
from goldsuite.files.source import Source
from goldsuite.model.cases import Record, Records
from goldsuite.model.errors import InputError, counted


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
                disk.write(path / name, content)
            else:
                with disk.writing_to(path / name):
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


class Lack(Enum):
    """Why a file that a format would take may well be meant for another."""

    NOTHING = auto()
    REFERENCE = auto()
    """It has texts, and beside them only what is not read."""
    EVERYTHING = auto()


class Format(ABC):
    """A way to store goldens and answers. Formats of different tasks may share a name.

    It keeps no state between files. Each record that it reads has a body that its task can compare,
    or else an error, and no record of a file is passed over without one.
    """

    name: ClassVar[str]
    task: str
    suffixes: ClassVar[tuple[str, ...]]
    """They break ties, and pick the files of a folder that must be readable."""
    record_end: ClassVar[str] = ""
    """A regular expression for it. With none, a command's output is read once it has exited."""
    takes_fields: ClassVar[bool] = False
    """Whether its files may be read through `fields`, by the task's format that does so."""
    needs_layout: ClassVar[bool] = False
    """Whether it reads nothing until a suite states its layout, which then serves answers too."""
    reads_failures: ClassVar[bool] = False
    """Whether a file that it recognises may hold nothing but a system's failures, as a log may."""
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

    def lacks(self, source: Source) -> Lack:
        """For a format that takes any JSON or any table: what it finds no key or column for."""
        return Lack.NOTHING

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

    def for_inputs(self) -> "Format":
        """This format, reading a corpus: a record that has no answer yet is a case there."""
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
