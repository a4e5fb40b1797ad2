"""What became of the cases that have no golden yet, and so no score."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Outcome, Status
from goldsuite.model.errors import counted
from goldsuite.model.names import LATEST
from goldsuite.model.scores import SuiteScore
from goldsuite.model.text import one_line
from goldsuite.model.views import Note
from goldsuite.scoring.answers import Answers
from goldsuite.scoring.suites import OpenSuite

_MOST_LISTED = 20


def added(score: SuiteScore, suite: OpenSuite, answers: Answers) -> SuiteScore:
    """The score, saying how many there are, which got no answer, and what to do next."""
    waiting = suite.cases.without_golden.intersection(suite.planned)
    if not waiting:
        return score
    ids, texts = suite.cases.ids, suite.cases.texts
    unanswered = [
        Outcome(ids[block.first], texts[block.first], status=block.status, reason=block.reason)
        for block in answers.blocks
        if block.first in waiting and block.status is not Status.ANSWERED
    ]
    notes = [_summary(len(waiting), unanswered), *map(Note, _listed(unanswered))]
    if suite.settings.mode == "pairwise":
        notes.append(Note(f"to judge the answers that changed: {_reviewing(suite, answers.name)}"))
    elif len(unanswered) < len(waiting):
        notes.append(Note(f"to make the answers the golden: {_accepting(suite, answers.name)}"))
    return replace(score, notes=notes, unanswered=unanswered)


def with_blanks(score: SuiteScore, suite: OpenSuite, answers: Answers) -> SuiteScore:
    """The score with those cases too. Each has its status in the first run, and no penalty."""
    cases = suite.cases
    if not (waiting := cases.without_golden.intersection(suite.planned)):
        return score
    blanks = [
        CaseScore(i, cases.ids[i], cases.texts[i], cases.tags[i], b.status, reason=b.reason)
        for b in answers.blocks
        for i in range(b.first, b.stop)
        if i in waiting
    ]
    return score.only(sorted([*score.cases, *blanks], key=lambda case: case.index))


def _summary(waiting: int, unanswered: Sequence[Outcome]) -> Note:
    text = f"{counted(waiting, 'case')} with no golden yet: {waiting - len(unanswered):,} answered"
    if unanswered:
        text += f", {len(unanswered):,} with no output"
    failed = [
        {"id": case.id, "text": case.text, "status": case.status, "reason": case.reason}
        for case in unanswered
    ]
    return Note(text, fields={"without_golden": {"cases": waiting, "failed": failed}})


def _listed(unanswered: Sequence[Outcome]) -> Iterator[str]:
    for case in unanswered[:_MOST_LISTED]:
        yield f"✗ {case.id}  {one_line(case.text)[:80]}: {one_line(case.reason)}"
    if more := len(unanswered[_MOST_LISTED:]):
        yield f"… and {more:,} more; --format json lists them"


def _reviewing(suite: OpenSuite, version: str) -> str:
    named = ["--version", version] * (version != LATEST)
    return shlex.join(["goldsuite", "review", suite.name, *named])


def _accepting(suite: OpenSuite, version: str) -> str:
    words = ["goldsuite", "accept", suite.name]
    if version != LATEST:
        words += ["--version", version]
    if suite.settings.mode != "snapshot":
        words += ["--case", "ID"]
    return shlex.join(words)
