"""Grading unjudged hits. Each grade is one new line of the golden, and nothing else changes."""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from goldsuite.files.source import Source
from goldsuite.formats.editing.changes import FileChange, changed_meanwhile
from goldsuite.formats.editing.splices import Splice
from goldsuite.formats.editing.text import Text
from goldsuite.formats.format import Part
from goldsuite.model.abilities import UngradedItem
from goldsuite.model.cases import Case
from goldsuite.tasks.search import listings, relevance, transcript
from goldsuite.tasks.search.formats.base import JudgementFormat, JudgementRow
from goldsuite.tasks.search.queries import Hit


def unjudged(case: Case, output: str) -> list[UngradedItem]:
    """The first hits that have no grade."""
    judged = relevance.judged_in(case.golden)
    ranking = transcript.read(output).ranking()
    grades = judged.grades_for(ranking.ids) if judged else {}
    hits = ranking.hits[: relevance.CUT]
    return [_item(rank, hit) for rank, hit in enumerate(hits, 1) if hit["id"] not in grades]


def _item(rank: int, hit: Hit) -> UngradedItem:
    details = [f"{key}: {listings.text(hit, key)}" for key in hit if key != "id"]
    return UngradedItem(hit["id"], f"Hit {rank}", details)


def graded(
    part: Part, case: Case, ids: Collection[str | None], record: str, grade: int
) -> FileChange:
    """The file as it is on disk now, with a judgement after the query's last one.

    `ids` are those that the suite's queries have, which tell whether the file goes by id.
    """
    format = part.format
    assert isinstance(format, JudgementFormat)
    path = part.source.path
    text = Text(path, part.source.encoding)
    if not (rows := list(format.rows(text.source))):
        raise changed_meanwhile(path)
    new = replace(_row_before(case, rows, ids), record=record, grade=str(grade))
    if any((row.query, row.record) == (new.query, record) for row in rows):
        raise changed_meanwhile(path)
    place, added = format.insertion(text.source, text.plain, new)
    change = text.change([Splice(place, place, added)])
    after = Source(path, part.source.encoding, change.after)
    if _meaning(format.rows(after)) != _meaning([*rows, new]):
        cause = f"the file cannot hold the record {record!r} for {new.query!r}"
        raise after.error(cause, "Use ids without white space.")
    return change


def _row_before(
    case: Case, rows: Sequence[JudgementRow], ids: Collection[str | None]
) -> JudgementRow:
    """The case's last row. Failing that, the file's, naming the case as it names its own query."""
    last = rows[-1]
    if judged := relevance.judged_in(case.golden):
        query = judged.query
    else:
        goes_by_id = last.query != last.text or any(row.query in ids for row in rows)
        query = case.id if goes_by_id else case.text
    own = [row for row in rows if row.query == query]
    text = query if last.query == last.text else case.text
    return own[-1] if own else replace(last, query=query, text=text)


def _meaning(rows: Iterable[JudgementRow]) -> list[tuple[str, str, str]]:
    return sorted((row.query, row.record, row.grade) for row in rows)
