"""The report for a pull request or a CI summary."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tabulate import tabulate

from goldsuite.model.diffs import Result, warnings
from goldsuite.model.text import printable
from goldsuite.reports.document.blocks import Block, Grid, Heading, Item, Paragraph, Phrase
from goldsuite.reports.document.outline import outline
from goldsuite.reports.style import Style

MOST_BYTES = 1_000_000
"""GitHub drops a step summary of over 1 MiB."""

# An underscore inside a word is plain text, so names like v54_1 stay readable in the source.
_SYNTAX = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.")
_LIST_OR_RULE = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))")


def render(result: Result, style: Style) -> Iterator[str]:
    for warning in warnings(result):
        yield f"> Warning: {escaped(warning)}\n\n"
    yield from document(outline(result, style), style)


def document(blocks: Iterable[Block], style: Style) -> Iterator[str]:
    size = 0
    for block in blocks:
        text = _block(block) + "\n\n"
        if (size := size + len(text.encode())) > MOST_BYTES and not style.everything:
            yield "The report is cut here to fit a CI summary.\n"
            return
        yield text


def escaped(text: str) -> str:
    text = _SYNTAX.sub(r"\\\g<0>", printable(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _line(phrases: Sequence[Phrase]) -> str:
    pieces = []
    for text, tone in phrases:
        core = escaped(text.strip())
        bold = tone in ("strong", "bad") and core
        pieces.append(f"**{core}**" + " " * text.endswith(" ") if bold else escaped(text))
    return "".join(pieces).strip()


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * (block.level + 1)} {escaped(block.text)}"
    if isinstance(block, Paragraph):
        return "  \n".join(_LIST_OR_RULE.sub(r"\1\\\2", _line(line)) for line in block.lines)
    if isinstance(block, Item):
        return "\n\n".join([_line(block.title), *map(_block, block.body)])
    if isinstance(block, Grid):
        table = tabulate(
            [[_line([cell]) for cell in row] for row in block.rows],
            [escaped(column) for column in block.columns],
            tablefmt="pipe",
            colalign=["right" if numeric else "left" for numeric in block.numeric],
            disable_numparse=True,
        )
        table += f"\n\n{escaped(block.note)}" if block.note else ""
        return f"### {escaped(block.title)}\n\n{table}" if block.title else table
    text = "\n".join(
        "\n  ".join([f"{printable(title)}:", *(line for line, _ in drawn)])
        for title, drawn in block.panels
    )
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


PLUGIN = render
