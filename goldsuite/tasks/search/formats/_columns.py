"""TREC's files: columns between spaces or tabs, and comments that start with `#`."""

import re
from collections.abc import Iterator

from goldsuite.files.source import Source

_SAMPLE = 50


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


def _is_data(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")
