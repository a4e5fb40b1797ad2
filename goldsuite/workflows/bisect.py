"""Finding the commit at which one case got worse, or changed. `git bisect` would move HEAD."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from goldsuite.git.repository import GitError, Repository
from goldsuite.model.cases import Status
from goldsuite.model.commits import Commit
from goldsuite.model.errors import GoldsuiteError, InputError, NoVerdictError
from goldsuite.model.histories import Bisection
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.scores import SuiteScore
from goldsuite.model.task import compared
from goldsuite.runner import origins, revisions, worktrees
from goldsuite.scoring.suites import OpenSuite, find_case, open_suites
from goldsuite.suites.config import Project


def bisect(
    project: Project,
    good: str,
    bad: str,
    case: str,
    suites: Sequence[str] = (),
    progress: Progress = SILENT,
    *,
    changed: bool = False,
) -> Bisection:
    """With `changed`, any change of the output counts, whatever the golden says of it."""
    repository = Repository.around(project.root)
    suite, index = find_case(open_suites(project, suites), case)
    if index in suite.cases.without_golden:
        raise suite.mismatches()[0]
    first, last = (repository.commit(origins.revision_of(suite, n).commit) for n in (good, bad))
    _check_order(repository, (good, first), (bad, last))
    search = _Bisecting(repository, suite, index, changed, progress)
    search.start(first, last)
    if search.is_bad(last):
        return search.narrow(first, last)
    id = suite.cases.ids[index]
    was, now = (search.scores[commit.id] for commit in (first, last))
    if changed:
        raise InputError(
            f"case {id} has the same output at {bad} as at {good}",
            "Name a commit at which it differs. Uncommitted changes are not run.",
        )
    cure = "Name a commit at which it is worse. Uncommitted changes are not run."
    if _output(was) != _output(now):
        cure = "Its output did change: --changed finds where."
    raise InputError(
        f"case {id} is no worse at {bad} than at {good}: "
        f"its penalty is {now.penalty:g} against {was.penalty:g}",
        cure,
    )


def _output(score: SuiteScore) -> str:
    return score.evidence.bodies(score.cases[0])[1]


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
        self,
        repository: Repository,
        suite: OpenSuite,
        index: int,
        changed: bool,
        progress: Progress,
    ) -> None:
        self.changed = changed
        self.repository, self.progress = repository, progress
        self.whole, self.index = suite, index
        self.suite = _only(suite, [index])
        self.scores: dict[str, SuiteScore] = {}
        self.skipped: dict[str, Commit] = {}

    def start(self, good: Commit, bad: Commit) -> None:
        self.standard = self._score(good)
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

    def is_bad(self, commit: Commit) -> bool | None:
        """None for a commit that will not run."""
        if commit.id in self.skipped:
            return None
        try:
            score = self._score(commit)
        except GitError:
            raise
        except GoldsuiteError as error:
            self.skipped[commit.id] = commit
            why = error.summary.removeprefix(f"at {commit.short}, ").partition("\n")[0]
            self.progress.note(f"{commit.short} {commit.subject}: skipped: {why}")
            return None
        if self.changed:
            return self._differs(score)
        lost = self.standard.cases[0].has_answer and not score.cases[0].has_answer
        return lost or score.penalty > self.standard.penalty

    def _differs(self, score: SuiteScore) -> bool:
        """Whether a snapshot of the good output would fail. A confidence that drifts would not."""
        old, new = _output(self.standard), _output(score)
        if old == new or score.cases[0].differs_from(self.standard.cases[0]):
            return old != new
        if not self.whole.cases.has_golden:
            return False  # Such an output holds times and ids, and only its score tells.
        task = self.whole.task.bind(snapshot=True)
        case = self.whole.cases[self.index]
        then = structs.replace(case, golden=task.outputs.as_golden(case, old), alternatives=())
        try:
            was, now = (compared(task, [then], output)[0].divergences for output in (old, new))
        except InputError:
            return True
        return was != now

    def narrow(self, good: Commit, bad: Commit) -> Bisection:
        line = self._line(good, bad)
        low, high = 0, len(line) - 1
        while untried := [i for i in range(low + 1, high) if line[i].id not in self.skipped]:
            middle = untried[len(untried) // 2]
            if (is_bad := self.is_bad(line[middle])) is not None:
                low, high = (low, middle) if is_bad else (middle, high)
        for merged in line[high].parents:
            if merged != line[high - 1].id and (branch := self._branch(line[low], merged)):
                return self.narrow(*branch)
        before, after = self.scores[line[low].id], self.scores[line[high].id]
        suspects, skipped = line[low + 1 : high], [*self.skipped.values()]
        return Bisection(line[high], before, after, suspects, skipped)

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
        return (first, last) if self.is_bad(last) and self.is_bad(first) is False else None
