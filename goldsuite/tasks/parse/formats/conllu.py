"""CoNLL-U, and CoNLL-X, which has the same first eight columns."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from goldsuite.files.source import Source
from goldsuite.formats.format import Format, Written
from goldsuite.model import limits
from goldsuite.model.cases import Record, Records
from goldsuite.model.errors import InputError
from goldsuite.model.text import composed
from goldsuite.tasks.parse.formats._conllu_blocks import (
    COMMENTS,
    ID,
    letters,
    records,
    surface,
    whole_records,
)
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET, Multiword, Sentence

__all__ = ["COMMENTS", "bare", "letters", "numbered_rows", "sentences", "surface"]

COLUMNS = 10
TAG_COLUMNS = ("LEMMA", "UPOS", "XPOS", "FEATS")

_ROW = re.compile(r"^\d+(?:(?:\t[^\t\n]*){7}|(?: +\S+){5} +(?:\d+|_)(?: +\S+){3} *$)", re.MULTILINE)
_LONG_TEXT = re.compile(r"^# text = .{10000}", re.MULTILINE)
_NOISE = re.compile(r"\n(?!\d+(?:[-.]\d+)?\t|#|[ \t]*$).*", re.MULTILINE)
"""A line after its line feed, which is searched for far quicker than the start of a line."""
_USUAL_CELLS = 300 * COLUMNS


class Conllu(Format):
    name = "conllu"
    record_end = r"^[^#\n].*\n[ \t]*\n"
    task = "parse"
    suffixes = (".conllu", ".conll", ".conllx")

    def recognises(self, source: Source) -> bool:
        head = source.head
        if head.startswith("#") and _LONG_TEXT.search(head):
            return True  # No row fits in the head.
        return head.lstrip()[:1] not in ("{", "[") and _ROW.search(head) is not None

    def read(self, source: Source) -> Iterator[Record]:
        try:
            yield from whole_records(source.chunks())
        except InputError as error:
            raise (error if error.path else error.at(source.name)) from None

    def read_bulk(self, source: Source) -> Iterator[Record | Records]:
        from goldsuite.tasks.parse.formats import conllu_bulk  # It brings numpy.

        try:
            yield from conllu_bulk.cut(source.encoded_chunks())
        except InputError as error:
            raise (error if error.path else error.at(source.name)) from None

    def read_printed(self, text: str) -> Iterator[Record]:
        lines = text.lstrip("\ufeff").replace("\r\n", "\n")
        return records([_NOISE.sub("", f"\n{lines}\n")[1:]])

    def write(self, records: Sequence[Record]) -> Written:
        from goldsuite.tasks.parse.formats import conversion  # It brings lxml.

        return conversion.to_conllu(records)


def bare(block: str, kept: Sequence[str] = ()) -> str:
    """A sentence's rows with only their ids, forms and spacing, and any `kept` of `TAG_COLUMNS`."""
    rows = []
    for _, cells in numbered_rows(block):
        if "." not in cells[0]:
            spacing = "SpaceAfter=No" if "SpaceAfter=No" in cells[9].split("|") else UNSET
            tags = zip(TAG_COLUMNS, cells[2:], strict=False)
            given = [cell if name in kept else UNSET for name, cell in tags]
            rows.append("\t".join([*cells[:2], *given, *[UNSET] * 3, spacing]) + "\n")
    return "".join(rows)


def sentences(body: str) -> list[Sentence]:
    """The trees in one or more blocks. An error's line counts from the start of its block."""
    body = composed(body)
    if body.endswith("\n\n") and (only := _at_once(body[:-2])):
        return [only]
    blocks = filter(None, body.split("\n\n"))
    return [_at_once(block.removesuffix("\n")) or _row_by_row(block) for block in blocks]


def _rows(block: str) -> str:
    return block[COMMENTS.match(block).end() :]  # type: ignore[union-attr]


@cache
def _numbering(words: int) -> tuple[list[str], dict[str, int]]:
    """The ids of a sentence of that length, and the value of each head that it may have."""
    heads = {str(number): number for number in range(words + 1)}
    return list(heads)[1:], heads | {UNSET: NO_HEAD}


