"""Taking records out of one file of a golden. All that stays must read back as it was."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from goldsuite.formats.editing.changes import FileChange
from goldsuite.formats.editing.editor import REMOVE_BY_HAND, editor_of
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.editing.text import Text
from goldsuite.formats.format import Part
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some


def without_records(file: GoldenFile, indices: Collection[int]) -> list[FileChange]:
    """The file less the records in those places."""
    source = file.part.source
    kept = [record for index, record in enumerate(file.editor.records) if index not in indices]
    try:
        changes, records = file.edited(file.editor.remove(indices))
    except InputError as error:
        cause = f"the cases cannot be removed, so nothing was written: {error.cause}"
        raise source.error(cause, REMOVE_BY_HAND) from None
    if _contents(records) != _contents(kept):
        cause = "removing the cases would alter others, so nothing was written"
        raise source.error(cause, REMOVE_BY_HAND)
    return changes


def deleted(part: Part) -> list[FileChange]:
    """The end of a file that loses all its cases, since a golden may have no file without any."""
    if others := part.format.unread(part.source):
        cause = f"none of its cases would be left, but it also holds {some(others)}"
        raise part.source.error(cause, REMOVE_BY_HAND)
    changes = []
    for path in editor_of(part).files(part).values():
        text = Text(path, part.source.encoding)
        changes.append(replace(text.change([Splice(0, len(text.plain), "")]), new=None))
    return changes


def _contents(records: Iterable[Record]) -> Sequence[tuple[object, ...]]:
    return [(r.id, r.text, r.tags, r.body, r.context, r.error is None) for r in records]
