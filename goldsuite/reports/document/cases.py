"""How a report for people lists cases, and the spots at which each diverges."""

from collections.abc import Iterator, Sequence

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.divergences import Divergence
from goldsuite.model.scores import SuiteScore
from goldsuite.model.views import Change, Phrases, Plain, Remark, Tree
from goldsuite.reports import Style
from goldsuite.reports.document.blocks import (
    Block,
    Drawings,
    Grid,
    Heading,
    Item,
    Phrase,
    cut,
    movement,
    say,
)
from goldsuite.reports.document.drawing import draw
from goldsuite.reports.document.wording import number
from goldsuite.scoring import breakdowns

_CHARACTERS = 400


def case_list(
    style: Style,
    title: str,
    scores: Sequence[SuiteScore],
    cases: Sequence[Sequence[CaseScore] | CaseScore],
    most: int,
    most_spots: int,
) -> Iterator[Block]:
    """`cases` holds, for each case, its score in each of `scores`, or its only one."""
    if cases and most:
        kept, rest = cut(style, cases, most)
        yield Heading(title, 2)
        for case in kept:
            versions = [case] if isinstance(case, CaseScore) else case
            yield case_item(style, scores, versions, most_spots)
        yield from rest


def case_item(
    style: Style,
    scores: Sequence[SuiteScore],
    versions: Sequence[CaseScore],
    most_spots: int,
    only: Sequence[Divergence] | None = None,
) -> Item:
    """One case, with the spots at which it diverges or, of two versions, changed.

    Given `only`, just the spots of those divergences.
    """
    last = versions[-1]
    penalties = [case.penalty for case in versions]
    penalty = movement(*penalties) if len(versions) == 2 else [(number(last.penalty), "")]
    notes = [*last.tags, *["unstable"] * any(case.unstable for case in versions)]
    if any(score.varies for score in scores):
        notes.append(f"wrong in {' → '.join(map(_wrong_runs, scores, versions))} runs")
    title: list[Phrase] = [(last.id, "strong"), ("  penalty ", ""), *penalty]
    title += [(f"  [{', '.join(notes)}]", "faint")] if notes else []
    names = ("old", "new") if len(versions) == 2 else ("output",)
    figures = [score.evidence.figures(case) for score, case in zip(scores, versions, strict=True)]
    named = [("golden", figures[-1][0]), *zip(names, (f[1] for f in figures), strict=True)]
    # Trees are too large for a list, and a version with nothing wrong has no lists to show.
    quiet = {name for name, case in zip(names, versions, strict=True) if not case.divergences}
    panels = [
        (name, draw(figure))
        for name, figure in named
        if figure and not isinstance(figure, Tree | Phrases) and (named[0][1] or name not in quiet)
    ]
    body: list[Block] = [Drawings(panels)] if panels else []
    if not named[0][1] or isinstance(named[0][1], Tree | Phrases | Remark | Plain):
        long = len(last.text) > _CHARACTERS and not style.everything
        body.insert(0, say(last.text[:_CHARACTERS] + "…" if long else last.text))
    changes = breakdowns.changes(scores[0].task, versions, len(versions) == 2, only)
    return Item(title, [*body, *spots(style, changes, versions, names, most_spots)])


def _wrong_runs(score: SuiteScore, case: CaseScore) -> str:
    runs = case.runs or [case] * score.run_count
    return f"{sum(run.penalty > 0 for run in runs)} of {score.run_count}"


def spots(
    style: Style,
    changes: Sequence[Change],
    versions: Sequence[CaseScore],
    names: Sequence[str],
    most: int,
) -> Iterator[Block]:
    """A row for each spot, and a column under each of `names` for what that version made of it."""
    kept, rest = cut(style, changes, most)
    rows = []
    for change in kept:
        row: list[Phrase] = [(change.at, "strong"), (change.gold, "")]
        for case, test in zip(versions, change.tests, strict=True):
            agrees: Phrase = ("✓", "good") if case.status is Status.ANSWERED else ("–", "faint")
            row.append(agrees if test is None else (test, "bad"))
        rows.append([*row, (", ".join(dict.fromkeys(filter(None, change.kinds))), "faint")])
    if rows:
        columns = ("at", "golden", *names, "kind")
        yield Grid(columns, rows, [False] * len(columns))
        yield from rest
