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
from goldsuite.model.pairwise import AnswerChange
from goldsuite.model.text import TextIds
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.decided import identities

_Step = Callable[["_Golden"], Sequence[CaseChange]]


@dataclass(frozen=True)
class Decision:
    change: AnswerChange
    right: Sequence[str] = ()
    """The answers that are right: one or both."""
    draft: str | None = None
    """Or else what a person made of `Decisions.draft`."""


class Decisions:
    """The golden of a pairwise suite. It is read afresh for each change, as others may edit it."""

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
        steps: list[_Step] = [partial(_Golden.first, decisions=decisions)]
        sizes = (len(self.case(one.change).alternatives) for one in decisions)
        for number in range(max(sizes)):
            steps.append(partial(_Golden.alternative, decisions=decisions, number=number))
        if any(len(one.right) > 1 for one in decisions):
            asked = [self._asked(one.change) for one in decisions]
            steps.append(partial(_Golden.second, decisions=decisions, asked=asked))
        written: dict[Path, FileChange] = {}
        try:
            for step in steps:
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

    def _asked(self, change: AnswerChange) -> Sequence[int] | None:
        golden = self.case(change).golden
        return self._suite.task.judging.asked(golden, change.old.answer, change.new.answer)

    def _write(self, step: _Step) -> list[FileChange]:
        golden = _Golden(self._suite)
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
                draft = one.draft or self._filled(known, one.change, one.right[0])
                changes.append(CaseChange(known, draft=draft))
                continue
            added = self._added(one.change, one.right[0] if one.right else _either(one.change))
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
                draft = self._filled(other, one.change, one.right[0] if one.right else known.golden)
                changes.append(CaseChange(other, draft=draft))
        return changes

    def second(
        self, decisions: Sequence[Decision], asked: Sequence[Sequence[int] | None]
    ) -> list[CaseChange]:
        """Allow the other answer too. `asked` has the places that were open in each case."""
        return list(self._widened(decisions, asked))

    def _widened(
        self, decisions: Sequence[Decision], asked: Sequence[Sequence[int] | None]
    ) -> Iterator[CaseChange]:
        for one, places in zip(decisions, asked, strict=True):
            known = self.known(one.change)
            assert known
            start = "" if places is None else known.golden
            yield CaseChange(known, self._judging.decided(start, one.right[1], places), widens=True)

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


def _either(change: AnswerChange) -> str:
    return change.old.answer or change.new.answer
