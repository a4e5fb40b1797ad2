"""The summary of a pull request: a line a suite, then what is new, with the rest folded."""

from collections.abc import Iterator, Sequence

from goldsuite.analysis.summary import Summary, summaries
from goldsuite.model.case_scores import Versions
from goldsuite.model.diffs import Diff, Verdict, warnings
from goldsuite.model.errors import counted
from goldsuite.reports.document import outline, wording
from goldsuite.reports.document.blocks import (
    Block,
    Folded,
    Heading,
    Paragraph,
    Phrase,
    metric_change,
    movement,
)
from goldsuite.reports.document.cases import in_brief
from goldsuite.reports.document.drawing import cropped
from goldsuite.reports.style import Style

_EXAMPLES = 3


def opening(result: Diff | Verdict, style: Style) -> Iterator[Block | Folded]:
    suites = summaries(result)
    pressing = sorted(suites, key=lambda suite: bool(suite.verdict and suite.verdict.passed))
    yield Paragraph([_line(suite) for suite in pressing])
    if noted := warnings(result):
        yield Paragraph([[("Warning: ", "strong"), (warning, "")] for warning in noted])
    quiet: list[Block] = list(outline.of_all(result, suites)) if len(suites) > 1 else []
    for suite in pressing:
        own = outline.of_suite(style, suite)
        has_failed = bool(suite.verdict and not suite.verdict.passed)
        examples = [] if style.rows else list(_examples(suite))
        if not (has_failed or own.news or own.asked or examples or suite.score.waivers):
            quiet += own.blocks
            continue
        yield from (own.heading, *own.reasons, *own.news, *own.asked, *examples)
        yield Folded(f"{suite.name}: figures and cases", [*own.figures, *own.details])
    if quiet:
        yield Folded("All suites" if len(suites) > 1 else "Figures", quiet)
    yield from outline.ending(result)


def _line(suite: Summary) -> list[Phrase]:
    """`❌ news FAILED: LAS 88.00% (-2.77), penalty 40 → 54 (+14)`"""
    line: list[Phrase] = [(suite.name, "strong"), (": ", "")]
    if verdict := suite.verdict:
        sign, state = ("✅ ", " passed: ") if verdict.passed else ("❌ ", " FAILED: ")
        line = [(sign, ""), (suite.name, "strong"), (state, "")]
    if name := suite.main_metric:
        metric = suite.score.metrics[name]
        line.append((f"{name} {wording.figure(metric, metric.value, unit='%')}", ""))
        old = suite.diff.old.metrics.get(name) if suite.diff else None
        if old and old.applies:
            change, tone = metric_change(metric, metric.value - old.value)
            line += [(" ", ""), (f"({change})", tone)]
        line.append((", ", ""))
    line.append(("penalty ", ""))
    if diff := suite.diff:
        return [*line, *movement(diff.old.penalty, diff.new.penalty, diff.is_mean)]
    return [*line, (wording.points(suite.score.penalty, wording.has_means(suite)), "")]


def _examples(suite: Summary) -> Iterator[Block]:
    cases = _to_see(suite)
    if cases:
        shown = cases[:_EXAMPLES]
        what = "that fail" if suite.verdict else "that changed"
        some = f"{len(shown)} of the {counted(len(cases), 'case')} {what}"
        yield Heading(some if len(shown) < len(cases) else f"Cases {what}", 2)
        yield Paragraph(
            [[(f"{cropped(one[-1].id)} ", "strong"), *in_brief(suite.score, one)] for one in shown]
        )


def _to_see(suite: Summary) -> Sequence[Versions]:
    """The cases that fail the gate or, of a diff, that changed. The easiest to read come first."""
    changed = {case.id: [case.old, case.new] for own in suite.changed.values() for case in own}
    if suite.verdict is None:
        return list(changed.values())
    blamed = suite.verdict.blamed
    rest = {case.id: [case] for case in suite.verdict.score.cases if case.id not in changed}
    return [versions for id, versions in (changed | rest).items() if id in blamed]
