"""The stage of a pipeline at which each case first goes wrong, or first changes."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from goldsuite.model.case_scores import CaseScore, Versions
from goldsuite.model.cases import Case, Status
from goldsuite.model.scores import SuiteScore
from goldsuite.model.slices import CaseSlice
from goldsuite.model.stages import at_stage, failed_stage, first_difference

STAGE = "stage"


class FirstStages:
    """Of one version against the golden, or of two against each other."""

    def __init__(self, scores: Sequence[SuiteScore]) -> None:
        self._scores = scores

    @cached_property
    def names(self) -> list[str]:
        """The system's stages, in order. Empty if it has none."""
        last = self._scores[-1]
        answered = next((case for case in last.cases if case.status is Status.ANSWERED), None)
        return list(_gists(last, answered)) if answered else []

    def of(self, versions: Versions) -> str | None:
        """None for a case in which no stage differs."""
        if not self.names:
            return None
        for case in reversed(versions):
            if case.status is not Status.ANSWERED:
                return failed_stage(case.reason)
        if len(versions) == 2:
            old, new = map(_gists, self._scores, versions)
            if old:
                return first_difference(old, new)
        return self._first_wrong(versions[-1])

    def _first_wrong(self, case: CaseScore) -> str | None:
        places = [divergence.at for divergence in case.divergences if not divergence.ignored]
        if not places:
            return None
        task = self._scores[-1].task
        if not task.stages:  # Its golden holds only the last, which shows no change before that.
            return None if task.snapshot else self.names[-1]
        own = (n for n in self.names if any(at.startswith(at_stage(n, "")) for at in places))
        return next(own, places[0].partition(": ")[0])

    def slice(self, no_stage: str) -> CaseSlice:
        cases = zip(*(score.cases for score in self._scores), strict=True)
        by_id = {versions[-1].id: versions for versions in cases}
        known: dict[str, Sequence[str]] = {}

        def rows(case: Case) -> Sequence[str]:
            if case.id not in known:
                versions = by_id[case.id]
                is_same = len(versions) == 2 and not versions[1].differs_from(versions[0])
                known[case.id] = ((None if is_same else self.of(versions)) or no_stage,)
            return known[case.id]

        return CaseSlice(rows, [*self.names, no_stage])


def _gists(score: SuiteScore, case: CaseScore) -> Mapping[str, object]:
    if held := score.task.stages:
        return held.gists(score.evidence.bodies(case)[1])
    return score.evidence.stages(case)
