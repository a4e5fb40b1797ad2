"""The functions of the public API."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from goldsuite.model.diffs import Diff, Verdict
from goldsuite.model.scores import Score
from goldsuite.reports import results
from goldsuite.reports.results import DiffResult, GateResult, HistoryResult, ScoreResult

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
    by: Sequence[str] = (),
) -> ScoreResult:
    """Score an output file against a golden, as `goldsuite score` does."""
    from goldsuite.scoring.files import FileOptions, score_files
    from goldsuite.suites.selection import Selection

    name = None if rules is None else str(rules)
    selection = Selection(_listed(tags), _listed(where))
    reading = FileOptions(
        rules=name, selection=selection, input_format=input_format, encoding=encoding
    )
    found = score_files(Path(gold), Path(test), reading)
    return results.of_score(found, _slices(found, by))


def run(
    suites: Sequence[str] = (),
    *,
    version: str | None = None,
    force: bool = False,
    repeat: int = 1,
    jobs: int = 1,
    project: _Path = ".",
    tags: Sequence[str] = (),
    where: Sequence[str] = (),
    cases: Sequence[str] = (),
    by: Sequence[str] = (),
) -> ScoreResult:
    """Run the systems and record their outputs, as `goldsuite run --as VERSION` does."""
    from goldsuite.model.errors import InputError
    from goldsuite.model.names import LATEST
    from goldsuite.runner.attempting import attempting
    from goldsuite.runner.passes import Workload
    from goldsuite.runner.recording import RunOptions
    from goldsuite.scoring.suites import open_suites
    from goldsuite.suites import config
    from goldsuite.suites.selection import Selection
    from goldsuite.workflows.run import run

    if min(repeat, jobs) < 1:
        raise InputError("`repeat` or `jobs` is under 1", "Give 1 or more.")
    name = LATEST if version is None else version
    workload = Workload(jobs=jobs, repeat=repeat, may_use_cache=name == LATEST)
    wanted = RunOptions(version=name, force=force, workload=workload)
    selection = Selection(_listed(tags), _listed(where), _listed(cases))
    # Picked cases never replace a whole named version, so a refusal must not outdate one.
    replaces = [own for own in wanted.replaces if own == LATEST or not (where or cases)]
    with attempting(Path(project), _listed(suites), replaces):
        found = run(open_suites(config.find(Path(project)), _listed(suites), selection), wanted)
    for suite in found.suites:
        suite.check_complete()
    return results.of_score(found, _slices(found, by))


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
    by: Sequence[str] = (),
) -> DiffResult:
    """Compare two versions of a project or, given `gold`, two output files."""
    from goldsuite.scoring.files import FileOptions, diff_files
    from goldsuite.suites import config
    from goldsuite.suites.selection import Selection
    from goldsuite.workflows.diff import diff

    name = None if rules is None else str(rules)
    selection = Selection(_listed(tags), _listed(where))
    reading = FileOptions(
        rules=name, selection=selection, input_format=input_format, encoding=encoding
    )
    reading.check_use(has_gold=gold is not None, has_suites=bool(suites))
    if gold is not None:
        found = diff_files(Path(gold), Path(old), Path(new), reading)
    else:
        found = diff(config.find(Path(project)), str(old), str(new), _listed(suites), selection)
    return results.of_diff(found, _slices(found, by))


def gate(
    version: str | None = None,
    *,
    baseline: str | None = None,
    project: _Path = ".",
    suites: Sequence[str] = (),
    tags: Sequence[str] = (),
    where: Sequence[str] = (),
    cases: Sequence[str] = (),
    by: Sequence[str] = (),
) -> GateResult:
    """Judge a recorded version, or else a fresh run. The verdict is true if it passed."""
    from goldsuite.gating.gate import gate
    from goldsuite.model.names import LATEST
    from goldsuite.runner.attempting import attempting
    from goldsuite.suites import config
    from goldsuite.suites.selection import Selection

    selection = Selection(_listed(tags), _listed(where), _listed(cases))
    with attempting(Path(project), _listed(suites), [LATEST] if version is None else []):
        found = gate(config.find(Path(project)), version, baseline, _listed(suites), selection)
    return results.of_verdict(found, _slices(found, by))


def history(
    suites: Sequence[str] = (), *, project: _Path = ".", by: Sequence[str] = ()
) -> HistoryResult:
    """Score every recorded version against today's goldens, as `goldsuite history` does."""
    from goldsuite.suites import config
    from goldsuite.workflows.history import history

    found = history(config.find(Path(project)), _listed(suites), by=_listed(by))
    return results.of_history(found, _listed(by))


def _slices(result: Score | Diff | Verdict, by: Sequence[str]) -> Sequence[str]:
    """The names in `by`. Raises for one that none of the suites has."""
    if by:
        from goldsuite.analysis import summary

        summary.check(summary.summaries(result), _listed(by), ())
    return _listed(by)


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
