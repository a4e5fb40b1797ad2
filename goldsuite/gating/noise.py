"""How far a figure may move by luck, taken from the baseline alone.

If the judged runs counted too, a few that collapse would widen the noise and so excuse themselves.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum, sqrt

import numpy as np

from goldsuite.model.case_scores import CaseScore, summed_counts
from goldsuite.model.cases import Status
from goldsuite.model.scores import SuiteScore
from goldsuite.statistics.noise import allowance, deviation

_STEP = 1e-3


@dataclass(frozen=True)
class Noise:
    """Each method gives the largest change for the worse that may be luck.

    A baseline of one run shows no noise. Against several runs it gets a bound instead: what there
    would be if each of its faults had fallen at random.
    """

    baseline: SuiteScore
    runs: int
    """How many are judged."""
    significance: float | None = None

    @property
    def is_bound(self) -> bool:
        return self.baseline.run_count == 1 < self.runs

    def _allowance(self, deviation: float) -> float:
        return allowance(deviation, self.baseline.run_count, self.runs, self.significance)

    def of_penalty(self) -> float:
        if self.is_bound:
            answered = (c for c in self.baseline.cases if c.penalty and c.status is Status.ANSWERED)
            squares = (found.penalty**2 for case in answered for found in case.divergences)
            return self._allowance(sqrt(fsum(squares)))
        return self._of_sum(lambda run: run.penalty)

    def of_metric(self, name: str) -> float:
        """Near the baseline's counts, a metric moves as a weighted sum of them does."""
        metric = self.baseline.metrics[name]
        if self.is_bound:
            variance = metric.value * (1 - metric.value) if metric.is_share else metric.value**2
            return self._allowance(sqrt(variance / len(self.baseline.cases)))
        if not any(case.runs for case in self.baseline.cases):
            return 0
        slopes = self._slopes(name)
        return self._of_sum(lambda run: float(np.dot(slopes, run.counts)))

    def of_recall(self, recall: float, among: int, misses: Sequence[Sequence[int]]) -> float:
        """For a label that occurs so often. `misses` has each case's, in each run."""
        if self.is_bound:
            return self._allowance(sqrt(recall * (1 - recall) / among))
        return self._allowance(deviation(misses)) / among if self.baseline.run_count > 1 else 0

    def _of_sum(self, value: Callable[[CaseScore], float]) -> float:
        varying = (case.runs for case in self.baseline.cases if case.runs)
        return self._allowance(deviation([[value(run) for run in runs] for runs in varying]))

    def _slopes(self, name: str) -> list[float]:
        task = self.baseline.task
        sums = dict(zip(task.counts, summed_counts(self.baseline.cases), strict=True))

        def value(counts: dict[str, float]) -> float:
            metric = task.metrics(counts).get(name)
            return metric.value if metric else 0

        here = value(sums)
        return [(value(sums | {key: sums[key] + _STEP}) - here) / _STEP for key in sums]
