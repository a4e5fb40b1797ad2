"""Penn-style trees: one a line, or each indented over several."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from goldsuite.files.source import Source
from goldsuite.formats.format import Format, Written
from goldsuite.formats.headings import RecordComments, heading_of
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError
from goldsuite.model.text import one_line
from goldsuite.tasks.brackets.tree import PhraseTree, words_in, written

# Besides comments: the Penn Treebank's copyright notice, and the Chinese Treebank's markup.
_COMMENT = re.compile(r"\s*(?:[#%;]|\*x\*|</?[A-Za-z][^<>]*>(?!\s*\())")
TEXT = re.compile(r"\s*#\s*text\s*[:=](.*)")
_OPENING = re.compile(
    r"\s*\((?:[^()\s]*\s*\(\s*[^()\s]*[\s(]|[^()\s]+ [^()\s]+\)$|.*\(.*\)\s*\))", re.M
)
_SAMPLE = 20


class BracketsFormat(Format):
    """A record's body is its tree's lines. Comments above it may give its id, tags and text."""

    name = "brackets"
    record_end = r"\)[ \t]*\n(?=[(\n])"
    task = "brackets"
    suffixes = (".ptb", ".mrg", ".penn", ".trees", ".tree")

    def recognises(self, source: Source) -> bool:
        lines = list(islice(filter(_is_data, source.first_rows.split("\n")), _SAMPLE))
        trees = sum(bool(_OPENING.match(line)) for line in lines)
        return bool(_OPENING.match("\n".join(lines))) or 2 * trees > len(lines)

    def read(self, source: Source) -> Iterator[Record]:
        entry = _Entry()
        for number, line in source.lines():
            if entry.lines and not entry.goes_on_with(line):
                yield entry.record()
                entry = _Entry()
            entry.add(number, line)
        if entry.lines:
            yield entry.record()

    def read_answer(self, answer: object) -> list[Record]:
        if not isinstance(answer, str):
            given = "None" if answer is None else f"of type {type(answer).__name__}"
            hint = "" if answer is None else "; return str(tree)"
            raise InputError(f"the answer is {given}, not a string of brackets{hint}")
        return super().read_answer(answer)

    def write(self, records: Sequence[Record]) -> Written:
        return Written({"": "".join(map(entry_of, records)).encode()}, {})


def entry_of(record: Record, indented: bool = False) -> str:
    """A tree under its comments. Its text is stated where the words do not give it."""
    tree = PhraseTree.read(record.body)
    text = one_line(record.text)
    stated = "" if text == one_line(" ".join(tree.words)) else f"# text: {text}\n"
    return heading_of(record.id, record.tags, "#") + stated + written(tree.nodes, indented)


@dataclass
class _Entry:
    """A tree's lines. The layout says where it ends, so a wrong bracket harms no other tree."""

    heading: RecordComments = field(default_factory=RecordComments)
    text: str = ""
    lines: list[str] = field(default_factory=list)
    first: int = 0
    unclosed: int = 0

    def add(self, number: int, line: str) -> None:
        if self.lines or _is_data(line):
            self.first = self.first or number
            self.lines.append(line)
            self.unclosed += line.count("(") - line.count(")")
        elif stated := TEXT.fullmatch(line):
            self.text = stated[1].strip()
        else:
            self.heading.read(line)

    def goes_on_with(self, line: str) -> bool:
        is_deeper = _indent(line) > _indent(self.lines[0])
        if self.unclosed > 0:
            return is_deeper or line.strip()[:1] in ("", ")")
        return len(self.lines) > 1 and is_deeper and _is_data(line)

    def record(self) -> Record:
        while not self.lines[-1].strip():
            self.lines.pop()
        body = "\n".join(self.lines) + "\n"
        record = Record(self.heading.id, "", body, self.first, self.heading.tags)
        try:
            words = PhraseTree.read(body).words
        except InputError as error:
            record.error = error
            words = words_in(body)
        record.text = self.text or " ".join(words)
        return record


def _is_data(line: str) -> bool:
    return bool(line.strip()) and not _COMMENT.match(line)


def _indent(line: str) -> int:
    spaced = line.expandtabs()
    return len(spaced) - len(spaced.lstrip())


PLUGIN = BracketsFormat()
