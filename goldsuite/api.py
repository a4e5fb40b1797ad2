"""The functions of the public API."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from goldsuite.model.diffs import Diff, Verdict
from goldsuite.model.scores import Score

_Path = str | PathLike[str]


def score(
    gold: _Path,
    test: _Path,
    *,
    rules: _Path | None = None,
    tags: Sequence[str] = (),
    where: Sequence[str] = (),
    input_format: str | None = None,
    encoding: str | None = None,
) -> Score:
    """Score an output file against a golden, as `goldsuite score` does."""
    from goldsuite.scoring.files import Reading, score_files
    from goldsuite.suites.selection import Selection

    name = None if rules is None else str(rules)
    selection = Selection(_listed(tags), _listed(where))
    reading = Reading(rules=name, selection=selection, input_format=input_format, encoding=encoding)
    return score_files(Path(gold), Path(test), reading)


def diff(
    old: _Path,
    new: _Path,
    *,
    gold: _Path | None = None,
    rules: _Path | None = None,
    project: _Path = ".",
    suites: Sequence[str] = (),
    tags: Sequence[str] = (),
    where: Sequence[str] = (),
    input_format: str | None = None,
    encoding: str | None = None,
) -> Diff:
    """Compare two versions of a project or, given `gold`, two output files."""
    from goldsuite.scoring.files import Reading, diff_files
    from goldsuite.suites import config
    from goldsuite.suites.selection import Selection
    from goldsuite.workflows.diff import diff

    name = None if rules is None else str(rules)
    selection = Selection(_listed(tags), _listed(where))
    reading = Reading(rules=name, selection=selection, input_format=input_format, encoding=encoding)
    reading.check_use(has_gold=gold is not None, has_suites=bool(suites))
    if gold is not None:
        return diff_files(Path(gold), Path(old), Path(new), reading)
    return diff(config.find(Path(project)), str(old), str(new), _listed(suites), reading.selection)


def gate(
    version: str | None = None,
    *,
    baseline: str | None = None,
    project: _Path = ".",
    suites: Sequence[str] = (),
    tags: Sequence[str] = (),
    where: Sequence[str] = (),
    cases: Sequence[str] = (),
) -> Verdict:
    """Judge a recorded version, or else a fresh run. The verdict is true if it passed."""
    from goldsuite.gating.gate import gate
    from goldsuite.model.names import LATEST
    from goldsuite.runner.attempting import attempting
    from goldsuite.suites import config
    from goldsuite.suites.selection import Selection

    selection = Selection(_listed(tags), _listed(where), _listed(cases))
    with attempting(Path(project), _listed(suites), [LATEST] if version is None else []):
        return gate(config.find(Path(project)), version, baseline, _listed(suites), selection)


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
