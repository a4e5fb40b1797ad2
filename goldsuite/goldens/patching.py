"""Editing one file of a golden. Nothing is kept that has not been read back and scored."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from goldsuite.formats import alternatives
from goldsuite.formats.editing.changes import FileChange
from goldsuite.formats.editing.editor import CONVERT, EditRules, RevisedRecord
from goldsuite.formats.editing.golden_file import GoldenFile
from goldsuite.formats.editing.previews import changed_lines
from goldsuite.formats.editing.splices import Splice
from goldsuite.goldens.rescoring import Rescored, rescored
from goldsuite.goldens.widening import alternative_for
from goldsuite.model.cases import Case, Record
from goldsuite.model.errors import InputError, some
from goldsuite.model.task import Task
from goldsuite.model.text import squeezed
from goldsuite.scoring.rules import Rules


@dataclass(frozen=True)
class CaseChange:
    """What one case's golden is to become. `case.golden` is what it was when that was decided."""

    case: Case
    output: str = ""
    """What it must then agree with."""
    draft: str | None = None
    """A person's edit, to write in place of the output."""
    added: Record | None = None
    """For a case that the golden lacks, its record."""
    file: str = ""
    """In a folder, the name without its suffix of the file to add it to."""
    widens: bool = False
    """The output is to be one more allowed answer, and replaces nothing."""
    starred: bool = False
    """The system's answer has stars for a secret, so it is refused."""


def starred_answer() -> InputError:
    return InputError(
        "its answer holds a secret, which is recorded as stars",
        "Keep the system from repeating the secret, and run again. If the value is no secret, "
        "give its variable or setting a name without KEY, TOKEN, PASS or the like.",
    )


@dataclass
class Patch:
    """Changes that are ready to be saved."""

    files: list[FileChange] = field(default_factory=list)
    done: list[str] = field(default_factory=list)
    """The ids of the cases whose goldens change."""
    refused: dict[str, InputError] = field(default_factory=dict)
    notes: list[tuple[str, str]] = field(default_factory=list)
    """(case id, what the user must be told)"""
    lines: dict[str, list[str]] | None = None
    """Unless it is None, it gets the lines that change for each case that is done."""


@dataclass(frozen=True)
class _Proposal:
    change: CaseChange
    index: int | None
    """The record that it revises; None for one to add."""
    revision: RevisedRecord


