"""The ratchet: copying cases that work into a regression suite, where they must stay so."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from goldsuite.dialtest.reviewed import Variants
from goldsuite.goldens import corpus, ratchet
from goldsuite.goldens.golden import GoldenFiles, commit
from goldsuite.goldens.outputs import Outputs, refuse
from goldsuite.goldens.patching import CaseChange, Patch
from goldsuite.model.cases import Record, Status
from goldsuite.model.errors import InputError, suggest
from goldsuite.model.names import LATEST
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.text import TextIds, squeezed
from goldsuite.runner import versions
from goldsuite.scoring.suites import open_suites, rules_of
from goldsuite.suites.config import Project, Suite
from goldsuite.suites.selection import ALL, Selection


@dataclass(frozen=True)
class Promoted:
    patch: Patch
    duplicates: int
    """Cases whose text the regression suite has already."""
    left: int
    """Cases that the system does not get right, or that no review has accepted."""
    known: ratchet.Ratchet


def promote(
    project: Project,
    origin: str,
    target: str,
    version: str | None = None,
    dry_run: bool = False,
    progress: Progress = SILENT,
    selection: Selection = ALL,
) -> Promoted:
    """`origin` is a suite, or else a file of generated cases."""
    suite = project.one(target)
    if suite.settings.mode != "regression":
        cause, cure = f"{target} is not a regression suite", 'Give it `mode = "regression"`.'
        raise project.file.error(["suites", suite.table, "mode"], cause, cure)
    golden = GoldenFiles(project, suite, rules_of(project, suite))
    if origin in project.names():
        changes, total = _right(project, origin, golden, version or LATEST, selection, progress)
    else:
        changes, total = _reviewed(project, Path(origin), suite, version, selection)
    fresh = list(_fresh(changes, golden))
    patch = golden.patch(fresh)
    if not patch.done:
        refuse(patch, "promoted")
    # A text that only the golden has is never run, so those that were there before count too.
    held = set(map(squeezed, golden.cases.texts))
    there = [change for change in changes if squeezed(change.case.text) in held]
    done = set(patch.done)
    added = [change for change in fresh if change.case.id in done]
    patch.files += corpus.with_texts(project, suite, there + added)
    known = ratchet.turned(project, golden, [] if origin in project.names() else added, progress)
    if not dry_run:
        commit(project, [*patch.files, *known.files])
    return Promoted(patch, len(changes) - len(fresh), total - len(changes), known)


def _right(
    project: Project,
    name: str,
    golden: GoldenFiles,
    version: str,
    selection: Selection,
    progress: Progress,
) -> tuple[list[CaseChange], int]:
    """The cases that have no penalty, under their own suite's rules or under the other's."""
    (origin,) = open_suites(project, [project.one(name).name], selection)
    target = golden.suite
    _check_task(name, origin.task.name, target)
    if origin.settings.system != target.settings.system:
        progress.note(f"{name} and {target.name} have different systems; gate {target.name} next")
    outputs = Outputs(origin, versions.required(origin, version, progress).answers)
    there = Outputs(replace(origin, rules=golden.rules), outputs.answers).scores
    changes = []
    for index, score in outputs.scores.items():
        works = score.status is Status.ANSWERED and not (score.penalty or there[index].penalty)
        # Beside other neighbours, a case that the system merged would be parsed another way.
        if works and not score.unstable and not outputs.is_merged(index):
            case, id = outputs.case(index), outputs.own_id(index)
            record = Record(id, case.text, case.golden, 1, case.tags, context=case.context)
            output, starred = outputs.output(index), outputs.is_starred(index)
            changes.append(CaseChange(case, output, added=record, file=name, starred=starred))
    return changes, len(outputs.scores)


def _reviewed(
    project: Project, path: Path, target: Suite, version: str | None, selection: Selection
) -> tuple[list[CaseChange], int]:
    if not path.is_file():
        raise InputError(
            f"there is no suite or file {str(path)!r}", suggest(str(path), project.suites)
        )
    if version:
        raise InputError("a file of generated cases has no versions", "Leave out --version.")
    variants = Variants(project, path)
    _check_task(path.name, variants.task.name, target)
    (indices,) = selection.choose([(variants.cases, variants.task)])
    if selection and not indices:
        raise selection.nothing_chosen()
    chosen = {variants.cases.ids[index] for index in indices}
    changes = [
        CaseChange(
            case, added=Record(case.id, case.text, case.golden, 1, case.tags), file=path.stem
        )
        for case in variants.accepted()
        if case.id in chosen
    ]
    if not changes and variants.pending():
        raise InputError(
            f"no case of {path} has been accepted in a review",
            f"Go through them with `goldsuite review {path}`.",
        )
    return changes, len(chosen)


def _check_task(origin: str, task: str, target: Suite) -> None:
    if task != target.task.name:
        raise InputError(
            f"{origin} has {task} cases, and {target.name} is a {target.task.name} suite",
            "Promote into a regression suite of the same task.",
        )


def _fresh(changes: Sequence[CaseChange], golden: GoldenFiles) -> Iterator[CaseChange]:
    """One case for each input that the golden lacks, under an id that it lacks too."""
    identity = golden.suite.task.inputs.identity
    texts = {identity(case.text, case.context) for case in golden.cases}
    taken = {id.rpartition(":")[2] if golden.path.is_dir() else id for id in golden.cases.ids}
    naming = TextIds()
    for id in taken:
        naming.unique(id)
    for change in changes:
        if (text := identity(change.case.text, change.case.context)) not in texts:
            texts.add(text)
            old = change.added
            assert old and old.id
            id = naming.unique(f"{change.file}-{old.id}" if old.id in taken else old.id)
            added = Record(id, old.text, old.body, 1, old.tags, context=old.context)
            yield replace(change, added=added)
