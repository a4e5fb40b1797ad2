"""Running suites, and recording what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version as installed_version
from pathlib import Path
from statistics import median
from typing import Any

from goldsuite import formats, git
from goldsuite.files import shown
from goldsuite.model.cases import Outcome, Status
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.model.names import LATEST
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import Score
from goldsuite.runner.build import build
from goldsuite.runner.run import run_cases
from goldsuite.scoring import answers
from goldsuite.store.manifest import Latency, Provenance
from goldsuite.store.versions import Run, Store, Version
from goldsuite.workflows.suites import OpenSuite


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    version: str = LATEST
    force: bool = False
    from_file: Path | None = None
    input_format: str | None = None
    encoding: str | None = None


def run(suites: Sequence[OpenSuite], options: RunOptions, progress: Progress = SILENT) -> Score:
    runs = record(suites, options, progress)
    return Score([s.score(s.answers(options.version, runs[s.name].outcomes)) for s in suites])


def record(
    suites: Sequence[OpenSuite], options: RunOptions, progress: Progress = SILENT
) -> dict[str, Run]:
    """Run the suites and store them under the version's name, and as `latest`."""
    store = Store(suites[0].project.root)
    version, latest = store.version(options.version), store.version(LATEST)
    if options.from_file and len(suites) != 1:
        raise InputError("--from records one suite", "Name it: goldsuite run SUITE --from FILE")
    _refuse_to_replace(version, suites, options)
    for suite in suites:
        suite.check_golden()
    try:
        runs = {
            suite.name: _from_file(suite, options.from_file, options)
            if options.from_file
            else execute(suite, suite.project.root, progress)
            for suite in suites
        }
    except NoVerdictError:
        # Otherwise `gate latest` would judge the run before this one.
        with store.locked():
            if latest.exists():
                latest.write(dict.fromkeys(suite.name for suite in suites))
        raise
    with store.locked():
        _refuse_to_replace(version, suites, options)
        version.write(runs)
        if version.name != LATEST:
            latest.write(runs)
    return runs


def _refuse_to_replace(version: Version, suites: Sequence[OpenSuite], options: RunOptions) -> None:
    if version.name == LATEST:
        return
    recorded = version.suites()
    if not options.force and (taken := [s.name for s in suites if s.name in recorded]):
        raise InputError(
            f"the version {version.name} is already recorded for {', '.join(taken)}",
            "Choose another name, or replace it with --force.",
            shown(version.folder),
        )


def execute(suite: OpenSuite, root: Path, progress: Progress = SILENT) -> Run:
    """Put the planned cases to the suite's system, as it is in the folder `root`."""
    spec, task = suite.suite.system, suite.suite.task
    if spec is None:
        cure = f"Set `system`, or record a file: goldsuite run {suite.name} --from FILE"
        raise suite.error("system", f"the suite {suite.name} has no system", cure)
    state = git.tree_state(root)
    build(spec, root, progress)
    outcomes = run_cases(spec, task, root, [suite.cases[i] for i in suite.planned], progress)
    return _finished(suite, outcomes, spec.create(task, root).public_settings(), state)


def _from_file(suite: OpenSuite, path: Path, options: RunOptions) -> Run:
    task = suite.suite.task
    parts = formats.parts(path, options.input_format, options.encoding)
    given = answers.from_file(shown(path), parts, suite.cases, task)
    state = git.tree_state(suite.project.root)
    return _finished(suite, list(given.outcomes(suite.cases, task)), {"from": path.name}, state)


def _finished(
    suite: OpenSuite, outcomes: Sequence[Outcome], system: Mapping[str, Any], state: git.TreeState
) -> Run:
    if not any(outcome.status is Status.ANSWERED for outcome in outcomes):
        raise NoVerdictError(
            f"the system answered no case of {suite.name}: {outcomes[0].reason}",
            "Nothing was recorded. Try it by hand, and check its `input` and `output`.",
        )
    provenance = Provenance(
        task=suite.suite.task.name,
        recorded=datetime.now(UTC).isoformat(timespec="milliseconds"),
        goldsuite=installed_version("goldsuite"),
        commit=state.commit,
        dirty=state.dirty,
        system=dict(system),
        hashes=suite.hashes,
        latency=_latency(outcomes),
    )
    return Run(suite.suite.task, outcomes, provenance)


def _latency(outcomes: Sequence[Outcome]) -> Latency | None:
    seconds = sorted(o.seconds for o in outcomes if o.seconds is not None)
    if not seconds:
        return None
    figures = median(seconds), seconds[-(-95 * len(seconds) // 100) - 1], seconds[-1]
    return Latency(*(round(figure, 6) for figure in figures))
