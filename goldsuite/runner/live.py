"""A system that stays up for many questions, today or at a revision. Nothing is recorded."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.errors import NoVerdictError
from goldsuite.model.progress import Progress
from goldsuite.model.system import System
from goldsuite.runner import completeness, worktrees
from goldsuite.runner.answering import system_of
from goldsuite.runner.build import build
from goldsuite.runner.passes import numbered
from goldsuite.runner.revisions import Revision
from goldsuite.runner.workers import CaseBatch, SystemRecipe, groups
from goldsuite.scoring.suites import OpenSuite

TODAY = "today"

_MOST_ALONE = 12


@dataclass
class LiveSystem:
    """A function or a server is started once. A command is started for each call."""

    name: str
    """`today`, or the revision's."""
    recipe: SystemRecipe
    system: System
    calls: int = 0

    def answer(self, cases: Sequence[Case]) -> list[Outcome]:
        """One outcome for each case, in order. Raises if the system could not be asked."""
        self.calls += 1
        found = {o.id: o for group in groups(self.system, CaseBatch(cases)) for o in group}
        outcomes = [found.get(c.id) or Outcome.not_run(c, "the system skipped it") for c in cases]
        went_well = any(outcome.status is Status.ANSWERED for outcome in outcomes)
        completeness.check_run(self.recipe.root, self.recipe.spec, went_well)
        for outcome in outcomes:
            if outcome.status is Status.NOT_RUN:
                cause = f"{self.recipe.spec.name} could not be asked: {outcome.reason}"
                raise NoVerdictError(cause, "Try again.")
        return outcomes

    def answer_each(self, cases: Sequence[Case]) -> list[Outcome]:
        """The same for cases that are no running text, so that none may be merged with another.

        Of those that the system merges, the first few are asked alone, and the rest have failed.
        """
        outcomes = self.answer(cases)
        joined = {place for place, outcome in enumerate(outcomes) if outcome.joined}
        for number, place in enumerate(sorted(joined | {place - 1 for place in joined})):
            if number < _MOST_ALONE:
                (outcomes[place],) = self.answer([cases[place]])
            else:
                outcomes[place] = Outcome.failed(cases[place], "it was merged with another case")
        return outcomes


@contextmanager
def started(
    suite: OpenSuite, revision: Revision | None, progress: Progress
) -> Iterator[LiveSystem]:
    """The suite's system, built. Without a revision, as it is in the project's folder."""
    root = suite.project.root
    today = None
    spec = system_of(suite)
    with ExitStack() as stack:
        if revision:
            (then,) = worktrees.as_at([suite], revision.commit, progress)
            spec = system_of(then)
            today = root
            root = stack.enter_context(worktrees.checked_out([then], revision.commit))
        build(spec, root, progress)
        completeness.check_filled(root)
        stack.enter_context(numbered(0))
        recipe = SystemRecipe(spec, suite.task, root, today)
        with suite.project.file.reading(["systems", spec.name]):
            system = stack.enter_context(closing(recipe.create()))
        yield LiveSystem(revision.name if revision else TODAY, recipe, system)
