"""TREC's files: columns between spaces or tabs, and comments that start with `#`."""

import re
from collections.abc import Iterator

from goldsuite.files.source import Source

_SAMPLE = 50
_LINE_END = "\0"
"""No file that is read holds it."""


def looks_like(source: Source, shape: re.Pattern[str]) -> bool:
    """Whether the first line has the shape, or else half of the first few."""
    lines = filter(_is_data, source.head.split("\n", _SAMPLE)[:_SAMPLE])
    fitting = [bool(shape.fullmatch(line.strip())) for line in lines]
    return bool(fitting) and (fitting[0] or 2 * sum(fitting) >= len(fitting))


def rows(source: Source, layout: str, or_more: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and columns, which must be as many as `layout` names."""
    wanted = len(layout.split())
    for number, line in source.lines():
        columns = line.split()
        if columns and not columns[0].startswith("#"):
            if len(columns) < wanted or (len(columns) > wanted and not or_more):
                cause = f"the line should have {wanted} columns, and has {len(columns)}"
                raise source.error(cause, f"Write `{layout}`, with no space in an id.", number)
            yield number, columns


def by_column(lines: str, width: int) -> list[list[str]] | None:
    """The cells of some whole lines, at once. None unless all are data, and of that width."""
    cells = lines.replace("\n", f" {_LINE_END} ").split()
    *columns, ends = (cells[column :: width + 1] for column in range(width + 1))
    count = lines.count("\n")
    if len(cells) != count * (width + 1) or ends.count(_LINE_END) != count:
        return None
    return None if "#" in lines and any(cell[0] == "#" for cell in columns[0]) else columns


def _is_data(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")
