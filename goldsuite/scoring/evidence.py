"""The goldens and outputs behind a score, fetched from spools for the cases that are shown."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from msgspec.structs import replace

from goldsuite.model.batches import Batch
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case, Status
from goldsuite.model.task import Task
from goldsuite.model.views import Figure, Remark
from goldsuite.scoring.answers import Answers, CaseSpan
from goldsuite.suites.cases import Cases

_LACKING = {Status.NOT_RUN: "not run", Status.ABSENT: "not in this version"}


def with_chosen(batch: Batch, indices: Sequence[int | None], chosen: Mapping[int, str]) -> Batch:
    """A batch of the cases at `indices`, with the alternatives that were chosen for them."""
    if not chosen:
        return batch
    rows = enumerate(indices)
    own = {row: chosen[index] for row, index in rows if index is not None and index in chosen}
    return batch.with_goldens(own)


@dataclass(frozen=True)
class Spooled:
    """The `Evidence` of one run."""

    task: Task
    cases: Cases
    answers: Answers
    chosen: Mapping[int, str] = field(default_factory=dict)
    """By a case's index, the alternative that it was scored against in place of its golden."""

    def case(self, case: CaseScore) -> Case:
        return self.case_at(case.index)

    def case_at(self, index: int) -> Case:
        """Any case of the suite, selected or not."""
        case = self.cases[index]
        return replace(case, golden=self.chosen[index]) if index in self.chosen else case

    def bodies(self, case: CaseScore) -> tuple[str, str]:
        output = self.answers.output(self._block_of(case)) if case.status is Status.ANSWERED else ""
        return self.case(case).golden, output

    def stages(self, case: CaseScore) -> dict[str, str]:
        return self.answers.stages.get(case.index, {})

    def covered(self, case: CaseScore) -> tuple[Sequence[Case], int]:
        block = self._block_of(case)
        if block.stop == block.first + 1 and not (block.before or block.after):
            return [self.case(case)], 0
        batch, indices = self.answers.batch([block], self.cases, self.task)
        return with_chosen(batch, indices, self.chosen).cases(0), indices.index(case.index)

    def batches(self, cases: Sequence[CaseScore]) -> Iterator[tuple[Batch, list[int | None]]]:
        wanted = {case.index for case in cases}
        if not wanted:
            return
        near = self.answers.blocks[self._place(min(wanted)) : self._place(max(wanted)) + 1]
        blocks = [own for own in near if not wanted.isdisjoint(range(own.first, own.stop))]
        size = self.answers.batch_size(self.cases)
        for start in range(0, len(blocks), size):
            batch, indices = self.answers.batch(blocks[start : start + size], self.cases, self.task)
            batch = with_chosen(batch, indices, self.chosen)
            yield batch, [index if index in wanted else None for index in indices]

    def figures(self, case: CaseScore) -> tuple[Figure | None, Figure]:
        covered, index = self.covered(case)
        gold, test = self.task.figures(covered, index, self.bodies(case)[1], case.divergences)
        lacking = _LACKING.get(case.status, "no output")
        return gold, test or Remark(f"{lacking}: {case.reason}" if case.reason else lacking)

    def _block_of(self, case: CaseScore) -> CaseSpan:
        return self.answers.blocks[self._place(case.index)]

    def _place(self, index: int) -> int:
        """Of the block that has a case."""
        blocks = self.answers.blocks
        if index < len(blocks) and blocks[index].first == index:  # Nothing before it was merged.
            return index
        return bisect_right(blocks, index, key=attrgetter("first")) - 1
