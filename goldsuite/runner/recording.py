"""Running suites, or reading their outputs from files, and storing them as a version."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from goldsuite.files.disk import shown
from goldsuite.formats import folders, recognition
from goldsuite.git.repository import tree_state
from goldsuite.model.errors import InputError, NoVerdictError, some
from goldsuite.model.names import LATEST, REMOVED
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import inputs, resuming, worktrees
from goldsuite.runner.answering import answered, check_answered, finished
from goldsuite.runner.passes import Workload
from goldsuite.scoring import answers, outputs
from goldsuite.scoring.suites import OpenSuite
from goldsuite.store import attempts
from goldsuite.store.journal import unfinished
from goldsuite.store.versions import Recording, Store, Version
from goldsuite.suites import groups
from goldsuite.systems.screening import screened
from goldsuite.systems.web.secrets import Secrets


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    version: str = LATEST
    force: bool = False
    resume: bool = False
    revision: str | None = None
    workload: Workload = field(default_factory=Workload)
    from_file: Path | None = None
    """A file of outputs to record in place of running, or a folder with one for each suite."""
    later_files: Sequence[Path] = ()
    """The same for each further run."""
    input_format: str | None = None
    encoding: str | None = None

    @property
    def files(self) -> list[Path]:
        """What each run is read from."""
        return [*filter(None, [self.from_file]), *self.later_files]

    @property
    def replaces(self) -> list[str]:
        """The versions whose outputs the run sets out to replace."""
        names = [] if self.revision else [LATEST]
        if self.force and self.version != LATEST:
            names.append(self.version)
        return names


def record(
    suites: Sequence[OpenSuite],
    options: RunOptions,
    progress: Progress = SILENT,
    warnings: dict[str, list[str]] | None = None,
) -> dict[str, Recording]:
    """Run the suites and store them under the version's name, and as `latest`.

    `warnings` receives what is odd about each suite's files of outputs.
    """
    store = Store(suites[0].project.root)
    attempts.narrow([suite.name for suite in suites])
    version = store.version(options.version)
    _check_flags(store, suites, options)
    kept = _kept(version, suites, options, progress)
    todo = [suite for suite in suites if suite.name not in kept]
    _refuse_to_replace(version, todo, options)
    for suite in todo:
        suite.check_golden()
    with ExitStack() as held:
        with _forgetting_latest(store, suites, options):
            if options.from_file:
                runs = _from_files(todo, options, {} if warnings is None else warnings)
            else:
                runs = held.enter_context(_executed(todo, options, progress))
        with store.locked():
            _refuse_to_replace(version, todo, options)
            if version.name != LATEST and (_complete(runs) or not _whole(version, todo)):
                version.write(runs)
                attempts.succeeded(store, version.name, runs)
            elif version.name != LATEST:
                progress.note(f"The run is incomplete, so {version.name} stays as it was.")
            if not options.revision:
                outdated = _outdated(store.version(LATEST), suites)
                store.version(LATEST).write(dict.fromkeys(outdated) | kept | runs)
                attempts.succeeded(store, LATEST, kept | runs)
    return kept | runs


def _outdated(latest: Version, ran: Sequence[OpenSuite]) -> list[str]:
    """What an earlier run left of cases that are gone, which must not pass for this run's."""
    others = ran[0].project.suites.keys() - {suite.name for suite in ran}
    return [name for name in latest.suites() if name.removesuffix(REMOVED) not in others]


def _complete(recordings: Mapping[str, Recording]) -> bool:
    return all(o.status.ran for each in recordings.values() for run in each.runs for o in run)


def _check_flags(store: Store, suites: Sequence[OpenSuite], options: RunOptions) -> None:
    workload = options.workload
    is_loaded = workload.jobs > 1 or workload.repeat > 1 or workload.cluster is not None
    if len(suites) > 1 and not all(path.is_dir() for path in options.files):
        cure = "Name it: goldsuite run SUITE --from FILE. Or give a folder with a file for each."
        raise InputError("--from records one suite", cure)
    if options.from_file and (lacking := [s for s in suites if not s.cases.has_golden]):
        cause = f"a {lacking[0].task.name} suite cannot be recorded from a file"
        raise InputError(cause, "Leave out --from: its follow-up queries need the system itself.")
    if options.from_file and (options.resume or options.revision or is_loaded):
        cure = "Leave out --jobs, --repeat, --resume, --cluster and --at."
        raise InputError("--from runs no system", cure)
    if options.revision and options.version == LATEST:
        raise InputError("--at needs a name for the version", "Add --as VERSION.")
    if workload.cluster and (options.revision or workload.jobs > 1):
        cure = "Leave one of them out: a cluster has its own workers, and sees only today's tree."
        raise InputError("--cluster does not go with --jobs or --at", cure)
    if options.resume and options.version == LATEST:
        names = unfinished(store, [suite.name for suite in suites])
        if names and LATEST not in names:
            cure = f"Give the same name: goldsuite run --as {names[0]} --resume"
            raise InputError(f"the unfinished run is that of {some(names)}", cure)


def _whole(version: Version, suites: Sequence[OpenSuite]) -> list[OpenSuite]:
    """The suites of which a version has a complete run."""
    recorded = version.suites()
    return [s for s in suites if s.name in recorded and recorded[s.name].complete]


