"""One file of a golden under edit: its editor's splices, made into bytes and read back."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from goldsuite.files.source import Source
from goldsuite.formats.editing.changes import FileChange
from goldsuite.formats.editing.editor import editor_of
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.editing.text import Text
from goldsuite.formats.format import Part
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError


class GoldenFile:
    """A file, or a folder that one format reads as a whole. `new` is one that is yet to be made."""

    def __init__(self, part: Part, new: bool = False) -> None:
        kind, source = editor_of(part), part.source
        self.part = part
        paths = kind.files(part).items()
        self._texts = {name: Text(path, source.encoding, source.content) for name, path in paths}
        records = [] if new else self._read({name: t.data for name, t in self._texts.items()})
        if "" in self._texts:
            part = replace(part, source=self._texts[""].source)
        self.editor = kind(part, {name: text.plain for name, text in self._texts.items()}, records)

    def check(self, splices: Sequence[Splice]) -> None:
        """Raise if the file's encoding cannot hold them."""
        for splice in splices:
            self._texts[splice.file].encoded(splice.text, self.editor.unencodable)

    def edited(self, splices: Sequence[Splice]) -> tuple[list[FileChange], list[Record]]:
        """What would change on disk, and the records that would then be read from there."""
        changes = {
            name: text.change([s for s in splices if s.file == name], self.editor.unencodable)
            for name, text in self._texts.items()
        }
        records = self._read({name: change.after or b"" for name, change in changes.items()})
        return [c for c in changes.values() if c.after != (c.before or b"")], records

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
