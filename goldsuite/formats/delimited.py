"""Rows of cells between separators, as spreadsheets save them and as people type them."""

import csv
import re
from collections.abc import Iterator, Sequence

from goldsuite.model import limits
from goldsuite.model.errors import InputError

Cells = Sequence[str] | InputError
"""A row, or why it cannot be read."""

_STATED = re.compile(r'\s*"?sep=([^\w"\n ])', re.IGNORECASE)
_FORMULA = re.compile(r"'*\s*[=+@-]|'*[\t\r]")


def stated_separator(text: str) -> str:
    """What Excel's `sep=` at the start of a text names, if it is there."""
    found = _STATED.match(text)
    return found[1] if found else ""


def guarded(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula, unless an apostrophe is first."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def rows(
    lines: Sequence[str], separator: str, at: int = 0, padded: bool = True
) -> Iterator[tuple[int, Cells]]:
    """The rows that are not blank, each after its line. One with broken quotes costs that line.

    Each line has its end. `at` of them are passed over. With `padded`, so are spaces before a cell.
    """
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))

    def rest() -> Iterator[str]:
        nonlocal at
        while at < len(lines):
            at += 1
            yield lines[at - 1]

    while (first := at) < len(lines):
        try:
            for row in csv.reader(
                rest(), delimiter=separator, skipinitialspace=padded, strict=True
            ):
                if at > first + 1 and separator == "\t" and _are_rows(lines[first:at]):
                    raise csv.Error
                if "".join(row).strip():
                    yield first + 1, [_unguarded(cell) for cell in row]
                first = at
        except csv.Error:
            at = first + 1
            yield at, _misquoted(lines[first][:-1], separator)


def cells(line: str, separator: str) -> Cells:
    """The row that one line holds. A token may begin with an apostrophe, so none is taken off."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return _misquoted(line, separator)


def _are_rows(lines: Sequence[str]) -> bool:
    """Whether a quote has swallowed whole rows: much TSV is written with no quoting at all."""
    tabs = {line.count("\t") for line in lines}
    return len(tabs) == 1 and tabs != {0} and all(line.count('"') <= 1 for line in lines)


def _misquoted(line: str, separator: str) -> Cells:
    cells = line.split(separator)
    if separator == "\t" or not any(cell.count('"') % 2 for cell in cells):
        return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]
    try:  # A space after the closing quote is harmless.
        tidy = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line)
        return next(csv.reader([tidy], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return InputError(
            "a quote in the row is not closed",
            'Put the whole cell in double quotes, and write "" for one inside it.',
        )


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
