"""Several versions or suites, ranked by their observations."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    """One suite in one version."""

    name: str
    suite: str
    version: str
    observations: Sequence[float]


@dataclass(frozen=True)
class Contrast:
    """A two-sided Mann-Whitney test of two samples."""

    first: str
    second: str
    u: float
    """The pairs of observations in which the first's is higher, with half a point for a tie."""
    p_value: float
    p_holm: float
    lower: str | None
    """The sample whose observations tend to be lower, if either's do."""


@dataclass(frozen=True)
class MeasureTest:
    """A Kruskal-Wallis test of the samples of one measure, such as a relation's failure rate."""

    name: str
    samples: Sequence[Sample]
    h: float
    p_value: float
    pairs: Sequence[Contrast]


@dataclass(frozen=True)
class Contrasts:
    rankings: Sequence[MeasureTest]
    warnings: Sequence[str] = ()
