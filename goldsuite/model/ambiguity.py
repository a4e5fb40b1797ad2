"""The metric of systems that give a case several readings."""

from typing import ClassVar

from goldsuite.model.metrics import Mean


class Ambiguity(Mean, frozen=True):
    """The mean number of readings, among the cases that have any."""

    is_share: ClassVar[bool] = False
    lower_is_better: ClassVar[bool] = True
