"""Comparing two versions of a project."""

from collections.abc import Sequence
from dataclasses import replace

from goldsuite.model.diffs import Diff
from goldsuite.model.errors import InputError
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import versions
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
    find = versions.required if suites else versions.recorded
    diffs, left_out = [], []
    for suite in open_suites(project, suites, selection):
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
