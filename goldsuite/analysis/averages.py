"""The figures that sum up several suites, in which a small suite weighs as much as a large one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from goldsuite.model.metrics import Metric
from goldsuite.model.scores import SuiteScore
from goldsuite.model.task import Task

_HEADLINE = 3


def headline(task: Task, metrics: Mapping[str, Metric]) -> list[str]:
    """The few of some metrics that a narrow table shows."""
    applying = [name for name, metric in metrics.items() if metric.applies]
    chosen = [name for name in task.slicing.headline if name in applying]
    return chosen or applying[:_HEADLINE]


def main_metric(task: Task, metrics: Mapping[str, Metric]) -> str | None:
    """The one that stands for them all."""
    names = headline(task, metrics)
    return names[-1 if task.slicing.headline else 0] if names else None


def macro(scores: Sequence[SuiteScore]) -> dict[str, float]:
    """Each metric's mean over the suites to which it applies."""
    values = defaultdict(list)
    for score in scores:
        for name, metric in score.metrics.items():
            if metric.applies:
                values[name].append(metric.value)
    return {name: fmean(own) for name, own in values.items()}
