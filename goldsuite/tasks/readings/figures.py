"""One stage of a golden and of an output, a word a line, with what differs marked."""

from collections.abc import Sequence

from goldsuite.model.views import Plain
from goldsuite.tasks.readings.cohorts import Analysis, Cohort
from goldsuite.tasks.readings.compare import aligned

_CONTEXT = 2
"""How many words that agree are shown beside one that does not."""

_Line = list[tuple[str, bool]]
"""Pieces of text, and whether each is marked."""


def drawn(own: Analysis, other: Analysis | None, is_golden: bool) -> Plain:
    if not own.cohorts:
        return Plain(own.rest)
    theirs = other.cohorts if other else own.cohorts
    pairs = aligned(own.cohorts, theirs) if is_golden else aligned(theirs, own.cohorts)
    places = dict(pairs) if is_golden else {mine: place for place, mine in pairs}
    lines = [
        _line(word, theirs[places[place]] if places[place] >= 0 else None, is_golden)
        for place, word in enumerate(own.cohorts)
    ]
    changed = [
        place
        for place, word in enumerate(own.cohorts)
        if places[place] < 0 or word.readings.keys() != theirs[places[place]].readings.keys()
    ]
    near = {place + step for place in changed for step in range(-_CONTEXT, _CONTEXT + 1)}
    shown = []
    for place, line in enumerate(lines):
        if place in near or not changed:
            shown += line
        elif place == 0 or place - 1 in near:
            shown.append([("⋮", False)])
    return _plain(shown)


def _line(word: Cohort, other: Cohort | None, is_golden: bool) -> list[_Line]:
    """The word's line, and one for each of the other side's readings that a rule removed here."""
    first: _Line = [(word.form, other is None)]
    for number, name in enumerate(sorted(word.readings)):
        first += [
            (" / " if number else "  ", False),
            (name, not other or name not in other.readings),
        ]
    lacking = sorted(other.readings.keys() - word.readings.keys()) if other else []
    verb = "had removed" if is_golden else "removed"
    rules = ((word.removed.get(name), name) for name in lacking)
    return [
        first,
        *([("  ", False), (f"{rule} {verb} {name}", True)] for rule, name in rules if rule),
    ]


def _plain(lines: Sequence[_Line]) -> Plain:
    text = ""
    marks = []
    for line in lines:
        for piece, is_marked in line:
            if is_marked:
                marks.append((len(text), len(text) + len(piece)))
            text += piece
        text += "\n"
    return Plain(text[:-1], tuple(marks))
