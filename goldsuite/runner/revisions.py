"""A suite's outcomes at a git commit: run once, then kept by commit, inputs and settings."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version as installed_version
from pathlib import Path

from goldsuite.git.repository import tree_state
from goldsuite.model.cases import Case, Status
from goldsuite.model.errors import InputError, NoVerdictError, counted, some
from goldsuite.model.progress import Progress
from goldsuite.model.task import Task
from goldsuite.runner import inputs, worktrees
from goldsuite.runner.answering import answered, system_of
from goldsuite.runner.passes import Workload
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store.versions import Recording, Store, Version

_KEPT = 100


@dataclass(frozen=True)
class Revision:
    name: str
    """What the user called it."""
    commit: str


def run_at(
    suites: Sequence[OpenSuite], revision: Revision, progress: Progress
) -> dict[str, Recording]:
    """By each suite's name. Those that must be run share one worktree and one build."""
    store = Store(suites[0].project.root)
    caches = {suite.name: _cache(store, suite, revision) for suite in suites}
    found = {s.name: kept for s in suites if (kept := _kept(s, caches[s.name]))}
    if waiting := [suite for suite in suites if suite.name not in found]:
        runs = _run(waiting, revision, progress)
        for name, run in runs.items():
            _keep(store, caches[name], name, run)
        for name, run in runs.items():
            _check_complete(name, run, revision)
        found |= runs
    return found


def _cache(store: Store, suite: OpenSuite, revision: Revision) -> Version:
    name = f"{revision.commit[:12]}-{_key(suite, revision.commit)}"
    return Version(revision.name, store.private / "revisions" / name)


def _kept(suite: OpenSuite, cache: Version) -> Recording | None:
    try:
        if entry := cache.suites().get(suite.name):
            return Recording(suite.task, [list(cache.outcomes(suite.name))], entry.run)
    except InputError:
        shutil.rmtree(cache.folder, ignore_errors=True)
    return None


def _keep(store: Store, cache: Version, suite: str, run: Recording) -> None:
    # A failure may be the machine's, and kept in a baseline it would excuse a regression for good.
    if all(outcome.status is Status.ANSWERED for outcome in run.runs[0]):
        with store.locked():
            cache.write({suite: run})
            _trim(cache.folder.parent)


def _run(
    suites: Sequence[OpenSuite], revision: Revision, progress: Progress
) -> dict[str, Recording]:
    progress.note(f"Running {some(suite.name for suite in suites)} at {revision.name}.")
    then = worktrees.as_at(suites, revision.commit, progress)
    try:
        with worktrees.checked_out(then, revision.commit) as root:
            return answered(then, root, tree_state(root), Workload(), {}, progress)
    except NoVerdictError as error:
        cause = f"at {revision.name}, {error.summary}"
        hint = "A worktree holds only committed files; `build` can make the others."
        raise NoVerdictError(cause, f"{error.cure}\n{hint}") from None


def _check_complete(suite: str, run: Recording, revision: Revision) -> None:
    if not_run := [outcome for outcome in run.runs[0] if outcome.status is Status.NOT_RUN]:
        raise NoVerdictError(
            f"{suite} is incomplete at {revision.name}: {counted(len(not_run), 'case')} not run, "
            f"such as {not_run[0].id}: {not_run[0].reason}",
            "Try again.",
        )


def _key(suite: OpenSuite, commit: str) -> str:
    """A hash of all that decides the outcomes. The revision's settings come with its commit."""
    data, task = suite.project.file.data, suite.task
    system = system_of(suite).name
    options = {key: suite.table.get(key) for key in task.option_names}
    settings = [installed_version("goldsuite"), commit, suite.name, task.name, options, system]
    digest = sha256(_encoded([*settings, data["systems"][system]]))
    task = inputs.keeping(task, inputs.kept_columns(suite))
    for index in suite.planned:
        case = suite.cases[index]
        digest.update(_encoded([case.id, case.text, _shown_to_system(suite, task, case)]))
    return digest.hexdigest()[:24]


def _encoded(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, default=str).encode()


def _shown_to_system(suite: OpenSuite, task: Task, case: Case) -> object:
    """As much of a case's record as a system can see, so that a corrected label costs no run."""
    if not suite.cases.has_golden:
        return case.golden
    with suppress(InputError):
        return task.inputs.tokens(case)
    return task.inputs.context(case)


def _trim(cache: Path) -> None:
    for folder in sorted(cache.iterdir(), key=lambda path: -path.stat().st_mtime)[_KEPT:]:
        shutil.rmtree(folder, ignore_errors=True)
