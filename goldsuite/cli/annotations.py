"""A failed gate's cases as annotations of GitHub Actions, on their lines of the golden."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.diffs import SuiteVerdict, Verdict
from goldsuite.model.errors import GoldsuiteError
from goldsuite.model.text import inert, printable
from goldsuite.reports.document.cases import in_brief
from goldsuite.scoring.suites import open_suite
from goldsuite.suites.config import Project

_MOST = 50


def annotate(verdict: Verdict, project: Project) -> None:
    """They go to stderr, which the runner reads too, so that stdout stays the report.

    GitHub shows only a step's first ten, so the suites take turns.
    """
    each = [_of_suite(suite, project) for suite in verdict.suites if suite.blamed]
    in_turn = filter(None, chain.from_iterable(zip_longest(*each)))
    with suppress(GoldsuiteError, OSError):  # The verdict stands without them.
        sys.stderr.writelines(islice(in_turn, _MOST))


def _of_suite(suite: SuiteVerdict, project: Project) -> Iterator[str]:
    cases = open_suite(project, project.suites[suite.name]).cases
    indices = {id: index for index, id in enumerate(cases.ids)}
    changed = {case.id: case for case in suite.diff.easiest_first} if suite.diff else {}
    scores = {case.id: case for case in suite.score.cases}
    for id in dict.fromkeys([*changed, *scores]):
        if id in suite.blamed and id in indices:
            versions: list[CaseScore] = [scores[id]]
            if id in changed:
                versions = [changed[id].old, changed[id].new]
            file, line = cases.place(indices[id])
            title = _property(f"{suite.name}: case {id}")
            where = f"file={_property(_in_workspace(file))},line={line},title={title}"
            message = "".join(text for text, _ in in_brief(suite.score, versions))
            yield f"::error {where}::{_data(message)}\n"


def _in_workspace(file: str) -> str:
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    return Path(os.path.relpath(Path(file).resolve(), workspace)).as_posix()


def _data(text: str) -> str:
    return inert(printable(text)).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
