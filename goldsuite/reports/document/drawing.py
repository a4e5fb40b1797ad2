"""Figures as lines of fixed-width text."""

from collections import defaultdict, deque
from collections.abc import Sequence

from wcwidth import wcswidth

from goldsuite.model.errors import counted
from goldsuite.model.text import printable
from goldsuite.model.views import (
    Annotated,
    DrawnWord,
    Figure,
    Listings,
    Phrases,
    Plain,
    Remark,
    Tree,
)
from goldsuite.reports.document import phrases

GUTTER = 4
"""The columns between figures that stand side by side."""

Drawn = tuple[str, bool]
"""A line, and whether it holds a divergence."""

WIDEST = 400
"""The characters of one line that a list of cases shows."""

_CONTEXT = 2
_MOST_LANES = 30
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_STROKES = " │││─╯╮┤─╰╭├─┴┬┼"


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def columns(text: str) -> int:
    return len(text) if text.isascii() else max(int(wcswidth(text)), 0)


def cropped(text: str, focus: int = 0) -> str:
    """Of a long line, the part around the character at `focus`."""
    if len(text) <= WIDEST:
        return text
    start = 0 if focus < WIDEST // 2 else min(focus - WIDEST // 4, len(text) - WIDEST)
    stop = start + WIDEST
    return "…" * (start > 0) + text[start:stop] + "…" * (stop < len(text))


def excerpt(lines: Sequence[Drawn], most: int) -> Sequence[Drawn]:
    """Of a tall figure, `most` lines from just above its first divergence."""
    if len(lines) <= most:
        return lines
    first = next((number for number, (_, marked) in enumerate(lines) if marked), 0)
    start = min(max(first - _CONTEXT, 0), len(lines) - most)
    above: list[Drawn] = [("⋮", False)] if start else []
    rest = f"… and {counted(len(lines) - most, 'more line')}; --all shows them"
    return [*above, *lines[start : start + most], (rest, False)]


def draw_narrow(figure: Figure) -> list[Drawn]:
    """With each long line cropped. In plain text, that is around its first divergence."""
    if isinstance(figure, Plain):
        return _plain(figure, crop=True)
    return [(cropped(line), marked) for line, marked in draw(figure)]


def draw(figure: Figure) -> list[Drawn]:
    if isinstance(figure, Tree):
        return _tree(figure.nodes)
    if isinstance(figure, Phrases):
        return phrases.draw(figure)
    if isinstance(figure, Annotated):
        return [(inline(figure), bool(figure.marks or any(span.marks for span in figure.spans)))]
    if isinstance(figure, Listings):
        return _listings(figure)
    if isinstance(figure, Plain):
        return _plain(figure)
    assert isinstance(figure, Remark)
    return [(printable(line), True) for line in figure.text.split("\n")]


def inline(figure: Annotated) -> str:
    """`play [some jazz](genre) → PlayMusic`"""
    marks = sorted(
        [(span.start, 1, -span.end, "[") for span in figure.spans]
        + [(span.end, 0, -span.start, f"]({span.label})") for span in figure.spans]
    )
    pieces, done = [], 0
    for position, _, _, mark in marks:
        pieces += [figure.text[done:position], mark]
        done = position
    label = f" → {figure.label}" if figure.label else ""
    confidence = "" if figure.confidence is None else f" ({figure.confidence:.2f})"
    return printable("".join([*pieces, figure.text[done:], label, confidence]))


def _plain(figure: Plain, crop: bool = False) -> list[Drawn]:
    lines = []
    marks = deque(sorted(figure.marks))
    start = 0
    for line in figure.text.split("\n"):
        stop = start + len(line)
        while marks and marks[0][1] <= start:
            marks.popleft()
        marked = bool(marks) and marks[0][0] <= stop
        shown = cropped(line, marks[0][0] - start if marked else 0) if crop else line
        lines.append((printable(shown.expandtabs()), marked))
        start = stop + 1
    return lines


def _listings(figure: Listings) -> list[Drawn]:
    lines = []
    for listing in figure.listings:
        demand = f" (demanded: {listing.demand})" if listing.demand else ""
        remark = f"  ← {listing.remark}{demand}" if listing.remark else ""
        lines.append((listing.title + remark, bool(demand)))
        for rank, entry in enumerate(listing.entries, 1):
            detail = f" ({entry.detail})" if entry.detail else ""
            marks = f"  ← {', '.join(entry.marks)}" if entry.marks else ""
            lines.append((f"{rank:>4}. {entry.text}{detail}{marks}", bool(marks)))
        lines += [("      (nothing)", False)] * (not listing.entries)
        lines += [(f"      {listing.note}", False)] * bool(listing.note)
    return [(printable(text), marked) for text, marked in lines]


def _tree(nodes: Sequence[DrawnWord]) -> list[Drawn]:
    arcs = _arcs([node.head for node in nodes])
    forms = [printable(node.form) for node in nodes]
    width = min(max(map(columns, forms)), 30)
    lines = []
    for number, (node, form) in enumerate(zip(nodes, forms, strict=True), 1):
        # Where a tree is too deep to draw, numbers say the same.
        start = arcs[number - 1] if arcs else f"{number:>4} ← {node.head!s:<4}"
        text = f"{start} {padded(form, width)}  {printable(node.relation)}"
        lines.append((text + " *" * bool(node.marks), bool(node.marks)))
    return lines


def _lanes(dependents: dict[int, list[int]]) -> dict[int, int] | None:
    """A column for each head's arcs: outside those of its dependents, and free along its reach."""
    order, index = list(dependents.get(0, ())), 0
    while index < len(order):
        order += dependents.get(order[index], ())
        index += 1
    in_cycles = sorted(set(dependents) - {0, *order})
    lanes: dict[int, int] = {}
    taken: defaultdict[int, set[int]] = defaultdict(set)
    for head in (*reversed(order), *in_cycles):
        if below := dependents.get(head):
            reach = range(min(head, *below), max(head, *below) + 1)
            lane = 1 + max(lanes.get(word, 0) for word in below)
            while not taken[lane].isdisjoint(reach):
                lane += 1
            if lane > _MOST_LANES:
                return None
            lanes[head] = lane
            taken[lane].update(reach)
    return lanes


def _arcs(heads: Sequence[int | None]) -> list[str] | None:
    """For each word, the strokes to its left. An arrow points from a head's column at a word."""
    dependents: dict[int, list[int]] = {}
    for word, head in enumerate(heads, 1):
        if head is not None:
            dependents.setdefault(head, []).append(word)
    if (lanes := _lanes(dependents)) is None:
        return None
    width = 2 * max(lanes.values(), default=0) + 1
    grid = [[0] * width for _ in range(len(heads) + 1)]
    arrows = {}
    for head, lane in lanes.items():
        column, words = width - 2 * lane, [head, *dependents[head]]
        for row in range(min(words), max(words)):
            grid[row][column] |= _DOWN
            grid[row + 1][column] |= _UP
        for row in words:
            grid[row][column] |= _RIGHT
            for between in range(column + 1, width):
                grid[row][between] |= _LEFT | _RIGHT
        arrows.update(dict.fromkeys(dependents[head], column + 1))
    for root in dependents.get(0, ()):
        grid[root] = [stroke | _LEFT | _RIGHT for stroke in grid[root]]
    return [
        "".join(">" if arrows.get(row) == at else _STROKES[s] for at, s in enumerate(grid[row]))
        for row in range(1, len(grid))
    ]
