"""CoNLL-U rows as cells, and everything in them that refers to a word by its number."""

import re
from collections.abc import Callable, Iterator, Sequence

from goldsuite.tasks.parse.formats.conllu import numbered_rows
from goldsuite.tasks.parse.sentence import UNSET

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

Cells = list[str]
Renumber = Callable[[str], str]

_NUMBER = re.compile(r"(?<![^,])\d+(?:\.\d+)?(?![^,:])")
_REFERRING = ("CopyOf", "CxnElt", "CheckAttachment")
"""The MISC attributes of UD treebanks whose values start with a word's id."""


def is_word(cells: Sequence[str]) -> bool:
    return cells[ID].isdigit()


def listed(cell: str) -> list[str]:
    return [] if cell == UNSET else cell.split("|")


def unlisted(items: Sequence[str]) -> str:
    return "|".join(items) or UNSET


def edge_head(edge: str) -> str:
    return edge.partition(":")[0]


def in_order(edges: Sequence[str]) -> str:
    def place(edge: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d{1,9}", edge_head(edge))]

    return unlisted(sorted(dict.fromkeys(edges), key=place))


def renumbered_edge(edge: str, renumber: Renumber) -> str:
    head, colon, relation = edge.partition(":")
    return _NUMBER.sub(lambda found: renumber(found[0]), head) + colon + relation


def renumbered_misc(cell: str, renumber: Renumber) -> str:
    def attribute(item: str) -> str:
        name, equals, value = item.partition("=")
        if name not in _REFERRING:
            return item
        return name + equals + _NUMBER.sub(lambda found: renumber(found[0]), value)

    return "|".join(map(attribute, cell.split("|")))


def with_cells(line: str, old: Sequence[str], new: Sequence[str]) -> str:
    """A row with some cells changed, and its separators and padding as they were."""
    if line == "\t".join(old):
        return "\t".join(new)
    pieces = re.split(r"( *\t *)" if "\t" in line else r"(\s+)", line.strip(" "))
    for column, (was, now) in enumerate(zip(old, new, strict=True)):
        if was != now and 2 * column < len(pieces):
            pieces[2 * column] = now
    return line.replace(line.strip(" "), "".join(pieces), 1)


def as_one(output: str) -> str:
    """The blocks into which a system split one case, as one block with a root for each."""
    first, *others = filter(None, output.split("\n\n"))
    if not others:
        return first + "\n"
    comments = [line for line in first.split("\n") if line.startswith("#")]
    rows: list[list[str]] = []
    for block in (first, *others):
        rows += list(_shifted(block, sum(map(is_word, rows))))
    return "".join(f"{line}\n" for line in (*comments, *map("\t".join, rows)))


def _shifted(block: str, words: int) -> Iterator[list[str]]:
    def renumber(id: str) -> str:
        word, dot, rest = id.partition(".")
        return f"{int(word) + words}{dot}{rest}" if word.isdigit() and id != "0" else id

    for _, cells in numbered_rows(block):
        cells[ID] = "-".join(map(renumber, cells[ID].split("-")))
        cells[HEAD] = renumber(cells[HEAD])
        cells[DEPS] = unlisted([renumbered_edge(edge, renumber) for edge in listed(cells[DEPS])])
        cells[MISC] = renumbered_misc(cells[MISC], renumber)
        yield cells
