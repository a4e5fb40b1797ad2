"""A whole run of some cases: its workers, its journal, and a pass for each repeat."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from goldsuite.model.cases import Case, Outcome
from goldsuite.model.progress import SILENT, Progress
from goldsuite.runner.run import Runner
from goldsuite.runner.workers import LocalWorkers, Recipe, Workers
from goldsuite.store.journal import Journal


@dataclass(frozen=True, kw_only=True)
class Effort:
    jobs: int = 1
    repeat: int = 1
    cluster: str | None = None
    """The address of a Dask scheduler."""


def run_cases(
    recipe: Recipe,
    cases: Sequence[Case],
    effort: Effort,
    journal: Journal | None = None,
    progress: Progress = SILENT,
) -> list[Outcome]:
    """One outcome for each case, in the cases' order: that of the first pass."""
    outcomes: list[Outcome] = []
    if not recipe.spec.kind.replicable and (effort.cluster or effort.jobs > 1):
        progress.note(f"{recipe.spec.name} is asked from this process, within its own limits.")
    with progress.counting(recipe.spec.name, len(cases) * effort.repeat) as step:
        for number in range(effort.repeat):
            # A fresh system each time, so that a seed or an order drawn at start-up shows.
            with closing(_workers(recipe, effort)) as workers:
                write = partial(journal.append, number) if journal else lambda group: None
                runner = Runner(recipe, workers, cases, write, step)
                found = runner.run(journal.groups(number) if journal else ())
            outcomes = list(map(_compared, outcomes, found)) if number else found
    if (effort.cluster or effort.jobs > 1) and any(outcome.joined for outcome in outcomes):
        progress.note(
            f"{recipe.spec.name} merges cases, so it reads across them. If it looks further than "
            "the next one, a few of its outputs may depend on the number of workers."
        )
    return outcomes


def _workers(recipe: Recipe, effort: Effort) -> Workers:
    if effort.cluster and recipe.spec.kind.replicable:
        from goldsuite.runner.cluster import ClusterWorkers

        return ClusterWorkers(recipe, effort.cluster)
    return LocalWorkers(recipe, effort.jobs)


def _compared(first: Outcome, again: Outcome) -> Outcome:
    if not (first.status.ran and again.status.ran):
        return again if first.status.ran else first
    same = (first.status, first.output, first.joined) == (again.status, again.output, again.joined)
    return first if same else replace(first, unstable=True)
