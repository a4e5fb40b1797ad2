"""The NLU task's side of the task protocol."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType

from goldsuite.formats import Format
from goldsuite.model.case_scores import CaseScore
from goldsuite.model.cases import Case
from goldsuite.model.divergences import NO_OUTPUT, OTHER, Comparison, Divergence, Kind
from goldsuite.model.errors import InputError, counted, some
from goldsuite.model.metrics import Metric
from goldsuite.model.task import Task
from goldsuite.model.text import composed, squeezed
from goldsuite.model.views import Annotated, Figure, Span, Table
from goldsuite.tasks.nlu import compare, rasa_scoring, snapshot, tables
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.formats.rasa_folders import RasaData
from goldsuite.tasks.nlu.formats.writing import NluFormat
from goldsuite.tasks.nlu.slices import SLICING
from goldsuite.tasks.nlu.utterance import Detail, Slot, Utterance


def golden(case: Case) -> Utterance:
    gold = jsonl.utterance(case.golden)
    if gold.intent is None and not gold.has_slots:
        raise InputError(
            "the record has neither an intent nor slots, so there is nothing to score",
            "Give it `intent`, `slots` or `tags`; bare text belongs in the suite's `corpus`.",
        )
    if not gold.text and '"text"' not in case.golden:
        raise InputError("the record has no text", "Give it `text` or `tokens`.")
    return gold


def answer(case: Case, output: str) -> Utterance:
    test = jsonl.utterance(output, case.text)
    if test.intent is None and not test.has_slots:
        raise InputError("the answer has neither an intent nor slots", "Give `intent` or `slots`.")
    return test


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
    counts = compare.Counts._fields
    traits = ("intent", "label", "key")
    label_groups = ("intent", "slot")
    slicing = SLICING
    _room: Detail | None = None
    _is_rasa: bool | None = None
    _golden: Iterable[Case] = ()
    _slot_labels: set[str] | None = None

    def heed(self, format: Format) -> None:
        """A snapshot is held only to what each of its files has room for."""
        if isinstance(format, NluFormat):
            self._room = format.room if self._room is None else self._room & format.room
        self._is_rasa = isinstance(format, RasaData) and self._is_rasa is not False

    def heed_golden(self, cases: Iterable[Case]) -> None:
        self._golden = cases
        self._slot_labels = None

    def without_pretrained(self, test: Utterance) -> tuple[Utterance, list[Slot]]:
        """An answer less the pretrained entities whose label the golden lacks; and those."""
        return rasa_scoring.without_pretrained(test, self._golden_slot_labels)

    def _golden_slot_labels(self) -> set[str]:
        if self._slot_labels is None:
            slots = (slot for case in self._golden for slot in _readable_slots(case))
            self._slot_labels = {composed(slot.label) for slot in slots}
        return self._slot_labels

    def compare(
        self, cases: Sequence[Case], output: str, ignore_features: frozenset[str]
    ) -> list[Comparison]:
        case = cases[0]
        gold = golden(case)
        test, left_out = self.without_pretrained(self._answer(case, output))
        if self._is_rasa and not self.snapshot:
            gold = rasa_scoring.with_own_words(gold, test)
        comparison = compare.compare(gold, test)
        if self.snapshot:
            snapshot.add_changes(comparison, gold, case.golden, test, self._room or Detail.NOTHING)
        if left_out:
            comparison.notes += rasa_scoring.notes(left_out)
        return [comparison]

    def _answer(self, case: Case, output: str) -> Utterance:
        test = answer(case, output)
        if self.snapshot:
            test.other_keys = snapshot.said_besides(test, output)
        return test

    def unanswered(self, case: Case) -> Comparison:
        return compare.unanswered(golden(case))

    def metrics(self, counts: Mapping[str, float], /) -> dict[str, Metric]:
        return compare.metrics(counts)

    def figures(
        self, cases: Sequence[Case], index: int, output: str, divergences: Sequence[Divergence]
    ) -> tuple[Figure | None, Figure | None]:
        case = cases[index]
        charged = [d for d in divergences if not d.ignored]
        gold = _annotated(golden(case), [(d.place, d.kind) for d in charged])
        if not output:
            return gold, None
        test, _ = self.without_pretrained(answer(case, output))
        return gold, _annotated(test, [(d.test_place, d.kind) for d in charged])

    def keep(self, case: Case, output: str) -> str:
        kept, _ = self.without_pretrained(self._answer(case, output))
        kept.id = case.id
        return jsonl.body(kept)

    def describe(self, divergence: Divergence) -> tuple[str, str]:
        return divergence.gold or tables.NONE, divergence.test or tables.NONE

    def tables(self, cases: Sequence[CaseScore]) -> list[Table]:
        return tables.tables(cases)

    def diff_tables(self, old: Sequence[CaseScore], new: Sequence[CaseScore]) -> list[Table]:
        return tables.diff_tables(old, new)

    def shortfalls(
        self, old: Sequence[CaseScore] | None, new: Sequence[CaseScore]
    ) -> Iterator[tuple[str, tuple[str, ...]]]:
        if old is None or self.snapshot:  # In a snapshot, a lost value is a divergence.
            return
        lost = tuple(now.id for was, now in zip(old, new, strict=True) if _lost_value(was, now))
        if lost:
            what = "with a slot value in the baseline and none now"
            yield f"{counted(len(lost), 'case')} {what}: {some(lost)}", lost

    def labels(self, case: Case) -> Iterator[tuple[str, str]]:
        gold = golden(case)
        if gold.intent:
            yield "intent", composed(gold.intent)
        for slot in gold.spans():
            yield "slot", composed(slot.label)

    def lint(self, cases: Iterable[Case]) -> Iterator[tuple[str, str]]:
        first: dict[str, tuple[str, str]] = {}
        for case in cases:
            if (intent := golden(case).intent) is None:
                continue
            other, other_intent = first.setdefault(squeezed(case.text), (case.id, intent))
            if other_intent != intent:
                problem = f"has the intent {intent!r} here and {other_intent!r} in case {other}"
                yield case.id, f"the utterance {case.text!r} {problem}"


def _readable_slots(case: Case) -> list[Slot]:
    try:
        return golden(case).spans()
    except InputError:  # It is reported with its own case.
        return []


def _lost_value(was: CaseScore, now: CaseScore) -> bool:
    withheld = set(compare.Facts(*now.facts).withheld_values)
    return bool(withheld) and not withheld.isdisjoint(compare.Facts(*was.facts).given_values)


def _annotated(utterance: Utterance, marks: Sequence[tuple[int, str]]) -> Annotated:
    kinds: dict[int, list[str]] = {}
    for place, kind in marks:
        kinds.setdefault(place, []).append(kind)
    spans = [
        Span(slot.start, slot.end, compare.full_label(slot), tuple(kinds.get(i, ())))
        for i, slot in enumerate(utterance.spans())
    ]
    wrong = tuple(kind for _, kind in marks if kind == "intent")
    label = utterance.intent or ""
    return Annotated(utterance.text, label, spans, wrong, compare.confidence(utterance))


PLUGIN = NluTask
