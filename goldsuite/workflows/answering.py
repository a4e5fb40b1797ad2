"""From one suite and its system to a run that is ready to record."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version as installed_version
from pathlib import Path
from statistics import median
from typing import Any

from goldsuite import git
from goldsuite.config import SystemSpec
from goldsuite.model.cases import Outcome, Status
from goldsuite.model.progress import Progress
from goldsuite.runner.passes import Effort, run_cases
from goldsuite.runner.run import NothingAnswered
from goldsuite.runner.workers import Recipe
from goldsuite.store.journal import Journal
from goldsuite.store.manifest import Latency, Provenance
from goldsuite.store.versions import Run
from goldsuite.workflows.suites import OpenSuite


def system_of(suite: OpenSuite) -> SystemSpec:
    if suite.suite.system is None:
        cure = f"Set `system`, or record a file: goldsuite run {suite.name} --from FILE"
        raise suite.error("system", f"the suite {suite.name} has no system", cure)
    return suite.suite.system


def answered(
    suite: OpenSuite,
    root: Path,
    state: git.TreeState,
    effort: Effort,
    journal: Journal | None,
    progress: Progress,
) -> Run:
    """`root` is where the system runs, and `state` what git made of it before the build."""
    spec, task, today = system_of(suite), suite.suite.task, suite.project.root
    if journal and (began := journal.found()) and began.commit != state.commit:
        progress.note(f"The run of {suite.name} began at another commit, so it counts as dirty.")
        state = git.TreeState(state.commit, True)
    recipe = Recipe(spec, task, root, None if root == today else today)
    cases = [suite.cases[index] for index in suite.planned]
    try:
        with suite.project.file.reading(["systems", spec.name]):
            settings = spec.create(task, root).public_settings()
            outcomes = run_cases(recipe, cases, effort, journal, progress)
        return finished(suite, outcomes, settings, state)
    except NothingAnswered:
        if journal:  # Its failures would outlast the cure.
            journal.discard()
        raise


def finished(
    suite: OpenSuite, outcomes: Sequence[Outcome], system: Mapping[str, Any], state: git.TreeState
) -> Run:
    if not any(outcome.status is Status.ANSWERED for outcome in outcomes):
        raise NothingAnswered(
            f"the system answered no case of {suite.name}: {outcomes[0].reason}",
            "Nothing was recorded. Try it by hand, and check its settings.",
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
