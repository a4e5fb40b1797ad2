"""A unified diff of an edit whose places are known. A general diff takes minutes on a treebank."""

from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

Stretch = tuple[range, range]
"""Some old lines, and the new lines in their place. Lines count from 0."""


class _Known(SequenceMatcher[str]):
    """Groups matches into hunks, without looking for any."""

    def __init__(self, matches: list[Match]) -> None:
        super().__init__()
        self._matches = matches

    def get_matching_blocks(self) -> list[Match]:
        return self._matches


def hunks(old: Sequence[str], new: Sequence[str], edited: Sequence[Stretch]) -> Iterator[str]:
    for group in _Known(_matches(old, new, edited)).get_grouped_opcodes():
        (_, i, _, j, _), (_, _, i_stop, _, j_stop) = group[0], group[-1]
        yield f"@@ -{i + (i < i_stop)},{i_stop - i} +{j + (j < j_stop)},{j_stop - j} @@"
        for tag, i, i_stop, j, j_stop in group:
            yield from (f"{' ' if tag == 'equal' else '-'}{line}" for line in old[i:i_stop])
            yield from (f"+{line}" for line in new[j:j_stop] if tag != "equal")


def _matches(old: Sequence[str], new: Sequence[str], edited: Sequence[Stretch]) -> list[Match]:
    found, i, j = [], 0, 0
    for ours, theirs in edited:
        found.append(Match(i, j, ours.start - i))
        inner = SequenceMatcher(None, old[ours.start : ours.stop], new[theirs.start : theirs.stop])
        found += (
            Match(a + ours.start, b + theirs.start, n) for a, b, n in inner.get_matching_blocks()
        )
        i, j = ours.stop, theirs.stop
    found.append(Match(i, j, len(old) - i))
    joined = [Match(0, 0, 0)]
    for match in (match for match in found if match.size > 0):
        a, b, size = joined[-1]
        if (a + size, b + size) == (match.a, match.b):
            joined[-1] = Match(a, b, size + match.size)
        else:
            joined.append(match)
    return [*joined, Match(len(old), len(new), 0)]
