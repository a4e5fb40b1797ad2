"""One token a line with its BIO tag last, and the intent in a comment, as in xSID."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from goldsuite.files.source import Source
from goldsuite.formats import joined_tags, split_tags
from goldsuite.model import limits
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, some
from goldsuite.model.text import one_line
from goldsuite.tasks.nlu.formats.records import TAG, broken, check_tags, record
from goldsuite.tasks.nlu.formats.writing import Contents, NluFormat, one_file, tagged
from goldsuite.tasks.nlu.utterance import Utterance, locate

_COMMENT = re.compile(r"#\s*([\w-]+)\s*[:=](.*)")
_KEYS = {"sent_id": "id", "label": "intent"} | {k: k for k in ("id", "text", "intent", "tags")}
# xSID has these: a translation, and what the tags say again.
_USUAL_COMMENTS = ("text-en", "text_en", "slots")
_SAMPLE = 50


@dataclass
class _Block:
    line: int
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[tuple[int, list[str]]] = field(default_factory=list)

    @property
    def numbered(self) -> bool:
        return all(len(cells) > 2 and cells[0].isdecimal() for _, cells in self.rows)

    @property
    def tokens(self) -> list[str]:
        column = int(self.numbered)
        return [cells[column] for _, cells in self.rows]

    @property
    def intent_column(self) -> str | None:
        """What the third of four columns says, if it is the same all the way down."""
        values = {cells[2] if len(cells) == 4 else None for _, cells in self.rows}
        return values.pop() if len(values) == 1 and self.numbered and values != {"_"} else None

    @property
    def has_other_columns(self) -> bool:
        """Whether a column that is not read has something in it."""
        first = 1 + self.numbered + (self.intent_column is not None)
        return any(cell != "_" for _, cells in self.rows for cell in cells[first:-1])


class Bio(NluFormat[str]):
    name = "bio"
    suffixes = (".bio", ".iob", ".conll")
    precedence = 20

    def recognises(self, source: Source) -> bool:
        blocks = _sample(source.head)
        tags = [len(c) > 1 and TAG.fullmatch(c[-1]) for block in blocks for _, c in block.rows]
        if any("intent" in block.comments for block in blocks):
            return any(tags)
        return sum(map(bool, tags)) > 0.7 * len(tags)

    def read(self, source: Source) -> Iterator[Record]:
        return _records(source.lines(), source.head)

    def read_printed(self, text: str) -> Iterator[Record]:
        lines = text.lstrip("\ufeff").split("\n")
        kept = [line for line in lines if not line.strip() or line[0] == "#" or _is_row(line)]
        return _records(enumerate(kept, 1), "\n".join(kept[:2000]))

    def unread(self, source: Source) -> list[str]:
        keys: set[str] = set()
        found: set[str] = set()
        for block in _blocks(source.lines()):
            keys |= block.comments.keys() - _KEYS
            if "text" in block.comments and not _spells(block.tokens, block.comments["text"]):
                found.add("texts that their tokens do not spell")
            if block.has_other_columns:
                found.add("the columns between token and tag")
        return sorted(found) + ([f"the comments {some(sorted(keys))}"] if keys else [])

    def unscored(self, source: Source) -> Iterator[str]:
        keys: set[str] = set()
        has_columns = False
        for block in _blocks(source.lines()):
            keys.update(block.comments)
            has_columns = has_columns or block.has_other_columns
        for key in sorted(keys.difference(_KEYS, _USUAL_COMMENTS)):
            yield f"comment {key!r}"
        if has_columns:
            yield "columns between token and tag"

    def entry(self, utterance: Utterance) -> str:
        comments = {
            "id": utterance.id,
            "text": utterance.text,
            "intent": utterance.intent,
            "tags": joined_tags(utterance.case_tags or ()) or None,
        }
        lines = [f"# {k} = {one_line(v)}".rstrip() for k, v in comments.items() if v is not None]
        intent = one_line(utterance.intent or "_")
        for number, (token, tag) in enumerate(zip(*tagged(utterance), strict=True), 1):
            lines.append(f"{number}\t{token}\t{intent}\t{tag}")
        return "\n".join(lines) + "\n\n"

    def assemble(self, entries: Sequence[str]) -> Contents:
        return one_file("".join(entries))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()


def _is_row(line: str) -> bool:
    cells = _cells(line)
    return len(cells) > 1 and ("\t" in line or TAG.fullmatch(cells[-1]) is not None)


def _is_hash_token(line: str) -> bool:
    """Whether a line that starts with # is a row, as for the token `#1`, and no comment."""
    cells = _cells(line)
    two = len(cells) == 2 or ("\t" in line and len(cells) > 2)
    return two and " " not in cells[0] and TAG.fullmatch(cells[-1]) is not None


