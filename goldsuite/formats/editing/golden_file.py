"""One file of a golden under edit: its editor's splices, made into bytes and read back."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from goldsuite.files.source import Source
from goldsuite.formats import alternatives
from goldsuite.formats.editing.changes import FileChange
from goldsuite.formats.editing.editor import editor_of
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.editing.text import Text
from goldsuite.formats.format import Part
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError


class GoldenFile:
    """A file, or a folder that one format reads as a whole. `new` is one that is yet to be made.

    `contents` stand for the bytes on disk, by the names that its editor has for its files.
    """

    def __init__(
        self, part: Part, new: bool = False, contents: Mapping[str, bytes] | None = None
    ) -> None:
        kind, source = editor_of(part), part.source
        self.part = part
        paths = kind.files(part).items()
        self._texts = {
            name: Text(path, source.encoding, contents[name] if contents else source.content)
            for name, path in paths
        }
        records = [] if new else self._read(self.contents)
        if "" in self._texts:
            part = replace(part, source=self._texts[""].source)
        self.editor = kind(part, {name: text.plain for name, text in self._texts.items()}, records)

    @property
    def contents(self) -> dict[str, bytes]:
        return {name: text.data for name, text in self._texts.items()}

    @cached_property
    def case_places(self) -> list[int]:
        """The places of the records that are cases, and no alternatives."""
        records = enumerate(self.editor.records)
        return [place for place, record in records if alternatives.original_of(record) is None]

    def check(self, splices: Sequence[Splice]) -> None:
        """Raise if the file's encoding cannot hold them."""
        for splice in splices:
            self._texts[splice.file].encoded(splice.text, self.editor.unencodable)

    def edited(self, splices: Sequence[Splice]) -> tuple[list[FileChange], list[Record]]:
        """What would change on disk, and the records that would then be read from there."""
        changes = self._changes(splices)
        records = self._read({name: change.after or b"" for name, change in changes.items()})
        return [c for c in changes.values() if c.after != (c.before or b"")], records

    def contents_after(self, splices: Sequence[Splice]) -> dict[str, bytes]:
        """The bytes that its files would have. They are not read back."""
        return {name: change.after or b"" for name, change in self._changes(splices).items()}

    def _changes(self, splices: Sequence[Splice]) -> dict[str, FileChange]:
        return {
            name: text.change([s for s in splices if s.file == name], self.editor.unencodable)
            for name, text in self._texts.items()
        }

    def _read(self, contents: dict[str, bytes]) -> list[Record]:
        source, format = self.part.source, self.part.format
        if "" in contents:
            return list(format.read(Source(source.path, source.encoding, contents[""])))
        with tempfile.TemporaryDirectory() as folder:
            for name, content in contents.items():
                if content:
                    Path(folder, name).write_bytes(content)
            try:
                return list(format.read(Source(Path(folder), source.encoding)))
            except InputError as error:
                raise source.error(error.cause, error.cure) from None
