"""The usual change in a snapshot: the same words, with other cells. It needs no alignment."""

from typing import NamedTuple

from goldsuite.model.text import composed
from goldsuite.tasks.parse.formats.conllu import COLUMNS, COMMENTS
from goldsuite.tasks.parse.formats.rows import FORM, ID, Cells


class ChangedRow(NamedTuple):
    number: int
    """Among the rows, from 0."""
    was: Cells
    now: Cells


class SameWords(NamedTuple):
    """One CoNLL-U sentence on each side, in which only cells of words differ."""

    comments: str
    """The golden's."""
    rows: list[str]
    """The golden's."""
    changed: list[ChangedRow]


def same_words(golden: str, output: str) -> SameWords | None:
    """Of two well-formed bodies. None if they differ in more, or have notes or odd spelling."""
    if "snapshot_" in golden or "snapshot_" in output:
        return None
    comments, ours = _parted(golden)
    _, theirs = _parted(output)
    if len(ours) != len(theirs):
        return None
    changed = []
    for number, (our_row, their_row) in enumerate(zip(ours, theirs, strict=True)):
        if our_row != their_row:
            was, now = _cells(our_row), _cells(their_row)
            if not (was and now and was[ID] == now[ID] and was[FORM] == now[FORM]):
                return None
            changed.append(ChangedRow(number, was, now))
        elif not our_row[:1].isdigit():
            return None
    return SameWords(comments, ours, changed)


def _parted(body: str) -> tuple[str, list[str]]:
    start = COMMENTS.match(body).end()  # type: ignore[union-attr]
    return body[:start], body[start:].rstrip("\n").split("\n")


def _cells(row: str) -> Cells | None:
    """Those of a word's row in the usual spelling."""
    cells = row.split("\t")
    is_word = len(cells) == COLUMNS and all(cells) and cells[ID].isdigit()
    return cells if is_word and " " not in row and composed(row) == row else None
