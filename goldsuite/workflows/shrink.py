"""The shortest inputs on which today's system makes the mistakes that it makes in some cases."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from goldsuite.analysis.summary import BETTER, WORSE, Summary, check
from goldsuite.gating import sides
from goldsuite.model.cases import Record
from goldsuite.model.errors import GoldsuiteError, InputError, NoVerdictError, some
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import SuiteScore
from goldsuite.runner import live, origins, versions
from goldsuite.scoring import differ
from goldsuite.scoring.suites import OpenSuite, find_case, open_suites
from goldsuite.shrinking.answers import asked
from goldsuite.shrinking.shrinker import Shrinker, ShrinkRequest, Shrunk
from goldsuite.store.versions import Store
from goldsuite.suites.config import Project

MOST_CASES = 30
"""Of a row's cases, the shortest are taken."""


@dataclass(frozen=True)
class ShrunkCases:
    suite: str
    results: Sequence[Shrunk]
    """Shortest first."""
    calls: int
    """Of today's system."""
    baseline: str | None
    """The one that was run, if any."""
    rows: Sequence[str] = ()
    """Those that the cases were listed by. There are none for a case that was named."""
    listed: int = 1
    """How many cases the rows have."""
    taken: int = 1
    """How many of those were tried."""

    def cause(self, result: Shrunk) -> str:
        """The tag that says what a result is there to catch."""
        named = " ".join(row.removeprefix("confusion=") for row in self.rows if row != WORSE)
        return re.sub(r"[\s,;]+", "-", named or _fault_name(result))

    def record(self, result: Shrunk) -> Record:
        """A result as a new case of a golden."""
        case = result.answer.case
        return Record(
            None, case.text, case.golden, tags=(self.cause(result),), context=case.context
        )


def _fault_name(result: Shrunk) -> str:
    fault = result.fault
    if fault is None:
        return ""
    gold, test = fault.gold_label, fault.test_label
    if gold and test and gold != test and (fault.gold, fault.test) == (gold, test):
        return f"{gold} taken for {test}"
    return f"{fault.kind} {gold or test}".strip()


def shrink(
    project: Project,
    case: str,
    word: str | None = None,
    baseline: str | None = None,
    suites: Sequence[str] = (),
    progress: Progress = SILENT,
) -> ShrunkCases:
    """One case, by its id or its text."""
    suite, index = find_case(open_suites(project, suites), case)
    if index in suite.cases.without_golden:
        raise suite.mismatches()[0]
    request = ShrinkRequest(suite.cases[index], word)
    old = _recorded(suite, baseline or suite.settings.gate.baseline, index)
    if old and old.cases[0].status.ran:
        request = replace(request, earlier=old.cases[0].divergences)
    with live.started(suite, None, progress) as system:
        return _shrunk(suite, system, [request], baseline, progress)


def shrink_listed(
    project: Project,
    rows: Sequence[str],
    baseline: str | None = None,
    suites: Sequence[str] = (),
    most: int | None = MOST_CASES,
    progress: Progress = SILENT,
) -> ShrunkCases:
    """The cases that today's system has in all of some rows, less results that are alike."""
    if BETTER in rows:
        raise InputError("a case that got better has no new mistake", "Leave out --list better.")
    suite, *others = open_suites(project, suites)
    if others:
        names = some(own.name for own in (suite, *others))
        raise InputError("--list takes the cases of one suite", f"Pick one with --suite: {names}.")
    name = baseline or suite.settings.gate.baseline
    if WORSE in rows and not name:
        raise InputError("--list worse needs a baseline", "Name one with --baseline.")
    old = None
    if name and (side := sides.baseline_of(suite, name)):
        recorded = versions.of_each([suite], side, progress).get(suite.name)
        if recorded is None:
            raise versions.lacking(suite, side)
        old = suite.score(recorded.answers)
    with live.started(suite, None, progress) as system:
        progress.note(f"Running {suite.name}, to list its cases.")
        outcomes = system.answer(list(suite.cases))
        requests = _listed(old, suite.score(suite.answers(live.TODAY, outcomes)), rows)
        taken = sorted(requests, key=lambda request: len(request.case.text))[:most]
        found = _shrunk(suite, system, taken, baseline, progress)
    results = _distinct(found.results)
    return replace(found, results=results, rows=rows, listed=len(requests), taken=len(taken))


def _listed(old: SuiteScore | None, new: SuiteScore, rows: Sequence[str]) -> list[ShrinkRequest]:
    """Those that got worse in the rows or, if none did, all that are in them."""
    summary = Summary(differ.diff(old, new) if old else new)
    check([summary], (), rows)
    listed = summary.listed([*rows, WORSE]) if old else []
    if not listed and WORSE not in rows:
        listed = Summary(new).listed(rows)
    return [
        ShrinkRequest(
            new.evidence.case(one.versions[-1]),
            among=one.divergences,
            earlier=one.versions[0].divergences if len(one.versions) > 1 else None,
        )
        for one in listed
    ]


def _distinct(results: Sequence[Shrunk]) -> list[Shrunk]:
    """The shortest of each likeness. If no case could be searched, the first says why."""
    found: list[Shrunk] = []
    seen: set[object] = set()
    for result in sorted(results, key=lambda own: (own.words, len(own.answer.case.text))):
        marks = {result.likeness, result.answer.case.text}
        if result.fault and seen.isdisjoint(marks):
            found.append(result)
            seen |= marks
    return found or list(results[:1])


def _recorded(suite: OpenSuite, name: str | None, index: int) -> SuiteScore | None:
    """A baseline's score of one case, if that can be had without a run."""
    if name and Store(suite.project.root).has(name) and (own := versions.recorded(suite, name)):
        return suite.score_case(own.answers, index)
    return None


def _shrunk(
    suite: OpenSuite,
    system: live.LiveSystem,
    requests: Sequence[ShrinkRequest],
    named: str | None,
    progress: Progress,
) -> ShrunkCases:
    """With the baseline, where it can be run. A revision that the user names must."""
    name = named or suite.settings.gate.baseline
    if not name and suite.task.shrinking and suite.task.shrinking.needs_baseline:
        name = "HEAD"
    with ExitStack() as stack:
        baseline = None
        try:
            if name and requests:
                started = live.started(suite, origins.revision_of(suite, name), progress)
                baseline = _as_recorded(suite, stack.enter_context(started), requests)
        except GoldsuiteError as error:
            if named and not Store(suite.project.root).has(named):
                raise
            why = error.summary.partition("\n")[0]
            progress.note(f"The baseline {name} cannot be run, so it checks no result: {why}")
        results = Shrinker(suite, system, baseline, progress).shrink(requests)
    return ShrunkCases(suite.name, results, system.calls, name if baseline else None)


def _as_recorded(
    suite: OpenSuite, baseline: live.LiveSystem, requests: Sequence[ShrinkRequest]
) -> live.LiveSystem:
    """A version's commit may hold another system than the one that was recorded."""
    answers = asked(suite, baseline, [request.case for request in requests])
    others = sum(
        request.earlier is not None and list(request.earlier) != answer.score.cases[0].divergences
        for request, answer in zip(requests, answers, strict=True)
    )
    if others > len(requests) / 2:
        raise NoVerdictError("the system of its commit does not answer as it was recorded")
    return baseline
