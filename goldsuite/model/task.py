"""What a task supplies, so that scoring, diff, gate and reports need no branch for it."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from msgspec import Struct

from goldsuite.model.case_scores import CaseScore, Runs
from goldsuite.model.cases import Case, Record
from goldsuite.model.divergences import Comparison, Divergence, Kind
from goldsuite.model.errors import ExpressionTimeout, InputError
from goldsuite.model.metrics import Metric
from goldsuite.model.slices import Slicing
from goldsuite.model.text import squeezed
from goldsuite.model.views import Figure, Note, Plain, Table

if TYPE_CHECKING:  # It brings numpy.
    from goldsuite.model.batches import Batch, Comparisons


class Unrecorded(Exception):
    """Today's settings need something that a version did not record, so it lacks the case."""


class Container(Struct, frozen=True):
    """What makes a valid file out of outputs laid end to end."""

    suffix: str
    head: str = ""
    tail: str = ""


class Task(ABC):
    """One kind of system under test. Outputs and goldens reach it as record bodies.

    A task needs `name`, `kinds`, `counts`, `compare`, `unanswered` and `metrics`; the rest has
    defaults. Its methods do no I/O, and give the same result for the same arguments. Where a
    method takes several cases, the system merged them and `output` answers them all, which
    happens only if the task `resegments`.
    """

    name: ClassVar[str]
    kinds: ClassVar[Mapping[str, Kind]]
    """Every kind of divergence that it finds, `no-output` included, in the order of reports."""
    counts: Sequence[str]
    """The names of what it counts in each case. Counts may be fractions."""
    traits: ClassVar[tuple[str, ...]] = ()
    """The keys that a rule's `gold` and `test` can match."""
    label_name: ClassVar[str] = "label"
    """What a divergence's labels are called in reports."""
    label_groups: ClassVar[tuple[str, ...]] = ()
    """The groups of kinds that reports break down by label."""
    default_output: ClassVar[str] = "jsonl"
    """The format that a command answers in unless its settings say."""
    needs_golden: bool = True
    """If not, a suite that has none takes its cases from `corpus`."""
    pairs_by_id: ClassVar[bool] = False
    """Whether goldens and answers only name their cases, whose texts then come from `corpus`."""
    exact_text: ClassVar[bool] = False
    """Whether texts that differ only in white space are different cases."""
    resegments: ClassVar[bool] = False
    """Whether a system may split and merge cases."""
    option_names: ClassVar[tuple[str, ...]] = ()
    """The keys of a suite's settings that belong to the task."""
    limit_names: ClassVar[tuple[str, ...]] = ()
    """Those of them that may also stand in the gate's table."""
    slicing: ClassVar[Slicing] = Slicing()
    """What `--by` and findings can cut its cases up by, besides tags and metadata."""
    snapshot: bool = False
    """Whether its suite is a snapshot, in which every change of an output must diverge."""

    @classmethod
    def configured(cls, options: Mapping[str, Any], root: Path) -> Self:
        """The task as one suite sets it up. Raises pydantic's `ValidationError`."""
        return cls()

    def with_golden(self) -> Self:
        """The configured task, for a suite that names a golden."""
        return self

    def inputs(self) -> list[Path]:
        """The files that its options name, which no report may replace."""
        return []

    def rooted(self, root: Path) -> Self:
        """The task for a system that runs in `root`, which may be a worktree with other files."""
        return self

    def corpus(self, path: Path | None, encoding: str | None) -> Iterable[Record]:
        """The cases of a suite that has no golden, or of any suite if it `pairs_by_id`."""
        raise NotImplementedError

    def identity(self, text: str, context: str = "") -> str:
        """What two records must share to be the same case, and what a missing id is made from."""
        return (text if self.exact_text else squeezed(text)) + context

    def context(self, case: Case) -> dict[str, Any]:
        """What a system is given besides the case's text, by name."""
        return json.loads(case.context) if case.context else {}

    def history(self, context: str) -> str:
        """The part of a context that no change of the system alters, such as what the user said.

        A logged answer that has no id pairs only with a case whose history ends its own.
        """
        return ""

    def heed(self, format: Any) -> None:  # noqa: B027
        """Take note of a format that the golden has a file in, before any case is compared."""

    def heed_golden(self, cases: Iterable[Case]) -> None:  # noqa: B027
        """Take note of the whole golden, before any selection. It can be gone through later."""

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

    def compare_batch(self, batch: "Batch", ignore_features: frozenset[str]) -> "Comparisons":
        """What `compare` and `unanswered` find in many cases. Raises if a golden is malformed.

        All scoring comes through here, so a task that can work on whole columns overrides it.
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

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        """The golden and the output of `cases[index]`, with the divergences marked.

        Either is None where there is none: `output` is empty for a case with no answer.
        """
        return Plain(cases[index].golden.strip()), Plain(output.strip()) if output else None

    def keep(self, case: Case, output: str) -> str:
        """An output as it is recorded, ending in a line feed. It may be put under the case's id.

        Raises `InputError` if the output is malformed.
        """
        if case.golden:
            self.compare([case], output, frozenset())
        return output

    def as_golden(self, case: Case, output: str) -> str:
        """A recorded output as `accept` is to write it, such as under the golden's own labels."""
        return output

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

    def tables(self, runs: Runs) -> list[Table]:
        """The task's own breakdowns of one version."""
        return []

    def diff_tables(self, old: Runs, new: Runs) -> list[Table]:
        """The task's own breakdowns of a change. `old` and `new` hold the same cases."""
        return []

    def remarks(self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]) -> list[Note]:
        """What a report says first about a version or, with `old`, a change of the same cases."""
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

    def illustrated(self, case: Case) -> Iterable[str]:
        """The rules that a case's golden is an example of, besides those that its tags name."""
        return (label for _, label in self.labels(case))

    def typed(self, line: str) -> Record:
        """The case that `add` is given. It has a body if the line says what is expected of it."""
        return Record(None, line if self.exact_text else line.strip(), "")

    def query(self, request: str) -> Callable[[Case], bool] | None:
        """The test of a case's golden that a request of `--where` or `slices` describes.

        None where the task has no request language. Raises `InputError` for a malformed request.
        """
        return None

    def check_options(self, cases: Iterable[Case]) -> Iterator[tuple[str, InputError]]:
        """(key, error) for each of its options that a suite's cases would leave without effect."""
        return iter(())

    def lint(self, cases: Iterable[Case]) -> Iterator[tuple[str, str]]:
        """(case id, problem) for what is well-formed but would make a score meaningless."""
        return iter(())
