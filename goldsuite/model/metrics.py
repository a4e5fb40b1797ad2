"""Figures that rules never touch."""

from typing import ClassVar, Self

from msgspec import Struct


class Metric(Struct, frozen=True):
    """Its fields are what JSON reports; `value`, from 0 to 1, is what a gate limits."""

    lower_is_better: ClassVar[bool] = False

    @property
    def value(self) -> float:
        raise NotImplementedError

    @property
    def detail(self) -> str:
        """The counts behind the value, in a few words."""
        raise NotImplementedError

    @property
    def applies(self) -> bool:
        """Whether the figure means anything for these files, and so is worth showing."""
        return True


class F1(Metric, frozen=True):
    """F1 = 2 * correct / (gold + system), which is accuracy where gold equals system."""

    correct: int
    gold: int
    system: int
    f1: float

    @classmethod
    def of(cls, correct: int, gold: int, system: int) -> Self:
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
