"""An Excel workbook of utterances. Every sheet that has a header is read."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from goldsuite.files.source import Source
from goldsuite.model import limits
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some
from goldsuite.tasks.nlu.formats import other_keys, table
from goldsuite.tasks.nlu.formats.records import label
from goldsuite.tasks.nlu.formats.table import Entry, Header, Mangled, TableRow
from goldsuite.tasks.nlu.formats.writing import Contents, NluFormat
from goldsuite.tasks.nlu.utterance import Utterance

_ZIP, _OLD_OR_LOCKED = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SHEET_ROWS = 1 << 20
_COLUMNS = 256
_CELL_CHARACTERS = 32_767
_CURE = "Save it again as an .xlsx workbook with no password, or as CSV."
# XML cannot hold these, so Excel spells them as _x000D_; it does the same to such a spelling.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SPELLED = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff]|FFF[EF])_")


class Xlsx(NluFormat[Entry]):
    name = "xlsx"
    takes_fields = True
    suffixes = (".xlsx", ".xlsm", ".xls", ".ods")
    holds_spanless = True

    def recognises(self, source: Source) -> bool:
        start = source.first_bytes
        claimed = source.path.suffix.lower() in self.suffixes
        return start.startswith((_ZIP, _OLD_OR_LOCKED)) and (claimed or b"xl/" in start)

    def read(self, source: Source) -> Iterator[Record]:
        sheets = read_sheets(source)
        headers = _headers(source, sheets)
        for name, header in headers.items():
            tags = [name] if len(headers) > 1 else []
            for record in table.records(header, sheets[name], tags, ragged=True):
                if record.error and len(sheets) > 1:
                    record.error = _on_sheet(record.error, name)
                yield record

    def check_answers(self, source: Source) -> None:
        for header in _headers(source, read_sheets(source)).values():
            other_keys.check_no_prediction(source, header.names)

    def describe(self, source: Source) -> str:
        headers = _headers(source, read_sheets(source)).values()
        return "; ".join(dict.fromkeys(filter(None, map(Header.described, headers))))

    def unread(self, source: Source) -> list[str]:
        sheets = read_sheets(source)
        headers = _headers(source, sheets)
        others = [name for name, rows in sheets.items() if rows and name not in headers]
        return table.unread(headers.values()) + ([f"the sheets {some(others)}"] if others else [])

    def unscored(self, source: Source) -> Iterator[str]:
        sheets = read_sheets(source)
        headers = _headers(source, sheets)
        for name, rows in sheets.items():
            if name in headers:
                yield from table.unscored(headers[name], rows)
            elif rows:
                yield f"sheet {name!r}"

    def entry(self, utterance: Utterance) -> Entry:
        cells = table.entry(utterance)
        if any(len(cell) > _CELL_CHARACTERS for cell in cells.values()):
            raise InputError(f"a cell of over {_CELL_CHARACTERS:,} characters")
        return cells

    def assemble(self, entries: Sequence[Entry]) -> Contents:
        from openpyxl import Workbook

        book, content = Workbook(), io.BytesIO()
        sheet = book.worksheets[0]
        sheet.title, sheet.freeze_panes = "cases", "A2"
        grid = table.grid(entries)
        for column, name in zip("ABCDE", grid[0], strict=False):
            sheet.column_dimensions[column].width = 70 if name in ("text", "slots") else 24
        for number, row in enumerate(grid, 1):
            for place, text in enumerate(row, 1):
                cell = sheet.cell(number, place, _UNSAFE.sub(lambda c: f"_x{ord(c[0]):04X}_", text))
                cell.data_type, cell.number_format = "s", "@"  # Text, even if it begins with =.
        book.save(content)
        return {"": content.getvalue()}


def _on_sheet(error: InputError, name: str) -> InputError:
    return InputError(f"{error.cause} (sheet {name!r})", error.cure, line=error.line)


def _headers(source: Source, sheets: dict[str, list[TableRow]]) -> dict[str, Header]:
    found = {}
    for name, rows in sheets.items():
        if header := table.find_header(rows[: table.TITLE_ROWS]):
            try:
                header.columns()
            except InputError as error:
                raise _on_sheet(error, name).at(source.name) from None
            found[name] = header
    if not found:
        raise source.error("no sheet has a header that names the texts", table.HEADER_CURE, 1)
    return {name: header for name, header in found.items() if header.is_full} or found


def read_sheets(source: Source) -> dict[str, list[TableRow]]:
    """The rows of each sheet, by its name."""
    from zipfile import ZipFile

    from openpyxl import load_workbook

    with source.open() as file, warnings.catch_warnings(action="ignore"):
        try:
            # A member that unpacks to more than it declares fails its checksum.
            if sum(member.file_size for member in ZipFile(file).infolist()) > limits.ARCHIVE_BYTES:
                cause = f"the workbook unpacks to over the limit of {limits.ARCHIVE_BYTES:,} bytes"
                raise InputError(cause, "Split it, or save it as CSV.")
            opened = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            with closing(opened) as book:
                return {sheet.title: list(_rows(sheet)) for sheet in book.worksheets}
        except InputError as error:
            raise source.error(error.cause, error.cure) from None
        except Exception:  # openpyxl lets out whatever a damaged part happens to raise.
            raise source.error("not a readable xlsx workbook", _CURE) from None


def _rows(sheet: Any) -> Iterator[TableRow]:
    sheet.reset_dimensions()  # Some programs declare too few rows.
    characters = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_text(cell) for cell in row[:_COLUMNS]]
        # One shared string may stand in any number of cells.
        characters += sum(map(len, cells)) + len(cells)
        if number > _SHEET_ROWS or characters > limits.DOCUMENT_CHARACTERS:
            raise InputError(
                f"the sheet is over the limit of {_SHEET_ROWS:,} rows "
                f"or {limits.DOCUMENT_CHARACTERS:,} characters",
                "Split it.",
            )
        if any(map(str.strip, cells)):
            yield number, cells


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e" or not isinstance(value, str | int | float):
        return Mangled(value)
    if isinstance(value, str):
        return _SPELLED.sub(lambda code: chr(int(code[1], 16)), value) if "_x" in value else value
    whole = isinstance(value, float) and value.is_integer()
    text = str(label(int(value) if whole else value))
    shape = cell.number_format or ""
    return text.zfill(len(shape)) if text.isdigit() and set(shape) == {"0"} else text


PLUGIN = Xlsx()
