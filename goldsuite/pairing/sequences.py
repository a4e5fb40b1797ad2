"""Common subsequences, exact where that is cheap and near linear where it is not."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

Link = tuple[int, int]
"""An index on the left and one on the right."""

_EXACT_CELLS = 250_000


def unique_links(left: Sequence[str | None], right: Sequence[str | None]) -> list[Link]:
    """The items that occur exactly once on each side, in the left's order. None matches nothing."""
    on_left, on_right = Counter(left), Counter(right)
    places = {item: j for j, item in enumerate(right) if on_right[item] == 1 == on_left[item]}
    return [(i, places[item]) for i, item in enumerate(left) if item in places and item is not None]


def rising(links: Sequence[Link]) -> list[Link]:
    """The longest run of links that do not cross. `links` is in the left's order."""
    tails: list[int] = []
    ends: list[int] = []
    before: list[int] = []
    for index, (_, right) in enumerate(links):
        length = bisect_left(tails, right)
        before.append(ends[length - 1] if length else -1)
        tails[length : length + 1], ends[length : length + 1] = [right], [index]
    run = []
    index = ends[-1] if ends else -1
    while index >= 0:
        run.append(links[index])
        index = before[index]
    return run[::-1]


def gaps(links: Iterable[Link], left: int, right: int) -> Iterator[tuple[range, range]]:
    """What lies between rising links, where both sides have something."""
    i, j = 0, 0
    for next_i, next_j in (*links, (left, right)):
        if next_i > i and next_j > j:
            yield range(i, next_i), range(j, next_j)
        i, j = next_i + 1, next_j + 1


class Resync:
    """Finds the nearest place at which two sequences agree again."""

    def __init__(self, left: Sequence[str], right: Sequence[str]) -> None:
        self._left = left
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for j, item in enumerate(right):
            self._places[item].append(j)

    def after(self, i: int, j: int) -> Link | None:
        best, cost = None, 0
        for candidate in range(i, len(self._left)):
            if best and candidate - i >= cost:
                break
            places = self._places.get(self._left[candidate], ())
            if (found := bisect_left(places, j)) < len(places):
                skipped = candidate - i + places[found] - j
                if not best or skipped < cost:
                    best, cost = (candidate, places[found]), skipped
        return best


def common(left: Sequence[str], right: Sequence[str]) -> list[Link]:
    """A longest common subsequence; for very long sequences, a good one in near linear time."""
    start = 0
    while start < min(len(left), len(right)) and left[start] == right[start]:
        start += 1
    rest_left, rest_right = left[start:], right[start:]
    search = _exact if len(rest_left) * len(rest_right) <= _EXACT_CELLS else _greedy
    rest = [(start + i, start + j) for i, j in search(rest_left, rest_right)]
    return [(i, i) for i in range(start)] + rest


def _exact(left: Sequence[str], right: Sequence[str]) -> Iterator[Link]:
    """On a tie the left item is dropped first, as the official UD counts require."""
    longest = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        row, below, item = longest[i], longest[i + 1], left[i]
        for j in reversed(range(len(right))):
            row[j] = below[j + 1] + 1 if item == right[j] else max(below[j], row[j + 1])
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] == right[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1


def _greedy(left: Sequence[str], right: Sequence[str]) -> Iterator[Link]:
    resync = Resync(left, right)
    link = resync.after(0, 0)
    while link:
        yield link
        link = resync.after(link[0] + 1, link[1] + 1)
