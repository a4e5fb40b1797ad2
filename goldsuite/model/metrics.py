"""Figures that rules never touch."""

from typing import TYPE_CHECKING, ClassVar, Self

from msgspec import Struct


class Metric(Struct, frozen=True):
    """Its fields are what JSON reports; `value` is what a gate limits."""

    is_share: ClassVar[bool] = True
    """Whether `value` lies between 0 and 1, and is shown in per cent."""
    lower_is_better: ClassVar[bool] = False

    if TYPE_CHECKING:  # A subclass has it as a property or as a field.

        @property
        def value(self) -> float: ...

    @property
    def detail(self) -> str:
        """The counts behind the value, in a few words."""
        raise NotImplementedError

    @property
    def applies(self) -> bool:
        """Whether the figure means anything for these files."""
        return True

    @property
    def is_telling(self) -> bool:
        """Whether it is worth showing to people: it applies, and repeats no other metric."""
        return self.applies


class F1(Metric, frozen=True):
    """F1 = 2 * correct / (gold + system), which is accuracy where gold equals system."""

    correct: float
    gold: float
    system: float
    f1: float

    @classmethod
    def of(cls, correct: float, gold: float, system: float) -> Self:
        return cls(correct, gold, system, 2 * correct / (gold + system) if gold + system else 0.0)

    @property
    def value(self) -> float:
        return self.f1

    @property
    def detail(self) -> str:
        given = "" if self.system == self.gold else f", {round(self.system, 1):,} given"
        return f"{round(self.correct, 1):,} of {self.gold:,}{given}"

    @property
    def applies(self) -> bool:
        return self.gold + self.system > 0


class Mean(Metric, frozen=True):
    """The mean of a figure that each case has."""

    value: float
    cases: float

    @classmethod
    def of(cls, summed: float, cases: float) -> Self:
        return cls(summed / cases if cases else 0.0, cases)

    @property
    def detail(self) -> str:
        return f"the mean of {round(self.cases, 1):,}"

    @property
    def applies(self) -> bool:
        return self.cases > 0
