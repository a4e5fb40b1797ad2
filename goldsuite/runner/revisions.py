"""A suite's outcomes at a git commit: run once, then kept by commit, inputs and settings."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version as installed_version
from pathlib import Path

from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.errors import InputError, NoVerdictError, counted
from goldsuite.model.progress import Progress
from goldsuite.runner import worktrees
from goldsuite.runner.answering import execute
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store.manifest import Provenance
from goldsuite.store.versions import Recording, Store, Version

_KEPT = 100


def run_at(
    suite: OpenSuite, commit: str, name: str, progress: Progress
) -> tuple[Sequence[Outcome], Provenance]:
    """`name` is what the user called the commit."""
    store = Store(suite.project.root)
    folder = store.private / "revisions" / f"{commit[:12]}-{_key(suite, commit)}"
    cached = Version(name, folder)
    try:
        if entry := cached.suites().get(suite.name):
            return list(cached.outcomes(suite.name)), entry.run
    except InputError:
        shutil.rmtree(folder, ignore_errors=True)
    run = _run(suite, commit, name, progress)
    # A failure may be the machine's, and kept in a baseline it would excuse a regression for good.
    if all(outcome.status is Status.ANSWERED for outcome in run.runs[0]):
        with store.locked():
            cached.write({suite.name: run})
            _trim(folder.parent)
    return run.runs[0], run.provenance


def _run(suite: OpenSuite, commit: str, name: str, progress: Progress) -> Recording:
    progress.note(f"Running {suite.name} at {name}.")
    (then,) = worktrees.as_at([suite], commit, progress)
    try:
        with worktrees.checked_out([then], commit) as root:
            run = execute(then, root, progress)
    except NoVerdictError as error:
        hint = "A worktree holds only committed files; `build` can make the others."
        raise NoVerdictError(f"at {name}, {error.summary}", f"{error.cure}\n{hint}") from None
    if not_run := [outcome for outcome in run.runs[0] if outcome.status is Status.NOT_RUN]:
        raise NoVerdictError(
            f"{suite.name} is incomplete at {name}: {counted(len(not_run), 'case')} not run, "
            f"such as {not_run[0].id}: {not_run[0].reason}",
            "Try again.",
        )
    return run


def _key(suite: OpenSuite, commit: str) -> str:
    """A hash of all that decides the outcomes. The revision's settings come with its commit."""
    data, task = suite.project.file.data, suite.suite.task
    own = data["suites"][suite.suite.table]
    options = {key: own.get(key) for key in ("task", "system", *task.option_names)}
    settings = [installed_version("goldsuite"), commit, suite.name, options]
    digest = sha256(_encoded([*settings, data["systems"][own["system"]]]))
    for index in suite.planned:
        case = suite.cases[index]
        digest.update(_encoded([case.id, case.text, _shown_to_system(suite, case)]))
    return digest.hexdigest()[:24]


def _encoded(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, default=str).encode()


def _shown_to_system(suite: OpenSuite, case: Case) -> object:
    """As much of a case's record as a system can see, so that a corrected label costs no run."""
    task = suite.suite.task
    if not suite.cases.has_golden:
        return case.golden
    with suppress(InputError):
        return task.tokens(case)
    return task.context(case)


def _trim(cache: Path) -> None:
    for folder in sorted(cache.iterdir(), key=lambda path: -path.stat().st_mtime)[_KEPT:]:
        shutil.rmtree(folder, ignore_errors=True)
