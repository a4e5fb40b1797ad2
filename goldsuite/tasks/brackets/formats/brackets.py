"""Penn-style trees: one a line, or each indented over several."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice
from pathlib import Path
from typing import Self

from goldsuite.files.source import Source
from goldsuite.formats import alternatives
from goldsuite.formats.format import Format, Written
from goldsuite.formats.headings import RecordComments, heading_of
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line
from goldsuite.tasks.brackets import notation
from goldsuite.tasks.brackets.tree import PhraseTree, is_only_markup, words_in

# Besides comments: the Penn Treebank's copyright notice, and the Chinese Treebank's markup.
_COMMENT = re.compile(r"\s*(?:[#%;]|//|\*x\*|(?:</?[A-Za-z][^<>]*>\s*+)++(?!\())")
_SCORE_LINE = re.compile(rf"\s*(?=.*\.){notation.SCORE}\s*")
_BLOCK_COMMENTS = {"/*": "*/", "/~*": "*~/"}
"""CorpusSearch's."""
TEXT = re.compile(r"\s*#\s*text\s*[:=](.*)")
_OPENING = re.compile(
    r"\s*\((?:[^()\s]*\s*\(\s*[^()\s]*[\s(]|[^()\s]+ [^()\s]+\)$|.*\(.*\)\s*\))", re.M
)
_SAMPLE = 20
_FEW, _AT_ONCE = 10, 500


class BracketsFormat(Format):
    """A record's body is its tree's lines. Comments above it may give its id, tags and text."""

    name = "brackets"
    record_end = r"\)[ \t]*\n(?=[(\n])"
    task = "brackets"
    suffixes = (".ptb", ".mrg", ".penn", ".trees", ".tree")

    def recognises(self, source: Source) -> bool:
        lines = list(islice(filter(_is_data, _first_lines(source)), _SAMPLE))
        lines = [notation.parted(line)[1] for line in lines]
        trees = sum(bool(_OPENING.match(line)) for line in lines)
        return bool(_OPENING.match("\n".join(lines))) or 2 * trees > len(lines)

    def read(self, source: Source) -> Iterator[Record]:
        return _records(source, are_answers=False)

    def for_answers(self) -> Format:
        return _Answers()

    def read_printed(self, text: str) -> Iterator[Record]:
        source = Source(Path("output"), content=text.encode(errors="replace"))
        return _records(source, are_answers=True)

    def read_answer(self, answer: object) -> list[Record]:
        if not isinstance(answer, str):
            given = "None" if answer is None else f"of type {type(answer).__name__}"
            hint = "" if answer is None else "; return str(tree)"
            raise InputError(f"the answer is {given}, not a string of brackets{hint}")
        return super().read_answer(answer)

    def write(self, records: Sequence[Record]) -> Written:
        return Written({"": "".join(map(entry_of, records)).encode()}, {})


class _Answers(BracketsFormat):
    def read(self, source: Source) -> Iterator[Record]:
        return _records(source, are_answers=True)


def _records(source: Source, *, are_answers: bool) -> Iterator[Record]:
    from goldsuite.tasks.brackets.formats import forests  # It brings numpy.

    entries = (entry for entry in _entries(source) if not is_only_markup(entry.body))
    while some := list(islice(entries, _AT_ONCE)):
        usual = forests.texts([entry.body for entry in some]) if len(some) > _FEW else {}
        for number, entry in enumerate(some):
            yield entry.record(usual.get(number), is_answer=are_answers)


def _entries(source: Source) -> Iterator["_Entry"]:
    entry = _Entry()
    for number, line in _without_block_comments(source.lines()):
        if entry.lines and not entry.goes_on_with(line):
            yield entry.finished()
            entry = _Entry()
        entry.add(number, line)
    if entry.lines:
        yield entry.finished()


def _without_block_comments(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """One that never ends is no comment, so that it hides no tree."""
    held: list[tuple[int, str]] = []
    closing = ""
    for number, line in lines:
        if not closing and line.startswith("/"):
            closing = _BLOCK_COMMENTS.get(line.split()[0], "")
        if not closing:
            yield number, line
        elif line.rstrip().endswith(closing):
            yield number, "#"
            held, closing = [], ""
        else:
            held.append((number, line))
    yield from held


def _first_lines(source: Source) -> Iterator[str]:
    return (line for _, line in _without_block_comments(enumerate(source.first_rows.split("\n"))))


def entry_of(record: Record, indented: bool = False) -> str:
    """A tree under its comments. Its text is stated where the words do not give it."""
    tree = PhraseTree.read(record.body)
    text = one_line(record.text)
    stated = "" if text == one_line(" ".join(tree.words)) else f"# text: {text}\n"
    if (original := alternatives.original_of(record)) is not None:
        stated += f"# {alternatives.KEY}: {one_line(original)}\n"
    return heading_of(record.id, record.tags, "#") + stated + tree.written(indented)


@dataclass
class _Entry:
    """A tree's lines. The layout says where it ends, so a wrong bracket harms no other tree."""

    heading: RecordComments = field(default_factory=RecordComments)
    text: str = ""
    lines: list[str] = field(default_factory=list)
    body: str = ""
    first: int = 0
    unclosed: int = 0

    def add(self, number: int, line: str) -> None:
        if self.lines or _is_data(line):
            self.first = self.first or number
            self.lines.append(line)
            self.unclosed += notation.opened_by(line)
        elif stated := TEXT.fullmatch(line):
            self.text = stated[1].strip()
        else:
            self.heading.read(line)

    def goes_on_with(self, line: str) -> bool:
        if self.unclosed > 0:
            return self._is_deeper(line) or line.strip()[:1] in ("", ")")
        return len(self.lines) > 1 and self._is_deeper(line) and _is_data(line)

    def _is_deeper(self, line: str) -> bool:
        return _indent(line) > _indent(self.lines[0])

    def finished(self) -> Self:
        while not self.lines[-1].strip():
            self.lines.pop()
        self.body = "\n".join(self.lines) + "\n"
        return self

    def record(self, spelled: str | None, *, is_answer: bool) -> Record:
        """`spelled` has the words, where the tree is known to be a usual one."""
        body = self.body
        record = Record(self.heading.id, "", body, self.first, self.heading.tags)
        record.metadata = self.heading.metadata
        if spelled is not None:
            record.text = self.text or spelled
            return record
        try:
            tree = PhraseTree.read(body)
            words, record.id = tree.words, record.id or tree.id
        except InputError as error:
            words = words_in(body)
            if is_answer and (whole := _joined_pieces(body)):
                record.body = whole
            else:
                record.error = error
        record.text = self.text or " ".join(words)
        return record


def _joined_pieces(body: str) -> str | None:
    """A partial parse, whose pieces stand side by side, in an outer bracket as evalb takes it."""
    pieces = notation.parted(body)[1].strip()
    depths = accumulate(1 if bracket == "(" else -1 for bracket in re.findall("[()]", pieces))
    if not pieces.startswith("(") or not pieces.endswith(")") or min(depths) < 0:
        return None
    try:
        tree = PhraseTree.read(whole := f"( {pieces} )\n")
    except InputError:
        return None
    return whole if all(node.label for node in tree.nodes if node.depth == 1) else None


def _is_data(line: str) -> bool:
    return bool(line.strip()) and not _COMMENT.match(line) and not _SCORE_LINE.fullmatch(line)


def _indent(line: str) -> int:
    spaced = line.expandtabs()
    return len(spaced) - len(spaced.lstrip())


PLUGIN = BracketsFormat()
