"""Pairing by id, then by text and place, then by likeness.

Each side is a list of ids (None where the file gives none) and a list of comparable texts.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence

from goldsuite.pairing.sequences import Link, gaps, rising, unique_links
from goldsuite.pairing.stream import Pair, alike, closing, same_characters, similar_characters

__all__ = ["Pair", "pair_by_line", "pair_same", "pair_similar", "with_readings"]

Ids = Sequence[str | None]


def pair_same(
    gold_ids: Ids, gold: Sequence[str], test_ids: Ids, test: Sequence[str]
) -> dict[int, int]:
    """For each golden record, the test record that has the very same text."""
    pairing = _Pairing(gold_ids, gold, test_ids, test, resegment=False)
    pairing.by_text()
    return {left.start: right.start for left, right in pairing.pairs}


def pair_similar(
    gold_ids: Ids,
    gold: Sequence[str],
    test_ids: Ids,
    test: Sequence[str],
    *,
    resegment: bool,
    readings: bool = True,
    by_place: bool = False,
) -> list[Pair]:
    """Pairs in the golden's order, allowing for texts that the system changed.

    With `resegment`, a pair may hold several records a side, which cover one stretch of text.
    It then holds their further `readings` too, unless that is turned off.
    `by_place` also pairs unlike texts, where as many on each side lie between the same neighbours.
    """
    pairing = _Pairing(gold_ids, gold, test_ids, test, resegment)
    pairing.by_text()
    pairing.by_likeness(by_place=by_place or resegment)
    pairs = sorted(pairing.pairs, key=lambda pair: pair[0].start)
    return with_readings(pairs, test) if resegment and readings else pairs


def pair_by_line(
    gold: Sequence[str], test: Sequence[str], lines: Sequence[int]
) -> list[Pair] | None:
    """Each test record with the golden one in its place, where an empty line keeps a place too.

    None if the numbers do not fit, or if a record has the very text of another than its own.
    """
    if len(test) == len(gold):
        places = list(range(len(gold)))
    elif len(test) < lines[-1] <= len(gold) and list(lines) == sorted(set(lines)):
        places = [line - 1 for line in lines]
    else:
        return None
    known = set(gold)
    if any(text != gold[i] and text in known for i, text in zip(places, test, strict=True)):
        return None
    return [(range(i, i + 1), range(j, j + 1)) for j, i in enumerate(places)]


def with_readings(pairs: Sequence[Pair], test: Sequence[str]) -> list[Pair]:
    """The pairs, each widened by the unpaired test records beside it that repeat its text."""
    free = set(range(len(test))).difference(*(theirs for _, theirs in pairs))
    widened = []
    for ours, theirs in pairs:
        start = theirs.start
        stop = theirs.stop
        while stop in free and test[stop] == test[stop - 1] != "":
            free.remove(stop)
            stop += 1
        while start - 1 in free and test[start - 1] == test[start] != "":
            start -= 1
            free.remove(start)
        widened.append((ours, range(start, stop)))
    return widened


class _Pairing:
    def __init__(
        self,
        gold_ids: Ids,
        gold: Sequence[str],
        test_ids: Ids,
        test: Sequence[str],
        resegment: bool,
    ) -> None:
        self.gold_ids, self.gold, self.test_ids, self.test = gold_ids, gold, test_ids, test
        self.resegment = resegment
        self.pairs: list[Pair] = []
        self.gold_taken, self.test_taken = bytearray(len(gold)), bytearray(len(test))
        self.ids_agree = False

    def by_text(self) -> None:
        same_id = [
            (i, j)
            for i, j in unique_links(self.gold_ids, self.test_ids)
            if self.gold[i] == self.test[j]
        ]
        if len(same_id) == len(self.gold) == len(self.test):
            return self._link_all(same_id)
        if self._as_one_stream():
            return None
        same_text = unique_links(self.gold, self.test)
        # A parser's own numbering may coincide with the golden's, and then drift.
        self.ids_agree = bool(same_id) and all(
            self.test_ids[j] in (self.gold_ids[i], None) for i, j in same_text
        )
        if self.ids_agree and not _drifting(same_id, self.gold_ids, self.test_ids):
            self._link_all(same_id)
        self._link_all(rising(same_text))
        self._within_gaps(same_characters)
        return self._moved(same_text)

    def by_likeness(self, *, by_place: bool) -> None:
        if all(self.gold_taken) or all(self.test_taken):
            return
        same_id = unique_links(self.gold_ids, self.test_ids)
        self._within_gaps(similar_characters)
        self._link_all([(i, j) for i, j in same_id if self.ids_agree or self._alike(i, j)])
        for left, right in self._free_gaps():
            if len(left) == len(right):
                links = zip(left, right, strict=True)
                self._link_all([(i, j) for i, j in links if self._fits(j, by_place)])

    def _alike(self, i: int, j: int) -> bool:
        """An answer that does not repeat its text is like any."""
        return not self.test[j] or alike(self.gold[i], self.test[j])

    def _fits(self, j: int, by_place: bool) -> bool:
        """Whether place alone may pair two records whose texts are not alike."""
        if self.ids_agree and self.test_ids[j] is not None:
            return False
        # A wrong tree cannot match by luck; the intent of some other utterance can.
        return by_place or not self.test[j]

    def _take(self, left: range, right: range) -> None:
        self.pairs.append((left, right))
        self.gold_taken[left.start : left.stop] = b"\1" * len(left)
        self.test_taken[right.start : right.stop] = b"\1" * len(right)

    def _link_all(self, links: Sequence[Link]) -> None:
        for i, j in links:
            if not self.gold_taken[i] and not self.test_taken[j]:
                self._take(range(i, i + 1), range(j, j + 1))

    def _as_one_stream(self) -> bool:
        pairs, i, j = [], 0, 0
        while end := closing(self.gold, self.test, i, j):
            if not self.resegment and end != (i + 1, j + 1):
                return False
            pairs.append((range(i, end[0]), range(j, end[1])))
            i, j = end
        if (i, j) != (len(self.gold), len(self.test)):
            return False
        for pair in pairs:
            self._take(*pair)
        return True

    def _free_gaps(self) -> Iterator[tuple[list[int], list[int]]]:
        """The unpaired records that lie between the same paired neighbours."""
        backbone = rising(sorted((left.start, right.start) for left, right in self.pairs))
        for left, right in gaps(backbone, len(self.gold), len(self.test)):
            ours = [i for i in left if not self.gold_taken[i]]
            theirs = [j for j in right if not self.test_taken[j]]
            if ours and theirs:
                yield ours, theirs

    def _within_gaps(
        self, align: Callable[[Sequence[str], Sequence[str], bool], Iterator[Pair]]
    ) -> None:
        for ours, theirs in self._free_gaps():
            texts = [self.gold[i] for i in ours], [self.test[j] for j in theirs]
            for left, right in align(*texts, self.resegment):
                golds = range(ours[left.start], ours[left.stop - 1] + 1)
                tests = range(theirs[right.start], theirs[right.stop - 1] + 1)
                if len(golds) == len(left) and len(tests) == len(right):
                    self._take(golds, tests)

    def _moved(self, same_text: Sequence[Link]) -> None:
        """Records that changed places: unique texts, their neighbours, then any spare copy."""
        self._link_all(same_text)
        for left, right in list(self.pairs):
            self._spread(left.stop, right.stop, 1)
            self._spread(left.start - 1, right.start - 1, -1)
        spare: defaultdict[str, deque[int]] = defaultdict(deque)
        for j, text in enumerate(self.test):
            if not self.test_taken[j]:
                spare[text].append(j)
        for i, text in enumerate(self.gold):
            if not self.gold_taken[i] and spare.get(text):
                self._link_all([(i, spare[text].popleft())])

    def _spread(self, i: int, j: int, step: int) -> None:
        while (
            0 <= i < len(self.gold)
            and 0 <= j < len(self.test)
            and not (self.gold_taken[i] or self.test_taken[j])
            and self.gold[i] == self.test[j]
        ):
            self._link_all([(i, j)])
            i, j = i + step, j + step


def _drifting(same_id: Sequence[Link], gold_ids: Ids, test_ids: Ids) -> bool:
    """Whether most shared ids name different texts, as when both files merely count from 1."""
    return 2 * len(same_id) < len(set(gold_ids) & set(test_ids) - {None})
