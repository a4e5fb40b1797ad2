"""Taking a system's output into the golden."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from goldsuite.formats.editing import BY_HAND, Editor, Terms
from goldsuite.goldens.golden import Golden, commit
from goldsuite.goldens.patching import Change, Patch
from goldsuite.model.cases import Record, Status
from goldsuite.model.digests import digest
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.names import LATEST
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import CaseScore, SuiteScore
from goldsuite.runner import versions
from goldsuite.scoring.answers import Answers, Block
from goldsuite.scoring.suites import OpenSuite, open_suites
from goldsuite.suites.config import Project
from goldsuite.workflows.show import find_case


class Outputs:
    """One version's outputs for one suite, as candidates for its golden."""

    def __init__(self, suite: OpenSuite, answers: Answers) -> None:
        self.suite = suite
        self.answers = replace(answers, later=[])
        """Those of the first run."""
        self.blocks = [b for b in answers.blocks for _ in range(b.first, b.stop)]
        """The block of each case."""
        self._terms: dict[type[Editor], Terms] = {}
        self._erased: dict[str, str] = {}

    @cached_property
    def score(self) -> SuiteScore:
        return self.suite.score(self.answers)

    @cached_property
    def scores(self) -> dict[int, CaseScore]:
        """By the case's index. A case that has no golden has no score."""
        by_id = {case.id: case for case in self.score.cases}
        return {i: by_id[id] for i, id in enumerate(self.suite.cases.ids) if id in by_id}

    @cached_property
    def waived(self) -> set[str]:
        return {waiver.case for waiver in self.score.waivers if waiver.state == "applied"}

    def golden(self) -> Golden:
        suite = self.suite
        return Golden(suite.project, suite.suite, suite.rules, self._terms_for)

    def state(self, index: int) -> Block | CaseScore:
        """Scoring may find an answer malformed, so the score's status is the better one."""
        return self.scores.get(index) or self.blocks[index]

    def unanswered(self, index: int) -> str | None:
        """Why the case has no output, if it has none."""
        state = self.state(index)
        return {
            Status.FAILED: f"the system failed on it: {state.reason}",
            Status.NOT_RUN: f"it was not run: {state.reason}",
            Status.ABSENT: f"{self.answers.name} was recorded without it",
        }.get(state.status)

    def is_merged(self, index: int) -> bool:
        block = self.blocks[index]
        return block.stop - block.first > 1 or bool(block.before or block.after)

    def output(self, index: int) -> str:
        """The answer to this case alone. Raises if there is no such thing."""
        if reason := self.unanswered(index):
            raise InputError(reason, "Only an answer can be accepted.")
        if self.is_merged(index):
            raise InputError("the system merged it with its neighbour", BY_HAND)
        return self.answers.output(self.blocks[index])

    def patch(self, indices: Sequence[int]) -> Patch:
        """The cases' outputs in the golden, as far as that is safe."""
        golden, changes, refused = self.golden(), [], {}
        for index in indices:
            try:
                changes.append(self._change(index))
            except InputError as error:
                refused[self.suite.cases.ids[index]] = error
        patch = golden.patch(changes)
        patch.refused.update(refused)
        patch.notes += self._erasures(indices, {change.case.id for change in patch.done})
        return patch

    def _change(self, index: int) -> Change:
        cases, output = self.suite.cases, self.output(index)
        case = cases[index]
        if index not in cases.without_golden:
            return Change(case, output)
        record = Record(self.own_id(index), case.text, output)
        return Change(case, added=record, file=Path(cases.place(index)[0]).stem)

    def own_id(self, index: int) -> str:
        """The case's id without the file's name, which a folder puts before it."""
        id, file = self.suite.cases.ids[index], Path(self.suite.cases.place(index)[0])
        return id.partition(f"{file.name}:")[2] or id

    def _terms_for(self, editor: type[Editor]) -> Terms:
        if editor not in self._terms:
            answered = (i for i in range(len(self.blocks)) if not self.unanswered(i))
            spared = editor.unfilled(self.answers.output(self.blocks[i]) for i in answered)
            snapshot = self.suite.suite.settings.mode == "snapshot"
            if snapshot:  # It must be able to pass again, so it follows a system that gives less.
                self._erased |= {k: kind for k, kind in spared.items() if kind in self.score.kinds}
                spared = {k: kind for k, kind in spared.items() if k not in self._erased}
            self._terms[editor] = Terms(snapshot, spared, self.suite.rules.ignore_features)
        return self._terms[editor]

    def _erasures(self, indices: Sequence[int], done: set[str]) -> Iterator[tuple[str, str]]:
        for case in filter(None, map(self.scores.get, indices if self._erased else ())):
            kinds = {divergence.kind for divergence in case.divergences}
            erased = [name for name, kind in self._erased.items() if kind in kinds]
            if erased and case.id in done:
                yield case.id, f"the system gives no {some(erased)}, so the snapshot has none now"


@dataclass(frozen=True)
class Accepted:
    suite: str
    patch: Patch
    skipped: list[tuple[str, str]]
    """(case id, why)"""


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

    `shown` is the digest that the named cases' outputs must have.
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
        results = list(map(_changed, recorded(_snapshots(project, suite), version, progress)))
        if not any(result.patch.done for result in results):
            for result in results:
                refuse(result.patch, "accepted")
    changes = [change for result in results for change in result.patch.files]
    if len({change.path.resolve() for change in changes}) < len(changes):
        raise InputError("several suites would change one golden", "Name the suite to accept.")
    if not dry_run:
        commit(project, changes)
    return results


def recorded(suites: Sequence[OpenSuite], version: str, progress: Progress) -> list[Outputs]:
    """The outputs of those suites that the version has, which must be at least one."""
    found = [(suite, versions.recorded(suite, version, progress)) for suite in suites]
    had = [(suite, run) for suite, run in found if run]
    had = had or [(suites[0], versions.required(suites[0], version, progress))]
    if lacking := [suite.name for suite, run in found if not run]:
        progress.note(f"{version} does not have {some(lacking)}")
    return [Outputs(suite, run.answers) for suite, run in had]


def refuse(patch: Patch, verb: str) -> None:
    """Raise if the patch leaves out a case."""
    if patch.refused:
        lines = [f"case {id}: {error.cause}" for id, error in patch.refused.items()]
        more = [f"and {len(lines) - 10:,} more"] * (len(lines) > 10)
        cures = dict.fromkeys(error.cure for error in patch.refused.values())
        head = f"{counted(len(lines), 'case')} cannot be {verb}, so nothing was written"
        raise InputError("\n  ".join([head, *lines[:10], *more]), "\n".join(cures))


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


def _snapshots(project: Project, name: str | None) -> list[OpenSuite]:
    suites = project.select([name] if name else [])
    names = [s.name for s in suites if s.settings.mode == "snapshot" and s.task.has_golden]
    if not names:
        raise InputError(
            f"{name} is not a snapshot suite" if name else "there is no snapshot suite",
            "Other goldens change case by case: give --case ID, or use `goldsuite review`.",
        )
    return open_suites(project, names)


def _check_shown(named: Sequence[tuple[Outputs, Sequence[int]]], shown: str, version: str) -> None:
    found = (
        (outputs.suite.cases.ids[index], outputs.answers.output(outputs.blocks[index]))
        for outputs, indices in named
        for index in indices
        if not outputs.unanswered(index)
    )
    if digest(found) != shown:
        raise InputError(
            f"these cases' outputs in {version} are not those that the report showed, "
            "so nothing was written",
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
        elif score and not (score.diverges if outputs.is_merged(index) else score.divergences):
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
