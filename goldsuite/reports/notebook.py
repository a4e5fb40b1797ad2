"""A report's blocks as a piece of HTML with no script, which a notebook shows under a cell."""

from collections.abc import Iterable, Sequence
from html import escape

from goldsuite.model.text import printable
from goldsuite.reports.document.blocks import Block, Grid, Heading, Item, Paragraph, Phrase

_STYLES = {
    "good": "color: #1a9871",
    "bad": "color: #d8452f; font-weight: 600",
    "strong": "font-weight: 600",
    "faint": "opacity: 0.7",
}


def fragment(blocks: Iterable[Block]) -> str:
    """The classes keep a notebook from taking what lies between two `$` for a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_block, blocks))}</div>'


def _text(text: str) -> str:
    return escape(printable(text))


def _line(phrases: Sequence[Phrase]) -> str:
    return "".join(
        f'<span style="{_STYLES[tone]}">{_text(text)}</span>' if tone else _text(text)
        for text, tone in phrases
    )


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h{block.level + 2}>{_line([(block.text, block.tone)])}</h{block.level + 2}>"
    if isinstance(block, Paragraph):
        return f"<p>{'<br>'.join(map(_line, block.lines))}</p>"
    if isinstance(block, Grid):
        return _grid(block)
    if isinstance(block, Item):
        body = "".join(map(_block, block.body))
        return f"<details><summary>{_line(block.title)}</summary>{body}</details>"
    lines = []
    for title, drawn in block.panels:
        lines.append(_line([(title, "strong")]))
        lines += (_line([(f"  {text}", "bad" if marked else "")]) for text, marked in drawn)
    return "<pre>" + "\n".join(lines) + "</pre>"


def _grid(grid: Grid) -> str:
    def row(tag: str, cells: Sequence[Phrase]) -> str:
        sides = ("right" if numeric else "left" for numeric in grid.numeric)
        return (
            "<tr>"
            + "".join(
                f'<{tag} style="text-align: {side}">{_line([cell])}</{tag}>'
                for cell, side in zip(cells, sides, strict=True)
            )
            + "</tr>"
        )

    title = f"<p>{_line([(grid.title, 'strong')])}</p>" if grid.title else ""
    head = row("th", [(column, "") for column in grid.columns])
    body = "".join(row("td", cells) for cells in grid.rows)
    note = f"<p>{_line([(grid.note, 'faint')])}</p>" if grid.note else ""
    return f"{title}<table><thead>{head}</thead><tbody>{body}</tbody></table>{note}"
