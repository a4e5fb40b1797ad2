"""Finding the rules that have no case, or none that works."""

from collections.abc import Sequence

from goldsuite.analysis import coverage as counting
from goldsuite.model.coverage import SuiteCoverage
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import versions
from goldsuite.scoring.suites import OpenSuite, open_suite
from goldsuite.suites.config import Project


def coverage(
    project: Project,
    names: Sequence[str] = (),
    version: str | None = None,
    progress: Progress = SILENT,
) -> list[SuiteCoverage]:
    """Of the named suites, or else of all that have an inventory."""
    suites = project.select(names)
    if not names:
        suites = [suite for suite in suites if suite.settings.inventory] or suites[:1]
    return [_of_suite(open_suite(project, suite), version, progress) for suite in suites]


def _of_suite(suite: OpenSuite, version: str | None, progress: Progress) -> SuiteCoverage:
    name = version or versions.newest(suite)
    score = suite.score(versions.required(suite, name, progress).answers) if name else None
    return counting.coverage(suite, score)
