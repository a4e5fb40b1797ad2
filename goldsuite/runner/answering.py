"""From suites and their systems to runs that are ready to record."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version as installed_version
from itertools import chain
from pathlib import Path
from statistics import median
from typing import Any

from goldsuite.git.repository import TreeState, tree_state
from goldsuite.model.cases import Outcome, Status
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import inputs
from goldsuite.runner.build import build
from goldsuite.runner.passes import Workload, mark_unstable, run_cases
from goldsuite.runner.single_pass import NothingAnswered
from goldsuite.runner.workers import SystemRecipe
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store.journal import Journal
from goldsuite.store.manifest import Latency, Provenance
from goldsuite.store.versions import Recording
from goldsuite.suites.config import SystemSpec

_log = logging.getLogger(__name__)


def system_of(suite: OpenSuite) -> SystemSpec:
    if suite.declared.system is None:
        cure = f"Set `system`, or record a file: goldsuite run {suite.name} --from FILE"
        raise suite.error("system", f"the suite {suite.name} has no system", cure)
    return suite.declared.system


def answered(
    suites: Sequence[OpenSuite],
    root: Path,
    state: TreeState,
    workload: Workload,
    journals: Mapping[str, Journal],
    progress: Progress,
) -> dict[str, Recording]:
    """`root` is where the systems run, and `state` what git made of it before any build.

    Each run covers all the suites before the next begins, so that they share its build.
    """
    states = {s.name: _state(s, state, journals.get(s.name), progress) for s in suites}
    runs: dict[str, list[list[Outcome]]] = {suite.name: [] for suite in suites}
    built: set[tuple[str, ...]] = set()
    for number in range(workload.repeat):
        # The last run is always built: the manifest describes the system as that leaves it.
        last = number == workload.repeat - 1
        waiting = [s for s in suites if last or not _is_answered(s, journals.get(s.name), number)]
        # With `{name}` in its `build`, one system has a build for each suite of a group.
        builds = {(spec.name, *spec.build): spec for spec in map(system_of, waiting)}
        for key, spec in builds.items():
            if spec.rebuild or key not in built:
                build(spec, root, progress, number if spec.rebuild else 0)
                built.add(key)
        for suite in suites:
            journal = journals.get(suite.name)
            runs[suite.name].append(_run_once(suite, root, number, workload, journal, progress))
    recordings = {}
    for suite in suites:
        system = system_of(suite).create(suite.task, root)
        for warning in inputs.not_given_warnings(suite, system):
            _log.warning(f"{suite.name}: {warning}")
        settings = system.public_settings()
        recordings[suite.name] = finished(suite, runs[suite.name], settings, states[suite.name])
    return recordings


def _state(
    suite: OpenSuite, state: TreeState, journal: Journal | None, progress: Progress
) -> TreeState:
    if journal and (began := journal.found()) and began.commit != state.commit:
        progress.note(f"The run of {suite.name} began at another commit, so it counts as dirty.")
        return TreeState(state.commit, True)
    return state


def _is_answered(suite: OpenSuite, journal: Journal | None, number: int) -> bool:
    """Whether a resumed run has this pass already, so that it needs no build."""
    groups = journal.groups(number) if journal else ()
    return len({outcome.id for group in groups for outcome in group}) == len(suite.planned)


def _run_once(
    suite: OpenSuite,
    root: Path,
    number: int,
    workload: Workload,
    journal: Journal | None,
    progress: Progress,
) -> list[Outcome]:
    spec = system_of(suite)
    today = None if root == suite.project.root else suite.project.root
    recipe = SystemRecipe(spec, suite.task, root, today, number, workload.may_use_cache)
    cases = [suite.cases[index] for index in suite.planned]
    try:
        with suite.project.file.reading(["systems", spec.name]):
            outcomes = run_cases(recipe, cases, workload, journal, progress)
        check_answered(suite.name + (f" in run {number}" if number else ""), outcomes)
    except NothingAnswered as error:
        if journal:  # Its failures would outlast the cure.
            journal.forget(number)
        if not suite.removed_from:
            raise
        # These may be just the cases on which a system that otherwise works fails.
        outcomes = [Outcome.failed(case, error.cause) for case in cases]
    return inputs.stamped(suite, outcomes)


def check_answered(what: str, outcomes: Sequence[Outcome]) -> None:
    """Raise unless a run answered some case."""
    if not any(outcome.status is Status.ANSWERED for outcome in outcomes):
        raise NothingAnswered(
            f"the system answered no case of {what}: {outcomes[0].reason}",
            "Nothing was recorded. Try it by hand, and check its settings.",
        )


def finished(
    suite: OpenSuite, runs: Sequence[list[Outcome]], system: Mapping[str, Any], state: TreeState
) -> Recording:
    """The runs with their provenance, and with the cases on which they differ marked."""
    if len(runs) > 1:
        mark_unstable(runs)
    usage: Counter[str] = Counter()
    for outcome in chain.from_iterable(runs):
        usage.update(outcome.usage)
    provenance = Provenance(
        task=suite.task.name,
        recorded=datetime.now(UTC).isoformat(timespec="milliseconds"),
        goldsuite=installed_version("goldsuite"),
        commit=state.commit,
        dirty=state.dirty,
        system=dict(system),
        hashes=suite.hashes,
        latency=_latency([outcome for run in runs for outcome in run]),
        usage=dict(sorted(usage.items())),
        group="" if suite.removed_from else suite.declared.group,
    )
    return Recording(suite.task, runs, provenance)


def _latency(outcomes: Sequence[Outcome]) -> Latency | None:
    seconds = sorted(o.seconds for o in outcomes if o.seconds is not None)
    if not seconds:
        return None
    figures = median(seconds), seconds[-(-95 * len(seconds) // 100) - 1], seconds[-1]
    return Latency(*(round(figure, 6) for figure in figures))


def execute(suite: OpenSuite, root: Path, progress: Progress = SILENT) -> Recording:
    """Put the planned cases to the suite's system, as it is in the folder `root`."""
    state = tree_state(root)
    return answered([suite], root, state, Workload(), {}, progress)[suite.name]
