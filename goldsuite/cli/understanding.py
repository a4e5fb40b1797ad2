"""The lines in which `check` and `init` show how a golden was understood."""

from collections.abc import Iterator

from goldsuite.model.errors import counted, some
from goldsuite.model.text import one_line
from goldsuite.model.views import Annotated, Figure, Tree
from goldsuite.reports.document.drawing import draw, inline, padded
from goldsuite.scoring.understanding import Understanding

_MOST_LINES = 3
_MOST_CHARACTERS = 200


def lines(understood: Understanding) -> Iterator[str]:
    """Indented, to stand under the name of a suite or a file."""
    for reading, files in understood.readings.items():
        named = f" ({some(files, 3)})" if any(files) else ""
        yield f"  format  {reading}{named}"
    if understood.scored:
        yield f"  scored  {', '.join(understood.scored)}"
    case, figure = understood.first, understood.figure
    is_inline = isinstance(figure, Annotated)
    text = inline(figure) if isinstance(figure, Annotated) else one_line(case.text)
    yield f"  first   {one_line(case.id)}: {_cut(text)}"
    details = _details(figure) if figure and not is_inline else []
    yield from (f"          {_cut(line)}" for line in details[:_MOST_LINES])
    if len(details) > _MOST_LINES:
        yield f"          and {counted(len(details) - _MOST_LINES, 'more line')}"


def _details(figure: Figure) -> list[str]:
    """A tree is listed, not drawn: a column in the wrong place then shows."""
    if not isinstance(figure, Tree):
        return [line for line, _ in draw(figure)]
    rows = [
        (n.form, n.lexeme, n.features, "" if n.head is None else f"{n.relation} ← {n.head}")
        for n in figure.nodes
    ]
    widths = [max(map(len, column)) for column in zip(*rows[:_MOST_LINES], strict=True)]
    return ["  ".join(map(padded, row, widths)).rstrip() for row in rows]


def _cut(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[: _MOST_CHARACTERS - 1]}…"
