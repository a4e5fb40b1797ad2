"""The goldens and outputs behind a score, fetched from spools for the cases that are shown."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case, Status
from goldsuite.model.task import Task
from goldsuite.model.views import Figure, Remark
from goldsuite.scoring.answers import Answers, CaseSpan
from goldsuite.suites.cases import Cases

_LACKING = {Status.NOT_RUN: "not run", Status.ABSENT: "not in this version"}


@dataclass(frozen=True)
class Spooled:
    """The `Evidence` of one run."""

    task: Task
    cases: Cases
    answers: Answers

    def case(self, case: CaseScore) -> Case:
        return self.cases[case.index]

    def case_at(self, index: int) -> Case:
        """Any case of the suite, selected or not."""
        return self.cases[index]

    def bodies(self, case: CaseScore) -> tuple[str, str]:
        output = self.answers.output(self._block_of(case)) if case.status is Status.ANSWERED else ""
        return self.cases[case.index].golden, output

    def covered(self, case: CaseScore) -> tuple[Sequence[Case], int]:
        block = self._block_of(case)
        if block.stop == block.first + 1 and not (block.before or block.after):
            return [self.case(case)], 0
        batch, indices = self.answers.batch([block], self.cases, self.task)
        return batch.cases(0), indices.index(case.index)

    def figures(self, case: CaseScore) -> tuple[Figure | None, Figure]:
        covered, index = self.covered(case)
        gold, test = self.task.figures(covered, index, self.bodies(case)[1], case.divergences)
        lacking = _LACKING.get(case.status, "no output")
        return gold, test or Remark(f"{lacking}: {case.reason}" if case.reason else lacking)

    def _block_of(self, case: CaseScore) -> CaseSpan:
        blocks = self.answers.blocks
        return blocks[bisect_right(blocks, case.index, key=attrgetter("first")) - 1]
