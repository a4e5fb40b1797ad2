"""One pass over some cases, with its workers and its journal; and how several passes differ."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from goldsuite.model.cases import Case, Outcome, Status
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.system import RUN_VARIABLE
from goldsuite.runner import completeness
from goldsuite.runner.single_pass import Runner
from goldsuite.runner.workers import LocalWorkers, SystemRecipe, Workers
from goldsuite.store.journal import Journal


@dataclass(frozen=True, kw_only=True)
class Workload:
    jobs: int = 1
    repeat: int = 1
    cluster: str | None = None
    """The address of a Dask scheduler."""
    may_use_cache: bool = False


def run_cases(
    recipe: SystemRecipe,
    cases: Sequence[Case],
    workload: Workload,
    journal: Journal | None = None,
    progress: Progress = SILENT,
) -> list[Outcome]:
    """One outcome for each case, in the cases' order."""
    name = recipe.spec.name
    number = recipe.run_number
    warn = number == 0 and (workload.cluster or workload.jobs > 1)
    if warn and not recipe.spec.kind.replicable:
        progress.note(f"{name} is asked from this process, within its own limits.")
    label = f"{name}, run {number}" if workload.repeat > 1 else name
    completeness.check_filled(recipe.root)
    try:
        # A fresh system for each pass, so that a seed or an order drawn at start-up shows.
        with (
            progress.counting(label, len(cases)) as step,
            numbered(number),
            closing(_workers(recipe, workload)) as workers,
        ):
            write = partial(journal.append, number) if journal else lambda group: None
            runner = Runner(recipe, workers, cases, write, step)
            outcomes = runner.run(journal.groups(number) if journal else ())
    except NoVerdictError:
        _check_complete(recipe, journal, went_well=False)
        raise
    _check_complete(recipe, journal, all(o.status is Status.ANSWERED for o in outcomes))
    if warn and any(outcome.joined for outcome in outcomes):
        progress.note(
            f"{name} merges cases, so it reads across them. If it looks further than "
            "the next one, a few of its outputs may depend on the number of workers."
        )
    return outcomes


def _check_complete(recipe: SystemRecipe, journal: Journal | None, went_well: bool) -> None:
    try:
        completeness.check_run(recipe.root, recipe.spec, went_well)
    except InputError:
        if journal:  # Or `--resume` would record what has been refused.
            journal.forget(recipe.run_number)
        raise


@contextmanager
def numbered(number: int) -> Iterator[None]:
    """Set the run's variable here, for a server that is started and for `${NAME}` in settings."""
    before = os.environ.get(RUN_VARIABLE)
    os.environ[RUN_VARIABLE] = str(number)
    try:
        yield
    finally:
        os.environ.pop(RUN_VARIABLE, None)
        if before is not None:
            os.environ[RUN_VARIABLE] = before


def _workers(recipe: SystemRecipe, workload: Workload) -> Workers:
    if workload.cluster and recipe.spec.kind.replicable:
        from goldsuite.runner.cluster import ClusterWorkers

        return ClusterWorkers(recipe, workload.cluster)
    return LocalWorkers(recipe, workload.jobs)


def mark_unstable(runs: Sequence[list[Outcome]]) -> None:
    """Mark, in every run, the cases on which any two runs differ."""
    for place, outcomes in enumerate(zip(*runs, strict=True)):
        if len({(o.status, o.output, o.joined) for o in outcomes if o.status.ran}) > 1:
            for run in runs:
                run[place] = replace(run[place], unstable=True)