def _kept(
    version: Version, suites: Sequence[OpenSuite], options: RunOptions, progress: Progress
) -> dict[str, Recording]:
    """What a resumed run has recorded already, while other suites are left to do."""
    if not options.resume or options.force or version.name == LATEST:
        return {}
    whole, recorded = _whole(version, suites), version.suites()
    if not whole or len(whole) == len(suites):
        return {}
    progress.note(f"{version.name} has {some(suite.name for suite in whole)} already.")
    return {
        s.name: Recording(s.task, [list(run) for run in version.runs(s.name)], recorded[s.name].run)
        for s in whole
    }


def _refuse_to_replace(version: Version, suites: Sequence[OpenSuite], options: RunOptions) -> None:
    if version.name == LATEST:
        return
    whole, recorded = _whole(version, suites), version.suites()
    taken = whole if options.resume else [suite for suite in suites if suite.name in recorded]
    if taken and not options.force:
        other = "Choose another name" if whole else "Finish it with --resume"
        raise InputError(
            f"the version {version.name} is already recorded for {some(s.name for s in taken)}",
            f"{other}, or replace it with --force.",
            shown(version.folder),
        )


@contextmanager
def _forgetting_latest(
    store: Store, suites: Sequence[OpenSuite], options: RunOptions
) -> Iterator[None]:
    """A system that gives no verdict leaves no `latest`, not even an outdated one."""
    try:
        yield
    except NoVerdictError:
        with store.locked():
            if not options.revision and (latest := store.version(LATEST)).exists():
                latest.write(dict.fromkeys(suite.name for suite in suites))
        raise


@contextmanager
def _executed(
    suites: Sequence[OpenSuite], options: RunOptions, progress: Progress
) -> Iterator[dict[str, Recording]]:
    """Run the suites. Their journals stay until the body has recorded a complete run."""
    root = suites[0].project.root
    with ExitStack() as held:
        if options.revision:
            suites = worktrees.as_at(suites, options.revision, progress)
            root = held.enter_context(worktrees.checked_out(suites, options.revision))
        state = tree_state(root)
        flags = {"--repeat": options.workload.repeat, "--at": options.revision and state.commit}
        journals = [resuming.journal_of(s, options.version, flags, state.commit) for s in suites]
        for journal in journals:
            held.enter_context(journal.held())
        for suite, journal in zip(suites, journals, strict=True):
            if options.resume:
                resuming.take_up(suite, journal, options.version, options.workload.repeat, progress)
            else:
                journal.discard()
        by_suite = {suite.name: journal for suite, journal in zip(suites, journals, strict=True)}
        try:
            runs = answered(suites, root, state, options.workload, by_suite, progress)
        except KeyboardInterrupt:
            named = "" if options.version == LATEST else f" --as {options.version}"
            if options.workload.repeat > 1:
                named += f" --repeat {options.workload.repeat}"
            progress.note(f"What was answered is kept: `goldsuite run{named} --resume` goes on.")
            raise
        yield runs
        for journal in journals if _complete(runs) else ():
            journal.discard()


def _from_files(
    suites: Sequence[OpenSuite], options: RunOptions, warnings: dict[str, list[str]]
) -> dict[str, Recording]:
    """Every suite's files are found before any is read."""
    is_alone = len(suites) == 1
    paths = [[_own_file(suite, path, is_alone) for path in options.files] for suite in suites]
    return {
        suite.name: _read(suite, own, options, warnings.setdefault(suite.name, []))
        for suite, own in zip(suites, paths, strict=True)
    }


def _own_file(suite: OpenSuite, path: Path, is_alone: bool) -> Path:
    """The entry of a folder that is named after a suite. One suite alone may take all of it."""
    if not path.is_dir() or (is_alone and not suite.declared.group):
        return path
    stem = suite.declared.stem or suite.name
    entries = folders.children(path, folders.is_not_data, [])
    for name in (suite.name, stem):
        found = [entry for entry in entries if name in (entry.name, groups.stem_of(entry.name))]
        if len(found) == 1:
            return found[0]
        if found:
            cause = (
                f"{some(entry.name for entry in found)} could each be the outputs of {suite.name}"
            )
            raise InputError(cause, "Keep one of them in the folder.", shown(path))
    if is_alone:
        return path
    raise InputError(
        f"the folder has no outputs for {suite.name}, so nothing was recorded",
        f"Add a file named {stem}, with any suffix, or name the suites that it has files for.",
        shown(path),
    )


def _read(
    suite: OpenSuite, paths: Sequence[Path], options: RunOptions, warnings: list[str]
) -> Recording:
    task = suite.task
    runs = []
    for path in paths:
        parts = recognition.parts(path, options.input_format, options.encoding, task.name)
        given = answers.from_file(shown(path), outputs.read(parts, task), suite.cases, task)
        warnings += given.warnings
        outcomes = list(screened(given.outcomes(suite.cases, task), suite.cases, task, Secrets({})))
        check_answered(f"{suite.name} in {shown(path)}", outcomes)
        runs.append(inputs.stamped_from_file(suite, outcomes))
    names = ", ".join(path.name for path in paths)
    return finished(suite, runs, {"from": names}, tree_state(suite.project.root))
