"""The entries of a JSON file or a table, before a dialect says what their parts mean."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.nlu.formats import _names, delimited, table, xlsx
from goldsuite.tasks.nlu.formats._dialects import find


class FileEntry(NamedTuple):
    """A JSON value, a row by its columns' names, or the error that stands in its place."""

    line: int
    value: Any
    tags: Sequence[str] = ()
    """The split or the sheet that it is in."""


def is_json(source: Source) -> bool:
    """Whether the file is JSON rather than a table."""
    return source.head.lstrip().startswith(("{", "["))


def of_json(source: Source, path: str | None) -> Iterator[FileEntry]:
    """The file's values, or those that `path` lists in them. Lists by name are splits."""
    if source.head.lstrip().startswith("{") and jsonfile.is_lines(source):
        values = jsonfile.parsed(source.lines())
    else:
        values = ((jsonfile.line_of(value), value) for value in jsonfile.document(source))
    for line, value in values:
        found = find(path, value) if path else value
        if isinstance(value, InputError):
            yield FileEntry(line, value)
        elif path and isinstance(found, dict):
            for split, listed in found.items():
                yield from _listed(listed, line, [split])
        elif found is not None:
            yield from _listed(found, line, ())


def _listed(value: Any, line: int, tags: Sequence[str]) -> Iterator[FileEntry]:
    is_list = isinstance(value, list) and not (value and isinstance(value[0], str))
    for item in value if is_list else [value]:
        if item is not None:
            placed = item[-1] if isinstance(item, list) and item else item
            yield FileEntry(jsonfile.line_of(placed, line), item, tags)


def of_table(source: Source, columns: Collection[str]) -> Iterator[FileEntry]:
    """The rows below the header that has most of these columns, in each sheet that has one."""
    is_workbook = xlsx.PLUGIN.recognises(source)
    sheets = (
        xlsx.read_sheets(source) if is_workbook else {"": delimited.rows_under(source, columns)}
    )
    headers = {name: table.header_with(columns, rows) for name, rows in sheets.items()}
    found = {name: header for name, header in headers.items() if header}
    if not found:
        cause = f"no header has the columns {some(map(repr, sorted(columns)))}"
        raise source.error(cause, "Spell them in `fields` as the header does.", 1)
    for sheet, header in found.items():
        names = _names.respelled(header.names, columns)
        for name in columns:
            if names.count(name) > 1:
                raise source.error(f"two columns are called {name!r}", "Rename one.", header.line)
        for line, cells in table.below(header, sheets[sheet], ragged=is_workbook):
            if isinstance(cells, InputError):
                yield FileEntry(line, cells)
            else:
                row = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
                yield FileEntry(line, row, [sheet] if len(found) > 1 else ())
