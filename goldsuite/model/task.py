"""What a task supplies, so that scoring, diff, gate and reports need no branch for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from msgspec import Struct

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case, Outcome, Record
from goldsuite.model.divergences import Comparison, Divergence, Kind
from goldsuite.model.errors import InputError
from goldsuite.model.metrics import Metric
from goldsuite.model.text import squeezed
from goldsuite.model.views import Figure, Table


class Unrecorded(Exception):
    """Today's settings need something that a version did not record, so it lacks the case."""


class Container(Struct, frozen=True):
    """What makes a valid file out of outputs laid end to end."""

    suffix: str
    head: str = ""
    tail: str = ""


class Task(ABC):
    """One kind of system under test. Outputs and goldens reach it as record bodies.

    Where a method takes several cases, the system merged them and `output` answers them all.
    """

    name: ClassVar[str]
    kinds: ClassVar[Mapping[str, Kind]]
    traits: ClassVar[tuple[str, ...]] = ()
    """The keys that a rule's `gold` and `test` can match."""
    label_name: ClassVar[str] = "label"
    """What a divergence's labels are called in reports."""
    label_groups: ClassVar[tuple[str, ...]] = ()
    """The groups of kinds that reports break down by label."""
    default_output: ClassVar[str] = "jsonl"
    """The format that a command answers in unless its settings say."""
    has_golden: ClassVar[bool] = True
    resegments: ClassVar[bool] = False
    """Whether a system may split and merge cases."""
    converses: ClassVar[bool] = False
    """Whether a case takes several calls to the system, each depending on the one before."""
    option_names: ClassVar[tuple[str, ...]] = ()
    """The keys of a suite's settings that belong to the task."""
    snapshot: bool = False
    """Whether its suite is a snapshot, in which every change of an output must diverge."""

    @classmethod
    def configured(cls, options: Mapping[str, Any], root: Path) -> Self:
        """The task as one suite sets it up. Raises pydantic's `ValidationError`."""
        return cls()

    def inputs(self) -> list[Path]:
        """The files that its options name, which no report may replace."""
        return []

    def corpus(self, path: Path | None, encoding: str | None) -> Iterable[Record]:
        """The cases of a task that has no golden."""
        raise NotImplementedError

    def converse(self, case: Case, function: Callable[..., Any]) -> Outcome:
        """Put a case to a Python system's function, which may raise `CallFailed`."""
        raise NotImplementedError

    @abstractmethod
    def compare(
        self, cases: Sequence[Case], output: str, ignore_features: frozenset[str]
    ) -> list[Comparison]:
        """One comparison for each case. Raises `InputError` if either side is malformed.

        It may also raise `Unrecorded`.
        """

    @abstractmethod
    def unanswered(self, case: Case) -> Comparison:
        """The `no-output` of a case. Raises `InputError` if its golden is malformed."""

    @abstractmethod
    def metrics(self, counts: Sequence[int], /) -> dict[str, Metric]:
        """The metrics, from the sum of the cases' counts."""

    @abstractmethod
    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        """The golden and the output of `cases[index]`, with the divergences marked.

        Either is None where there is none: `output` is empty for a case with no answer.
        """

    @abstractmethod
    def keep(self, case: Case, output: str) -> str:
        """An output as it is recorded: under the case's id, ending in a line feed.

        Raises `InputError` if the output is malformed.
        """

    def container(self, output: str) -> Container:
        """The kind of file that holds outputs like this one."""
        return Container(".jsonl")

    def characters(self, text: str, body: str) -> str:
        """What a record pairs by when ids and texts do not settle it."""
        return squeezed(text)

    def stand_in(self, text: str) -> Case:
        """A case to absorb the part of a merged output whose own case has left the golden."""
        raise NotImplementedError

    def tokens(self, case: Case) -> str:
        """The golden's tokens as CoNLL-U with no annotation, for `input = "conllu"`."""
        raise InputError(
            f'input = "conllu" does not apply to the {self.name} task',
            'Use input = "text" or input = "jsonl".',
        )

    def describe(self, divergence: Divergence) -> tuple[str, str]:
        """The golden and the test side of a divergence, in a few words each."""
        return divergence.gold or "", divergence.test or ""

    def glossary(self) -> dict[str, str]:
        """What its metrics and kinds mean, where their names do not say."""
        return {}

    def tables(self, cases: Sequence[CaseScore]) -> list[Table]:
        """The task's own breakdowns of one version."""
        return []

    def diff_tables(self, old: Sequence[CaseScore], new: Sequence[CaseScore]) -> list[Table]:
        """The task's own breakdowns of a change. `old` and `new` hold the same cases."""
        return []

    def shortfalls(
        self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]
    ) -> Iterator[tuple[str, tuple[str, ...]]]:
        """(reason, case ids) where a version tests less than it should. Each fails the gate."""
        return iter(())

    def labels(self, case: Case) -> Iterable[tuple[str, str]]:
        """Each label in a case's golden, as often as it occurs, after its sort.

        `("intent", "PlayMusic")` is one. The gate watches their recall, through `Kind.misses`.
        """
        return ()

    def lint(self, cases: Iterable[Case]) -> Iterator[tuple[str, str]]:
        """(case id, problem) for what is well-formed but would make a score meaningless."""
        return iter(())
