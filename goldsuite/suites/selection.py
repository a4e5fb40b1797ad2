"""Choosing some of a suite's cases."""

from collections.abc import Sequence
from dataclasses import dataclass

from goldsuite.model.errors import InputError, suggest
from goldsuite.suites.cases import Cases


@dataclass(frozen=True)
class Selection:
    """The cases that a command is about. An empty selection is all of them, and is false."""

    tags: Sequence[str] = ()
    """A case must have one of these."""

    def __bool__(self) -> bool:
        return bool(self.tags)

    def indices(self, cases: Cases) -> list[int]:
        """The places of the chosen cases, in order."""
        wanted = set(self.tags)
        return [i for i, own in enumerate(cases.tags) if not wanted or wanted.intersection(own)]

    def check(self, *suites: Cases) -> None:
        """Raise for a condition that matches nothing, which must not look like a clean result."""
        for tag in self.tags:
            known = {name for cases in suites for own in cases.tags for name in own}
            if tag not in known:
                raise InputError(f"no case has the tag {tag!r}", suggest(tag, known))


ALL = Selection()
