"""The NLU task's side of the task protocol."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from operator import and_
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from msgspec.structs import replace

from goldsuite.model.abilities import (
    TaskChecks,
    TaskInputs,
    TaskOutputs,
    TaskWording,
    own_context,
)
from goldsuite.model.batches import Batch, Comparisons
from goldsuite.model.case_scores import CaseScore, Runs
from goldsuite.model.cases import Case
from goldsuite.model.divergences import NO_OUTPUT, OTHER, Divergence, Kind
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.metrics import Metric
from goldsuite.model.shrinking import TaskShrinking
from goldsuite.model.task import Task
from goldsuite.model.text import composed, one_line
from goldsuite.model.views import Figure, Note, Table
from goldsuite.tasks.nlu import compare, rasa_scoring, snapshot, tables
from goldsuite.tasks.nlu.aliases import Aliases
from goldsuite.tasks.nlu.compare import UNANSWERED
from goldsuite.tasks.nlu.cutter import IntentCues, UtteranceCutter
from goldsuite.tasks.nlu.figures import annotated
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.formats.rasa_folders import RasaData
from goldsuite.tasks.nlu.formats.writing import NluFormat
from goldsuite.tasks.nlu.out_of_scope import OutOfScope
from goldsuite.tasks.nlu.slices import SLICING
from goldsuite.tasks.nlu.survey import Survey
from goldsuite.tasks.nlu.turns import messages
from goldsuite.tasks.nlu.utterance import Detail, Slot, Utterance, same_intents

_SYSTEM = 'python = "bot:predict"  # predict(texts) gives {"intent": ..., "slots": [...]} a text'


def golden(case: Case) -> Utterance:
    """Raises `InputError` if it is malformed."""
    return _read_golden(case.golden)


def _read_golden(line: str, is_lean: bool = False) -> Utterance:
    gold = jsonl.utterance(line, "", is_lean)
    if gold.intent is None and not gold.has_slots:
        raise InputError(
            "the record has neither an intent nor slots, so there is nothing to score",
            "Give it `intent`, `slots` or `tags`; bare text belongs in the suite's `corpus`.",
        )
    if not gold.text and '"text"' not in line:
        raise InputError("the record has no text", "Give it `text` or `tokens`.")
    return gold


def answer(case: Case, output: str) -> Utterance:
    """Raises `InputError` if it is malformed."""
    return _read_answer(output, case.text)


def _read_answer(line: str, text: str, is_lean: bool = False) -> Utterance:
    test = jsonl.utterance(line, text, is_lean)
    if test.intent is None and not test.has_slots:
        raise InputError("the answer has neither an intent nor slots", "Give `intent` or `slots`.")
    return test


@dataclass(frozen=True, eq=False)
class NluTask(Task):
    name = "nlu"
    kinds = MappingProxyType(
        {
            "intent": Kind("intent", misses="intent"),
            "slot-value": Kind("slot"),
            "slot-label": Kind("slot", misses="slot"),
            "slot-span": Kind("slot", misses="slot"),
            "slot-missing": Kind("slot", misses="slot"),
            "slot-extra": Kind("slot"),
            OTHER: Kind("utterance"),
            NO_OUTPUT: Kind("utterance"),
        }
    )
    option_names = ("aliases", "out_of_scope")
    traits = ("intent", "label", "key")
    slicing = SLICING
    aliases: Aliases = field(default_factory=lambda: Aliases({}))
    scope: OutOfScope | None = None

    @classmethod
    def configured(cls, options: Mapping[str, Any], root: Path) -> Self:
        if not options:
            return cls()
        from goldsuite.tasks.nlu.options import NluOptions

        given = NluOptions.model_validate(dict(options))
        aliases = Aliases(given.aliases)
        scope = OutOfScope(aliases.name(given.out_of_scope)) if given.out_of_scope else None
        return cls(aliases, scope)

    @cached_property
    def counts(self) -> Sequence[str]:  # type: ignore[override]
        return (*compare.UtteranceCounts._fields, *(OutOfScope.counts if self.scope else ()))

    @cached_property
    def survey(self) -> Survey:
        """What the whole golden holds."""
        return Survey(self.binding.cases, self.aliases)

    @cached_property
    def _held(self) -> Detail:
        """A snapshot is held only to what each of its files can hold."""
        held = [format.holds for format in self.binding.formats if isinstance(format, NluFormat)]
        return reduce(and_, held) if held else Detail.NOTHING

    @cached_property
    def _is_rasa(self) -> bool:
        formats = self.binding.formats
        return bool(formats) and all(isinstance(format, RasaData) for format in formats)

    def _context(self, case: Case) -> dict[str, Any]:
        """Among dialogues, a first turn has an empty context, so that all are asked alike."""
        return own_context(case) or ({"context": []} if self.survey.has_dialogues else {})

    @property
    def out_of_scope(self) -> str | None:
        """The intent of utterances that have no other."""
        return self.scope.label if self.scope else None

    def without_pretrained(self, test: Utterance) -> tuple[Utterance, list[Slot]]:
        """An answer less the pretrained entities whose label the golden lacks; and those."""
        return rasa_scoring.without_pretrained(test, self.survey.has_slot_label)

    def _golden(self, case: Case) -> Utterance:
        return self.aliases.applied(golden(case))

    @cached_property
    def inputs(self) -> TaskInputs:
        return TaskInputs(context=self._context, history=_history)

    @cached_property
    def outputs(self) -> TaskOutputs:
        return TaskOutputs(self._keep, as_golden=self._as_golden)

    @cached_property
    def wording(self) -> TaskWording:
        return TaskWording(
            label_groups=("intent", "slot"),
            describe=lambda d: (d.gold or tables.NONE, d.test or tables.NONE),
            glossary=self.scope.glossary() if self.scope else {},
            system=_SYSTEM,
        )

    @cached_property
    def checks(self) -> TaskChecks:
        return TaskChecks(shortfalls=self._shortfalls, lint=self._lint)

    @cached_property
    def shrinking(self) -> TaskShrinking:
        return TaskShrinking(partial(UtteranceCutter, IntentCues(self.binding.cases)))

    def compare_batch(self, batch: Batch, ignore_features: frozenset[str]) -> Comparisons:
        golds = [_read_golden(line.decode(), is_lean=True) for line in batch.goldens]
        tests, failures = self._answers(batch)
        left_out = {}
        for case in [n for n, test in enumerate(tests) if test.slots]:
            tests[case], left_out[case] = self.without_pretrained(tests[case])
        if self.aliases:
            golds = list(map(self.aliases.applied, golds))
            tests = [test if test is UNANSWERED else self.aliases.applied(test) for test in tests]
        if self._is_rasa and not self.snapshot:
            golds = list(map(rasa_scoring.with_own_words, golds, tests))

        found = compare.compared(golds, tests, any_confidence=self.scope is not None)
        found.failures = failures
        if self.scope:
            self.scope.count(found)
        if self.snapshot:
            snapshot.add_changes(found, golds, batch.goldens, tests, self._held)
        for case, slots in left_out.items():
            if slots:
                found.notes[case] += rasa_scoring.notes(slots)
        return found

    def _answers(self, batch: Batch) -> tuple[list[Utterance], dict[int, Exception]]:
        """Each case's answer, and the errors of those that are malformed."""
        tests = [UNANSWERED] * len(batch.outputs)
        failures: dict[int, Exception] = {}
        for case, (text, output) in enumerate(zip(batch.texts, batch.outputs, strict=True)):
            try:
                if output is not None:
                    tests[case] = self._answer(text, output.decode(), is_lean=True)
            except InputError as error:
                failures[case] = error
        return tests, failures

    def _answer(self, text: str, output: str, is_lean: bool = False) -> Utterance:
        test = _read_answer(output, text, is_lean)
        if self.snapshot:
            test.other_keys = snapshot.said_besides(test, output)
        return test

    def metrics(self, counts: Mapping[str, float], /) -> dict[str, Metric]:
        found = compare.metrics({name: counts[name] for name in compare.UtteranceCounts._fields})
        return found | self.scope.metrics(counts) if self.scope else found

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        case = cases[index]
        charged = [d for d in divergences if not d.ignored]
        gold = annotated(self._golden(case), [(d.place, d.kind) for d in charged])
        if not output:
            return gold, None
        test, _ = self.without_pretrained(answer(case, output))
        test = replace(self.aliases.applied(test), context=golden(case).context)
        return gold, annotated(test, [(d.test_place, d.kind) for d in charged])

    def _keep(self, case: Case, output: str) -> str:
        kept, _ = self.without_pretrained(self._answer(case.text, output))
        kept.id = case.id
        kept.context = None  # An answer may echo it, and it is the case's.
        return jsonl.body(kept)

    def _as_golden(self, case: Case, output: str) -> str:
        test, left_out = self.without_pretrained(answer(case, output))
        if not (left_out or self.aliases):
            return output
        known = golden(case) if case.golden else Utterance()
        return jsonl.body(self.aliases.spelled_as_in(known).applied(test))

    def tables(self, runs: Runs) -> list[Table]:
        return [*(self.scope.tables(runs) if self.scope else ()), *tables.tables(runs)]

    def diff_tables(self, old: Runs, new: Runs) -> list[Table]:
        thresholds = self.scope.diff_tables(old, new) if self.scope else []
        return [*tables.diff_tables(old, new), *thresholds]

    def remarks(self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]) -> list[Note]:
        return self.scope.remarks(new, self.survey.intents) if self.scope else []

    def _shortfalls(
        self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]
    ) -> Iterator[tuple[str, tuple[str, ...]]]:
        if old is None or self.snapshot:  # In a snapshot, a lost value is a divergence.
            return
        lost = tuple(now.id for was, now in zip(old, new, strict=True) if _lost_value(was, now))
        if lost:
            what = "with a slot value in the baseline and none now"
            yield f"{counted(len(lost), 'case')} {what}: {some(lost)}", lost

    def labels(self, case: Case) -> Iterator[tuple[str, str]]:
        gold = self._golden(case)
        if gold.intent:
            yield "intent", composed(gold.intent)
        for slot in gold.all_slots():
            yield "slot", composed(slot.label)

    def _lint(self, cases: Iterable[Case]) -> Iterator[tuple[str, str]]:
        first: dict[str, tuple[str, str]] = {}
        for case in cases:
            if (intent := self._golden(case).intent) is None:
                continue
            identity = self.inputs.identity(case.text, case.context)
            other, other_intent = first.setdefault(identity, (case.id, intent))
            if not same_intents(other_intent, intent):
                problem = f"has the intent {intent!r} here and {other_intent!r} in case {other}"
                yield case.id, f"the utterance {case.text!r} {problem}"


def _lost_value(was: CaseScore, now: CaseScore) -> bool:
    withheld = set(compare.UtteranceFacts(*now.facts).withheld_values)
    return bool(withheld) and not withheld.isdisjoint(
        compare.UtteranceFacts(*was.facts).given_values
    )


def _history(context: str) -> str:
    turns = messages(json.loads(context)["context"]) if context else []
    return "".join(f"{one_line(turn['content'])}\n" for turn in turns)


PLUGIN = NluTask
