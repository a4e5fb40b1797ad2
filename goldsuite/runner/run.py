"""Running cases through a system."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from goldsuite.config import SystemSpec
from goldsuite.model.cases import Case, Outcome
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.task import Task


def run_cases(
    spec: SystemSpec, task: Task, root: Path, cases: Sequence[Case], progress: Progress = SILENT
) -> list[Outcome]:
    """One outcome for each case, in the cases' order. `root` is where the system runs."""
    found: dict[str, Outcome] = {}
    with (
        closing(spec.create(task, root)) as system,
        progress.counting(spec.name, len(cases)) as step,
    ):
        for outcome in system.answer(cases):
            found[outcome.id] = outcome
            step(1)
    return [found.get(case.id) or Outcome.not_run(case, "the system skipped it") for case in cases]
