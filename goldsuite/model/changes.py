"""What happened to a suite's tests since a baseline, as opposed to what happened to its system."""

from collections.abc import Sequence
from dataclasses import dataclass

from goldsuite.model.divergences import Divergence


@dataclass(frozen=True)
class EditedGolden:
    """A case whose golden is no longer the baseline's."""

    id: str
    text: str
    divergences: Sequence[Divergence]
    """Of today's golden from the old one: `gold` is the old value, and `test` the new."""


@dataclass(frozen=True)
class SuiteChanges:
    """A case whose text changed is both removed and added."""

    added: Sequence[str] = ()
    removed: Sequence[str] = ()
    edited: Sequence[EditedGolden] = ()
    settings: Sequence[str] = ()
    """A sentence for each other change, and for each that is known of but cannot be shown."""

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.edited or self.settings)
