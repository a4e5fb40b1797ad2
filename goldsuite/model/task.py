"""What a task supplies, so that scoring, diff, gate and reports need no branch for it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from goldsuite.model.abilities import (
    TaskChecks,
    TaskGrading,
    TaskInputs,
    TaskJudging,
    TaskOutputs,
    TaskStages,
    TaskWording,
)
from goldsuite.model.case_scores import CaseScore, Runs
from goldsuite.model.cases import Case, Record
from goldsuite.model.divergences import Comparison, Divergence, Kind
from goldsuite.model.errors import ExpressionTimeout, InputError
from goldsuite.model.metrics import Metric
from goldsuite.model.shrinking import TaskShrinking
from goldsuite.model.slices import Slicing
from goldsuite.model.views import Figure, Note, Plain, Table

if TYPE_CHECKING:  # It brings numpy.
    from goldsuite.model.batches import Batch, Comparisons


class Unrecorded(Exception):
    """Today's settings need something that a version did not record, so it lacks the case."""


@dataclass(frozen=True)
class Binding:
    """What a task knows of the suite that it serves."""

    snapshot: bool = False
    has_golden: bool = False
    root: Path = Path()
    """Where its system runs, which may be a worktree with other files."""
    formats: Sequence[Any] = ()
    """Those that the golden has a file in."""
    cases: Iterable[Case] = ()
    """The whole golden, before any selection. It can be gone through again."""
    limited: frozenset[str] = frozenset()
    """The metrics that its gate has a limit on."""
    kept_columns: Sequence[str] = ()
    """Those of the golden that its system is given with the tokens."""


class Task(ABC):
    """One kind of system under test. Outputs and goldens reach it as record bodies.

    A task needs `name`, `kinds`, `counts`, `metrics` and a way to compare: `compare_batch`, or
    `compare` and `unanswered` if it goes case by case. The rest has defaults. It never changes
    once it is configured, and its methods give the same result for the same arguments. Where one
    takes several cases, the system merged them and `output` answers them all.
    """

    name: ClassVar[str]
    kinds: ClassVar[Mapping[str, Kind]]
    """Every kind of divergence that it finds, `no-output` included, in the order of reports."""
    counts: Sequence[str]
    """The names of what it counts in each case. Counts may be fractions."""
    traits: ClassVar[tuple[str, ...]] = ()
    """The keys that a rule's `gold` and `test` can match."""
    exact_text: ClassVar[bool] = False
    """Whether texts that differ only in white space are different cases."""
    option_names: ClassVar[tuple[str, ...]] = ()
    """The keys of a suite's settings that belong to the task."""
    slicing: ClassVar[Slicing] = Slicing()
    """What `--by` and findings can cut its cases up by, besides tags and metadata."""
    binding: Binding = Binding()

    @classmethod
    def configured(cls, options: Mapping[str, Any], root: Path) -> Self:
        """The task as one suite sets it up. Raises pydantic's `ValidationError`."""
        return cls()

    def bind(self, **known: Any) -> Self:
        """A copy that knows more of its `Binding`. What it has cached is worked out anew."""
        task = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                del vars(task)[name]
        vars(task)["binding"] = replace(self.binding, **known)
        return task

    @property
    def snapshot(self) -> bool:
        """Whether its suite is a snapshot, in which every change of an output must diverge."""
        return self.binding.snapshot

    def compare(
        self, cases: Sequence[Case], output: str, ignore_features: frozenset[str]
    ) -> list[Comparison]:
        """One comparison for each case. Raises `InputError` if either side is malformed.

        It may also raise `Unrecorded`.
        """
        raise NotImplementedError

    def unanswered(self, case: Case) -> Comparison:
        """The `no-output` of a case. Raises `InputError` if its golden is malformed."""
        raise NotImplementedError

    def compare_batch(self, batch: "Batch", ignore_features: frozenset[str]) -> "Comparisons":
        """What is found in many cases, answered or not. Raises if a golden is malformed.

        Nothing else is ever called to compare. This one goes case by case.
        """
        from goldsuite.model.batches import Comparisons

        found: list[Comparison] = []
        failures: dict[int, Exception] = {}
        for number, output in enumerate(batch.outputs):
            cases = batch.cases(number)
            if output is not None:
                try:
                    found += self.compare(cases, output.decode(), ignore_features)
                    continue
                except (InputError, Unrecorded) as error:
                    failures |= dict.fromkeys(batch.rows(number), error)
                except ExpressionTimeout as error:
                    error.row = batch.bounds[number]
                    raise
            found += map(self.unanswered, cases)
        comparisons = Comparisons.of(found, self.counts)
        comparisons.failures = failures
        return comparisons

    @abstractmethod
    def metrics(self, counts: Mapping[str, float], /) -> dict[str, Metric]:
        """The metrics, from the sums of any cases' counts. Every name in `counts` is there."""

    def joint_counts(self, cases: Sequence[CaseScore]) -> Mapping[str, float]:
        """In one run, the counts that several cases decide together. They replace the sums."""
        return {}

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        """The golden and the output of `cases[index]`, with the divergences marked.

        Either is None where there is none: `output` is empty for a case with no answer.
        """
        return Plain(cases[index].golden.strip()), Plain(output.strip()) if output else None

    def tables(self, runs: Runs) -> list[Table]:
        """The task's own breakdowns of one version."""
        return []

    def diff_tables(self, old: Runs, new: Runs) -> list[Table]:
        """The task's own breakdowns of a change. `old` and `new` hold the same cases."""
        return []

    def remarks(self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]) -> list[Note]:
        """What a report says first about a version or, with `old`, a change of the same cases."""
        return []

    def labels(self, case: Case) -> Iterable[tuple[str, str]]:
        """Each label in a case's golden, as often as it occurs, after its sort.

        `("intent", "PlayMusic")` is one. The gate watches their recall, through `Kind.misses`.
        """
        return ()

    def illustrated(self, case: Case) -> Iterable[str]:
        """The rules that a case's golden is an example of, besides those that its tags name."""
        return (label for _, label in self.labels(case))

    @cached_property
    def inputs(self) -> TaskInputs:
        if self.exact_text:
            return TaskInputs(spelling=str, typed=lambda line: Record(None, line, ""))
        return TaskInputs()

    @cached_property
    def outputs(self) -> TaskOutputs:
        def keep(case: Case, output: str) -> str:
            if case.golden:
                compared(self, [case], output)
            return output

        return TaskOutputs(keep)

    @cached_property
    def wording(self) -> TaskWording:
        return TaskWording()

    @cached_property
    def checks(self) -> TaskChecks:
        return TaskChecks()

    @cached_property
    def grading(self) -> TaskGrading | None:
        return None

    @cached_property
    def judging(self) -> TaskJudging:
        return TaskJudging()

    @cached_property
    def stages(self) -> TaskStages | None:
        return None

    @cached_property
    def shrinking(self) -> TaskShrinking | None:
        return None


def compared(
    task: Task,
    cases: Sequence[Case],
    output: str | None,
    ignore_features: frozenset[str] = frozenset(),
) -> list[Comparison]:
    """One output, or the lack of one, against its cases. Raises if either side is malformed."""
    from goldsuite.model.batches import Batch

    found = task.compare_batch(Batch.of([(cases, output)]), ignore_features)
    return list(found.one_by_one(task.traits))
