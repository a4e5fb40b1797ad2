"""What a format's editor supplies."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from goldsuite import plugins
from goldsuite.formats.editing.splices import Splice, line_starts
from goldsuite.formats.format import Part
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError


@dataclass(frozen=True)
class RevisedRecord:
    splices: Sequence[Splice]
    notes: Sequence[str] = ()
    """Whatever leaves the golden besides the values that are replaced."""


@dataclass(frozen=True)
class EditRules:
    """How far an output may change a golden."""

    snapshot: bool = False
    """The golden is only the system's earlier output, so it may take a shape no reference has."""
    spared: Mapping[str, str] = field(default_factory=dict)
    """Fields to leave alone, each with the kind of divergence that may then remain."""
    ignore_features: frozenset[str] = frozenset()
    """They are not compared, so the golden keeps its own."""


class Editor(ABC):
    """One file of a golden. Its methods raise `InputError` for what cannot be written safely.

    It writes nothing, and its splices for different records never overlap. An editor that replaces
    whole records is a `RecordEditor`, which needs one method.
    """

    unencodable: ClassVar[str] = "strict"
    """The codec error handler for characters that the file's encoding lacks."""
    boundary: ClassVar[re.Pattern[bytes] | None] = None
    """After a match of this, a file may be cut into two that are read and edited on their own."""
    can_widen: ClassVar[bool] = False
    """Whether one record can allow several answers, and so has `widen`."""

    def __init__(self, part: Part, texts: Mapping[str, str], records: Sequence[Record]) -> None:
        self.part, self.texts, self.records = part, texts, records
        self.text = texts.get("", "")

    @classmethod
    def files(cls, part: Part) -> dict[str, Path]:
        """The files behind `texts`."""
        return {"": part.source.path}

    @classmethod
    def unfilled(cls, outputs: Iterable[str]) -> dict[str, str]:
        """The scored fields that no output fills, each with the kind of divergence it causes."""
        return {}

    @abstractmethod
    def revise(self, index: int, output: str, edit_rules: EditRules) -> RevisedRecord:
        """The least change that makes a record agree with an output."""

    def widen(self, index: int, output: str) -> RevisedRecord:
        """The least change that lets a record allow an output besides all that it does."""
        raise InputError("this golden holds one answer a case", "Accept the output instead.")

    @abstractmethod
    def append(self, records: Sequence[Record]) -> list[Splice]:
        """Add records under their own ids, texts and tags, as far as the format holds those.

        A file that does not exist yet has no text and no records.
        """

    def remove(self, indices: Collection[int]) -> list[Splice]:
        """Take records out, with the comments that are theirs. Other comments stay."""
        raise InputError(f"the editor of {self.part.format.name} removes none")

    @abstractmethod
    def draft(self, index: int, output: str, edit_rules: EditRules) -> tuple[str, str]:
        """A record for a person to edit, as the output would leave it, and a suffix for its file.

        With an empty output it is the record as it stands.
        """

    @abstractmethod
    def rewrite(self, index: int, draft: str) -> RevisedRecord:
        """Put an edited draft in the record's place."""

    def agreed(self, index: int, draft: str) -> str:
        """An output that the rewritten record must agree with, unless it is the draft itself."""
        return ""

    def check(self, was: Record, now: Record) -> None:  # noqa: B027
        """Raise if a revised record has lost something that scoring it would not show."""

    def check_valid(self, before: str, after: str) -> None:  # noqa: B027
        """Raise if a record's body has gained a fault that other tools would refuse."""

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.text)

    def lines(self, first: int, count: int = 1) -> tuple[int, int]:
        """Where some lines start and stop, the last one's end included. Lines count from 1."""
        return self._line_starts[first - 1], self._line_starts[first - 1 + count]

    def at_end(self, text: str) -> list[Splice]:
        return [Splice(len(self.text), len(self.text), text)]


BY_HAND = "Change the golden by hand, or with the edit key of `goldsuite review`."
REMOVE_BY_HAND = "Remove them by hand; `goldsuite check` names them."
CONVERT = "Move the golden to a format that can hold this, with `goldsuite convert`."
_IN_REVIEW = "Change it by hand, or with `goldsuite review`."


def editor_of(part: Part) -> type[Editor]:
    """The editor of a part's format. Raises `InputError` if there is none."""
    format = part.format
    editor: type[Editor] | None = format.editor or plugins.find("editors", format.name, format.task)
    if editor:
        return editor
    editable = ", ".join(plugins.names("editors", format.task))
    raise InputError(
        f"a golden in the format {part.format.name} cannot be edited in place safely",
        f"Move it to one of {editable} with `goldsuite convert`." if editable else _IN_REVIEW,
        part.source.name,
    )
