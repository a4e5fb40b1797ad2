"""From a version's name to its answers on today's cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from goldsuite.git.repository import GitError, Repository
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.names import LATEST
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import revisions
from goldsuite.runner.recorded import answers_of
from goldsuite.runner.revisions import Revision
from goldsuite.runner.worktrees import SHALLOW_CURE
from goldsuite.scoring.answers import Answers
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store import attempts
from goldsuite.store.manifest import Provenance, StoredSuite
from goldsuite.store.versions import Recording, Store, Version


@dataclass(frozen=True)
class Recorded:
    answers: Answers
    provenance: Provenance


def fresh(suite: OpenSuite, recording: Recording) -> Recorded:
    """What has just been run, as `latest` now holds it."""
    answers = answers_of(suite, LATEST, recording.runs, recording.provenance)
    return Recorded(answers, recording.provenance)


def locate(root: Path, name: str) -> Version | Revision:
    """The version with that name, or else the git revision."""
    store = Store(root)
    return store.version(name) if store.has(name) else Revision(name, _commit(store, root, name))


def of_each(
    suites: Sequence[OpenSuite], side: Version | Revision, progress: Progress = SILENT
) -> dict[str, Recorded]:
    """By the name of each suite that the side has. A revision lacks those with no system."""
    if isinstance(side, Version):
        return {suite.name: own for suite in suites if (own := _read(suite, side))}
    runnable = [suite for suite in suites if suite.declared.system]
    runs = revisions.run_at(runnable, side, progress) if runnable else {}
    found = {}
    for suite in runnable:
        run = runs[suite.name]
        answers = suite.answers(side.name, *run.runs)
        answers.usage = run.provenance.usage
        found[suite.name] = Recorded(answers, run.provenance)
    return found


def recorded(suite: OpenSuite, name: str, progress: Progress = SILENT) -> Recorded | None:
    """A suite in the named version or revision, or None if that lacks it."""
    return of_each([suite], locate(suite.project.root, name), progress).get(suite.name)


def required(suite: OpenSuite, name: str, progress: Progress = SILENT) -> Recorded:
    """The same, but it raises if that lacks it."""
    side = locate(suite.project.root, name)
    if found := of_each([suite], side, progress).get(suite.name):
        return found
    raise lacking(suite, side)


def lacking(suite: OpenSuite, side: Version | Revision) -> InputError:
    """The error for a side that lacks a suite."""
    name = side.name
    if isinstance(side, Revision):
        cause = f"the suite {suite.name} has no system to run at the git revision {name}"
        return suite.error("system", cause, "Set `system`, or name a recorded version.")
    return InputError(
        f"the version {name} does not have the suite {suite.name}",
        f"Record it with `goldsuite run {suite.name} --as {name}`, or pick suites with --suite.",
    )


def newest(suite: OpenSuite) -> str | None:
    """The latest run if it has the suite, or else the version that recorded it last."""
    store = Store(suite.project.root)
    entries = {
        name: store.version(name).suites().get(suite.name) for name in (LATEST, *store.names())
    }
    if entries[LATEST]:
        return LATEST
    dated = [(entry.run.recorded, name) for name, entry in entries.items() if entry]
    return max(dated)[1] if dated else None


def _commit(store: Store, root: Path, name: str) -> str:
    if name == LATEST:
        raise unknown_version(store, name)
    try:
        repository = Repository.around(root)
    except GitError as error:
        raise unknown_version(store, name, f"It cannot be a git revision: {error.cause}.") from None
    if commit := repository.resolve(name):
        return commit
    aside = "Nor is there such a git revision."
    if repository.shallow:
        aside += f" {SHALLOW_CURE}"
    elif nearest := get_close_matches(name, repository.names(), n=1):
        aside = f"Nor is there such a git revision; the nearest is {nearest[0]!r}."
    raise unknown_version(store, name, aside)


def unknown_version(store: Store, name: str, aside: str = "") -> InputError:
    if name == LATEST:
        return InputError("there is no latest run", "Make one with `goldsuite run`.")
    cure = f"{suggest(name, store.names())} Record one with `goldsuite run --as NAME`."
    return InputError(f"there is no version {name!r}", f"{cure}\n{aside}".strip())


def _read(suite: OpenSuite, version: Version) -> Recorded | None:
    """Removed cases are in their old suite's recording, or in one that a gate made of them."""
    entries = version.suites()
    names = [name for name in (suite.removed_from, suite.name) if name in entries]
    found = [_read_entry(suite, version, name, entries[name]) for name in names]
    if len(found) > 1:
        found.sort(key=lambda one: -sum(block.status.ran for block in one.answers.blocks))
    return found[0] if found else None


def _read_entry(suite: OpenSuite, version: Version, name: str, entry: StoredSuite) -> Recorded:
    if entry.run.task != suite.task.name:
        cause = f"{version.name} recorded {suite.name} as a {entry.run.task} suite"
        raise suite.error("task", cause, "Restore the task, or give the suite a new name.")
    store = Store(suite.project.root)
    is_set_apart = version.folder == store.baseline().folder
    outdated = not is_set_apart and attempts.is_outdated(store, version.name, name, entry)
    if outdated and version.name == LATEST:
        raise InputError(
            f"there is no latest run of {suite.name}: the last attempt failed, or is still running",
            "Make one with `goldsuite run`.",
        )
    answers = answers_of(suite, version.name, version.runs(name), entry.run)
    if outdated:
        answers.warnings.append(
            f"`run --as {version.name} --force` did not finish, so {version.name} still has "
            f"the outputs recorded at {entry.run.recorded}"
        )
    for what, verb in (("golden", "has"), ("rules", "have")):
        grows = what == "golden" and suite.settings.mode == "pairwise"
        if not grows and entry.run.hashes.get(what) != suite.hashes[what]:
            answers.warnings.append(
                f"the {what} {verb} changed since {version.name} was recorded; it is scored afresh"
            )
    return Recorded(answers, entry.run)
