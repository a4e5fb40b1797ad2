"""The report for a pull request or a CI summary."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from tabulate import tabulate

from goldsuite.model.diffs import Diff, Result, Verdict, warnings
from goldsuite.model.text import printable
from goldsuite.reports import marks
from goldsuite.reports.document.blocks import Block, Folded, Grid, Heading, Item, Paragraph, Phrase
from goldsuite.reports.document.outline import outline
from goldsuite.reports.document.summary_outline import opening
from goldsuite.reports.style import Style

MOST_BYTES = 1_000_000
"""GitHub drops a step summary of over 1 MiB."""

# An underscore inside a word is plain text, so names like v54_1 stay readable in the source.
_SYNTAX = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.")
_LIST_OR_RULE = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))")
_LINE_END = re.compile(r" *\n")
_FOLD_END = "</details>\n\n"


def render(result: Result, style: Style) -> Iterator[str]:
    if isinstance(result, Diff | Verdict):
        return document(opening(result, style), style)
    noted = [Paragraph([[("Warning: ", "strong"), (text, "")]]) for text in warnings(result)]
    return document(chain(noted, outline(result, style)), style)


def document(blocks: Iterable[Block | Folded], style: Style) -> Iterator[str]:
    size = 0
    for text, is_in_fold in _pieces(blocks):
        if not size:
            text = _LINE_END.sub(rf" {marks.COMMENT}\g<0>", text, count=1)
        if (size := size + len(text.encode())) > MOST_BYTES and not style.everything:
            yield _FOLD_END * is_in_fold + "The report is cut here to fit a CI summary.\n"
            return
        yield text


def _pieces(blocks: Iterable[Block | Folded]) -> Iterator[tuple[str, bool]]:
    """Each, and whether a fold is open before it."""
    for block in blocks:
        if isinstance(block, Folded):
            yield f"<details><summary>{html.escape(printable(block.title))}</summary>\n\n", False
            yield from ((_block(part) + "\n\n", True) for part in block.body)
            yield _FOLD_END, True
        else:
            yield _block(block) + "\n\n", False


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
