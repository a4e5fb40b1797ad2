"""How a report for people lists cases, and the spots at which each diverges."""

from collections.abc import Iterator, Sequence

from goldsuite.analysis.summary import FirstStages
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.divergences import Divergence
from goldsuite.model.excerpts import contrasted
from goldsuite.model.scores import SuiteScore
from goldsuite.model.spots import spots_of
from goldsuite.model.text import one_line
from goldsuite.model.views import Phrases, Plain, Remark, Spot, Tree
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
from goldsuite.reports.document.drawing import WIDEST, cropped, draw, draw_narrow, excerpt
from goldsuite.reports.document.findings import illustration
from goldsuite.reports.document.fitting import Amounts, Sketch
from goldsuite.reports.document.wording import points, wrong_runs
from goldsuite.reports.style import Style


def case_list(
    style: Style,
    title: str,
    scores: Sequence[SuiteScore],
    cases: Sequence[Sequence[CaseScore] | CaseScore],
    most: int,
    amounts: Amounts,
) -> Iterator[Block]:
    """`cases` holds, for each case, its score in each of `scores`, or its only one."""
    if cases and most:
        kept, rest = cut(style, cases, most)
        yield Heading(title, 2)
        for case in kept:
            versions = [case] if isinstance(case, CaseScore) else case
            yield case_item(style, scores, versions, amounts)
        yield from rest


def case_item(
    style: Style,
    scores: Sequence[SuiteScore],
    versions: Sequence[CaseScore],
    amounts: Amounts,
    only: Sequence[Divergence] | None = None,
    listed_in: Sequence[int] = (),
) -> Item:
    """One case, with the spots at which it diverges or, of two versions, changed.

    Given `only`, just the spots of those divergences. `listed_in` has, for each version, the number
    of runs in which the case counts in the list.
    """
    last = versions[-1]
    penalty = _penalty(versions, any(score.is_mean for score in scores))
    notes = [*last.tags, *["unstable"] * any(case.unstable for case in versions)]
    if any(score.varies for score in scores):
        notes.append(wrong_runs(scores, versions))
    if listed_in and any(score.run_count > 1 for score in scores):
        shares = (f"{n} of {score.run_count}" for n, score in zip(listed_in, scores, strict=True))
        notes.append(f"counts here in {' → '.join(shares)} runs")
    title: list[Phrase] = [(last.id, "strong"), ("  penalty ", ""), *penalty]
    if stage := FirstStages(scores).of(versions):
        title.append((f"  stage {stage}", ""))
    title += [(f"  [{', '.join(notes)}]", "faint")] if notes else []
    names = ("old", "new") if len(versions) == 2 else ("output",)
    sketches = {} if amounts.sketches is None else amounts.sketches
    key = (last.index, tuple(score.version for score in scores))
    if key not in sketches:
        sketches[key] = _sketch(style, scores, versions, names, only)
    sketch = sketches[key]
    body: list[Block] = [] if sketch.text is None else [say(sketch.text)]
    panels = sketch.panels
    if not style.everything:
        panels = [(name, excerpt(lines, amounts.lines)) for name, lines in panels]
    body += [Drawings(panels)] if panels else []
    return Item(title, [*body, *spots(style, sketch.changes, versions, names, amounts.spots)])


def _sketch(
    style: Style,
    scores: Sequence[SuiteScore],
    versions: Sequence[CaseScore],
    names: Sequence[str],
    only: Sequence[Divergence] | None,
) -> Sketch:
    figures = [score.evidence.figures(case) for score, case in zip(scores, versions, strict=True)]
    golden = figures[-1][0]
    named = [("golden", golden), *zip(names, (f[1] for f in figures), strict=True)]
    # Trees are too large for a list, and a version with nothing wrong has no lists to show.
    quiet = {name for name, case in zip(names, versions, strict=True) if not case.divergences}
    panels = [
        (name, draw(figure) if style.everything else draw_narrow(figure))
        for name, figure in named
        if figure and not isinstance(figure, Tree | Phrases) and (golden or name not in quiet)
    ]
    text = None
    if not golden or isinstance(golden, Tree | Phrases | Remark | Plain):
        text = versions[-1].text if style.everything else cropped(versions[-1].text)
    changes = spots_of(scores[0].task, versions, len(versions) == 2, only)
    return Sketch(text, panels, changes)


def _penalty(versions: Sequence[CaseScore], is_mean: bool) -> list[Phrase]:
    if len(versions) == 2:
        return movement(versions[0].penalty, versions[1].penalty, is_mean)
    return [(points(versions[-1].penalty, is_mean), "")]


def in_brief(score: SuiteScore, versions: Sequence[CaseScore]) -> list[Phrase]:
    """A case on one line, with its costliest new divergence, or else one that has gone."""
    last = versions[-1]
    before = versions[0].divergences if len(versions) > 1 else []
    now = last.divergences
    come = [d for d in now if not d.ignored and d not in before]
    gone = [d for d in before if not d.ignored and d not in now]
    line: list[Phrase] = [(f"“{cropped(one_line(last.text))}”", "")]
    if telling := come or gone:
        costliest = max(telling, key=lambda d: d.penalty)
        line = illustration(score.task, last.text, costliest, has_gone=not come)
    return [*line, ("; penalty ", ""), *_penalty(versions, score.is_mean)]


def spots(
    style: Style,
    changes: Sequence[Spot],
    versions: Sequence[CaseScore],
    names: Sequence[str],
    most: int,
) -> Iterator[Block]:
    """A row for each spot, and a column under each of `names` for what that version made of it."""
    kept, rest = cut(style, changes, most)
    rows = []
    for change in kept if style.everything else map(_contrasted, kept):
        row: list[Phrase] = [(change.at, "strong"), (change.gold, "")]
        for case, test in zip(versions, change.tests, strict=True):
            agrees: Phrase = ("✓", "good") if case.status is Status.ANSWERED else ("–", "faint")
            row.append(agrees if test is None else (test, "bad"))
        rows.append([*row, (", ".join(dict.fromkeys(filter(None, change.kinds))), "faint")])
    if rows:
        columns = ("at", "golden", *names, "kind")
        yield Grid(columns, rows, [False] * len(columns))
        yield from rest


def _contrasted(spot: Spot) -> Spot:
    """With long values cut around the place where they differ from the golden's."""
    pairs = [None if t is None else contrasted(spot.gold, t, WIDEST - 2) for t in spot.tests]
    gold = next((pair[0] for pair in reversed(pairs) if pair), spot.gold)
    return Spot(spot.at, gold, tuple(pair and pair[1] for pair in pairs), spot.kinds)
