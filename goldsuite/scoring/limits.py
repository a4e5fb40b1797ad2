"""The gate's limits against a baseline, and the cases that they are applied to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.diffs import Breach, SuiteDiff, blame
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import SuiteScore, total
from goldsuite.scoring import differ, drops, runs, welch
from goldsuite.suites.settings import Limits

_NOTABLE_DROP = 0.2
_MOST_LABELS = 5


def newly_answered(diff: SuiteDiff) -> list[CaseScore]:
    """The cases that have an output now, and had none in any run of the baseline."""
    return [case.new for case in diff.cases if case.old.failure_rate == 1 > case.new.failure_rate]


@dataclass(frozen=True)
class Limited:
    """Both versions on the cases that count towards the limits."""

    gate: Limits
    old: SuiteScore
    new: SuiteScore

    @classmethod
    def of(cls, gate: Limits, diff: SuiteDiff, waived: set[str]) -> "Limited":
        """A baseline's outage buys no credit. A waiver forgives a rise, and takes no gain away."""
        left_out = {case.id for case in newly_answered(diff)}
        old, new = [], []
        for was, now in zip(diff.old.cases, diff.new.cases, strict=True):
            if was.runs and was.failure_rate > now.failure_rate:
                was = runs.without_failures(was)
                now = runs.without_failures(now)
            forgiven = now.id in waived and now.penalty >= was.penalty
            if not forgiven and now.id not in left_out:
                old.append(was)
                new.append(now)
        return cls(gate, diff.old.only(old), diff.new.only(new))

    @property
    def delta(self) -> float:
        return total([self.new.penalty, -self.old.penalty])

    @cached_property
    def _label_drops(self) -> list[drops.LabelDrop]:
        return drops.of_labels(self.old, self.new)

    def penalty_breaches(self) -> Iterator[Breach]:
        """Of `max_delta` and `max_broken`."""
        gate = self.gate
        changed = differ.changed_cases(self.old, self.new)
        if self.delta > gate.max_delta:
            change = round(self.delta, 3)
            reason = f"the penalty changed by {change:+,}, over max_delta = {gate.max_delta:g}"
            worse = tuple(case.id for case in changed if case.delta > 0)
            level = gate.significance
            if level is None and (self.old.varies or self.new.varies):
                level = welch.LEVEL
            if level is None:
                yield Breach(reason, worse)
            elif (p_value := differ.significance(self.old, self.new, changed).p_value) < level:
                yield Breach(f"{reason} (p = {p_value:.2g})", worse)
        broken = [case.id for case in changed if case.broken]
        if gate.max_broken is not None and len(broken) > gate.max_broken:
            yield from blame(broken, f"broken, over max_broken = {gate.max_broken}")

    def drop_breaches(self) -> Iterator[Breach]:
        """Of `max_drop` and `max_label_drop`."""
        fallen = drops.of_metrics(self.old, self.new)
        for name, most in self.gate.max_drop.items():
            if name in fallen and fallen[name].size > most:
                yield Breach(f"{fallen[name]}, over max_drop = {most:g}")
        if (limit := self.gate.max_label_drop) is None:
            return
        over = self._labels_over(limit)
        for drop in over[:_MOST_LABELS]:
            cases = drops.cases_missing(drop.label, self.old, self.new)
            yield Breach(f"{drop}, over max_label_drop = {limit:g}", tuple(cases))
        if rest := [drop.label[1] for drop in over[_MOST_LABELS:]]:
            yield Breach(f"{counted(len(rest), 'more label')} over max_label_drop: {some(rest)}")

    def warnings(self) -> Iterator[str]:
        """What got worse behind the total, whatever the limits are."""
        fallen = drops.of_metrics(self.old, self.new)
        if fallen and self.delta <= 0:
            furthest = sorted(fallen.values(), key=lambda drop: -drop.size)
            penalty = "fell" if self.delta else "is the same"
            yield f"the penalty {penalty}, but {', '.join(map(str, furthest))}"
        for name in self.gate.max_drop:
            if name in self.old.metrics and not self.old.metrics[name].applies:
                yield f"{name} has a max_drop, but there is nothing to measure it on"
        lost = [drop for drop in self._label_drops if drop.new == 0]
        for sort in dict.fromkeys(drop.label[0] for drop in lost):
            names = [drop.label[1] for drop in lost if drop.label[0] == sort]
            yield f"{counted(len(names), sort)} never right any more: {some(names, 20)}"
        if self.gate.max_label_drop is None:
            notable = [drop for drop in self._labels_over(_NOTABLE_DROP) if drop.new]
            yield from map(str, notable[:_MOST_LABELS])

    def _labels_over(self, limit: float) -> Sequence[drops.LabelDrop]:
        common = (drop for drop in self._label_drops if drop.cases >= drops.FEWEST_CASES)
        return [drop for drop in common if round(drop.size - limit, 7) > 0]
