"""The optional sides of a task. Each is a few functions and values, all with defaults."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case, Record
from goldsuite.model.divergences import Divergence
from goldsuite.model.errors import InputError
from goldsuite.model.text import squeezed

Shortfall = tuple[str, tuple[str, ...]]
"""A reason, and the ids of the cases behind it."""


@dataclass(frozen=True)
class Container:
    """What makes a valid file out of outputs laid end to end."""

    suffix: str
    head: str = ""
    tail: str = ""


@dataclass(frozen=True)
class SetApart:
    """What `convert` took out of the records, for a file that then belongs to the system."""

    save: Callable[[], None]
    message: str
    warnings: Sequence[str]


def own_context(case: Case) -> dict[str, Any]:
    return json.loads(case.context) if case.context else {}


def both_sides(divergence: Divergence) -> tuple[str, str]:
    return divergence.gold or "", divergence.test or ""


def _no_tokens(case: Case) -> str:
    cure = 'Use input = "text" or input = "jsonl".'
    raise InputError('input = "conllu" does not apply to this task', cure)


@dataclass(frozen=True)
class TaskInputs:
    """What its cases are, and what a system is given."""

    spelling: Callable[[str], str] = squeezed
    """A text, less what does not make it another case."""
    context: Callable[[Case], dict[str, Any]] = own_context
    """What a system is given besides the case's text, by name."""
    history: Callable[[str], str] = lambda context: ""
    """The part of a context that no change of the system alters, such as what the user said.

    A logged answer that has no id pairs only with a case whose history ends its own.
    """
    characters: Callable[[str, str], str] = lambda text, body: squeezed(text)
    """What a record pairs by when ids and texts do not settle it."""
    tokens: Callable[[Case], str] = _no_tokens
    """The golden's tokens as CoNLL-U with no annotation, for `input = "conllu"`."""
    typed: Callable[[str], Record] = lambda line: Record(None, line.strip(), "")
    """The case that `add` is given. It has a body if the line says what is expected of it."""
    query: Callable[[str], Callable[[Case], bool]] | None = None
    """Compiles a request of `--where` or `slices` to a test. Raises `InputError`."""
    files: Sequence[Path] = ()
    """Those that the task's options name, which no report may replace."""
    corpus: Callable[[Path | None, str | None], Iterable[Record]] | None = None
    """Reads the cases from a path in an encoding, where goldens and answers only name them."""
    needs_golden: bool = True
    """If not, a suite that has none takes its cases from `corpus`."""
    set_apart: Callable[..., SetApart | None] | None = None
    """For `convert`. It gets the input, its parts, their records, `--tools` and the output."""

    def identity(self, text: str, context: str = "") -> str:
        """What two records must share to be the same case, and what a missing id is made from."""
        return self.spelling(text) + context


@dataclass(frozen=True)
class TaskOutputs:
    """How its outputs are read, recorded and made into goldens."""

    keep: Callable[[Case, str], str]
    """An output as it is recorded, ending in a line feed. It may be put under the case's id.

    Raises `InputError` if the output is malformed.
    """
    format: str = "jsonl"
    """What a command answers in unless its settings say."""
    as_golden: Callable[[Case, str], str] = lambda case, output: output
    """A recorded output as `accept` is to write it, such as under the golden's own labels."""
    container: Callable[[str], Container] = lambda output: Container(".jsonl")
    """The kind of file that holds outputs like this one."""
    stand_in: Callable[[str], Case] | None = None
    """Makes a case of a text, to absorb the part of a merged output that has left the golden."""
    pairs_by_line: bool = False
    """Whether a file's answer may pair with the case in its place, though their texts differ."""

    @property
    def resegments(self) -> bool:
        """Whether a system may split and merge cases."""
        return self.stand_in is not None


@dataclass(frozen=True)
class TaskWording:
    """How reports and `init` speak of it."""

    label: str = "label"
    """What a divergence's labels are called."""
    label_groups: Sequence[str] = ()
    """The groups of kinds that are broken down by label."""
    describe: Callable[[Divergence], tuple[str, str]] = both_sides
    """The golden and the test side of a divergence, in a few words each."""
    glossary: Mapping[str, str] = field(default_factory=dict)
    """What its metrics and kinds mean, where their names do not say."""
    system: str = 'python = "system:answer"  # answer(texts) gives an answer for each text'
    """The settings of a system, to begin from. FORMAT stands for that of the golden."""
    project: Callable[[Path, Path], str | None] = lambda golden, place: None
    """All the settings, for a golden that names its own systems. `place` is its path in them."""


@dataclass(frozen=True)
class TaskChecks:
    """What it finds wrong that is no divergence."""

    shortfalls: Callable[[Sequence[CaseScore] | None, Sequence[CaseScore]], Iterable[Shortfall]] = (
        lambda old, new: ()
    )
    """Where a version tests less than it should, or than the baseline. Each fails the gate."""
    limit_names: Sequence[str] = ()
    """The task's options that may also stand in the gate's table."""
    options: Callable[[Iterable[Case]], Iterable[tuple[str, InputError]]] = lambda cases: ()
    """(key, error) for each option that a suite's cases would leave without effect."""
    lint: Callable[[Iterable[Case]], Iterable[tuple[str, str]]] = lambda cases: ()
    """(case id, problem) for what is well-formed but would make a score meaningless."""


@dataclass(frozen=True)
class UngradedItem:
    """Something in an output that the golden has no grade for."""

    id: str
    place: str
    """Where it stands in the output, such as "Hit 3"."""
    details: Sequence[str]
    """The lines that a person judges it by."""


@dataclass(frozen=True)
class TaskGrading:
    """For a task whose goldens are not answers: `review` grades items, and accepts nothing."""

    ungraded: Callable[[Case, str], Sequence[UngradedItem]]
    """Those of a case's output, in the order in which to ask."""
    graded: Callable[..., Any]
    """Gives the `FileChange` from a `Part`, the case, the suite's ids, an item's id and a grade."""
    grades: str
    """The digits that are grades."""
    scale: str
    """What they mean, in a line."""


@dataclass(frozen=True)
class TaskStages:
    """For a task whose outputs and goldens hold every stage of a pipeline.

    Its divergences then begin their `at` with the stage, as `model.stages.at_stage` does.
    """

    record: Callable[[Case, Mapping[str, str]], str]
    """An output for `keep`, from what each stage printed."""
    gists: Callable[[str], Mapping[str, object]]
    """What counts in each stage of an output, in order. A stage has changed where that differs."""


@dataclass(frozen=True)
class TaskJudging:
    """How a choice between two answers becomes a golden. By default, an answer is taken whole.

    An empty golden, or an empty answer, stands for none.
    """

    whole: Callable[[Case, str], str] = lambda case, output: output
    """An answer as one record, which can stand for a golden."""
    settles: Callable[[str, str, str], bool] = lambda golden, old, new: True
    """Whether a golden says what is right wherever two answers differ."""
    asked: Callable[[str, str, str], Sequence[int] | None] = lambda golden, old, new: None
    """The places at which it does not, or None if the answers are judged as wholes."""
    decided: Callable[[str, str, Sequence[int] | None], str] = lambda golden, answer, places: answer
    """A golden's draft once an answer is found right at those places."""
