"""What the list of cases can be filtered by. A count that leads to cases is a count of those."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.divergences import Divergence
from goldsuite.model.scores import total
from goldsuite.model.task import Task

Facet = tuple[str, ...]
"""Its sort, and then its names: `("state", "broken")`, `("square", "play", "stop")`.

That of a table's row ends in one of `COUNTS`: `("label", "obl", "worse")`.
"""

WORSE, BETTER, SHIFTED, WRONG, CASES = COUNTS = ("worse", "better", "shifted", "wrong", "cases")


@dataclass(frozen=True)
class Listed:
    versions: Sequence[CaseScore | None]
    """Its score in each version shown; None where that has none to compare."""
    states: Sequence[str]
    bar: int | None = None
    """Its place in the histogram."""

    @property
    def last(self) -> CaseScore:
        return next(case for case in reversed(self.versions) if case)


@dataclass(frozen=True)
class Filter:
    """A facet as the page's script and its address name it, and how many cases have it."""

    key: str
    cases: int


class Facets:
    """The facets of all of a suite's listed cases, those that a full page leaves out too."""

    def __init__(
        self,
        task: Task,
        listed: Sequence[Listed],
        has_matrix: bool = False,
        further: Mapping[int, Sequence[Facet]] | None = None,
    ) -> None:
        """`further` has the facets of findings and slices, by the index of each case."""
        self.further = further or {}
        self.task = task
        self.has_matrix = has_matrix
        self.totals = Counter(facet for case in listed for facet in self.of(case))

    def filter(self, *facet: str) -> Filter | None:
        """None if no case has the facet."""
        return Filter(key_of(facet), self.totals[facet]) if facet in self.totals else None

    def of(self, listed: Listed) -> Iterator[Facet]:
        """Each of a case's facets, once."""
        yield from (("state", state) for state in listed.states)
        yield from self.further.get(listed.last.index, ())
        if listed.bar is not None:
            yield "bar", str(listed.bar)
        if len(listed.versions) == 1:
            yield from self._held(listed.last)
        elif old := listed.versions[0]:
            yield from self._moved(old, listed.last)

    def _held(self, case: CaseScore) -> Iterator[Facet]:
        for tag in dict.fromkeys(case.tags):
            yield "tag", tag, CASES
            if case.penalty:
                yield "tag", tag, WRONG
        for row in self._by_row(case):
            yield *row, CASES if row[0] == "rule" else WRONG
        yield from (("square", *pair) for pair in self._confusions(case))

    def _moved(self, old: CaseScore, new: CaseScore) -> Iterator[Facet]:
        """A case is worse or better in a row by that row's points, whatever its whole penalty."""
        was = self._confusions(old)
        now = self._confusions(new)
        yield from (("square", *pair) for pair in now)
        yield from (("pair", *pair, WORSE) for pair in now if pair not in was)
        yield from (("pair", *pair, BETTER) for pair in was if pair not in now)
        if new.penalty != old.penalty:
            for tag in dict.fromkeys(new.tags):
                yield "tag", tag, WORSE if new.penalty > old.penalty else BETTER
        before = self._by_row(old)
        after = self._by_row(new)
        for row in before | after:
            if change := total((_points(after[row]), -_points(before[row]))):
                yield *row, WORSE if change > 0 else BETTER
            elif row[0] == "label" and _mistaken_for(before[row]) != _mistaken_for(after[row]):
                yield *row, SHIFTED

    def _by_row(self, case: CaseScore) -> defaultdict[Facet, list[Divergence]]:
        found = defaultdict(list)
        for divergence in case.divergences:
            for row in rows_of(self.task, divergence):
                found[row].append(divergence)
        return found

    def _confusions(self, case: CaseScore) -> list[tuple[str, str]]:
        """The squares off the diagonal that count the case: those of a matrix of it alone."""
        tables = self.task.tables([case]) if self.has_matrix and case.divergences else []
        rows = (row for table in tables if table.shape == "matrix" for row in table.rows)
        return [(str(gold), str(test)) for gold, test, _ in rows if gold != test]


def key_of(facet: Facet) -> str:
    """A facet as one string."""
    return "|".join(facet)


def fault_key(index: int, d: Divergence) -> tuple[object, ...]:
    """What a divergence shares with the same one in another version of the case at that index."""
    return index, d.kind, d.at, d.place, d.test, d.test_label


def has_label(task: Task, kind: str) -> bool:
    """Whether divergences of this kind are broken down by label."""
    return task.kinds[kind].group in task.label_groups


def rows_of(task: Task, divergence: Divergence) -> Iterator[Facet]:
    """The rows of the breakdowns that count a divergence."""
    if divergence.ignored:
        yield "rule", divergence.rule or ""
        return
    yield "kind", divergence.kind
    if has_label(task, divergence.kind):
        yield "label", divergence.gold_label or divergence.test_label


def _points(divergences: Sequence[Divergence]) -> float:
    return total(divergence.penalty for divergence in divergences)


def _mistaken_for(divergences: Sequence[Divergence]) -> Counter[str]:
    return Counter(d.test_label for d in divergences if d.test_label not in ("", d.gold_label))
