"""Taking up an unfinished run, if what it was running has not changed."""

import json
from collections.abc import Iterable, Mapping
from hashlib import sha256

from msgspec.structs import replace

from goldsuite.files.disk import shown
from goldsuite.model.cases import Outcome, Status
from goldsuite.model.errors import InputError
from goldsuite.model.names import LATEST
from goldsuite.model.progress import Progress
from goldsuite.runner import inputs
from goldsuite.runner.answering import system_of
from goldsuite.runner.recorded import answers_of
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store import attempts
from goldsuite.store.journal import Journal, JournalStart
from goldsuite.store.versions import Store, Version

_CORPUS, _SETTINGS = "the corpus has", "the system's settings have"


def journal_of(
    suite: OpenSuite, version: str, flags: Mapping[str, object], commit: str | None
) -> Journal:
    with suite.project.file.reading(["systems", system_of(suite).name, "input"]):
        heading = JournalStart(_plan(suite, flags), commit)
    return Journal(Store(suite.project.root), version, suite.name, heading)


def _plan(suite: OpenSuite, flags: Mapping[str, object]) -> dict[str, str]:
    """Hashes of all that decides what the system is asked. A golden's analyses do not."""
    spec, task = system_of(suite), suite.task
    seen: list[object] = [suite.hashes["corpus"]]
    if inputs.takes_tokens(suite):
        given = inputs.keeping(task, inputs.kept_columns(suite)).inputs
        seen += (given.tokens(suite.cases[index]) for index in suite.planned)
    elif not suite.cases.has_golden:
        seen.append(suite.hashes["golden"])
    settings = [spec.settings.model_dump(mode="json"), spec.build]
    if spec.rebuild:
        settings.append("rebuild")
    if not flags.get("--at") and spec.kind.inputs(spec.settings):  # It may hash one: a prompt.
        settings.append(spec.create(task, suite.project.root).public_settings())
    if task.inputs.files and suite.cases.has_golden:  # They may reach the system, as tools do.
        settings += (task.inputs.context(suite.cases[index]) for index in suite.planned)
    options = [name for name in task.option_names if name not in task.checks.limit_names]
    parts = {
        _CORPUS: seen,
        _SETTINGS: settings,
        "the suite's settings have": [suite.table.get(key) for key in ("task", *options)],
        **{
            f"{flag} has": value
            for flag, value in {"--tag": sorted(suite.selection.tags), **flags}.items()
        },
    }
    selection = suite.selection
    if selection.where or selection.cases or suite.settings.slices.keys() & selection.tags:
        parts["the choice of cases has"] = list(suite.planned)
    return {
        what: sha256(json.dumps(part, sort_keys=True, default=str).encode()).hexdigest()
        for what, part in parts.items()
    }


def take_up(suite: OpenSuite, journal: Journal, name: str, repeat: int, progress: Progress) -> None:
    """Check the journal, or else fill it from what the version holds of an incomplete run."""
    store = Store(suite.project.root)
    version = store.version(name)
    if then := journal.found():
        plan = journal.heading.plan
        for what in {**plan, **then.plan}:
            if then.plan.get(what) != plan.get(what):
                raise _changed(suite, what, shown(journal.path))
        return
    entry = version.suites().get(suite.name)
    outdated = entry and name == LATEST and attempts.is_outdated(store, name, suite.name, entry)
    if entry and not entry.complete and not outdated:
        _refill(journal, suite, version, repeat)
    else:
        progress.note(f"There is no unfinished run of {suite.name}, so it starts afresh.")


def _refill(journal: Journal, suite: OpenSuite, version: Version, repeat: int) -> None:
    entry = version.suites()[suite.name]
    runs = [list(run) for run in version.runs(suite.name)]
    if len(runs) != repeat:
        raise _changed(suite, "--repeat has", shown(version.folder))
    planned = [(suite.cases.ids[i], suite.cases.texts[i]) for i in suite.planned]
    if [(outcome.id, outcome.text) for outcome in runs[0]] != planned:
        raise _changed(suite, _CORPUS, shown(version.folder))
    blocks = answers_of(suite, version.name, runs, entry.run).blocks
    if any(block.status is Status.ABSENT and block.reason for block in blocks):
        raise _changed(suite, "the golden's tokens have", shown(version.folder))
    system = system_of(suite).create(suite.task, suite.project.root)
    if entry.run.system != system.public_settings():
        raise _changed(suite, _SETTINGS, shown(version.folder))
    for number, outcomes in enumerate(runs):
        for group in _groups(replace(outcome, unstable=False) for outcome in outcomes):
            journal.append(number, group)


def _changed(suite: OpenSuite, what: str, place: str) -> InputError:
    return InputError(
        f"cannot resume {suite.name}: {what} changed since the run began",
        "Undo the change, or start again without --resume.",
        place,
    )


def _groups(outcomes: Iterable[Outcome]) -> list[list[Outcome]]:
    groups: list[list[Outcome]] = []
    for outcome in outcomes:
        if outcome.joined and groups:
            groups[-1].append(outcome)
        else:
            groups.append([outcome])
    return groups
