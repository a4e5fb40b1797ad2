"""A sentence a line, with a star before one that must be rejected, as Link Grammar keeps them."""

import re
from collections.abc import Iterator, Sequence

from goldsuite.files.source import Source
from goldsuite.formats.format import Format, Written
from goldsuite.formats.headings import RecordComments, heading_of
from goldsuite.model.cases import Record
from goldsuite.model.errors import InputError, counted
from goldsuite.tasks.grammar.judgement import DETAIL, Judgement

_COMMENT = re.compile(r"%|#(?:[#\s]|$)")
_SETTING = "!"
_STARRED = re.compile(r"\*[^\s*.][^*]* [^*]*")
_STRUCTURED = re.compile(r'\{\s*"|\[\s*\{|<\?xml|[\[{]$|.*[\t\0]')


class SentencesFormat(Format):
    """A `tags:` comment holds for the sentences below it, as far as a blank line."""

    name = "sentences"
    task = "grammar"
    suffixes = (".batch",)

    def recognises(self, source: Source) -> bool:
        if not self.is_plausible(source) or source.path.suffix.lower() in (".md", ".rst"):
            return False
        sentences = _first_sentences(source)
        # A note among another task's goldens may have a star too, but not on every tenth line.
        often_starred = 10 * sum(bool(_STARRED.fullmatch(s)) for s in sentences) >= len(sentences)
        return often_starred or source.head.startswith(("!batch\n", "% readings: "))

    def is_plausible(self, source: Source) -> bool:
        sentences = _first_sentences(source)
        return bool(sentences) and not _STRUCTURED.match(sentences[0])

    def read(self, source: Source) -> Iterator[Record]:
        heading = RecordComments()
        tags: tuple[str, ...] = ()
        above = ""
        for number, raw in source.lines():
            line = raw.strip()
            if not line:
                tags = ()
            elif _is_sentence(line):
                tags = heading.tags or tags
                lines = [above, line] if DETAIL.fullmatch(above) else [line]
                yield _record(heading, lines, number, tags)
                heading = RecordComments()
            else:
                heading.read(line)
            above = line

    def read_answer(self, answer: object) -> list[Record]:
        return [Record(None, "", Judgement.answering(answer).body)]

    def describe(self, source: Source) -> str:
        settings = sum(line.lstrip().startswith(_SETTING) for _, line in source.lines())
        return f"{counted(settings, 'setting')} after ! not sent to the system" if settings else ""

    def unread(self, source: Source) -> list[str]:
        lines = filter(None, (line.strip() for _, line in source.lines()))
        others = (line for line in lines if not _is_sentence(line) and not DETAIL.fullmatch(line))
        return ["comments and settings"] * any(not RecordComments.holds(line) for line in others)

    def write(self, records: Sequence[Record]) -> Written:
        return Written({"": listed(records).encode()}, {})


def listed(records: Sequence[Record]) -> str:
    """The records' lines, in groups that have the same tags."""
    lines: list[str] = []
    tags: tuple[str, ...] = ()
    for record in records:
        is_new_group = record.tags != tags
        gap = "\n" if is_new_group and lines else ""
        heading = heading_of(record.id, record.tags if is_new_group else (), "%")
        lines.append(gap + heading + record.body)
        tags = record.tags
    return "".join(lines)


def _is_sentence(line: str) -> bool:
    return bool(line) and not _COMMENT.match(line) and not line.startswith(_SETTING)


def _first_sentences(source: Source) -> list[str]:
    return list(filter(_is_sentence, map(str.strip, source.head.split("\n"))))


def _record(heading: RecordComments, lines: list[str], last: int, tags: tuple[str, ...]) -> Record:
    body = "\n".join(lines) + "\n"
    record = Record(heading.id, Judgement.of(body).text, body, last + 1 - len(lines), tags)
    record.metadata = heading.metadata
    if not record.text:
        cause = f"{lines[-1]!r} has no sentence after it"
        record.error = InputError(cause, "Add the sentence, or remove the line.", line=len(lines))
    return record


PLUGIN = SentencesFormat()
