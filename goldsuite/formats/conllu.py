"""CoNLL-U, and CoNLL-X, which has the same first eight columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from goldsuite.formats import Format, split_tags
from goldsuite.model import limits
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.sentence import UNSET, Multiword, Sentence
from goldsuite.model.text import composed
from goldsuite.source import Source

COLUMNS = 10

_ROW = re.compile(r"^\d+(?:(?:\t[^\t\n]*){7}|(?: +\S+){5} +(?:\d+|_)(?: +\S+){3} *$)", re.MULTILINE)
_LONG_TEXT = re.compile(r"^# text = .{10000}", re.MULTILINE)
_COMMENTS = re.compile(r"(?:#.*\n)*")
_FIELD = re.compile(r"^#[ \t]*(sent_id|text|tags)[ \t]*=(.*)", re.MULTILINE)
_BLANK = re.compile(r"\n[ \t\xa0\x1a]+(?=\n)")
_NOISE = re.compile(r"^(?!#|\d+(?:[-.]\d+)?\t|$).*\n?", re.MULTILINE)
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_NUMBERS = [str(number) for number in range(1, 1000)]
_HEADS = {str(number): number for number in range(1000)}


class Conllu(Format):
    name = "conllu"
    task = "parse"
    suffixes = (".conllu", ".conll", ".conllx")
    precedence = 50

    def recognises(self, source: Source) -> bool:
        head = source.head
        if head.startswith("#") and _LONG_TEXT.search(head):
            return True  # No row fits in the head.
        return head.lstrip()[:1] not in ("{", "[") and _ROW.search(head) is not None

    def read(self, source: Source) -> Iterator[Record]:
        try:
            yield from _records(source.chunks())
        except InputError as error:
            raise (error if error.path else error.at(source.name)) from None

    def read_printed(self, text: str) -> Iterator[Record]:
        lines = text.lstrip("\ufeff").replace("\r\n", "\n") + "\n"
        return _records([_NOISE.sub("", _BLANK.sub("\n", lines))])


def _records(chunks: Iterable[str]) -> Iterator[Record]:
    stray = None
    for line, block in _blocks(chunks):
        rows_at = _COMMENTS.match(block).end()  # type: ignore[union-attr]
        fields = dict(_FIELD.findall(block, 0, rows_at))
        if rows_at == len(block):
            # Comments alone: a file's header, or a sentence that a blank line cut from its words.
            if stray:
                yield stray
            stray = (
                _record(fields, block, line) if "text" in fields or "sent_id" in fields else None
            )
            continue
        if stray and not ("text" in fields or "sent_id" in fields):
            fields = dict(_FIELD.findall(stray.body))
        elif stray:
            yield stray
        stray = None
        yield _record(fields, block, line)
    if stray:
        yield stray


def _record(fields: dict[str, str], block: str, line: int) -> Record:
    return Record(
        fields.get("sent_id", "").strip() or None,
        fields.get("text", "").strip() or surface(block),
        block + "\n",
        line,
        split_tags(fields["tags"]) if "tags" in fields else (),
    )


def _blocks(chunks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each sentence's lines, and the number of the first."""
    line, rest = 1, ""
    for chunk in _then(chunks, "\n"):
        *whole, rest = _BLANK.sub("\n", f"\n{rest}{chunk}")[1:].split("\n\n")
        for text in whole:
            block = text.lstrip("\n")
            line += len(text) - len(block)
            if block.count("\n1\t") + block.startswith("1\t") > 1:
                yield from _run_together(block + "\n", line)
            elif block:
                yield line, block + "\n"
            line += block.count("\n") + 2
        if len(rest) > limits.RECORD_CHARACTERS:
            raise InputError(
                f"the sentence is over the limit of {limits.RECORD_CHARACTERS:,} characters",
                "Put a blank line between sentences.",
                line=line,
            )


def _then(chunks: Iterable[str], last: str) -> Iterator[str]:
    yield from chunks
    yield last


def _run_together(block: str, line: int) -> Iterator[tuple[int, str]]:
    """Sentences with no blank line between them: a new one starts where numbering starts again."""
    rows = block.split("\n")[:-1]
    starts, has_words = [0], False
    for index, row in enumerate(rows):
        if has_words and row.startswith(("#", "1\t", "1-", "0.")):
            starts.append(index)
            has_words = False
        has_words = has_words or row.partition("\t")[0].isdigit()
    for start, stop in pairwise([*starts, len(rows)]):
        yield line + start, "\n".join(rows[start:stop]) + "\n"


