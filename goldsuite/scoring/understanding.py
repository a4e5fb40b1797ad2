"""How a golden was understood, for a person to hold against what they meant."""

from collections.abc import Sequence
from dataclasses import dataclass

from goldsuite.formats.format import Part
from goldsuite.model.cases import Case
from goldsuite.model.metrics import Metric
from goldsuite.model.task import Task
from goldsuite.model.views import Figure
from goldsuite.scoring.rules import Rules
from goldsuite.scoring.scorer import Scorer
from goldsuite.suites.cases import Cases


@dataclass(frozen=True)
class Understanding:
    readings: dict[str, list[str]]
    """Each format, with its layout where that varies, and the files of a folder that have it."""
    cases: int
    scored: dict[str, Metric]
    """The metrics that the golden has something for."""
    first: Case
    figure: Figure | None
    """The first case's golden."""


def understand(parts: Sequence[Part], cases: Cases, task: Task) -> Understanding:
    """Raises if a case's golden is malformed."""
    readings: dict[str, list[str]] = {}
    for part in parts:
        layout = part.format.describe(part.source)
        reading = f"{part.format.name}; {layout}" if layout else part.format.name
        readings.setdefault(reading, []).append(part.name)
    known = next((i for i in range(len(cases)) if i not in cases.without_golden), None)
    if known is None:
        return Understanding(readings, len(cases), {}, cases[0], None)
    metrics = Scorer("", task, cases, Rules()).unanswered().metrics
    first = cases[known]
    figure, _ = task.figures([first], 0, "", ())
    scored = {name: metric for name, metric in metrics.items() if metric.applies}
    return Understanding(readings, len(cases), scored, first, figure)
