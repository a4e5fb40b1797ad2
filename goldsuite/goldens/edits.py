"""The commits that changed one case's golden, found by reading the file as each one left it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from msgspec import Struct

from goldsuite.files import disk
from goldsuite.files.source import Source
from goldsuite.formats.format import Part
from goldsuite.git.repository import GitError, Repository
from goldsuite.model.cases import Case
from goldsuite.model.commits import Commit
from goldsuite.model.errors import InputError
from goldsuite.model.histories import CaseHistory, GoldenEdit
from goldsuite.model.task import compared
from goldsuite.model.text import squeezed
from goldsuite.model.views import Spot
from goldsuite.pairing import pair_same
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.cases import Cases, read_golden


class _GoldenAtCommit(Struct, frozen=True):
    """A case's golden at one commit; None where the file lacks it."""

    case: Case | None
    readable: bool = True

    @property
    def golden(self) -> str | None:
        return self.case.golden if self.case else None


_ABSENT = _GoldenAtCommit(None)


def case_history(suite: OpenSuite, index: int) -> tuple[CaseHistory, list[str]]:
    """The history, and warnings about what it cannot show."""
    case, setting = suite.cases[index], suite.settings.golden
    unknown = CaseHistory(case.id, case.text, None)
    if setting is None:
        return unknown, []
    parts = suite.declared.golden_parts(suite.project.path(setting))
    file, _ = suite.cases.place(index)
    part = next(part for part in parts if part.source.name == file)
    try:
        repository = Repository.around(part.source.path.resolve().parent)
        edits = list(_Tracer(repository, suite, part, case).edits())[::-1]
    except GitError as error:
        return unknown, [f"the golden's commits are not shown: {error.cause}"]
    cut = "this is a shallow clone, so the golden's earlier commits are missing"
    return replace(unknown, edits=edits), [cut] * repository.shallow


class _Tracer:
    def __init__(self, repository: Repository, suite: OpenSuite, part: Part, case: Case):
        self.repository, self.task, self.part = repository, suite.task, part
        self.today = read_golden([part], self.task)
        self.texts = [squeezed(text) for text in self.today.texts]
        alike = [i for i, other in enumerate(self.today) if other.golden == case.golden]
        self.index = next((i for i in alike if self.today.ids[i] == case.id), alike[0])
        self._states: dict[str | None, _GoldenAtCommit] = {None: _ABSENT}

    def edits(self) -> Iterator[GoldenEdit]:
        """Newest first, through renames."""
        repository = self.repository
        start = repository.resolve("HEAD")
        path: str | None = repository.relative(self.part.source.path)
        committed = self._state(start, path) if start else _ABSENT
        yield from self._edit(None, [committed], _GoldenAtCommit(self.today[self.index]))
        while start and path:
            commits, start, origin = repository.touching(path, start), None, None
            for commit in commits:
                if commit.parents and not any(repository.entry(p, path) for p in commit.parents):
                    origin = repository.renamed_from(commit.parents[0], commit.id, path)
                before = [self._state(parent, origin or path) for parent in commit.parents]
                yield from self._edit(commit, before or [_ABSENT], self._state(commit.id, path))
                if origin:
                    start = commit.parents[0]
                    break
            path = origin

    def _edit(
        self, commit: Commit | None, before: list[_GoldenAtCommit], after: _GoldenAtCommit
    ) -> Iterator[GoldenEdit]:
        # A merge that takes one side's golden is not where that golden was written.
        if not after.readable or any(s.readable and s.golden == after.golden for s in before):
            return
        old = before[0]
        if after.case is None:
            yield GoldenEdit(commit, "removed")
        elif old.case is None:
            yield GoldenEdit(commit, "added" if old.readable else "changed")
        else:
            yield GoldenEdit(commit, "changed", self._changes(old.case, after.case))

    def _changes(self, old: Case, new: Case) -> list[Spot]:
        """The old golden, scored as if it were an output against the new one."""
        with suppress(InputError):
            (comparison,) = compared(self.task, [new], old.golden)
            sides = ((d, self.task.wording.describe(d)) for d in comparison.divergences)
            return [Spot(d.at, now, (was,), (d.kind,)) for d, (now, was) in sides]
        return []

    def _state(self, commit: str, path: str | None) -> _GoldenAtCommit:
        entry = self.repository.entry(commit, path) if path else None
        if path and entry not in self._states:
            try:
                self._states[entry] = _GoldenAtCommit(self._find(self._read(commit, path)))
            except GitError:
                raise
            except InputError:
                self._states[entry] = _GoldenAtCommit(None, readable=False)
        return self._states[entry]

    def _read(self, commit: str, path: str) -> Cases:
        source = self.part.source
        with TemporaryDirectory() as folder:
            copy = Path(folder, source.path.name)
            # Some formats are a folder of files.
            for name in self.repository.files(commit, path):
                target = copy if name == path else copy / PurePosixPath(name).name
                disk.write(target, self.repository.content(commit, name))
            part = replace(self.part, source=Source(copy, source.encoding))
            return read_golden([part], self.task)

    def _find(self, then: Cases) -> Case | None:
        """By its text or, where that has been corrected since, by its id."""
        texts = [squeezed(text) for text in then.texts]
        paired = pair_same(self.today.own_ids, self.texts, then.own_ids, texts)
        if self.index in paired:
            return then[paired[self.index]]
        own, taken = self.today.own_ids[self.index], set(paired.values())
        same = (j for j, id in enumerate(then.own_ids) if own and id == own and j not in taken)
        return next((then[j] for j in same), None)
