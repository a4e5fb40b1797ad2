"""Cutting CoNLL-U into sentences, without reading their words."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from goldsuite.formats.tags import split_tags
from goldsuite.model import limits
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import squeezed

ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
"""A word's id, a range or an empty node."""
COMMENTS = re.compile(r"(?:#.*+\n)*+")

_NO_SPACE = "SpaceAfter=No"
_WORD_NUMBERS = {str(number): number for number in range(1, 1000)}
_FIELD = re.compile(r"^#[ \t]*(sent_id|text|tags)[ \t]*=(.*)", re.MULTILINE)
_BLANK_LINE = re.compile(r"^[ \t\xa0]*\n", re.MULTILINE)
_NO_WORD = re.compile(r"\n(?![1-9][0-9]{0,8}\t|[#\n]|\Z)")
_FORM = re.compile(r"\n[0-9]+\t([^\t\n]*)")
# A sentence with nothing unusual about it, and its id and text, in one pass.
_PLAIN = re.compile(
    r"(?:# sent_id = (.*+)\n|# text = (.*+)\n|#(?![ \t]*(?:sent_id|text|tags)\b).*+\n)*"
    r"(?:1-.*+\n)?1\t.*+\n(?:[2-9].*+\n|1[0-9.].*+\n)*+\n"
)


def records(chunks: Iterable[str]) -> Iterator[Record]:
    """`chunks` are made of whole lines."""
    line, text, at = 1, "", 0
    heading: Record | None = None
    for chunk in _with_a_gap(chain(chunks, ["\n"])):
        text, at = text[at:] + chunk, 0
        while True:
            if heading is None and (found := _PLAIN.match(text, at)):
                body, id, spelled = found.group(0, 1, 2)
                spelled = (spelled and spelled.strip()) or surface(body)
                yield Record((id and id.strip()) or None, spelled, body, line)
            elif found := _BLANK_LINE.search(text, at):
                body = text[at : found.end()]
                for first, block in _run_together(text[at : found.start()], line):
                    finished, heading = _headed(heading, block, first)
                    yield from finished
            else:
                break
            line, at = line + body.count("\n"), found.end()
        if len(text) - at > limits.RECORD_CHARACTERS:
            raise InputError(
                f"the sentence is over the limit of {limits.RECORD_CHARACTERS:,} characters",
                "Put a blank line between sentences.",
                line=line,
            )
    if heading:
        yield heading


def whole_records(chunks: Iterable[str]) -> Iterator[Record]:
    """The records of a file, whose last one is an error if it was cut off between two rows."""
    end = ""

    def watched() -> Iterator[str]:
        nonlocal end
        for chunk in chunks:
            end = end[-1:] + chunk[-2:]
            yield chunk

    last = None
    for record in records(watched()):
        if last:
            yield last
        last = record
    if last is None:
        return
    stated, spelled = squeezed(last.text), squeezed(surface(last.body))
    if spelled and stated != spelled and stated.startswith(spelled) and not end.endswith("\n\n"):
        last.error = InputError(
            "the file ends before the words of its last `# text` do",
            "If it was cut short, restore it; if not, end it with a blank line.",
            line=last.body.count("\n") - 1,
        )
    yield last


def _with_a_gap(chunks: Iterable[str]) -> Iterator[str]:
    """Chunks joined until they hold a blank line, so that a long sentence is not scanned anew."""
    held: list[str] = []
    size = 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if size > limits.RECORD_CHARACTERS or _BLANK_LINE.search(chunk):
            yield "".join(held)
            held, size = [], 0


def _headed(heading: Record | None, block: str, line: int) -> tuple[list[Record], Record | None]:
    """The records that a block completes, and the heading that still waits for its words.

    Comments alone are a file's header or, if they name a sentence, a heading that a blank line cut
    from its words. A heading that no words follow is a sentence with no analysis.
    """
    fields = dict(_FIELD.findall(block))
    named = "text" in fields or "sent_id" in fields
    has_words = not COMMENTS.fullmatch(block)
    if not named and not has_words:
        return [], heading
    if heading and not named:
        fields, heading = dict(_FIELD.findall(heading.body)) | fields, None
    record = Record(
        fields.get("sent_id", "").strip() or None,
        fields.get("text", "").strip() or surface(block),
        block + "\n",
        line,
        split_tags(fields.get("tags", "")),
    )
    earlier = [heading] if heading else []
    return ([*earlier, record], None) if has_words else (earlier, record)


def _run_together(block: str, line: int) -> Iterator[tuple[int, str]]:
    """Where no blank line parts two sentences, a new one starts as the numbering starts again."""
    rows = block.split("\n")[:-1]
    starts, has_words = [0], False
    if sum(row.startswith("1\t") for row in rows) > 1:
        for index, row in enumerate(rows):
            if has_words and row.startswith(("#", "1\t", "1-", "0.")):
                starts.append(index)
                has_words = False
            has_words = has_words or row.partition("\t")[0].isdigit()
    for start, stop in pairwise([*starts, len(rows)] if rows else ()):
        yield line + start, "\n".join(rows[start:stop]) + "\n"


def surface(block: str) -> str:
    """The text that a sentence's rows spell, as far as they can be read."""
    pieces: list[str] = []
    covered = 0
    for row in block.split("\n"):
        cells = row.rstrip().split("\t") if "\t" in row else row.split()
        if len(cells) < 2:
            continue
        if (number := _WORD_NUMBERS.get(cells[0])) is not None:  # Spares most rows the pattern.
            is_token = number > covered
        elif (found := ID.fullmatch(cells[0].strip())) and found[2] != ".":
            is_token = bool(found[2]) or int(found[1]) > covered
            covered = int(found[3]) if found[2] else covered
        else:
            continue
        if is_token:
            pieces += cells[1], " " if has_space_after(cells[-1]) else ""
    return "".join(pieces).strip()


def letters(block: str) -> str:
    """`surface`, with no heed of its spaces. Where all rows are words, that is quick."""
    lines = "\n" + block
    return surface(block) if _NO_WORD.search(lines) else "".join(_FORM.findall(lines)).strip()


def has_space_after(misc: str) -> bool:
    return _NO_SPACE not in misc or _NO_SPACE not in misc.split("|")
