"""Scoring outputs against goldens that have just been rewritten, many at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from goldsuite.model.batches import Batch
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.model.task import Task
from goldsuite.scoring.rules import Pricing, Rules

_BATCH = 500


@dataclass
class Rescored:
    """What is left between one golden and one output."""

    error: InputError | None = None
    """Where either is malformed."""
    warning: str = ""
    """What is odd about the golden."""
    kinds: set[str] = field(default_factory=set)
    """Those of the divergences that no rule ignores."""
    costly_kinds: set[str] = field(default_factory=set)
    """Those that have a penalty."""


def rescored(task: Task, rules: Rules, trials: Sequence[tuple[Case, str | None]]) -> list[Rescored]:
    """For each case and output. With no output, only the golden is checked."""
    batches = (trials[first : first + _BATCH] for first in range(0, len(trials), _BATCH))
    return [result for batch in batches for result in _of_batch(task, rules, batch)]


def _of_batch(
    task: Task, rules: Rules, trials: Sequence[tuple[Case, str | None]]
) -> list[Rescored]:
    try:
        batch = Batch.of([([case], output) for case, output in trials])
        found = task.compare_batch(batch, rules.ignore_features)
    except InputError as error:  # Some golden is malformed; alone, each shows whether it is.
        if len(trials) == 1:
            return [Rescored(error)]
        return [result for trial in trials for result in _of_batch(task, rules, [trial])]
    results = [Rescored(warning=found.warnings.get(row, "")) for row in range(len(trials))]
    for row, failure in found.failures.items():
        if not isinstance(failure, InputError):
            raise failure
        results[row].error = failure
    rows, prices = Pricing(rules, task).price_batch(found, [case.tags for case, _ in trials])
    left = found.divergences[rows]
    for row, kind, price in zip(
        left.case.tolist(), left.kind.tolist(), prices.tolist(), strict=True
    ):
        penalty, _, is_ignored = price
        if not is_ignored:
            results[row].kinds.add(kind)
        if penalty:
            results[row].costly_kinds.add(kind)
    return results