def _blocks(lines: Iterable[tuple[int, str]]) -> Iterator[_Block]:
    block = _Block(0)
    for number, raw in lines:
        line = raw.strip()
        is_comment = line.startswith("#") and not _is_hash_token(line)
        found = _COMMENT.match(line) if is_comment else None
        key = _KEYS.get(found[1].lower(), found[1]) if found else None
        # Comments that a blank line cuts off from their rows still belong to them.
        repeated = key in block.comments and key in _KEYS
        if repeated or (block.rows and (found or not line)):
            yield block
            block = _Block(0)
        if found and key:
            block.comments[key] = found[2].strip()
        elif line and not is_comment and not line.startswith("-DOCSTART-"):
            if len(block.rows) <= limits.SENTENCE_WORDS:
                block.rows.append((number, _cells(line)))
        else:
            continue
        block.line = block.line or number
    if block.rows or not block.comments.keys().isdisjoint(_KEYS):
        yield block


def _sample(head: str) -> list[_Block]:
    return list(islice(_blocks(enumerate(head.split("\n")[:-1] or [head], 1)), _SAMPLE))


def _records(lines: Iterable[tuple[int, str]], head: str) -> Iterator[Record]:
    # The third column may as well be a part of speech, which varies within a sentence.
    has_column = all(b.intent_column for b in _sample(head) if len(b.rows) > 1)
    for block in _blocks(lines):
        try:
            yield record(_utterance(block, has_column), block.line)
        except InputError as error:
            text = block.comments.get("text") or " ".join(block.tokens)
            yield broken(error, block.line, text, block.comments.get("id"))


def _utterance(block: _Block, has_column: bool) -> Utterance:
    if not block.rows:
        raise InputError("the utterance has no tokens", "Add a row for each, with its tag last.")
    width = max(2, len(block.rows[0][1]))
    for number, cells in block.rows:
        if len(cells) < width or not TAG.fullmatch(cells[-1]):
            raise InputError(
                f"the row ends in {cells[-1]!r}, where a tag should be",
                "End each row in O, or in a label with B- or I- before it.",
                line=number - block.line + 1,
            )
    tokens, tags = block.tokens, [cells[-1] for _, cells in block.rows]
    check_tags(tokens, tags)
    column = block.intent_column if has_column else None
    intent = block.comments.get("intent", column)
    # Some tools copy the golden's comments, and put their own answer in the column.
    if column and column != intent:
        raise InputError(
            f"the intent is {intent!r} in the comment but {column!r} in the rows",
            "Make them agree, or remove the comment.",
        )
    text = block.comments.get("text", "")
    return Utterance(
        id=block.comments.get("id") or None,
        text=text if _spells(tokens, text) else " ".join(tokens),
        intent=intent,
        tokens=tokens,
        tags=tags,
        case_tags=list(split_tags(block.comments.get("tags", ""))) or None,
    )


def _spells(tokens: Sequence[str], text: str) -> bool:
    try:
        return bool(locate(tokens, text))
    except InputError:
        return False


PLUGIN = Bio()
