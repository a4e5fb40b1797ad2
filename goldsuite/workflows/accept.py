"""Taking a system's output into the golden, and out of a snapshot what its corpus has lost."""

from collections.abc import Sequence
from dataclasses import dataclass

from goldsuite.formats.editing.changes import FileChange
from goldsuite.goldens.golden import GoldenFiles, commit
from goldsuite.goldens.outputs import Outputs, recorded, refuse
from goldsuite.goldens.patching import Patch
from goldsuite.model.cases import Case, Status
from goldsuite.model.digests import digest
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.names import LATEST
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner import versions
from goldsuite.scoring.suites import OpenSuite, find_case, open_suite, open_suites
from goldsuite.suites.config import Project


@dataclass(frozen=True)
class Accepted:
    suite: str
    patch: Patch
    skipped: list[tuple[str, str]]
    """(case id, why)"""


@dataclass(frozen=True)
class Pruned:
    suite: str
    cases: list[Case]
    """Those that leave the golden."""
    files: list[FileChange]
    warnings: list[str]


def accept(
    project: Project,
    suite: str | None = None,
    cases: Sequence[str] = (),
    version: str = LATEST,
    dry_run: bool = False,
    progress: Progress = SILENT,
    shown: str | None = None,
) -> list[Accepted]:
    """Accept the named cases, all or none, or else what has changed in the snapshot suites.

    `shown` is the digest that the named cases' goldens and outputs must have.
    """
    if shown is not None and not cases:
        raise InputError("--digest is given with no --case", "Copy the report's whole command.")
    if cases:
        named = [
            (Outputs(holder, versions.required(holder, version, progress).answers), indices)
            for holder, indices in _holders(project, suite, cases)
        ]
        if shown is not None:
            _check_shown(named, shown, version)
        results = [_named(outputs, indices) for outputs, indices in named]
    else:
        cure = "Other goldens change case by case: give --case ID, or use `goldsuite review`."
        snapshots = _snapshots(project, suite, cure)
        results = list(map(_changed, recorded(snapshots, version, progress)))
        if not any(result.patch.done for result in results):
            for result in results:
                refuse(result.patch, "accepted")
    _save(project, [change for result in results for change in result.patch.files], dry_run)
    return results


def prune(project: Project, suite: str | None = None, dry_run: bool = False) -> list[Pruned]:
    """Remove from snapshots the cases that their corpora lack, all or none. It needs no run."""
    cure = "--prune spares other goldens: add their cases to the corpus, or remove them by hand."
    results = list(map(_pruned, _snapshots(project, suite, cure)))
    _save(project, [change for result in results for change in result.files], dry_run)
    return results


def _save(project: Project, changes: Sequence[FileChange], dry_run: bool) -> None:
    if len({change.path.resolve() for change in changes}) < len(changes):
        raise InputError("several suites would change one golden", "Name the suite to accept.")
    if not dry_run:
        commit(project, changes)


def _pruned(suite: OpenSuite) -> Pruned:
    warnings = list(suite.cases.warnings)
    if new := suite.cases.without_golden:
        cure = f"`goldsuite run {suite.name}`, then `goldsuite accept {suite.name}`"
        warnings.append(f"the golden lacks {counted(len(new), 'corpus case')}: {cure}")
    lacking = set(suite.cases.not_in_corpus)
    if not lacking:
        return Pruned(suite.name, [], [], warnings)
    golden = GoldenFiles(suite.project, suite.declared, suite.rules)
    indices = [index for index, id in enumerate(golden.cases.ids) if id in lacking]
    if len(indices) == len(golden.cases):
        cause = f"the corpus of {suite.name} has no case of its golden, so nothing was removed"
        cure = "Check the path. If it is right, run and accept the corpus's cases first."
        raise suite.error("corpus", cause, cure)
    _check_unshared(suite, golden, indices)
    cases = [golden.cases[index] for index in indices]
    return Pruned(suite.name, cases, golden.without(cases), warnings)


