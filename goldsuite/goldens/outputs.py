"""A version's outputs, as candidates for a golden."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from goldsuite.formats.editing.editor import BY_HAND, Editor, EditRules, editor_of
from goldsuite.goldens.golden import GoldenFiles
from goldsuite.goldens.patching import CaseChange, Patch
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case, Record, Status
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.progress import Progress
from goldsuite.model.scores import SuiteScore
from goldsuite.runner import versions
from goldsuite.scoring.answers import Answers, CaseSpan
from goldsuite.scoring.suites import OpenSuite


class Outputs:
    """One version's outputs for one suite, as candidates for its golden."""

    def __init__(self, suite: OpenSuite, answers: Answers) -> None:
        self.suite = suite
        self.answers = replace(answers, later=[])
        """Those of the first run."""
        self.blocks = [b for b in answers.blocks for _ in range(b.first, b.stop)]
        """The block of each case."""
        self._edit_rules: dict[type[Editor], EditRules] = {}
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

    def golden(self) -> GoldenFiles:
        suite = self.suite
        return GoldenFiles(suite.project, suite.declared, suite.rules, self._edit_rules_for)

    @cached_property
    def can_widen(self) -> bool:
        """Whether the golden can be edited to allow an output as one more answer."""
        with suppress(InputError):
            return any(map(editor_of, self.golden().parts))
        return False

    def case(self, index: int) -> Case:
        """The case, with the one of its right answers that the output was scored against."""
        cases = self.suite.cases
        return self.score.evidence.case_at(index) if index in cases.alternatives else cases[index]

    def state(self, index: int) -> CaseSpan | CaseScore:
        """Scoring may find an answer malformed, so the score's status is the better one."""
        return self.scores.get(index) or self.blocks[index]

    def unanswered(self, index: int) -> str | None:
        """Why the case has no output, if it has none."""
        state = self.state(index)
        if state.status is Status.FAILED:
            return f"the system failed on it: {state.reason}"
        if state.status is Status.NOT_RUN:
            return f"it was not run: {state.reason}"
        if state.status is Status.ABSENT:
            return f"{self.answers.name} was recorded without it"
        return None

    def is_merged(self, index: int) -> bool:
        block = self.blocks[index]
        return block.stop - block.first > 1 or bool(block.before or block.after)

    def is_starred(self, index: int) -> bool:
        """Whether stars stand for a secret in its answer. Stars of its own do not count."""
        return self.blocks[index].starred

    def output(self, index: int) -> str:
        """The answer to this case alone. Raises if there is no such thing."""
        if reason := self.unanswered(index):
            raise InputError(reason, "Only an answer can be accepted.")
        if self.is_merged(index):
            raise InputError("the system merged it with its neighbour", BY_HAND)
        return self.answers.output(self.blocks[index])

    def shown(self, index: int) -> tuple[str, str, str]:
        """What a digest is made of: the id of a case that has an output, its golden, and that."""
        case = self.case(index)
        return case.id, case.golden, self.answers.output(self.blocks[index])

    def patch(
        self, indices: Sequence[int], *, widens: bool = False, by_case: bool = False
    ) -> Patch:
        """The cases' outputs in the golden, as far as that is safe. See `CaseChange.widens`."""
        golden, usable, refused = self.golden(), [], {}
        for index in indices:
            try:
                self.output(index)
                usable.append(index)
            except InputError as error:
                refused[self.suite.cases.ids[index]] = error
        patch = golden.patch_each(usable, lambda index: self._change(index, widens), by_case)
        patch.refused.update(refused)
        patch.notes += self._erasures(indices, set(patch.done))
        return patch

    def _change(self, index: int, widens: bool) -> CaseChange:
        cases, output = self.suite.cases, self.output(index)
        case, starred = cases[index] if widens else self.case(index), self.is_starred(index)
        output = self.suite.task.outputs.as_golden(case, output)
        if index not in cases.without_golden:
            return CaseChange(case, output, widens=widens, starred=starred)
        record = Record(self.own_id(index), case.text, output, context=case.context)
        return CaseChange(
            case, added=record, file=Path(cases.place(index)[0]).stem, starred=starred
        )

    def own_id(self, index: int) -> str:
        """The case's id without the file's name, which a folder puts before it."""
        id, file = self.suite.cases.ids[index], Path(self.suite.cases.place(index)[0])
        return id.partition(f"{file.name}:")[2] or id

    def _edit_rules_for(self, editor: type[Editor]) -> EditRules:
        if editor not in self._edit_rules:
            answered = (i for i in range(len(self.blocks)) if not self.unanswered(i))
            spared = editor.unfilled(self.answers.output(self.blocks[i]) for i in answered)
            snapshot = self.suite.settings.mode == "snapshot"
            if snapshot:  # It must be able to pass again, so it follows a system that gives less.
                self._erased |= {k: kind for k, kind in spared.items() if kind in self.score.kinds}
                spared = {k: kind for k, kind in spared.items() if k not in self._erased}
            self._edit_rules[editor] = EditRules(snapshot, spared, self.suite.rules.ignore_features)
        return self._edit_rules[editor]

    def _erasures(self, indices: Sequence[int], done: set[str]) -> Iterator[tuple[str, str]]:
        for case in filter(None, map(self.scores.get, indices if self._erased else ())):
            kinds = {divergence.kind for divergence in case.divergences}
            erased = [name for name, kind in self._erased.items() if kind in kinds]
            if erased and case.id in done:
                yield case.id, f"the system gives no {some(erased)}, so the snapshot has none now"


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