def _tokens(block: str) -> Iterator[tuple[str, str]]:
    """The form and last column of each token, as far as the rows can be read."""
    covered = 0
    for row in block.split("\n"):
        cells = row.split("\t") if "\t" in row else row.split()
        if len(cells) > 1 and (found := _ID.fullmatch(cells[0].strip())) and found[2] != ".":
            if found[2] or int(found[1]) > covered:
                yield cells[1], cells[-1]
            covered = int(found[3]) if found[2] else covered


def surface(block: str) -> str:
    """The text that a sentence's rows spell."""
    spaced = (form + ("" if "SpaceAfter=No" in misc else " ") for form, misc in _tokens(block))
    return "".join(spaced).strip()


def bare(block: str) -> str:
    """A sentence's rows with only their ids, forms and spacing."""
    rows = []
    for _, cells in numbered_rows(block):
        if "." not in cells[0]:
            spacing = "SpaceAfter=No" if "SpaceAfter=No" in cells[9].split("|") else UNSET
            rows.append("\t".join([*cells[:2], *[UNSET] * 7, spacing]) + "\n")
    return "".join(rows)


def sentences(body: str) -> list[Sentence]:
    """The trees in one or more blocks. An error's line counts from the start of its block."""
    return [_sentence(block) for block in composed(body).split("\n\n") if block]


def _sentence(block: str) -> Sentence:
    """Split all cells at once, and look at single rows only if something is unusual."""
    rows = block[_COMMENTS.match(block).end() :]  # type: ignore[union-attr]
    cells = rows.replace("\n", "\t").split("\t")
    if len(cells) != COLUMNS * (rows.count("\n") + 1) or "" in cells or " " in rows:
        return _row_by_row(block)
    ids = cells[::COLUMNS]
    multiwords: list[Multiword] = []
    if ids != _NUMBERS[: len(ids)]:
        ranges = [index for index, id in enumerate(ids) if "-" in id]
        for skipped, index in enumerate(ranges):
            word, row = index - skipped, (index - skipped) * COLUMNS
            first, _, last = ids[index].partition("-")
            stop = _HEADS.get(last, 0)
            nested = multiwords and word < multiwords[-1].stop
            if _HEADS.get(first) != word + 1 or not word < stop <= len(ids) - len(ranges) or nested:
                return _row_by_row(block)
            multiwords.append(Multiword(cells[row + 1], word, stop))
            del cells[row : row + COLUMNS]
        if cells[::COLUMNS] != _NUMBERS[: len(ids) - len(ranges)]:
            return _row_by_row(block)
    try:
        heads = list(map(_HEADS.__getitem__, cells[6::COLUMNS]))
    except KeyError:
        return _row_by_row(block)
    if max(heads) > len(heads):
        return _row_by_row(block)
    return _columns(cells, heads, multiwords)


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
    rows = [
        (line, [cell.strip(" ") for cell in row.split("\t")] if "\t" in row else row.split())
        for line, row in enumerate(block.split("\n"), 1)
        if row.strip() and not row.lstrip().startswith("#")
    ]
    conll_x = all(len(cells) == 8 for _, cells in rows)
    for line, cells in rows:
        if not conll_x and (len(cells) < COLUMNS or any(cells[COLUMNS:])):
            raise InputError(
                f"the row has {len(cells)} columns, not {COLUMNS}",
                "Separate ten columns with tabs and write _ for an empty one; "
                "if the file was cut short, restore it.",
                line=line,
            )
        yield line, [cell or UNSET for cell in (*cells, "", "")[:COLUMNS]]


def _row_by_row(block: str) -> Sentence:
    words: list[tuple[int, list[str]]] = []
    multiwords: list[Multiword] = []
    line = 1
    for line, cells in numbered_rows(block):
        found = _ID.fullmatch(cells[0])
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
    if len(words) > limits.SENTENCE_WORDS:
        raise InputError(
            f"the sentence is over the limit of {limits.SENTENCE_WORDS:,} words", "Split it."
        )
    heads = [_head(cells[6], len(words), line) for line, cells in words]
    return _columns([cell for _, cells in words for cell in cells], heads, multiwords)


def _head(cell: str, words: int, line: int) -> int:
    if cell.isascii() and cell.isdigit() and len(cell) < 10 and int(cell) <= words:
        return int(cell)
    if cell == UNSET:
        raise InputError(
            "the word has no head, so there is no analysis to score",
            "Fill in HEAD and DEPREL; bare text belongs in the suite's `corpus`.",
            line=line,
        )
    raise InputError(
        f"the head {cell!r} is out of range",
        f"Use 0 for the root or the id of a word, from 1 to {words}.",
        line=line,
    )


PLUGIN = Conllu()
