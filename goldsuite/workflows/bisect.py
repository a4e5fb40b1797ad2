"""Finding the commit at which one case got worse. `git bisect` would move the user's HEAD."""

from collections.abc import Sequence
from dataclasses import replace

from goldsuite.git.repository import GitError, Repository
from goldsuite.model.cases import Status
from goldsuite.model.commits import Commit
from goldsuite.model.errors import GoldsuiteError, InputError, NoVerdictError
from goldsuite.model.histories import Bisection
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import SuiteScore
from goldsuite.runner import revisions, worktrees
from goldsuite.scoring.suites import OpenSuite, find_case, open_suites
from goldsuite.store.versions import Store
from goldsuite.suites.config import Project


def bisect(
    project: Project,
    good: str,
    bad: str,
    case: str,
    suites: Sequence[str] = (),
    progress: Progress = SILENT,
) -> Bisection:
    repository = Repository.around(project.root)
    suite, index = find_case(open_suites(project, suites), case)
    if index in suite.cases.without_golden:
        raise suite.mismatches()[0]
    first, last = (_commit(repository, suite, name) for name in (good, bad))
    _check_order(repository, (good, first), (bad, last))
    search = _Bisecting(repository, suite, index, progress)
    search.start(first, last)
    if not search.is_worse(last):
        was, now = (search.scores[commit.id].penalty for commit in (first, last))
        raise InputError(
            f"case {suite.cases.ids[index]} is no worse at {bad} than at {good}: "
            f"its penalty is {now:g} against {was:g}",
            "Name a commit at which it is worse. Uncommitted changes are not run.",
        )
    return search.narrow(first, last)


def _commit(repository: Repository, suite: OpenSuite, name: str) -> Commit:
    """A git revision, or else the commit at which a version was recorded."""
    store = Store(suite.project.root)
    if not repository.resolve(name) and store.has(name):
        entry = store.version(name).suites().get(suite.name)
        if not (entry and entry.run.commit) or entry.run.dirty:
            cause = f"the version {name} did not record {suite.name} from a clean commit"
            raise InputError(cause, "Name a commit, a tag or a branch.")
        name = entry.run.commit
    return repository.commit(worktrees.commit_of(repository, name))


def _check_order(repository: Repository, good: tuple[str, Commit], bad: tuple[str, Commit]) -> None:
    base = repository.merge_base(good[1].id, bad[1].id)
    if base == good[1].id != bad[1].id:
        return
    if base is None:
        cure = worktrees.SHALLOW_CURE if repository.shallow else "They share no history."
    elif base == bad[1].id:
        cure = "Give the older, good commit first, and a later one second."
    else:
        cure = f"Start from {base[:10]}, where the two parted."
    raise InputError(f"{good[0]} is not an ancestor of {bad[0]}", cure)


def _only(suite: OpenSuite, indices: Sequence[int]) -> OpenSuite:
    cases = suite.cases.only(indices)
    return replace(suite, cases=cases, planned=range(len(cases)))


class _Bisecting:
    def __init__(
        self, repository: Repository, suite: OpenSuite, index: int, progress: Progress
    ) -> None:
        self.repository, self.progress = repository, progress
        self.whole, self.index = suite, index
        self.suite = _only(suite, [index])
        self.scores: dict[str, SuiteScore] = {}
        self.skipped: dict[str, Commit] = {}

    def start(self, good: Commit, bad: Commit) -> None:
        self.standard = self._score(good).cases[0]
        try:
            self._score(bad)
        except NoVerdictError:
            if len(self.whole.cases) == 1:
                raise
            # Only a second case tells a commit that fails on this one from one that will not run.
            witness = self.index - 1 if self.index else 1
            self.suite = _only(self.whole, [self.index, witness])
            self._score(bad)

    def _score(self, commit: Commit) -> SuiteScore:
        if commit.id not in self.scores:
            revision = revisions.Revision(commit.short, commit.id)
            run = revisions.run_at([self.suite], revision, SILENT)[self.suite.name]
            score = self.suite.score_case(self.suite.answers(commit.short, *run.runs), 0)
            self.scores[commit.id] = replace(score, warnings=(), waivers=())
            failed = score.cases[0].status is Status.FAILED
            found = "no output" if failed else f"penalty {score.penalty:g}"
            self.progress.note(f"{commit.short} {commit.subject}: {found}")
        return self.scores[commit.id]

    def is_worse(self, commit: Commit) -> bool | None:
        """None for a commit that will not run."""
        if commit.id in self.skipped:
            return None
        try:
            case = self._score(commit).cases[0]
        except GitError:
            raise
        except GoldsuiteError as error:
            self.skipped[commit.id] = commit
            why = error.summary.removeprefix(f"at {commit.short}, ").partition("\n")[0]
            self.progress.note(f"{commit.short} {commit.subject}: skipped: {why}")
            return None
        lost = self.standard.has_answer and not case.has_answer
        return lost or case.penalty > self.standard.penalty

    def narrow(self, good: Commit, bad: Commit) -> Bisection:
        line = self._line(good, bad)
        low, high = 0, len(line) - 1
        while untried := [i for i in range(low + 1, high) if line[i].id not in self.skipped]:
            middle = untried[len(untried) // 2]
            if (worse := self.is_worse(line[middle])) is not None:
                low, high = (low, middle) if worse else (middle, high)
        for merged in line[high].parents:
            if merged != line[high - 1].id and (branch := self._branch(line[low], merged)):
                return self.narrow(*branch)
        before, after = self.scores[line[low].id], self.scores[line[high].id]
        return Bisection(line[high], before, after, line[low + 1 : high], [*self.skipped.values()])

    def _line(self, good: Commit, bad: Commit) -> list[Commit]:
        """One way from `good` to `bad`, by first parents where they lead there."""
        between = {c.id: c for c in (good, *self.repository.between(good.id, bad.id))}
        line = [bad]
        while line[-1].id != good.id:
            line.append(next(between[id] for id in line[-1].parents if id in between))
        return line[::-1]

    def _branch(self, good: Commit, merged: str) -> tuple[Commit, Commit] | None:
        """The ends of a merged branch, if the case got worse on it and not before it began."""
        if (base := self.repository.merge_base(good.id, merged)) is None:
            return None
        first, last = map(self.repository.commit, (base, merged))
        return (first, last) if self.is_worse(last) and self.is_worse(first) is False else None
