"""The cases behind a row of a table, which `--list` asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from goldsuite.analysis.breakdown import Breakdown, Member
from goldsuite.analysis.dimensions import BETTER, WORSE, Dimensions, Row
from goldsuite.model.case_scores import CaseScore, Versions
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.scores import SuiteScore
from goldsuite.scoring import runs

_DIRECTIONS = (WORSE, BETTER)


@dataclass(frozen=True)
class ListedCase:
    """A case, with those of its divergences that are in the rows."""

    versions: Versions
    """Each as in a run that counts in the rows, if it has one."""
    divergences: Sequence[Divergence]
    runs: Sequence[int]
    """In how many runs of each version it counts."""


def check(suites: Sequence[Dimensions], given: Sequence[str], is_diff: bool) -> None:
    """Raise for a value of `--list` that no suite can make sense of."""
    directions = {text for text in given if text in _DIRECTIONS}
    if directions and not is_diff:
        raise InputError(f"--list {directions.pop()} needs two versions", "Use `goldsuite diff`.")
    if len(directions) > 1:
        raise InputError("no case is both worse and better", "Give --list one of the two.")
    for text in given:
        dimension, equals, _ = text.partition("=")
        if text in directions:
            continue
        if not equals:
            cure = (
                "Give NAME=ROW, such as kind=head or length=1-10. A diff takes worse or better too."
            )
            raise InputError(f"--list {text!r} names no row", cure)
        if not any(suite.named(dimension) for suite in suites):
            known = {name for suite in suites for name in suite.all}
            raise InputError(
                f"there is no {dimension!r} to list cases by", suggest(dimension, known)
            )


def cases(
    scores: Sequence[SuiteScore],
    dimensions: Dimensions,
    among: Sequence[Versions],
    given: Sequence[str],
) -> list[ListedCase]:
    """Of one version, those that count in all of the rows; of two, those that changed there.

    There are none where the suite lacks one of the dimensions.
    """
    rows = []
    for text in given:
        if text not in _DIRECTIONS:
            spelled, _, name = text.partition("=")
            if (dimension := dimensions.named(spelled)) is None:
                return []
            rows.append(Row(dimension, name))
    members = Breakdown(scores, dimensions, dimensions.within(rows), among).members("")
    wanted = [one for one in members if len(scores) == 1 or _has_moved(one, given)]
    shown = [list(map(_in_counting_run, one.versions, one.counts)) for one in wanted]
    held = _held(dimensions, rows, shown)
    return [
        ListedCase(own, held[one.index], one.runs) for one, own in zip(wanted, shown, strict=True)
    ]


def _has_moved(member: Member, given: Sequence[str]) -> bool:
    if any(direction in given for direction in _DIRECTIONS):
        return member.direction in given
    return member.has_shifted or member.direction is not None


def _in_counting_run(case: CaseScore, counts: Sequence[int]) -> CaseScore:
    if case.runs and any(counts) and not counts[case.run]:
        return runs.as_in(case, case.runs[counts.index(max(counts))])
    return case


def _held(
    dimensions: Dimensions, rows: Sequence[Row], shown: Sequence[Versions]
) -> dict[int, list[Divergence]]:
    """By each case's index, its divergences in the rows."""
    found: dict[int, list[Divergence]] = {versions[-1].index: [] for versions in shown}
    alone = ([runs.shown_run(case)] for versions in shown for case in versions)
    for table in dimensions.tables(alone, [1]):
        for row in dimensions.held(table, rows).nonzero()[0].tolist():
            found[table.versions[table.case_of[row]][0].index].append(table.divergences[row])
    return found