def _at_once(block: str) -> Sentence | None:
    """Split all cells in one go. None if anything is unusual, and the rows need a closer look."""
    rows = _rows(block)
    cells = rows.replace("\n", "\t").split("\t")
    if len(cells) % COLUMNS or len(cells) > _USUAL_CELLS or " " in rows or not all(cells):
        return None
    ids, numbers = _numbering(len(cells) // COLUMNS)
    multiwords: list[Multiword] = []
    if cells[::COLUMNS] != ids:
        ranges = [(index, id) for index, id in enumerate(cells[::COLUMNS]) if "-" in id]
        ids, numbers = _numbering(len(ids) - len(ranges))
        for skipped, (index, id) in enumerate(ranges):
            word, row = index - skipped, (index - skipped) * COLUMNS
            first, _, last = id.partition("-")
            stop = numbers.get(last, 0)
            nested = multiwords and word < multiwords[-1].stop
            if numbers.get(first) != word + 1 or stop <= word or nested:
                return None
            multiwords.append(Multiword(cells[row + 1], word, stop))
            del cells[row : row + COLUMNS]
        if cells[::COLUMNS] != ids:
            return None
    try:
        return _columns(cells, [numbers[head] for head in cells[6::COLUMNS]], multiwords)
    except KeyError:
        return None


def _columns(cells: list[str], heads: list[int], multiwords: list[Multiword]) -> Sentence:
    return Sentence(
        cells[1::COLUMNS],
        cells[2::COLUMNS],
        cells[3::COLUMNS],
        cells[4::COLUMNS],
        cells[5::COLUMNS],
        heads,
        cells[7::COLUMNS],
        cells[8::COLUMNS],
        multiwords,
    )


def numbered_rows(block: str) -> Iterator[tuple[int, list[str]]]:
    """The ten cells of each row that is no comment, with its line in the block."""
    lines = block.split("\n")
    conll_x = None
    for line, row in enumerate(lines, 1):
        if not _is_row(row):
            continue
        cells = _cells(row)
        if len(cells) == COLUMNS and all(cells):
            yield line, cells
            continue
        if conll_x is None:
            conll_x = all(len(_cells(other)) == 8 for other in lines if _is_row(other))
        if not conll_x and (len(cells) < COLUMNS or any(cells[COLUMNS:])):
            raise InputError(
                f"the row has {len(cells)} columns, not {COLUMNS}",
                "Separate ten columns with tabs and write _ for an empty one; "
                "if the file was cut short, restore it. "
                "For other columns, begin it with a line like `# global.columns = ID FORM HEAD`.",
                line=line,
            )
        yield line, [cell or UNSET for cell in (*cells, "", "")[:COLUMNS]]


def _is_row(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _cells(row: str) -> list[str]:
    if "\t" not in row:
        return row.split()
    cells = row.split("\t")
    return [cell.strip(" ") for cell in cells] if " " in row else cells


def _row_by_row(block: str) -> Sentence:
    if _rows(block).count("\n") >= limits.SENTENCE_WORDS:
        raise InputError(
            f"the sentence is over the limit of {limits.SENTENCE_WORDS:,} words", "Split it."
        )
    words: list[tuple[int, list[str]]] = []
    multiwords: list[Multiword] = []
    line = 1
    for line, cells in numbered_rows(block):
        found = ID.fullmatch(cells[0])
        if found and found[2] == ".":
            continue
        if not found or int(found[1]) != len(words) + 1:
            raise InputError(
                f"the id is {cells[0]!r} where {len(words) + 1} should come",
                "Number the words of each sentence from 1, with no gap and no blank line.",
                line=line,
            )
        if not found[2]:
            words.append((line, cells))
        elif int(found[3]) <= len(words) or (multiwords and len(words) < multiwords[-1].stop):
            raise InputError(
                f"the range {cells[0]} is empty or overlaps another", "Correct its id.", line=line
            )
        else:
            multiwords.append(Multiword(cells[1], len(words), int(found[3])))
    if not words or (multiwords and multiwords[-1].stop > len(words)):
        raise InputError(
            "the sentence ends before its words do" if words else "the sentence has no analysis",
            "Add a row for each word, or remove the sentence.",
            line=line,
        )
    heads = [_head(cells[6], len(words), line) for line, cells in words]
    return _columns([cell for _, cells in words for cell in cells], heads, multiwords)


def _head(cell: str, words: int, line: int) -> int:
    if cell.isascii() and cell.isdigit() and len(cell) < 10 and int(cell) <= words:
        return int(cell)
    if cell == UNSET:
        return NO_HEAD
    raise InputError(
        f"the head {cell!r} is out of range",
        f"Use 0 for the root or the id of a word, from 1 to {words}.",
        line=line,
    )


PLUGIN = Conllu()
