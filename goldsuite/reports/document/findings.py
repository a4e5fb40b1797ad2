"""How a report words a finding."""

import shlex
from collections.abc import Iterator, Sequence

from goldsuite.analysis.summary import Example, Finding
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.divergences import NO_OUTPUT
from goldsuite.model.errors import counted
from goldsuite.model.task import Task
from goldsuite.model.text import one_line
from goldsuite.reports.document.blocks import Block, Heading, Paragraph, Phrase, say, tone_of
from goldsuite.reports.document.wording import number
from goldsuite.reports.style import Style

DIFFUSE = "No findings: the change is diffuse. No slice, label or confusion stands out from luck"
_CHARACTERS = 64


def blocks(style: Style, diff: SuiteDiff, found: Sequence[Finding]) -> Iterator[Block]:
    """Each finding with its examples and its command, or the line that says that there is none."""
    if not found:
        yield say(DIFFUSE)
        return
    lines: list[list[Phrase]] = []
    for finding in found:
        lines.append(summary(diff, finding))
        lines += ([("  ", ""), *example(diff.new.task, one)] for one in finding.examples)
        listed = counted(len(finding.cases), "case")
        lines.append([(f"  {listed}: {command(style, diff, finding)}", "faint")])
    yield Heading("Findings", 2)
    yield Paragraph(lines)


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
    d = one.divergence
    gold, test = task.wording.describe(d)
    verb = "no longer" if one.has_gone else "got"
    if d.kind == NO_OUTPUT or not (gold or test):
        fault = f"{verb} {d.kind}"
    else:
        fault = f"expected {_clipped(gold or 'none')}, {verb} {_clipped(test or 'none')}"
    at = f"at “{_clipped(d.at)}” " if d.at else ""
    return [(f"“{_clipped(one.case.text, d.at)}”  ", ""), (at + fault, "faint")]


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
