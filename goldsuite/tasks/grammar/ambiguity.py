"""Which sentences have many readings, and which have more than they had."""

from collections.abc import Sequence

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.errors import counted
from goldsuite.model.views import Cell, Note, Table


def tables(cases: Sequence[CaseScore]) -> list[Table]:
    """The ambiguous sentences, those with the most readings first."""
    ambiguous = sorted((c for c in cases if (c.facts or 0) > 1), key=lambda case: -case.facts)
    rows: list[tuple[Cell, ...]] = [(case.id, case.text, case.facts) for case in ambiguous]
    return [
        Table("ambiguity", "Ambiguity", ("case", "text", "readings"), rows, is_of_one_run=True)
    ] * bool(rows)


def _changed(
    old: Sequence[CaseScore], new: Sequence[CaseScore]
) -> list[tuple[CaseScore, int, int]]:
    """The sentences that both versions accept, with two numbers of readings."""
    both = ((now, was.facts, now.facts) for was, now in zip(old, new, strict=True))
    return [(case, was, now) for case, was, now in both if was and now and was != now]


def diff_tables(old: Sequence[CaseScore], new: Sequence[CaseScore]) -> list[Table]:
    """Those that grew by the greatest factor come first: 1 to 4 says more than 900 to 1,000."""
    changed = sorted(_changed(old, new), key=lambda row: row[1] / row[2])
    rows: list[tuple[Cell, ...]] = [
        (case.id, case.text, was, now, now - was) for case, was, now in changed
    ]
    columns = ("case", "text", "old", "new", "change")
    return [Table("ambiguity", "Ambiguity: readings", columns, rows, is_of_one_run=True)] * bool(
        rows
    )


def remarks(old: Sequence[CaseScore], new: Sequence[CaseScore]) -> list[Note]:
    """In how many sentences it grew and fell."""
    changed = _changed(old, new)
    grew = sum(now > was for _, was, now in changed)
    said = f"ambiguity grew in {counted(grew, 'sentence')} and fell in {len(changed) - grew:,}"
    return [Note(said)] * bool(changed)
