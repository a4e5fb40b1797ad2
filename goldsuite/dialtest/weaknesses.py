"""Failures grouped by what would mend them, and how often each strikes when nothing steers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile

from goldsuite.dialtest.rates import FailureRate
from goldsuite.dialtest.variants import VariantTrial

ESTABLISHED = 3
"""How many seeds a weakness must break to be more than an accident."""
_FEWEST = 10
"""A smaller sample measures no rate."""


@dataclass(frozen=True)
class Weakness:
    """A cause, or those aspects of it that fail alike, with the failures that it explains."""

    name: str
    failures: list[VariantTrial]
    sample: Sequence[VariantTrial] = field(default=())
    """The unguided variants with one edit of this sort."""

    @property
    def seeds(self) -> int:
        """How many seeds it breaks."""
        return len({trial.variant.seed.id for trial in self.failures})

    @property
    def example(self) -> VariantTrial:
        """Its shortest failure of the fewest edits."""
        return min(self.failures, key=lambda t: (len(t.variant.parts), len(t.variant.wording.text)))

    @property
    def rate(self) -> FailureRate | None:
        """None where the sample is too small, or met none of the failures that guidance found."""
        rate = _rate(self.sample)
        return rate if rate.failed and rate.tried >= _FEWEST else None

    @property
    def operators(self) -> list[str]:
        return sorted({name for trial in self.failures for name in trial.variant.operators})

    @property
    def words(self) -> Counter[str]:
        """The failures of each word, or other kind of edit."""
        kinds = (dict.fromkeys(edit.kind for edit in t.variant.parts) for t in self.failures)
        return Counter(" + ".join(own) for own in kinds)

    @property
    def mistakes(self) -> Counter[str]:
        return Counter(trial.mistake or "" for trial in self.failures)


def found(trials: Sequence[VariantTrial]) -> list[Weakness]:
    """The weaknesses that the trials show, those that break most seeds first."""
    failures = [trial for trial in trials if trial.failed and not trial.shrunk]
    sampled = _by_cause(_sample(trials))
    of_aspect: dict[tuple[str, str], Weakness] = {}
    for cause, own in _by_cause(failures).items():
        for aspects, weakness in _of_cause(cause, own, sampled[cause]):
            of_aspect |= {(cause, aspect): weakness for aspect in aspects}
    by_name = {weakness.name: weakness for weakness in of_aspect.values()}
    alone = {name: weakness.seeds for name, weakness in by_name.items()}
    for trial in failures:
        if len(_sorts(trial)) == 1:
            continue
        # Mending any one of its edits mends it, so it is no new weakness if one of them is known.
        known = [of_aspect[sort].name for sort in _sorts(trial) if sort in of_aspect]
        together = " with ".join(sorted({cause for cause, _ in _sorts(trial)}))
        name = max(known, key=alone.__getitem__, default=together)
        by_name.setdefault(name, Weakness(name, [])).failures.append(trial)
    return sorted(by_name.values(), key=lambda weakness: (-weakness.seeds, weakness.name))


def _sorts(trial: VariantTrial) -> list[tuple[str, str]]:
    """The cause and the aspect of its edits."""
    return sorted({(edit.cause, edit.aspect) for edit in trial.variant.parts})


def _rate(trials: Iterable[VariantTrial]) -> FailureRate:
    return FailureRate.of(trial.failed for trial in trials)


_ByAspect = defaultdict[str, list[VariantTrial]]


def _by_cause(trials: Iterable[VariantTrial]) -> defaultdict[str, _ByAspect]:
    """Of the trials whose edits are all of one sort."""
    grouped: defaultdict[str, _ByAspect] = defaultdict(lambda: defaultdict(list))
    for trial in trials:
        if len(sorts := _sorts(trial)) == 1:
            ((cause, aspect),) = sorts
            grouped[cause][aspect].append(trial)
    return grouped


def _sample(trials: Iterable[VariantTrial]) -> Iterator[VariantTrial]:
    """Each operator's draws up to the first that was not sent: guidance chose any after it."""
    drawn: defaultdict[str, dict[int, VariantTrial]] = defaultdict(dict)
    for trial in trials:
        if trial.variant.draw is not None:
            drawn[trial.variant.operators[0]][trial.variant.draw] = trial
    for own in drawn.values():
        yield from (own[number] for number in takewhile(own.__contains__, count()))


def _of_cause(
    cause: str, failures: _ByAspect, sampled: _ByAspect
) -> Iterator[tuple[list[str], Weakness]]:
    """Its weaknesses, each with its aspects. They are named only if the cause is split."""
    ranked = sorted({*failures, *sampled}, key=lambda own: (-_rate(sampled[own]).share, own))
    groups = _alike(ranked, sampled)
    for aspects in groups:
        if own := [trial for aspect in aspects for trial in failures[aspect]]:
            failing = [aspect for aspect in sorted(aspects) if aspect and failures[aspect]]
            name = f"{cause} {' or '.join(failing)}".strip() if len(groups) > 1 else cause
            yield aspects, Weakness(name, own, [t for aspect in aspects for t in sampled[aspect]])


def _alike(ranked: list[str], sampled: _ByAspect) -> list[list[str]]:
    """The aspects, worst first, cut wherever those above fail clearly more than those below."""

    def lead(cut: int) -> float:
        above = _rate(trial for aspect in ranked[:cut] for trial in sampled[aspect])
        below = _rate(trial for aspect in ranked[cut:] for trial in sampled[aspect])
        return above.lead_over(below)

    cut = max(range(1, len(ranked)), key=lead, default=0)
    if not cut or lead(cut) <= 0:
        return [ranked]
    return [*_alike(ranked[:cut], sampled), *_alike(ranked[cut:], sampled)]
