"""Recording which new cases of a regression suite fail, and releasing those that are mended."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from goldsuite.formats.editing.changes import FileChange, Packed, content
from goldsuite.gating import trial
from goldsuite.gating.known import by_place
from goldsuite.goldens.golden import GoldenFiles
from goldsuite.goldens.patching import CaseChange
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case
from goldsuite.model.progress import Progress
from goldsuite.runner.answering import execute
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites import known
from goldsuite.suites.config import Project
from goldsuite.suites.known import KnownFailure


@dataclass
class Ratchet:
    """What one `promote` does to a suite's known failures. All are lists of ids."""

    recorded: list[str] = field(default_factory=list)
    mended: list[str] = field(default_factory=list)
    unexcused: list[str] = field(default_factory=list)
    """The cases that the suite had already, and that fail its gate."""
    files: list[FileChange] = field(default_factory=list)


def turned(
    project: Project, golden: GoldenFiles, added: Sequence[CaseChange], progress: Progress
) -> Ratchet:
    """Run the suite with the generated cases that are being added, and see which fail.

    Only those can become known failures, and no known failure is allowed to get worse.
    """
    name, path = golden.suite.name, project.root / known.FILE_NAME
    before = content(path)
    listed = known.read(project.root)
    kept = [one for one in listed if one.suite != name]
    ratchet = Ratchet()
    if not added and (len(kept) == len(listed) or not golden.cases):
        return ratchet
    if golden.suite.system is None:
        progress.note(f"{name} has no system to ask, so its known failures are left as they are.")
        return ratchet
    suite = _with_added(project, golden, added)
    score = suite.score(suite.answers("this run", *execute(suite, project.root, progress).runs))
    trial.account_for_all(score)
    old = by_place(suite, listed)
    waived = score.waived
    for case in score.cases:
        was = old.get(case.index)
        if not known.fails(case):
            ratchet.mended += [case.id] if was else []
        elif case.index >= len(golden.cases):
            ratchet.recorded.append(case.id)
            kept.append(_entry(suite, case))
        elif was and (was.covers(case) or not (was.answered or case.failure_rate)):
            kept.append(_entry(suite, case))
        else:
            ratchet.unexcused += [] if case.id in waived else [case.id]
            kept += [was] if was else []
    if set(kept) != set(listed):
        ratchet.files.append(FileChange(path, Packed.of(before), Packed.of(known.written(kept))))
    return ratchet


def _with_added(project: Project, golden: GoldenFiles, added: Sequence[CaseChange]) -> OpenSuite:
    cases = golden.cases.only(range(len(golden.cases)))
    for change in added:
        record, case = change.added, change.case
        assert record and record.id
        cases.add(Case(record.id, case.text, case.tags, case.golden, case.context), None, "", 1)
    formats = [*(part.format for part in golden.parts), *map(golden.format_for, added[:1])]
    declared = replace(golden.suite, task=golden.suite.task.bind(formats=formats, cases=cases))
    return OpenSuite(project, declared, cases, golden.rules, range(len(cases)))


def _entry(suite: OpenSuite, case: CaseScore) -> KnownFailure:
    context = suite.cases.contexts.get(case.index, "")
    return KnownFailure(suite.name, case.text, case.penalty, not case.failure_rate, context)
