"""Comparing two versions of a project."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from goldsuite.gating import vanished
from goldsuite.gating.changes import Since, removed_suite, with_sentences
from goldsuite.gating.past import Past
from goldsuite.model.diffs import Diff, SuiteDiff
from goldsuite.model.errors import InputError, some
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import versions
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
    diffs: list[SuiteDiff] = []
    left_out = []
    opened = open_suites(project, suites, selection)
    for suite in vanished.whole_groups(opened, suites):
        if gone := vanished.suites(suite, old):
            left_out.append(f"{old} has {some(gone)}, which `each` no longer finds")
    sides = {name: versions.locate(project.root, name) for name in (old, new)}
    found = {name: versions.of_each(opened, side, progress) for name, side in sides.items()}
    with closing(Past(project)) as past:
        for suite in opened:
            lacking = [name for name in (old, new) if suite.name not in found[name]]
            if lacking and suite.name in suites:
                raise versions.lacking(suite, sides[lacking[0]])
            if len(lacking) == 1:
                left_out.append(f"the suite {suite.name} is left out: {lacking[0]} lacks it")
            if not lacking and (earlier := past.of(suite, sides[old])):
                before, after = (found[name][suite.name].answers for name in (old, new))
                own = Since(suite, earlier, past).diff(before, after)
                if not diffs and not suites and earlier.commit:
                    own = with_sentences(own, map(removed_suite, past.gone(earlier.commit)))
                diffs.append(own)
    if not diffs:
        raise InputError(
            f"{old} and {new} have no suite in common",
            "Add a suite to a version with `goldsuite run SUITE --as VERSION`.",
        )
    diffs[-1] = replace(diffs[-1], warnings=(*diffs[-1].warnings, *left_out))
    return Diff(diffs)
