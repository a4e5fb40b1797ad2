"""What a report says about answers that changed, golden or not: where, and from what to what."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from goldsuite.analysis.dimensions import KIND, Row
from goldsuite.analysis.findings import findings
from goldsuite.analysis.findings.findings import Finding
from goldsuite.model.diffs import SuiteDiff
from goldsuite.model.divergences import NO_OUTPUT, Divergence
from goldsuite.model.pairwise import UnlabelledDiff
from goldsuite.model.text import one_line

if TYPE_CHECKING:
    from goldsuite.analysis.summary import Summary

_NONE = "(none)"


class Transition(NamedTuple):
    old: str
    new: str
    kind: str
    times: int


class ChangedShare(NamedTuple):
    """One row of a slice."""

    name: str
    cases: int
    changed: int


class ChangeSummary:
    """Slices and findings go by the old answers, which stand for the golden."""

    def __init__(self, diff: UnlabelledDiff, summarise: Callable[[SuiteDiff], "Summary"]) -> None:
        self.answers = diff.answers
        self.task = diff.new.task
        self._summarise = summarise

    @cached_property
    def against_old(self) -> "Summary | None":
        """None where no old answer has changed."""
        has_any = any(change.old.answer for change in self.answers.order)
        return self._summarise(self.answers.against_old()) if has_any else None

    @cached_property
    def transitions(self) -> list[Transition]:
        """The commonest first."""
        found = (d for change in self.answers.order for d in change.divergences)
        counts = Counter((*self._labels(d), d.kind) for d in found)
        rows = [Transition(*sort, times) for sort, times in counts.items()]
        return sorted(rows, key=lambda row: (-row.times, row))

    def _labels(self, found: Divergence) -> tuple[str, str]:
        is_of_labels = self.task.kinds[found.kind].group in self.task.wording.label_groups
        if is_of_labels and (found.gold_label or found.test_label):
            return found.gold_label or _NONE, found.test_label or _NONE
        return self.sides(found)

    def sides(self, found: Divergence) -> tuple[str, str]:
        """What the old and the new answer have, in a few words each."""
        if found.kind == NO_OUTPUT:
            return found.gold or _NONE, found.test or _NONE
        old, new = self.task.wording.describe(found)
        return one_line(old) or _NONE, one_line(new) or _NONE

    @cached_property
    def findings(self) -> list[Finding]:
        """A kind alone says nothing: the old answers have none of any, by definition."""
        diff = self.against_old and self.against_old.diff
        return findings.of(diff, [Row(KIND, kind) for kind in self.task.kinds]) if diff else []

    def slices(self, names: Sequence[str]) -> dict[str, list[ChangedShare]]:
        if not (names and (summary := self.against_old)):
            return {}
        found = {}
        for name, rows in summary.slices(names).items():
            changed = summary.breakdown(summary.dimensions.named(name) or name)
            found[name] = [
                ChangedShare(row, own.new.cases, changed.size(row)) for row, own in rows.items()
            ]
        return found
