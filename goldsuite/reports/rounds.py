"""What `gate --watch` says after its first verdict: only what is new."""

from collections.abc import Iterator
from dataclasses import replace

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.diffs import SuiteVerdict, Verdict
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import SuiteScore
from goldsuite.reports.document.blocks import Block, Heading, Paragraph, Phrase, movement
from goldsuite.reports.document.cases import case_list
from goldsuite.reports.document.fitting import AMPLE
from goldsuite.reports.style import Style

_MOST_CASES = 5
_ROOM = replace(AMPLE, spots=5)


def retrial(score: SuiteScore) -> Block:
    """How the cases that failed last time do now."""
    wrong = [case.id for case in score.cases if case.diverges or not case.has_answer]
    right = len(score.cases) - len(wrong)
    line = f"{score.name}: {right:,} of {counted(len(score.cases), 'last failure')} now right"
    return Paragraph([[(line, "faint"), (f"; not {some(wrong)}" if wrong else "", "faint")]])


def news(before: Verdict, now: Verdict, style: Style) -> Iterator[Block]:
    """What has changed between two verdicts, and then the verdict in a line."""
    earlier = {suite.name: suite for suite in before.suites}
    blocks = [b for s in now.suites for b in _of_suite(earlier.get(s.name), s, style)]
    yield from blocks
    failed = [suite.name for suite in now.suites if not suite.passed]
    verdict: Phrase = ("Gate passed", "good")
    if failed:
        verdict = (f"Gate failed: {', '.join(failed)}", "bad")
    yield Paragraph([[verdict, ("" if blocks else " (nothing changed)", "faint")]])


def _of_suite(before: SuiteVerdict | None, now: SuiteVerdict, style: Style) -> Iterator[Block]:
    old = {case.id: case for case in before.score.cases} if before else {}
    pairs = [[old[case.id], case] for case in now.score.cases if case.id in old]
    changed = [pair for pair in pairs if _has_changed(*pair)]
    added = [case for case in now.score.cases if case.id not in old]
    said = [*before.reasons, *before.notes] if before else []
    lines: list[list[Phrase]] = [[(f"✗ {r}", "bad")] for r in now.reasons if r not in said]
    lines += ([(note, "")] for note in now.notes if note not in said)
    if before and not (changed or added or lines) and before.passed == now.passed:
        return
    state: Phrase = ("passed", "good") if now.passed else ("FAILED", "bad")
    yield Heading(f"{now.name}: {state[0]}", 1, state[1])
    was = before.score.penalty if before else now.score.penalty
    yield Paragraph([*lines, [("Penalty ", "strong"), *movement(was, now.score.penalty)]])
    failing = [[case] for case in added if case.id in now.blamed]
    yield from case_list(style, "New cases that fail", [now.score], failing, _MOST_CASES, _ROOM)
    if before:
        scores = [before.score, now.score]
        for title, cases in (
            ("Worse", [[was, case] for was, case in changed if case.penalty > was.penalty]),
            ("Changed", [[was, case] for was, case in changed if case.penalty == was.penalty]),
            ("Better", [[was, case] for was, case in changed if case.penalty < was.penalty]),
        ):
            yield from case_list(style, title, scores, cases, _MOST_CASES, _ROOM)


def _has_changed(old: CaseScore, new: CaseScore) -> bool:
    """Against an edited golden, an answer may be as right as before and count other words."""
    return old.differs_from(new) and bool(old.divergences or new.divergences)
