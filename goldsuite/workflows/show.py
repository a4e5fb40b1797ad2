"""One case, in any number of versions."""

from collections.abc import Sequence

from goldsuite.model.diffs import Shown
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import versions
from goldsuite.scoring.suites import find_case, open_suites
from goldsuite.suites.config import Project


def show(
    project: Project,
    case: str,
    names: Sequence[str] = (),
    suites: Sequence[str] = (),
    progress: Progress = SILENT,
) -> Shown:
    """The case's score in each version. With none named: the latest run, or the newest version."""
    suite, index = find_case(open_suites(project, suites), case)
    if index in suite.cases.without_golden:
        raise suite.mismatches()[0]
    if not names and (newest := versions.newest(suite)):
        names = [newest]
    given = [versions.required(suite, name, progress).answers for name in names]
    return Shown([suite.score_case(answers, index) for answers in given or [suite.answers("", ())]])
