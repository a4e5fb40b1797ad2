"""Where to cut a text so that some records leave it, and the rest keeps its layout."""

import re
from collections.abc import Iterable

Span = tuple[int, int]

_BLANK_LINES = re.compile(r"(?:[^\S\n]*\n)*")
_GAP = re.compile(r"^[^\S\n]*\n", re.MULTILINE)
_COMMA = re.compile(r"\s*,\s*")
_SPACE = re.compile(r"\s*")
_SEPARATOR = re.compile(r"[\s,]*")


def of_lines(text: str, spans: Iterable[Span]) -> list[Span]:
    """For records that are whole lines. The blank lines on one side of a cut go with it."""
    cuts = []
    for start, stop in _joined(text, spans, _SPACE):
        filled = _before_space(text, start)
        above = text.index("\n", filled) + 1 if filled else 0
        below = _after(_BLANK_LINES, text, stop)
        if above and below == len(text):
            cuts.append((above, stop))
        elif above < start or not above:
            cuts.append((start, below))
        elif below == stop and (gap := _GAP.search(text, start, stop)):
            cuts += [(start, gap.start()), (gap.end(), stop)]  # It still parts its neighbours.
        else:
            cuts.append((start, stop))
    return cuts


def of_values(text: str, spans: Iterable[Span]) -> list[Span]:
    """For JSON values or XML elements. Each takes its comma along, or else its lines."""
    cuts, lines = [], []
    for start, stop in _joined(text, spans, _SEPARATOR):
        filled = _before_space(text, start)
        line_start = text.rfind("\n", 0, start) + 1
        line_stop = text.index("\n", stop) + 1
        if comma := _COMMA.match(text, stop):
            cuts.append((start, comma.end()))
        elif text.endswith(",", 0, filled):
            cuts.append((filled - 1, stop))
        elif filled <= line_start and text[stop:line_stop].isspace():
            lines.append((line_start, line_stop))
        else:
            cuts.append((start, stop))
    return cuts + of_lines(text, lines)


def _joined(text: str, spans: Iterable[Span], between: re.Pattern[str]) -> list[Span]:
    """The spans in order, with neighbours made one."""
    runs: list[Span] = []
    for start, stop in sorted(spans):
        is_neighbour = runs and between.fullmatch(text, runs[-1][1], start)
        runs.append((runs.pop()[0] if is_neighbour else start, stop))
    return runs


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def _before_space(text: str, at: int) -> int:
    """Where the white space that ends at `at` begins."""
    while at and text[at - 1].isspace():
        at -= 1
    return at
