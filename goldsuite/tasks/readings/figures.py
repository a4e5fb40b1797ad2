"""One stage of a golden and of an output, a word a line, with what differs marked."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from goldsuite.model.divergences import Divergence
from goldsuite.model.views import MOST_WHOLE_LINES, Plain
from goldsuite.tasks.readings.cohorts import Cohort, CohortStream
from goldsuite.tasks.readings.compare import EXTRA, MISSING, aligned

_CONTEXT = 2
"""How many words that agree are shown beside one that does not."""

_Line = list[tuple[str, bool]]
"""Pieces of text, and whether each is marked."""


def drawn(
    own: CohortStream, other: CohortStream | None, is_golden: bool, faults: Sequence[Divergence]
) -> Plain:
    """What differs is marked where it is one of the stage's `faults`."""
    if not own.cohorts:
        return Plain(own.rest)
    theirs = other.cohorts if other else own.cohorts
    pairs = aligned(own.cohorts, theirs) if is_golden else aligned(theirs, own.cohorts)
    places = dict(pairs) if is_golden else {mine: place for place, mine in pairs}
    at_word = defaultdict(list)
    for fault in faults:
        at_word[fault.place if is_golden else fault.test_place].append(fault)
    lines = [
        _line(
            word, theirs[places[place]] if places[place] >= 0 else None, is_golden, at_word[place]
        )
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
    every = [line for word in lines for line in word]
    return replace(_plain(shown), whole=_plain(every) if len(every) <= MOST_WHOLE_LINES else None)


def _line(
    word: Cohort, other: Cohort | None, is_golden: bool, faults: Sequence[Divergence]
) -> list[_Line]:
    """The word's line, and one for each of the other side's readings that a rule removed here."""

    def is_charged(name: str) -> bool:
        return any(d.kind not in (MISSING, EXTRA) or name in (d.gold, d.test) for d in faults)

    first: _Line = [(word.form, other is None and bool(faults))]
    for number, name in enumerate(sorted(word.readings)):
        first += [
            (" / " if number else "  ", False),
            (name, (not other or name not in other.readings) and is_charged(name)),
        ]
    lacking = sorted(other.readings.keys() - word.readings.keys()) if other else []
    verb = "had removed" if is_golden else "removed"
    rules = ((word.removed.get(name), name) for name in lacking)
    return [
        first,
        *(
            [("  ", False), (f"{rule} {verb} {name}", is_charged(name))]
            for rule, name in rules
            if rule
        ),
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
