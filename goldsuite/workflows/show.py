"""One case, in any number of versions."""

from collections.abc import Sequence

from goldsuite.model.diffs import Shown
from goldsuite.model.names import LATEST
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import versions
from goldsuite.scoring.suites import OpenSuite, find_case, open_suites
from goldsuite.store.versions import Store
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
    given = [versions.required(suite, name, progress).answers for name in names or _newest(suite)]
    return Shown([suite.score_case(answers, index) for answers in given or [suite.answers("", ())]])


def _newest(suite: OpenSuite) -> list[str]:
    store = Store(suite.project.root)
    entries = {
        name: store.version(name).suites().get(suite.name) for name in (LATEST, *store.names())
    }
    if entries[LATEST]:
        return [LATEST]
    dated = [(entry.run.recorded, name) for name, entry in entries.items() if entry]
    return [max(dated)[1]] if dated else []
