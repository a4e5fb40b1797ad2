"""Comparing two versions of a project."""

from collections.abc import Sequence
from dataclasses import replace

from goldsuite.model.diffs import Diff
from goldsuite.model.errors import InputError, some
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import vanished, versions
from goldsuite.scoring import differ
from goldsuite.scoring.suites import open_suites
from goldsuite.suites.config import Project
from goldsuite.suites.selection import ALL, Selection


def diff(
    project: Project,
    old: str,
    new: str,
    suites: Sequence[str] = (),
    selection: Selection = ALL,
    progress: Progress = SILENT,
) -> Diff:
    """Where no suite is named, those that only one version has are left out, with a warning."""
    diffs, left_out = [], []
    opened = open_suites(project, suites, selection)
    for suite in vanished.whole_groups(opened, suites):
        if gone := vanished.suites(suite, old):
            left_out.append(f"{old} has {some(gone)}, which `each` no longer finds")
    for suite in opened:
        find = versions.required if suite.name in suites else versions.recorded
        before, after = find(suite, old, progress), find(suite, new, progress)
        if before and after:
            scores = suite.score(before.answers), suite.score(after.answers)
            diffs.append(differ.diff(*scores, () if selection else before.answers.retired))
        elif before or after:
            left_out.append(
                f"the suite {suite.name} is left out: {new if before else old} lacks it"
            )
    if not diffs:
        raise InputError(
            f"{old} and {new} have no suite in common",
            "Add a suite to a version with `goldsuite run SUITE --as VERSION`.",
        )
    diffs[-1] = replace(diffs[-1], warnings=(*diffs[-1].warnings, *left_out))
    return Diff(diffs)
