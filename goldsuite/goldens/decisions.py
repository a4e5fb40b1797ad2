"""Writing into a golden which of two answers is right, or what is right in their place."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from msgspec import structs

from goldsuite.files.source import Source
from goldsuite.formats import alternatives
from goldsuite.formats.editing.changes import FileChange
from goldsuite.formats.editing.editor import EditRules, editor_of
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.format import Part
from goldsuite.goldens.golden import GoldenFiles, commit
from goldsuite.goldens.patching import CaseChange
from goldsuite.model.cases import Case, Record
from goldsuite.model.errors import InputError
from goldsuite.model.pairwise import AnswerChange, Contender
from goldsuite.model.text import TextIds
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.decided import identities

_Step = Callable[["_Golden"], Sequence[CaseChange]]


@dataclass(frozen=True)
class Decision:
    change: AnswerChange
    right: Sequence[Contender] = ()
    """The answers that are right: one or both."""
    draft: str | None = None
    """Or else what a person made of `Decisions.draft`."""


class Decisions:
    """The golden of a pairwise suite. It is read afresh after each change."""

    def __init__(self, suite: OpenSuite) -> None:
        self._suite = suite
        self._now: _Golden | None = None

    def case(self, change: AnswerChange) -> Case:
        """With its right answers as the golden has them now."""
        self._now = self._now or _Golden(self._suite)
        return self._now.known(change) or self._now.bare(change)

    def forget(self) -> None:
        """The golden has changed."""
        self._now = None

    def draft(self, change: AnswerChange, answer: str) -> tuple[str, str]:
        """The case as an answer would leave it, for a person to edit, and a suffix for its file."""
        return _Golden(self._suite).draft(change, answer)

    def save(self, decisions: Sequence[Decision]) -> list[FileChange]:
        """Write all, or raise and leave the golden as it was. It gives what was written."""
        written: dict[Path, FileChange] = {}
        try:
            for step in self._steps(decisions):
                for change in self._write(step):
                    first = written.get(change.path, change)
                    written[change.path] = replace(change, old=first.old, edited=())
        except BaseException:
            back = [replace(change, old=change.new, new=change.old) for change in written.values()]
            commit(self._suite.project, back)
            raise
        finally:
            self.forget()
        return list(written.values())

    def _steps(self, decisions: Sequence[Decision]) -> Iterator[_Step]:
        """One edit can change only one record of a case. Each is made before the next is asked."""
        before = [self.case(one.change) for one in decisions]
        yield partial(_Golden.first, decisions=decisions)
        for number in range(max(len(case.alternatives) for case in before)):
            yield partial(_Golden.alternative, decisions=decisions, number=number)
        both = [pair for pair in zip(decisions, before, strict=True) if len(pair[0].right) > 1]
        seconds = [(one.change, self._seconds(one, was)) for one, was in both]
        for number in range(max((len(answers) for _, answers in seconds), default=0)):
            answers = [(change, own[number]) for change, own in seconds if number < len(own)]
            yield partial(_Golden.widened, answers=answers)

    def _seconds(self, decision: Decision, was: Case) -> list[str]:
        """The other answer at the places that were open, with each right answer at the rest."""
        change, judging = decision.change, self._suite.task.judging
        places = judging.asked(was.golden, change.old.answer, change.new.answer)
        other = decision.right[1]
        if places is None:
            return [other.output]
        goldens = self.case(change).right_answers
        return [judging.decided(golden, other.answer, places) for golden in goldens]

    def _write(self, step: _Step) -> list[FileChange]:
        golden = self._now or _Golden(self._suite)
        self.forget()
        patch = golden.files.patch(step(golden))
        for error in patch.refused.values():
            raise error
        commit(self._suite.project, patch.files)
        return patch.files


class _Golden:
    """The golden at one moment, and the changes that decisions make to it."""

    def __init__(self, suite: OpenSuite) -> None:
        self._suite, self._judging = suite, suite.task.judging
        self.files = GoldenFiles(suite.project, suite.declared, suite.rules)
        known = identities(self.files.cases, suite.task)
        self._places = dict(zip(reversed(known), reversed(range(len(known))), strict=True))

    def bare(self, change: AnswerChange) -> Case:
        return structs.replace(self._suite.cases[change.index], golden="", alternatives=())

    def known(self, change: AnswerChange) -> Case | None:
        case = self.bare(change)
        place = self._places.get(self._suite.task.inputs.identity(case.text, case.context))
        return None if place is None else self.files.cases[place]

    def first(self, decisions: Sequence[Decision]) -> list[CaseChange]:
        """Add each case, or fill in what its first right answer leaves open."""
        naming = TextIds()
        for id in self.files.cases.own_ids:
            naming.unique((id or "").rpartition(":")[2] if self.files.path.is_dir() else id or "")
        changes = []
        for one in decisions:
            if known := self.known(one.change):
                draft = one.draft or self._filled(known, one.change, one.right[0].answer)
                changes.append(CaseChange(known, draft=draft))
                continue
            added = self._added(
                one.change, _right_or(one, one.change.old.answer or one.change.new.answer)
            )
            assert added.added
            added.added.id = naming.unique(added.added.id or "")
            changes.append(added if one.draft is None else self._rewritten(added, one.draft))
        return changes

    def alternative(self, decisions: Sequence[Decision], number: int) -> list[CaseChange]:
        """Fill in one alternative of each case. Left open, it would allow anything there."""
        changes = []
        for one in decisions:
            known = self.known(one.change)
            if known and number < len(known.alternatives):
                other = structs.replace(known, golden=known.alternatives[number].golden)
                draft = self._filled(other, one.change, _right_or(one, known.golden))
                changes.append(CaseChange(other, draft=draft))
        return changes

    def widened(self, answers: Sequence[tuple[AnswerChange, str]]) -> list[CaseChange]:
        """Allow one more answer to each of some cases."""
        cases = ((self.known(change), answer) for change, answer in answers)
        return [CaseChange(case, answer, widens=True) for case, answer in cases if case]

    def draft(self, change: AnswerChange, answer: str) -> tuple[str, str]:
        if known := self.known(change):
            return self._filled(known, change, answer), self.files.draft(known, "")[1]
        return self._alone(self._added(change, answer)).editor.draft(0, "", EditRules())

    def _filled(self, known: Case, change: AnswerChange, answer: str) -> str:
        places = self._judging.asked(known.golden, change.old.answer, change.new.answer)
        return self._judging.decided(self.files.draft(known, "")[0], answer, places)

    def _added(self, change: AnswerChange, answer: str) -> CaseChange:
        case = self.bare(change)
        places = self._judging.asked("", change.old.answer, change.new.answer)
        body = self._judging.decided("", answer, places)
        id = case.id.rpartition(":")[2] if self.files.path.is_dir() else case.id
        record = Record(id, case.text, body, context=case.context)
        return CaseChange(case, answer, added=record, file=self._suite.name)

    def _alone(self, change: CaseChange) -> GoldenFile:
        """A file in memory that holds just the new case, so that nothing undecided is written."""
        assert change.added
        part = Part(Source(self.files.path), self.files.format_for(change))
        empty = GoldenFile(part, new=True, contents=dict.fromkeys(editor_of(part).files(part), b""))
        return GoldenFile(part, contents=empty.contents_after(empty.editor.append([change.added])))

    def _rewritten(self, change: CaseChange, draft: str) -> CaseChange:
        assert change.added
        file = self._alone(change)
        _, records = file.edited(file.editor.rewrite(0, draft).splices)
        for error in filter(None, (record.error for record in records)):
            raise error
        identity = self._suite.task.inputs.identity
        if [identity(record.text) for record in records] != [identity(change.case.text)]:
            raise InputError("the draft must hold this one case", "Leave its text as it is.")
        body = alternatives.unmarked(records[0].body)
        return replace(change, output=body, added=structs.replace(change.added, body=body))


def _right_or(decision: Decision, otherwise: str) -> str:
    return decision.right[0].answer if decision.right else otherwise
