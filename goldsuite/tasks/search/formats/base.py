"""What the formats of judgements share: rows become one record a query, and one can be added."""

from abc import abstractmethod
from collections.abc import Iterator

from msgspec import Struct

from goldsuite.files.source import Source
from goldsuite.formats.editing.splices import line_starts
from goldsuite.formats.format import Format
from goldsuite.model.cases import Record
from goldsuite.tasks.search import ids
from goldsuite.tasks.search.formats._rows import WHOLE_NUMBER
from goldsuite.tasks.search.formats._runs import judgements_as_answers
from goldsuite.tasks.search.relevance import Judged


class JudgementRow(Struct, frozen=True, gc=False):
    """One judgement, as it is written."""

    line: int
    """Its last."""
    query: str
    record: str
    grade: str
    text: str = ""
    """The query's words, where the file has them."""


class JudgementFormat(Format):
    """A file with a row for each judgement, in any order."""

    task = "search"

    @abstractmethod
    def rows(self, source: Source) -> Iterator[JudgementRow]:
        """Raises `InputError` at a line that has another shape."""

    @abstractmethod
    def insertion(self, source: Source, text: str, row: JudgementRow) -> tuple[int, str]:
        """Where in the file's text a further judgement goes, and how it is written there."""

    def check_answers(self, source: Source) -> None:
        raise judgements_as_answers(source)

    def read(self, source: Source) -> Iterator[Record]:
        firsts: dict[str, JudgementRow] = {}
        grades: dict[str, dict[str, int]] = {}
        numbers: dict[str, int] = {}
        for row in self.rows(source):
            if row.query not in firsts:
                firsts[row.query] = row
                grades[row.query] = {}
            if row.grade not in numbers:
                numbers[row.grade] = _grade(source, row)
            grade = numbers[row.grade]
            earlier = grades[row.query].setdefault(row.record, grade)
            if earlier != grade:
                cause = f"{row.record!r} has the grades {earlier} and {grade} for {row.query!r}"
                raise source.error(cause, "Keep one line for each query and record.", row.line)
        names = ids.restored(firsts)
        for query, first in firsts.items():
            judged = Judged(dict(sorted(grades[query].items())), query, not first.text)
            id = None if " " in query else names[query]
            yield Record(id, first.text or query, judged.line(), first.line)


class JudgementLines(JudgementFormat):
    """A file with a line for each judgement."""

    @abstractmethod
    def spelled(self, source: Source, row: JudgementRow) -> str:
        """A further judgement, in the style of the line that it names, without a line end."""

    def insertion(self, source: Source, text: str, row: JudgementRow) -> tuple[int, str]:
        return line_starts(text)[row.line], self.spelled(source, row) + "\n"


def _grade(source: Source, row: JudgementRow) -> int:
    if not (number := WHOLE_NUMBER.fullmatch(row.grade)):
        cause = f"the grade {row.grade[:40]!r} is not a whole number"
        raise source.error(cause, "Write 0 for not relevant, and 1 or more for relevant.", row.line)
    return int(number[1])
