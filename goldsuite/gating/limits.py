"""The gate's limits against a baseline, and the cases that they are applied to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from goldsuite.gating import drops
from goldsuite.gating.noise import Noise
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.diffs import Breach, CaseDiff, SuiteDiff, blame
from goldsuite.model.errors import counted, some
from goldsuite.model.scores import SuiteScore, total
from goldsuite.scoring import differ, runs
from goldsuite.statistics import resampling
from goldsuite.suites.settings import Limits

_MANY = 5
"""So many cases that moved each way suggest a system that was retrained or samples."""
_LEVEL = 0.05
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
        """No credit comes of a baseline's outage, or of goldens written along with the system.

        A waiver forgives a rise, and takes no gain away.
        """
        left_out = {case.id for case in newly_answered(diff)}
        left_out.update(case.id for case in diff.cases if case.accepted)
        added = set(diff.tests.added) - left_out
        if sum(case.delta for case in diff.cases if case.id in added) < 0:
            left_out |= added
        old, new = [], []
        for was, now in zip(diff.old.cases, diff.new.cases, strict=True):
            if was.runs and was.failure_rate:
                if now.failure_rate <= was.failure_rate:
                    now = runs.without_failures(now)
                was = runs.without_failures(was)
            forgiven = now.id in waived and now.penalty >= was.penalty
            if not forgiven and now.id not in left_out:
                old.append(was)
                new.append(now)
        return cls(gate, diff.old.only(old), diff.new.only(new))

    @property
    def delta(self) -> float:
        return total([self.new.penalty, -self.old.penalty])

    @cached_property
    def _misses(self) -> drops.LabelMisses:
        return drops.LabelMisses(self.old, self.new)

    @cached_property
    def _changed(self) -> list[CaseDiff]:
        return differ.changed_cases(self.old, self.new)

    @cached_property
    def _noise(self) -> Noise:
        return Noise(self.old, self.new.run_count, self.gate.significance)

    @cached_property
    def _at_best(self) -> "Limited | None":
        """Against a baseline of one run, each case in the best of its runs.

        What is worse even then is no luck, so a system that does not vary gains nothing by runs.
        """
        if not self._noise.is_bound:
            return None
        best = [min(case.each_run, key=lambda run: run.penalty) for case in self.new.cases]
        return Limited(self.gate, self.old, replace(self.new, cases=best, run_count=1))

    def penalty_breaches(self) -> Iterator[Breach]:
        """Of `max_delta` and `max_broken`."""
        if reason := self._rise():
            yield Breach(reason, tuple(case.id for case in self._changed if case.delta > 0))
        broken = [case.id for case in self._changed if case.broken]
        if self.gate.max_broken is not None and len(broken) > self.gate.max_broken:
            yield from blame(broken, f"broken, over max_broken = {self.gate.max_broken}")

    def _rise(self) -> str | None:
        """Why the penalty's change fails, if it does."""
        gate = self.gate
        if self.delta <= gate.max_delta:
            return None
        change = round(self.delta, 3)
        reason = f"the penalty changed by {change:+,}, over max_delta = {gate.max_delta:g}"
        if self._at_best and self._at_best._rise():
            return reason
        if self.old.varies or self._noise.is_bound:
            luck = self._noise.of_penalty()
            is_beyond = self.delta > luck
            return f"{reason} and the {luck:,.1f} that may be luck" if is_beyond else None
        if gate.significance is None:
            return reason
        p_value = self._p_over_cases()
        return f"{reason} (p = {p_value:.2g})" if p_value < gate.significance else None

    def _p_over_cases(self) -> float:
        return resampling.p_value([case.delta for case in self._changed])

    def notes(self) -> Iterator[str]:
        """What decided on the penalty, where that is more than `max_delta`."""
        baseline = self.old.version
        if self.old.varies:
            yield (
                f"The {self.old.run_count} runs of {baseline} decide what may be luck: "
                f"a rise of up to {self._noise.of_penalty():,.1f}"
            )
        elif self._noise.is_bound and self.new.varies:
            yield (
                f"{baseline} has one run, so a rise of up to {self._noise.of_penalty():,.1f} is "
                "taken for luck; a baseline recorded with --repeat 5 can show less"
            )
        elif self.old.run_count == 1 and self._looks_retrained():
            yield (
                "Many cases moved both ways, and the rise is not significant: a retrained or "
                "sampled system needs its baseline recorded once with --repeat 5"
            )

    def _looks_retrained(self) -> bool:
        worse = sum(case.delta > 0 for case in self._changed)
        better = sum(case.delta < 0 for case in self._changed)
        return min(worse, better) >= _MANY and bool(self._rise()) and self._p_over_cases() >= _LEVEL

    def drop_breaches(self) -> Iterator[Breach]:
        """Of `max_drop` and `max_label_drop`."""
        for drop in self.metrics_over():
            yield Breach(f"{drop}, over max_drop = {self.gate.max_drop[drop.name]:g}")
        if (limit := self.gate.max_label_drop) is None:
            return
        over = self._labels_over(limit)
        for drop in over[:_MOST_LABELS]:
            cases = self._misses.cases(drop.label)
            yield Breach(f"{drop}, over max_label_drop = {limit:g}", tuple(cases))
        if rest := [drop.label[1] for drop in over[_MOST_LABELS:]]:
            yield Breach(f"{counted(len(rest), 'more label')} over max_label_drop: {some(rest)}")

    def metrics_over(self) -> Iterator[drops.Drop]:
        """Those that got worse by more than their `max_drop`, and more than may be luck."""
        fallen = drops.of_metrics(self.old, self.new)
        at_best = {drop.name for drop in self._at_best.metrics_over()} if self._at_best else ()
        for name, most in self.gate.max_drop.items():
            if name not in fallen or fallen[name].size <= most:
                continue
            if name in at_best or fallen[name].size > self._noise.of_metric(name):
                yield fallen[name]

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
        lost = [drop for drop in self._misses.drops if drop.new == 0]
        for sort in dict.fromkeys(drop.label[0] for drop in lost):
            names = [drop.label[1] for drop in lost if drop.label[0] == sort]
            yield f"{counted(len(names), sort)} never right any more: {some(names, 20)}"
        if self.gate.max_label_drop is None:
            notable = [drop for drop in self._labels_over(_NOTABLE_DROP) if drop.new]
            yield from map(str, notable[:_MOST_LABELS])

    def _labels_over(self, limit: float) -> Sequence[drops.LabelDrop]:
        at_best = {d.label for d in self._at_best._labels_over(limit)} if self._at_best else ()
        return [
            drop
            for drop in self._misses.drops
            if drop.cases >= drops.FEWEST_CASES and round(drop.size - limit, 7) > 0
            if drop.label in at_best or drop.size > self._luck_of(drop)
        ]

    def _luck_of(self, drop: drops.LabelDrop) -> float:
        misses = self._misses.in_baseline(drop.label)
        return self._noise.of_recall(drop.old, drop.occurrences, misses)
