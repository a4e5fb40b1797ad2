"""A suite's headline figures, and which of its cases the page lists, in which state."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.diffs import CaseDiff, SuiteDiff
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import SuiteScore
from goldsuite.reports.document import changes, wording
from goldsuite.reports.document.blocks import Phrase, metric_change, tone_of
from goldsuite.reports.document.wording import number
from goldsuite.reports.html.cards import Histogram
from goldsuite.reports.html.facets import Listed

BLAMED = "fails the gate"
UNCHANGED = "unchanged"
STATES = (
    *(BLAMED, "worse", "better", "same penalty", "broken", "fixed", "accepted", "added"),
    *(UNCHANGED, "wrong", "right", "not tested", "no output", "not run", "unstable", "waived"),
)


@dataclass(frozen=True)
class Tile:
    label: str
    figures: list[Phrase]
    detail: str


def score_tiles(score: SuiteScore) -> list[Tile]:
    ran = [case for case in score.cases if case.status.ran]
    wrong = sum(case.penalty > 0 for case in ran)
    failed = sum(case.status is Status.FAILED for case in ran)
    of_all = f"of {counted(len(score.cases), 'case')}"
    if len(ran) < len(score.cases):
        of_all += f"; {len(score.cases) - len(ran):,} not run"
    return [
        Tile("Penalty", [(number(score.penalty), "")], _rules(score)),
        Tile("Right", [(number(sum(not (c.penalty or c.untested) for c in ran)), "")], of_all),
        Tile("With a penalty", [(number(wrong), tone_of(wrong))], f"{failed:,} with no output"),
        Tile(
            "Divergences",
            [(number(sum(score.kinds.values())), "")],
            f"and {sum(score.ignored.values()):,} that rules ignore",
        ),
    ]


def _rules(score: SuiteScore) -> str:
    return f"under the rules {score.rules}" if score.rules else "with no rules"


def diff_tiles(diff: SuiteDiff) -> list[Tile]:
    verdict, _, evidence = wording.significance(diff).partition(": ")
    penalties = f"{number(diff.old.penalty)} → {number(diff.new.penalty)}"
    return [
        Tile(
            "Penalty",
            [(penalties, ""), (number(diff.delta, True), tone_of(diff.delta) or "faint")],
            f"{diff.old.version} → {diff.new.version}, {_rules(diff.new)}",
        ),
        Tile(
            "Cases",
            [_count(diff.better, "better", -1), _count(diff.worse, "worse", 1)],
            f"{diff.same:,} same; standard deviation {diff.stdev:.2f}",
        ),
        Tile(
            "Whole cases",
            [_count(diff.fixed, "fixed", -1), _count(diff.broken, "broken", 1)],
            f"and {diff.accepted:,} accepted" if diff.accepted else "to and from no penalty",
        ),
        Tile("The change is", [(verdict.lower(), "")], evidence),
    ]


def metric_tiles(scores: Sequence[SuiteScore]) -> Iterator[Tile]:
    """Of one version, or of the change between two."""
    for name, metric in scores[-1].metrics.items():
        old = scores[0].metrics[name]
        if not (old.applies or metric.applies):
            continue
        value: Phrase = (
            wording.figure(metric, metric.value, unit="%") if metric.applies else "–",
            "",
        )
        if len(scores) == 1 or not (old.applies and metric.applies):
            yield Tile(name, [value], metric.detail)
            continue
        if not (change := metric.value - old.value):
            yield Tile(name, [value], "unchanged")
            continue
        moved = metric_change(metric, change)
        yield Tile(name, [value, moved], f"from {wording.figure(old, old.value, unit='%')}")


def _count(cases: int, word: str, sign: int) -> Phrase:
    return f"{cases:,} {word}", tone_of(sign * cases) or "faint"


def uncompared(diff: SuiteDiff) -> Iterator[str]:
    for what, ids in changes.uncompared(diff):
        if ids:
            yield f"{counted(len(ids), 'case')} {what}: {some(ids, 10)}"


def _states(case: CaseScore, blamed: frozenset[str], waived: set[str], *own: str) -> list[str]:
    holds = {
        BLAMED: case.id in blamed,
        "no output": case.status is Status.FAILED,
        "not run": not case.status.ran,
        "unstable": case.unstable,
        "waived": case.id in waived,
    }
    return [state for state in STATES if holds.get(state) or state in own]


def scored(score: SuiteScore, blamed: frozenset[str], histogram: Histogram) -> list[Listed]:
    """Every case, worst first."""
    waived = score.waived

    def listed(case: CaseScore) -> Listed:
        if not case.status.ran:
            return Listed([case], _states(case, blamed, waived))
        state = "wrong" if case.penalty else "not tested" if case.untested else "right"
        states = _states(case, blamed, waived, state)
        return Listed([case], states, histogram.bar(case.penalty))

    ordered = sorted(score.cases, key=lambda case: (case.id not in blamed, -case.penalty))
    return [*map(listed, ordered)]


def compared(diff: SuiteDiff, blamed: frozenset[str], histogram: Histogram) -> list[Listed]:
    """The cases that changed or were added, and then those that are as wrong as they were."""
    waived = diff.new.waived

    def listed(case: CaseDiff) -> Listed:
        move = "worse" if case.delta > 0 else "better" if case.delta < 0 else "same penalty"
        whole = "broken" if case.broken else "fixed" if case.fixed else ""
        whole = "accepted" if case.accepted else whole
        states = _states(case.new, blamed, waived, move, whole)
        return Listed([case.old, case.new], states, histogram.bar(case.delta))

    added = (Listed([None, case], _states(case, blamed, waived, "added")) for case in diff.added)
    unchanged = (
        Listed([old, new], _states(new, blamed, waived, UNCHANGED), histogram.bar(0))
        for old, new in zip(diff.old.cases, diff.new.cases, strict=True)
        if not new.differs_from(old) and (new.id in blamed or new.divergences)
    )
    cases = [*map(listed, diff.cases), *added, *unchanged]
    return sorted(cases, key=lambda case: BLAMED not in case.states)