def _check_unshared(suite: OpenSuite, golden: GoldenFiles, indices: Sequence[int]) -> None:
    """Raise if another suite, with the same golden or a part of it, runs one of the cases."""
    project, ours = suite.project, golden.path.resolve()
    identity = suite.task.inputs.identity
    texts = {identity(golden.cases.texts[index]) for index in indices}
    for other in project.suites.values():
        if other.name == suite.name or other.settings.golden is None:
            continue
        theirs = project.path(other.settings.golden).resolve()
        if not (ours.is_relative_to(theirs) or theirs.is_relative_to(ours)):
            continue
        if any(identity(text) in texts for text in open_suite(project, other).cases.texts):
            cause = f"{other.name} shares this golden and runs cases that {suite.name} does not"
            raise suite.error("golden", cause, "Give each suite a golden of its own.")


def _holders(
    project: Project, suite: str | None, names: Sequence[str]
) -> list[tuple[OpenSuite, list[int]]]:
    suites = open_suites(project, [suite] if suite else [])
    try:
        found = [find_case(suites, name) for name in names]
    except InputError as error:
        cure = error.cure.replace("with --suite", "as in `goldsuite accept SUITE --case ID`")
        raise InputError(error.cause, cure) from None
    held = [(s, sorted({index for holder, index in found if holder is s})) for s in suites]
    return [(holder, indices) for holder, indices in held if indices]


def _snapshots(project: Project, name: str | None, cure: str) -> list[OpenSuite]:
    suites = project.select([name] if name else [])
    names = [s.name for s in suites if s.settings.mode == "snapshot" and s.settings.golden]
    if not names:
        cause = f"{name} is not a snapshot suite" if name else "there is no snapshot suite"
        raise InputError(cause, cure)
    return open_suites(project, names)


def _check_shown(named: Sequence[tuple[Outputs, Sequence[int]]], shown: str, version: str) -> None:
    found = [
        outputs.shown(index)
        for outputs, indices in named
        for index in indices
        if not outputs.unanswered(index)
    ]
    if digest(found) != shown:
        raise InputError(
            f"these cases' goldens, or their outputs in {version}, are not those that the report "
            "showed, so nothing was written",
            "Make the report again and tick them there, or see today's with --dry-run "
            "and no --digest.",
        )


def _named(outputs: Outputs, indices: Sequence[int]) -> Accepted:
    _check_same_text(outputs, indices)
    ids = outputs.suite.cases.ids
    skipped = [(ids[index], why) for index in indices if (why := outputs.unanswered(index))]
    patch = outputs.patch([index for index in indices if not outputs.unanswered(index)])
    refuse(patch, "accepted")
    return Accepted(outputs.suite.name, patch, skipped)


def _changed(outputs: Outputs) -> Accepted:
    ids, wanted, skipped = outputs.suite.cases.ids, [], []
    _check_same_text(outputs, range(len(ids)))
    for index, id in enumerate(ids):
        score = outputs.scores.get(index)
        if why := outputs.unanswered(index):
            skipped.append((id, why))
        elif score and not (score.diverges if outputs.is_merged(index) else score.has_divergences):
            continue
        elif id in outputs.waived:
            skipped.append((id, "it is waived; --case accepts it"))
        elif outputs.state(index).unstable:
            skipped.append((id, "its output is unstable; --case accepts it"))
        else:
            wanted.append(index)
    patch = outputs.patch(wanted)
    skipped += [(id, error.cause) for id, error in patch.refused.items()]
    return Accepted(outputs.suite.name, patch, skipped)


def _check_same_text(outputs: Outputs, indices: Sequence[int]) -> None:
    """A case that a version lacks was not run, unless it ran other text in its place."""
    ids, answers = outputs.suite.cases.ids, outputs.answers
    absent = [ids[index] for index in indices if outputs.blocks[index].status is Status.ABSENT]
    if absent and answers.retired:
        raise InputError(
            f"{answers.name} was recorded on other text than today's {outputs.suite.name}, "
            f"in {counted(len(absent), 'case')}: {some(absent)}",
            f"Record it afresh with `goldsuite run {outputs.suite.name}`, then accept that.",
        )
