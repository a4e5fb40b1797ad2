"""The report for a CI server: one test a case.

A case fails in a score if it has a penalty, in a diff if it got worse, and in a gate if the gate
blames it. A gate adds one test for each suite's verdict, so a failure is never invisible.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from lxml import etree

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Status
from goldsuite.model.diffs import Diff, NoVerdict, Result, SuiteDiff, SuiteVerdict, Verdict
from goldsuite.model.scores import Score, SuiteScore
from goldsuite.model.text import printable
from goldsuite.reports.document import changes
from goldsuite.reports.document.wording import number, waiver
from goldsuite.reports.style import Style

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(result: Result, style: Style) -> Iterator[str]:
    root = etree.Element("testsuites", name="goldsuite")
    if isinstance(result, Verdict):
        root.extend(map(_verdict, result.suites))
    elif isinstance(result, Diff):
        root.extend(map(_diff, result.suites))
    else:
        root.extend(map(_score, result.suites if isinstance(result, Score) else result.scores))
    return _document(root)


def no_verdict(subject: NoVerdict) -> Iterator[str]:
    """One test, which is in error."""
    root = etree.Element("testsuites", name="goldsuite")
    suite = etree.SubElement(root, "testsuite", name="goldsuite")
    gate = etree.SubElement(suite, "testcase", classname="goldsuite", name="gate")
    _outcome(gate, "error", f"no verdict: {subject.cause}", subject.lines)
    return _document(root)


def _document(root: etree._Element) -> Iterator[str]:
    for element in (root, *root):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield etree.tostring(root, encoding="unicode", pretty_print=True)


def _score(score: SuiteScore) -> etree._Element:
    failures = {c.id: f"penalty {number(c.penalty)}" for c in score.cases if c.penalty}
    return _suite(score, score.cases, failures)


def _diff(diff: SuiteDiff) -> etree._Element:
    failures = {
        case.id: f"penalty {number(case.old.penalty)} → {number(case.new.penalty)}"
        for case in diff.cases
        if case.delta > 0
    }
    return _suite(diff.new, [*diff.new.cases, *diff.added, *diff.not_run], failures)


def _verdict(verdict: SuiteVerdict) -> etree._Element:
    failures = {id: breach.reason for breach in verdict.breaches for id in breach.cases}
    suite = _suite(verdict.score, verdict.score.cases, failures, verdict.proofs.result.excused)
    gate = etree.SubElement(suite, "testcase", classname=printable(verdict.name), name="gate")
    if not verdict.passed:
        _outcome(gate, "failure", "; ".join(verdict.reasons))
    said = [*verdict.notes, *(f"Warning: {warning}" for warning in verdict.warnings)]
    said += changes.sentences(verdict.diff, everything=False) if verdict.diff else ()
    etree.SubElement(gate, "system-out").text = "\n".join(map(printable, said))
    return suite


def _suite(
    score: SuiteScore,
    cases: Sequence[CaseScore],
    failures: Mapping[str, str],
    known: Iterable[str] = (),
) -> etree._Element:
    name = printable(score.name)
    suite = etree.Element("testsuite", name=name)
    waived = {entry.case: waiver(entry) for entry in score.waivers if entry.state == "applied"}
    waived |= {id: "a known failure" for id in known if id not in failures}
    for case in cases:
        test = etree.SubElement(suite, "testcase", classname=name, name=printable(case.id))
        if not case.status.ran:
            _outcome(test, "error", f"{case.status}: {case.reason}")
        elif case.id in waived:
            _outcome(test, "skipped", waived[case.id])
        elif case.id in failures:
            _outcome(test, "failure", failures[case.id], _details(score, case))
    return suite


def _outcome(test: etree._Element, tag: str, message: str, details: Iterable[str] = ()) -> None:
    """GitLab shows only the element's content, so that has the message too."""
    element = etree.SubElement(test, tag, message=printable(message))
    element.text = "\n".join(map(printable, [*details, message]))


def _details(score: SuiteScore, case: CaseScore) -> Iterator[str]:
    yield case.text
    if case.status is Status.FAILED:
        yield from f"no output: {case.reason}".split("\n")
        return
    for d in case.divergences:
        if not d.ignored:
            gold, test = score.task.wording.describe(d)
            yield f"{d.kind}{f' at {d.at}' if d.at else ''}: expected {gold}, got {test}"


PLUGIN = render