class FileEdit:
    """The changes to one file. Those that do not read back as they should are left out."""

    def __init__(
        self, file: GoldenFile, task: Task, rules: Rules, edit_rules: EditRules, patch: Patch
    ) -> None:
        self.file, self.editor, self.patch = file, file.editor, patch
        self.task, self.rules, self.edit_rules = task, rules, edit_rules

    def make(self, placed: Iterable[tuple[CaseChange, int | None]]) -> list[FileChange]:
        """Each change comes with its record's place, or None to add it."""
        proposals = [p for change, index in placed if (p := self._proposed(change, index))]
        while proposals:
            added = [p.change.added for p in proposals if p.change.added]
            splices = [splice for p in proposals for splice in p.revision.splices]
            files, records = self.file.edited(
                splices + (self.editor.append(added) if added else [])
            )
            notes = self._judged(list(self._results(proposals, records)))
            sound = [p for p in proposals if p.change.case.id not in self.patch.refused]
            if len(sound) == len(proposals):
                done = list(filter(self._changes_something, proposals))
                if self.patch.lines is not None:
                    self.patch.lines |= {p.change.case.id: self._lines(p) for p in done}
                self.patch.done += (proposal.change.case.id for proposal in done)
                self.patch.notes += notes
                return files
            proposals = sound
        return []

    def _proposed(self, change: CaseChange, index: int | None) -> _Proposal | None:
        try:
            if change.starred:
                raise starred_answer()
            if index is None:
                assert change.added
                self.file.check(self.editor.append([change.added]))
                return _Proposal(change, None, RevisedRecord([]))
            if change.widens:
                index, revision = self._widened(change, index)
            elif change.draft is None:
                revision = self.editor.revise(index, change.output, self.edit_rules)
            else:
                revision = self.editor.rewrite(index, change.draft)
                change = replace(change, output=self.editor.agreed(index, change.draft))
            self.file.check(revision.splices)
        except InputError as error:
            self.patch.refused[change.case.id] = error
            return None
        return _Proposal(change, index, revision)

    def _widened(self, change: CaseChange, index: int) -> tuple[int | None, RevisedRecord]:
        """Within its record if that can allow the output, or else by a new one after it."""
        if self.editor.can_widen:
            with suppress(InputError):
                return index, self.editor.widen(index, change.output)
        return None, alternative_for(self.file, index, change.case, change.output, self.edit_rules)

    def _lines(self, proposal: _Proposal) -> list[str]:
        added = proposal.change.added
        splices = self.editor.append([added]) if added else proposal.revision.splices
        return list(changed_lines(self.editor.texts, splices))

    def _changes_something(self, proposal: _Proposal) -> bool:
        def differs(splice: Splice) -> bool:
            return self.editor.texts[splice.file][splice.start : splice.stop] != splice.text

        return proposal.index is None or any(map(differs, proposal.revision.splices))

    def _results(
        self, proposals: Sequence[_Proposal], records: Sequence[Record]
    ) -> Iterator[tuple[_Proposal, Record | None]]:
        """The new record of each proposal. Raises unless all others are as they were, in order."""
        revised = {proposal.index for proposal in proposals}
        others = deque(_content(r) for i, r in enumerate(self.editor.records) if i not in revised)
        new: defaultdict[str, deque[Record]] = defaultdict(deque)
        for record in records:
            if others and _content(record) == others[0]:
                others.popleft()
            else:
                new[squeezed(record.text)].append(record)
        if others or sum(map(len, new.values())) != len(proposals):
            raise self.file.part.source.error(
                "the change would add, drop or alter other cases, so nothing was written", CONVERT
            )
        for proposal in sorted(proposals, key=lambda p: (p.index is None, p.index or 0)):
            same_text = new[squeezed(proposal.change.case.text)]
            yield proposal, same_text.popleft() if same_text else None

    def _judged(self, results: Sequence[tuple[_Proposal, Record | None]]) -> list[tuple[str, str]]:
        """(case id, note) on the records that are as they should be. Any other is refused."""
        notes: list[tuple[str, str]] = []
        trials: list[tuple[CaseChange, Case, str | None]] = []
        for proposal, record in results:
            change = proposal.change
            with self._refusing(change):
                case = self._read_back(proposal, record)
                notes += ((case.id, note) for note in proposal.revision.notes)
                given = (change.output, change.added.body if change.added else "")
                outputs: Sequence[str | None] = list(filter(None, given))
                trials += ((change, case, output) for output in outputs or [None])
        scores = rescored(self.task, self.rules, [(case, output) for _, case, output in trials])
        for (change, case, output), score in zip(trials, scores, strict=True):
            with self._refusing(change):
                notes += ((case.id, note) for note in self._remarks(change, output, score))
        return list(dict.fromkeys(notes))

    @contextmanager
    def _refusing(self, change: CaseChange) -> Iterator[None]:
        """An error leaves the change out, and the others go on."""
        try:
            yield
        except InputError as error:
            self.patch.refused.setdefault(change.case.id, error)

    def _read_back(self, proposal: _Proposal, record: Record | None) -> Case:
        """The case with its new golden. Raises if the record is not what was meant."""
        if record and record.error:
            raise record.error
        was = None if proposal.index is None else self.editor.records[proposal.index]
        if record is None or (was and was.id != record.id):
            raise InputError("its text or its id would change", "Leave both as they are.")
        if was and alternatives.original_of(was) != alternatives.original_of(record):
            raise InputError(f"its `{alternatives.KEY}` would change", "Change that by hand.")
        if was:
            self.editor.check(was, record)
        if self._must_be_valid(proposal.change):
            copied = proposal.change.case.golden if proposal.change.widens else ""
            self.editor.check_valid(was.body if was else copied, record.body)
        case = proposal.change.case
        return Case(case.id, case.text, case.tags, alternatives.unmarked(record.body), case.context)

    def _must_be_valid(self, change: CaseChange) -> bool:
        """A snapshot takes whatever the system said, and what a person wrote is theirs."""
        promoted = change.added and change.output
        by_a_person = promoted or change.draft is not None
        return not (self.edit_rules.snapshot or by_a_person)

    def _remarks(self, change: CaseChange, output: str | None, score: Rescored) -> Iterator[str]:
        """Raises unless the new golden agrees with the output."""
        if score.error:
            raise score.error
        if score.warning:
            yield f"the golden is {score.warning}"
        if output is None:
            return
        # A promoted case need only be free of penalty, as it was in its own suite.
        promoted = change.added and output is change.output
        kinds = score.costly_kinds if promoted else score.kinds
        if left := sorted(kinds - set(self.edit_rules.spared.values())):
            cause = f"as {self.file.part.format.name} it would not score 0 ({some(left)})"
            raise InputError(cause, CONVERT)
        if kinds:
            spared = [name for name, kind in self.edit_rules.spared.items() if kind in kinds]
            yield f"the system gives no {some(spared)}: the golden keeps its own, at a penalty"


def _content(record: Record) -> tuple[object, ...]:
    return record.id, record.text, record.tags, record.body
