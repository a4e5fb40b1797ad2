"""The rows that each case and each divergence is in, for a report that filters by them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from goldsuite.analysis.breakdown import Breakdown, Member
from goldsuite.analysis.dimensions import (
    BETTER,
    KIND,
    LABEL,
    RULE,
    SQUARE,
    TAG,
    WORSE,
    Dimensions,
)
from goldsuite.analysis.findings.findings import Finding
from goldsuite.analysis.states import WRONG
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.columns import Coded
from goldsuite.scoring import runs

Facet = tuple[str, ...]
"""Its sort, and then its names: `("state", "broken")`, `("square", "play", "stop")`.

That of a table's row ends in one of `WAYS`: `("label", "obl", "worse")`.
"""
SHIFTED, CASES = "shifted", "cases"
WAYS = (WORSE, BETTER, SHIFTED, WRONG, CASES)
"""Those in which a case may count in a row."""
FINDING, PAIR = "finding", "pair"

Facets = dict[int, dict[Facet, Sequence[int]]]
"""By each case's index: its facets, each with the runs of each version in which it counts there."""


def of_slice(name: str) -> str:
    """The sort of a slice's facets, which no other facet has."""
    return f"by {name}"


def of_cases(
    breakdowns: Mapping[str, Breakdown], cases: Sequence[CaseScore], findings: Sequence[Finding]
) -> Facets:
    """`breakdowns` go by the sort of their facets. `cases` are those whose tags count as rows."""
    found: Facets = defaultdict(dict)
    for sort, breakdown in breakdowns.items():
        for row in breakdown.rows:
            for member in breakdown.members(row):
                if sort != TAG or row in member.versions[-1].tags:
                    found[member.index].update(_of_member(sort, row, member))
    for case in cases:
        found[case.index].update(dict.fromkeys(((TAG, tag, CASES) for tag in case.tags), ()))
    for finding in findings:
        for changed in finding.cases:
            found[changed.new.index][FINDING, finding.name, finding.direction] = ()
    return found


def _of_member(sort: str, row: str, member: Member) -> Iterator[tuple[Facet, Sequence[int]]]:
    counted = member.runs
    if sort == SQUARE:
        yield from _of_square(row, member)
    elif len(counted) == 1:
        yield (sort, row, CASES if sort == RULE else WRONG), counted
    elif direction := member.direction:
        yield (sort, row, direction), counted
    elif sort == LABEL and member.has_shifted:
        yield (sort, row, SHIFTED), counted


def _of_square(pair: Sequence[str], member: Member) -> Iterator[tuple[Facet, Sequence[int]]]:
    """The matrix is the last version's. A case counts once in a run, whatever its divergences."""
    counted = member.runs
    if counted[-1]:
        yield (SQUARE, *pair), counted[-1:]
    old, new = (counted[side] / len(member.counts[side]) for side in (0, -1))
    if old != new:
        yield (PAIR, *pair, WORSE if new > old else BETTER), counted


def of_divergences(
    dimensions: Dimensions,
    cases: Iterable[CaseScore],
    slices: Mapping[str, str],
    findings: Sequence[Finding],
) -> Iterator[list[Sequence[Facet]]]:
    """For each case, the rows of each divergence that it shows.

    `slices` has the dimension of each slice by its name.
    """
    sorts = {KIND: KIND, LABEL: LABEL, RULE: RULE}
    sorts |= {of_slice(name): dimension for name, dimension in slices.items()}
    for table in dimensions.tables(([runs.shown_run(case)] for case in cases), [1]):
        facets = Coded.repeated((), len(table))
        for sort, name in sorts.items():
            passed_over = ~dimensions[name].counted(table)
            no_rows = Coded.repeated((), int(passed_over.sum()))
            facets = _with(
                facets, sort, dimensions.rows(table, name).replaced(passed_over, no_rows)
            )
        for finding in findings:
            is_held = dimensions.held(table, finding.rows).astype(np.int64)
            facets = _with(facets, FINDING, Coded([(), (finding.name,)], is_held))
        by_case: list[list[Sequence[Facet]]] = [[] for _ in table.versions]
        for place, own in zip(table.case_of.tolist(), facets.map(_in_order).tolist(), strict=True):
            by_case[place].append(own)
        yield from by_case


def _with(facets: Coded, sort: str, rows: Coded) -> Coded:
    """Each divergence's facets, and those of its rows of one more sort."""
    return Coded.zipped([facets, rows]).map(lambda both: (*both[0], *product([sort], both[1])))


def _in_order(facets: Sequence[Facet]) -> tuple[Facet, ...]:
    return tuple(sorted(set(facets)))
