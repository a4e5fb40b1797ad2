"""The task `grammar`: good sentences must be accepted, and starred ones rejected."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from msgspec.structs import replace

from goldsuite.model.abilities import (
    Container,
    TaskChecks,
    TaskInputs,
    TaskOutputs,
    TaskWording,
)
from goldsuite.model.ambiguity import Ambiguity
from goldsuite.model.case_scores import CaseScore, Runs
from goldsuite.model.cases import Case, Record
from goldsuite.model.divergences import NO_OUTPUT, OTHER, Comparison, Divergence, Kind
from goldsuite.model.errors import InputError
from goldsuite.model.metrics import F1, Metric
from goldsuite.model.shrinking import TaskShrinking, WordCutter
from goldsuite.model.task import Task
from goldsuite.model.text import composed, one_line
from goldsuite.model.views import Figure, Note, Plain, Remark, Table
from goldsuite.tasks.grammar import ambiguity
from goldsuite.tasks.grammar.judgement import Judgement
from goldsuite.tasks.grammar.patterns import Patterns


@dataclass(frozen=True, eq=False)
class GrammarTask(Task):
    """Which sentences a grammar accepts, and with how many readings."""

    name = "grammar"
    kinds = MappingProxyType(
        {
            "rejected": Kind("sentence"),
            "overgenerated": Kind("sentence"),
            OTHER: Kind("sentence"),
            NO_OUTPUT: Kind("sentence"),
        }
    )
    counts = ("good", "accepted", "starred", "refused", "readings", "counted")
    option_names = tuple(Patterns.model_fields)
    patterns: Patterns = field(default_factory=Patterns)

    @classmethod
    def configured(cls, options: Mapping[str, Any], root: Path) -> Self:
        return cls(Patterns.model_validate(options))

    def _typed(self, line: str) -> Record:
        judgement = Judgement.of(one_line(line))
        # A snapshot takes the system's answer, with its readings, unless there is a star.
        takes_answer = self.snapshot and judgement.is_accepted
        return Record(None, judgement.text, "" if takes_answer else judgement.body)

    def _answer(self, case: Case, output: str) -> Judgement:
        answer = Judgement.of(output)
        if answer.text and self.inputs.identity(answer.text) != self.inputs.identity(case.text):
            raise InputError("it is for another sentence")
        return replace(answer, text=case.text)

    @cached_property
    def inputs(self) -> TaskInputs:
        return TaskInputs(spelling=_spelling, typed=self._typed)

    @cached_property
    def outputs(self) -> TaskOutputs:
        return TaskOutputs(
            lambda case, output: self._answer(case, output).body,
            format="sentences",
            container=lambda output: Container(".batch"),
        )

    @cached_property
    def wording(self) -> TaskWording:
        return TaskWording(
            glossary=_glossary(),
            system='python = "grammar:readings"  # readings(texts) gives the number that each has',
        )

    @cached_property
    def checks(self) -> TaskChecks:
        return TaskChecks(lint=self._lint)

    @cached_property
    def shrinking(self) -> TaskShrinking:
        return TaskShrinking(WordCutter, needs_baseline=True)

    def compare(
        self, cases: Sequence[Case], output: str, ignore_features: frozenset[str]
    ) -> list[Comparison]:
        gold = Judgement.of(cases[0].golden)
        test = self._answer(cases[0], output)
        if gold.is_accepted:
            counts = {"good": 1, "accepted": int(test.is_accepted)}
        else:
            counts = {"starred": 1, "refused": int(not test.is_accepted)}
        counts["readings"] = test.readings or 0
        counts["counted"] = int(bool(test.readings))
        kind = self._kind(gold, test)
        divergences = [Divergence(kind, "", gold.in_words, test.in_words)] if kind else []
        notes = tuple(self._notes(gold, test))
        return [Comparison(divergences, counts, facts=test.readings, notes=notes)]

    def _kind(self, gold: Judgement, test: Judgement) -> str | None:
        if gold.is_accepted != test.is_accepted:
            return "rejected" if gold.is_accepted else "overgenerated"
        if self.snapshot and gold.readings not in (None, test.readings):
            return OTHER
        return None

    def _notes(self, gold: Judgement, test: Judgement) -> Iterator[str]:
        if test.unknown and not gold.is_accepted:
            yield "a starred sentence is rejected only for a word that the grammar lacks"
        if not self.snapshot and gold.readings not in (None, test.readings) and test.readings:
            yield "the golden has another number of readings, which only a snapshot scores,"

    def unanswered(self, case: Case) -> Comparison:
        is_good = Judgement.of(case.golden).is_accepted
        return Comparison([Divergence(NO_OUTPUT, "")], {"good" if is_good else "starred": 1})

    def metrics(self, counts: Mapping[str, float], /) -> dict[str, Metric]:
        return {
            "Coverage": F1.of(counts["accepted"], counts["good"], counts["good"]),
            "Rejection": F1.of(counts["refused"], counts["starred"], counts["starred"]),
            "Ambiguity": Ambiguity.of(counts["readings"], counts["counted"]),
        }

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        case = cases[index]
        golden: Figure = Remark("none accepted yet")
        if case.golden:
            golden = Plain(Judgement.of(case.golden).in_words)
        if not output:
            return golden, None
        said = self._answer(case, output).in_words
        return golden, Plain(said, ((0, len(said)),) if divergences else ())

    def tables(self, runs: Runs) -> list[Table]:
        return ambiguity.tables(runs[0])

    def diff_tables(self, old: Runs, new: Runs) -> list[Table]:
        return ambiguity.diff_tables(old[0], new[0])

    def remarks(self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]) -> list[Note]:
        return [] if old is None else ambiguity.remarks(old, new)

    def _lint(self, cases: Iterable[Case]) -> Iterator[tuple[str, str]]:
        firsts: dict[str, tuple[str, bool]] = {}
        for case in cases:
            if case.golden:
                is_good = Judgement.of(case.golden).is_accepted
                id, was_good = firsts.setdefault(
                    self.inputs.identity(case.text), (case.id, is_good)
                )
                if is_good != was_good:
                    yield case.id, f"case {id} is the same sentence, and only one has a star"


def _glossary() -> dict[str, str]:
    return {
        "Coverage": "good sentences that are accepted",
        "Rejection": "starred sentences that are rejected",
        "Ambiguity": "the mean number of readings of a sentence that has any",
        "rejected": "a good sentence has no reading",
        "overgenerated": "a starred sentence has a reading",
    }


def _spelling(text: str) -> str:
    # To a grammar, "every day" and "everyday" are different sentences.
    return composed(one_line(text))


PLUGIN = GrammarTask
