"""How a report words a finding."""

import shlex
from collections.abc import Iterator

from goldsuite.analysis.summary import WORSE, Example, Finding, Summary
from goldsuite.model.diffs import SuiteDiff, SuiteVerdict
from goldsuite.model.divergences import NO_OUTPUT, Divergence
from goldsuite.model.errors import counted
from goldsuite.model.excerpts import contrasted
from goldsuite.model.task import Task
from goldsuite.model.text import one_line
from goldsuite.reports.document.blocks import Block, Heading, Paragraph, Phrase, say, tone_of
from goldsuite.reports.document.wording import number
from goldsuite.reports.style import Style

DIFFUSE = "No findings: the change is diffuse. No slice, label or confusion stands out from luck"
_CHARACTERS = 64
_FEWEST_ERRORS = 10


def blocks(style: Style, suite: Summary, diff: SuiteDiff) -> Iterator[Block]:
    """Each finding with its examples and its command, or the line that says that there is none."""
    if not suite.findings:
        yield say(*remarks(suite))
        return
    lines: list[list[Phrase]] = []
    for finding in suite.findings:
        lines.append(summary(diff, finding))
        lines += ([("  ", ""), *example(diff.new.task, one)] for one in finding.examples)
        listed = counted(len(finding.cases), "case")
        lines.append([(f"  {listed}: {command(style, diff, finding)}", "faint")])
    yield Heading("Findings", 2)
    yield Paragraph([*lines, *say(*remarks(suite)).lines])


def remarks(suite: Summary) -> Iterator[str]:
    """The lines that stand after the findings, or in their place."""
    if suite.diff and suite.is_general:
        way, change = ("worse", "rise") if suite.diff.delta > 0 else ("better", "fall")
        yield f"No findings: all got {way} alike. Nothing stands out from the general {change}"
    elif not suite.findings:
        yield DIFFUSE
    errors, knocked = suite.knock_on or (0, 0)
    if knocked or errors >= _FEWEST_ERRORS:
        yield (
            f"Knock-on: {knocked / errors:.0%} of the {counted(errors, 'new attachment error')} "
            "lie at words whose tag or tokens also changed"
        )


def shrink_command(suite: Summary, verdict: SuiteVerdict) -> str | None:
    """The one that cuts down a failing gate's first finding, or else one of its wrong cases."""
    ability = suite.task.shrinking
    blamed = [c for c in suite.score.cases if c.id in verdict.blamed and c.has_answer]
    wrong = [case for case in blamed if case.diverges]
    if ability is None or verdict.passed:
        return None
    words = ["--suite", verdict.name]
    if suite.diff:
        words += ["--baseline", suite.diff.old.version]
        wrong = [c.new for c in suite.changed["worse"] if c.new.has_answer] or wrong
    worse = [finding for finding in suite.findings if finding.direction == WORSE]
    if worse and any(case.new.has_answer for case in worse[0].cases):
        words += [word for row in worse[0].rows for word in ("--list", str(row))]
    elif wrong:
        words = [wrong[0].id, *words]
    else:
        return None
    return shlex.join(["goldsuite", "shrink", *words])


def summary(diff: SuiteDiff, finding: Finding) -> list[Phrase]:
    """`nsubj:pass taken for nsubj: 4 → 97 words, 48% of the rise (p = 0.001)`"""
    amounts = f"{number(round(finding.old, 1))} → {number(round(finding.new, 1))} {finding.unit}s"
    amounts += "" if finding.is_whole else " in the cases that changed"
    return [
        (finding.name, tone_of(finding.delta)),
        (f": {amounts}, {_share(finding.delta, diff.delta)}", ""),
        (f" (p = {finding.p_value:.2g})", "faint"),
    ]


def _share(delta: float, whole: float) -> str:
    way = "rise" if whole > 0 else "fall"
    if delta * whole > 0 and abs(delta) <= abs(whole):
        return f"{delta / whole:.0%} of the {way}"
    points = f"{number(round(delta, 1), signed=True)} points"
    if not whole:
        return points
    return f"{points}, {'more than the whole' if delta * whole > 0 else 'against the'} {way}"


def example(task: Task, one: Example) -> list[Phrase]:
    """`“Bush was nominated.”  at “Bush” expected nsubj:pass, got nsubj`"""
    return illustration(task, one.case.text, one.divergence, one.has_gone)


def illustration(task: Task, text: str, d: Divergence, has_gone: bool = False) -> list[Phrase]:
    """A case's text and one of its divergences, on one line."""
    gold, test = map(one_line, task.wording.describe(d))
    verb = "no longer" if has_gone else "got"
    if d.kind == NO_OUTPUT or not (gold or test):
        fault = f"{verb} {d.kind}"
    else:
        gold, test = contrasted(gold or "none", test or "none", _CHARACTERS)
        fault = f"expected {gold}, {verb} {test}"
    at = f"at “{_clipped(d.at)}” " if d.at else ""
    return [(f"“{_clipped(text, d.at)}”  ", ""), (at + fault, "faint")]


def _clipped(text: str, around: str = "") -> str:
    text = one_line(text)
    if len(text) <= _CHARACTERS:
        return text
    start = min(max(text.find(around) - _CHARACTERS // 2, 0), len(text) - _CHARACTERS)
    stop = start + _CHARACTERS
    return "…" * (start > 0) + text[start:stop] + "…" * (stop < len(text))


def command(style: Style, diff: SuiteDiff, finding: Finding) -> str:
    """The one that lists the finding's cases."""
    suite = [] if "--gold" in style.flags else ["--suite", diff.name]
    words = ["goldsuite", "diff", diff.old.version, diff.new.version, *suite, *style.flags]
    for row in (*finding.rows, finding.direction):
        words += ["--list", str(row)]
    return shlex.join(words)
