"""From a version's name to its answers on today's cases."""

from dataclasses import dataclass

from goldsuite.model.errors import InputError, suggest
from goldsuite.model.names import LATEST
from goldsuite.model.progress import SILENT, Progress
from goldsuite.scoring.answers import Answers
from goldsuite.store.manifest import Provenance
from goldsuite.store.versions import Store, Version
from goldsuite.workflows.suites import OpenSuite


@dataclass(frozen=True)
class Recorded:
    answers: Answers
    provenance: Provenance


def recorded(suite: OpenSuite, name: str, progress: Progress = SILENT) -> Recorded | None:
    """A suite in a version, or None if the version was recorded without that suite."""
    store = Store(suite.project.root)
    if not store.has(name):
        raise unknown_version(store, name)
    return read(suite, store.version(name))


def required(suite: OpenSuite, name: str, progress: Progress = SILENT) -> Recorded:
    if found := recorded(suite, name, progress):
        return found
    raise InputError(
        f"the version {name} does not have the suite {suite.name}",
        f"Record it with `goldsuite run {suite.name} --as {name}`, or pick suites with --suite.",
    )


def unknown_version(store: Store, name: str) -> InputError:
    if name == LATEST:
        return InputError("there is no latest run", "Make one with `goldsuite run`.")
    cure = f"{suggest(name, store.names())} Record one with `goldsuite run --as NAME`."
    return InputError(f"there is no version {name!r}", cure)


def read(suite: OpenSuite, version: Version) -> Recorded | None:
    if not (entry := version.suites().get(suite.name)):
        return None
    if entry.run.task != suite.suite.task.name:
        cause = f"{version.name} recorded {suite.name} as a {entry.run.task} suite"
        raise suite.error("task", cause, "Restore the task, or give the suite a new name.")
    answers = suite.answers(version.name, version.outcomes(suite.name))
    for what, verb in (("golden", "has"), ("rules", "have")):
        if entry.run.hashes.get(what) != suite.hashes[what]:
            answers.warnings.append(
                f"the {what} {verb} changed since {version.name} was recorded; it is scored afresh"
            )
    return Recorded(answers, entry.run)
