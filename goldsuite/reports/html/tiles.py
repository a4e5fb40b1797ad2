"""A suite's headline figures, as the page shows them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from goldsuite.analysis.summary import Summary
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import SuiteScore, total
from goldsuite.reports.document import changes, wording
from goldsuite.reports.document.blocks import Phrase, metric_change, tone_of
from goldsuite.reports.document.wording import number, points


@dataclass(frozen=True)
class Tile:
    label: str
    figures: list[Phrase]
    detail: str


def score_tiles(suite: Summary) -> list[Tile]:
    score, counts = suite.score, suite.counts
    of_all = f"of {counted(len(score.cases), 'case')}"
    if counts["not run"]:
        of_all += f"; {counts['not run']:,} not run"
    wrong: Phrase = (number(counts["wrong"]), tone_of(counts["wrong"]))
    return [
        Tile("Penalty", [(points(score.penalty, score.is_mean), "")], _rules(score)),
        Tile("Right", [(number(counts["right"]), "")], of_all),
        Tile("With a penalty", [wrong], f"{counts['no output']:,} with no output"),
        Tile(
            "Divergences",
            [(points(total(score.kinds.values()), score.is_mean), "")],
            f"and {points(total(score.ignored.values()), score.is_mean)} that rules ignore",
        ),
    ]


def _rules(score: SuiteScore) -> str:
    return f"under the rules {score.rules}" if score.rules else "with no rules"


def diff_tiles(diff: SuiteDiff) -> list[Tile]:
    verdict, _, evidence = wording.significance(diff).partition(": ")
    penalties = " → ".join(points(side.penalty, diff.is_mean) for side in (diff.old, diff.new))
    change = points(diff.delta, diff.is_mean, signed=True)
    return [
        Tile(
            "Penalty",
            [(penalties, ""), (change, tone_of(diff.delta) or "faint")],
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
        if not (old.is_telling or metric.is_telling):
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
